"""What a sandbox offers a bot, and what happens where none can be made."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from entrants import SHORT, SHORT_WORDS, bot, needs_sandbox, write

import arena
from arena.jobs.results.store import read_prints

pytestmark = pytest.mark.slow

BLOCKED = "bwrap: setting up uid map: Permission denied"


def test_a_blocked_bubblewrap_is_explained_and_can_stop_the_league(command):
    os.chmod(write("bin/bwrap", f"#!/bin/sh\necho '{BLOCKED}' >&2; exit 1"), 0o755)
    words = ("league", bot("a.py"), "tag", *SHORT_WORDS, "--tournaments", 2, "--workers", 1)
    environment = {**os.environ, "PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}"}
    refused = command(*words, "--require-sandbox", "--out", "refused", env=environment, status=2)
    warned = command(*words, env=environment)
    assert not Path("refused").exists()
    for done in (refused, warned):
        said = " ".join(done.stderr.split())
        assert BLOCKED in said and "apparmor_restrict_unprivileged_userns=0" in said


@pytest.mark.parametrize("option", [{"trusted": True}, {"sandbox": False}])
def test_a_sandbox_cannot_be_both_required_and_turned_off(option):
    with pytest.raises(arena.InputError, match="cannot be combined"):
        arena.league(["tag", "rock"], require_sandbox=True, **option)


def test_each_bots_prints_are_kept_apart_and_capped():
    bots = [bot("a.py", "print('a' * 30_000)"), bot("b.py", top="print('hello')"), bot("c.py")]
    result = arena.league(bots, tournaments=12, workers=1, seed=1, **SHORT)
    prints = read_prints(Path(result.out))
    assert set(prints) == {"a", "b"} and set(prints["b"].split()) == {"hello"}
    assert len(prints["a"]) == 64_000 and set(prints["a"]) == {"a", "\n"}


def test_an_unfinished_line_is_kept_and_a_bot_may_reconfigure_its_output():
    top = "sys.stdout.reconfigure(encoding='utf-8')\nprint('\\u2660', end='')"
    result = arena.league([bot("a.py", top=top), "call"], tournaments=2, workers=1, **SHORT)
    assert read_prints(Path(result.out)) == {"a": "\u2660" * 2}


@pytest.mark.parametrize("sandbox", [pytest.param(True, marks=needs_sandbox), False])
def test_each_process_starts_in_a_fresh_copy_of_its_folder(sandbox):
    top = """
        print(open("data/" + "words.txt").read(), os.path.exists("bot.log"))
        open("bot.log", "w").close()
        os.remove("data/words.txt")
    """
    bot("team/bot.py", top=top)
    write("team/data/words.txt", "whole")
    result = arena.league(["team", "call"], tournaments=2, workers=1, sandbox=sandbox, **SHORT)
    assert read_prints(Path(result.out)) == {"team": "whole False\n" * 2}
    assert Path("team/data/words.txt").exists() and not Path("team/bot.log").exists()


@needs_sandbox
@pytest.mark.skipif(not all(map(find_spec, ["torch", "onnxruntime"])), reason="needs both")
def test_pytorch_and_onnx_runtime_find_what_they_look_for():
    top = """
        import getpass, pwd, onnxruntime, torch
        assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name
        assert open("/sys/devices/system/cpu/possible").read()
        NETWORK = torch.nn.Linear(4, 2)
        torch.optim.Adam(NETWORK.parameters())  # which looks up the user's name
    """
    learner = bot("a.py", "NETWORK(torch.ones(4))", top)
    result = arena.league([learner, "call"], tournaments=2, workers=1, move_time=30, **SHORT)
    assert result["a"].faults == 0 and not read_prints(Path(result.out))  # not even a warning
