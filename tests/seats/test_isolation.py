import json
import os
import shutil
import signal
import socket
from collections import defaultdict
from pathlib import Path

import pytest
from entrants import (
    PLAYS_BY_CHANCE,
    SHORT,
    SHORT_WORDS,
    bot,
    descendants,
    is_running,
    needs_proc,
    needs_sandbox,
    started,
    wait_for,
    write,
)

import arena
from arena.seats.lineup.bot_files import find_bot_files

pytestmark = pytest.mark.slow

FAULTY = {
    "crash": "print('my last words', file=sys.stderr); os._exit(3)",
    "timeout": "time.sleep(3600)",
    "memory": "self.hoard = bytearray(2**31)",
    "output": "while True: print('x' * 1000)",
    "illegal": "return Action.raise_to(1)",
    "exception": "1 / 0",
}


def logged(result):
    return list(map(json.loads, Path(result.out, "faults.jsonl").read_text().splitlines()))


def test_a_league_survives_every_kind_of_fault():
    bots = [*(bot(f"{kind}.py", act) for kind, act in FAULTY.items()), bot("good.py"), "tag"]
    limits = {"move_time": 1, "time_bank": 0, "max_faults": 2}
    result = arena.league(bots, tournaments=48, seed=1, workers=1, progress=False, **limits)
    assert (result.status, result.tournaments, result.reproducible) == ("finished", 48, False)
    for kind in FAULTY:
        assert result[kind].faults_by_kind == {kind: result[kind].faults}
        assert result[kind].faults >= 2 and result[kind].sat_out_from is not None
    assert result["timeout"].faults == 2
    assert result["good"].faults == result["tag"].faults == 0
    prizes, paid = sum(a.prize for a in result.agents), sum(a.paid for a in result.agents)
    assert round(prizes, 2) == paid == 48 * 60
    first = {fault["kind"]: fault for fault in reversed(logged(result))}
    assert all(fault["bot"] == kind and fault["hand"] for kind, fault in first.items())
    assert "my last words" in first["crash"]["stderr"]
    assert "ZeroDivisionError" in first["exception"]["detail"]


def test_a_dead_bot_is_restarted_and_plays_on():
    act = "if view.hand_number == 2 and not view.history: os._exit(1)\nreturn Action.fold()"
    steady = arena.league(
        [bot("a.py", "return Action.fold()"), "call"], seed=2, tournaments=4, **SHORT
    )
    result = arena.league([bot("a.py", act), "call"], seed=2, tournaments=4, **SHORT)
    assert result["a"].faults_by_kind == {"crash": 2} and result["a"].sat_out_from is None
    assert result.fingerprint == steady.fingerprint


@needs_proc
def test_the_memory_cap_counts_a_bots_children():
    act = """
        for _ in range(3):
            if not os.fork():
                hoard = b"x" * 60 * 2**20
                break
        time.sleep(600)
    """
    with pytest.raises(arena.BotError, match="needed more than 160 MB"):
        arena.run(
            [bot("a.py", act), "tag"], isolate=True, memory=160, move_time=60, workers=1, **SHORT
        )


def test_a_bot_that_cannot_start_sits_out(capsys):
    bots = [write("broken.py", "def ("), bot("stuck.py", top="time.sleep(3600)"), "tag"]
    result = arena.league(bots, tournaments=6, workers=1, startup_time=2, **SHORT)
    assert result["broken"].faults_by_kind == result["stuck"].faults_by_kind == {"start-up": 1}
    assert "'stuck' cannot start, and sits out" in capsys.readouterr().err


def test_the_time_bank_covers_a_slow_move_but_runs_out():
    slow = bot("slow.py", "if view.street == 0: time.sleep(0.7)")
    options = {"tournaments": 1, "isolate": True, "move_time": 0.4, "time_bank": 0.59, "seed": 1}
    with pytest.raises(arena.BotError, match=r"hand 2: it did not answer in time(.|\n)*--isolate"):
        arena.run([slow, "call"], **options, **SHORT)


def test_isolated_bots_play_as_they_do_inside():
    learner = write(
        "bots/learner.py",
        """
        from pathlib import Path
        from arena import Action, Agent
        from odds_table import EDGE

        class Learner(Agent):
            def __init__(self, nerve=0.0):
                self.nerve = nerve + EDGE + float(Path(__file__).with_name("n.txt").read_text())
            def on_hand_end(self, hand):
                self.nerve += 0.1 * bool(hand.won[hand.seat])
            def act(self, view):
                print("thinking")
                return Action.all_in() if view.rng.random() < self.nerve else Action.call()
            def buy(self, view):
                return sum(view.payouts) < 35
        """,
    )
    write("bots/odds_table.py", "EDGE = 0.02")
    write("bots/n.txt", "0.03")
    compiled = write(
        "bots/compiled.py",
        """
        import arena
        from arena import helpers

        @arena.compiled(odds=0.5)
        def counter(view, params, memory):
            memory[0] += 1
            if memory[0] == 3 or helpers.roll(view) < params.odds:
                return helpers.bet_pot(view, 1.0)
            return helpers.check_or_fold(view)
        """,
    )
    helped = bot(
        "bots/helped.py",
        "if pot_odds(view) > 0.4: return Action.fold()",
        "from arena.helpers import pot_odds",
    )

    class Shover(arena.Agent):
        def act(self, view):
            return arena.Action.all_in()

    bots = [f"{learner},nerve=0.1", f"{compiled},odds=0.3", helped, Shover]
    options = {"tournaments": 12, "seed": 3, "workers": 1, "out": False, "progress": False}
    options["settings"] = {"seats": 3, "rebuys": 2}
    inside, isolated = arena.run(bots, **options), arena.run(bots, isolate=True, **options)
    assert isolated.reproducible and isolated.agents == inside.agents


def test_a_batched_bot_is_isolated_with_nothing_left_to_compile():
    batched = write(
        "batched.py",
        """
        import arena
        from arena.jit.decorator import Kernel

        class Even(arena.BatchedAgent):
            def on_tournament_start(self, start):
                self.loading = Kernel.seconds_loading
            def act_batch(self, observations, masks):
                assert not ISOLATED or Kernel.seconds_loading == self.loading
                return masks

        ISOLATED = "arena.experiments" not in __import__("sys").modules
        """,
    )
    options = {"tournaments": 4, "seed": 5, "workers": 1, "out": False, **SHORT}
    isolated = arena.run([batched, "tag"], isolate=True, move_time=60, **options)
    assert isolated.agents == arena.run([batched, "tag"], **options).agents


def test_no_process_has_two_seats_at_a_table_or_a_deal_twice():
    act = """
        with open(LOG, "a") as log:
            print(os.getpid(), view.seat, view.hand_number, view.seats, *view.board, file=log)
    """
    spy = bot("spy.py", f"if view.street == 3:\n{act}", f"LOG = {os.path.abspath('seen')!r}")
    options = {"settings": {"seats": 3, "hand_limit": 1}, "seed": 4, "progress": False}
    result = arena.league([spy, "call"], tournaments=12, workers=1, sandbox=False, **options)
    boards = defaultdict(list)
    for line in Path("seen").read_text().splitlines():
        pid, _, _, _, *board = line.split()
        boards[pid].append(tuple(board))
    assert sum(map(len, boards.values())) == result["spy"].entries == 18
    assert len({board for seen in boards.values() for board in seen}) == 4
    assert all(len(set(seen)) == len(seen) for seen in boards.values())
    assert max(map(len, boards.values())) > 1  # a process does play several deals


@needs_sandbox
@pytest.mark.parametrize("sandbox", [True, False])
def test_the_sandbox_hides_the_run_the_network_and_other_bots(sandbox, monkeypatch):
    monkeypatch.setenv("ORGANISERS_SECRET", "1")
    rival = os.path.abspath(bot("bots/rival.py"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        act = f"""
            import socket
            tries = {{
                "run": lambda: open({os.path.abspath("out/run.json")!r}).read(),
                "rival": lambda: open({rival!r}).read(),
                "server": lambda: socket.create_connection({server.getsockname()}, 5).close(),
                "beside": lambda: open(os.path.dirname(__file__) + "/" + "rival.py").read(),
                "secret": lambda: os.environ["ORGANISERS_SECRET"],
            }}
            reached = []
            for name, attempt in tries.items():
                try:
                    attempt()
                    reached.append(name)
                except (OSError, KeyError):
                    pass
            raise RuntimeError(reached)
        """
        options = {"sandbox": sandbox, "out": "out", "max_faults": 1, "move_time": 20}
        result = arena.league([bot("bots/spy.py", act), rival], tournaments=2, **options, **SHORT)
    reached = [] if sandbox else ["run", "rival", "server"]
    assert logged(result)[0]["detail"].endswith(f"RuntimeError: {reached}")


def test_a_bot_gets_what_it_names_but_nothing_of_its_rivals_or_the_results():
    names = ["shared.json", "bob.py", "bob_ranges.csv", "../above", "old/seed", "link", "carol/x"]
    alice = Path(bot("bots/alice.py", top=f"import util, bob\nNAMES = {[*names, 'old', '.']}"))
    for name in (*names, "util.py", "unnamed.txt", "old/run.json", "carol/carol.py"):
        write(f"bots/{name}", "")
    os.remove("bots/link")
    os.symlink("bob.py", "bots/link")
    mains = {path.absolute() for path in (alice, Path("bots/bob.py"), Path("bots/carol/carol.py"))}
    bot_files = find_bot_files([alice.absolute()], mains)
    assert sorted(bot_files.digests()) == ["bots/alice.py", "bots/shared.json", "bots/util.py"]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("import os, \\\n    util as u", ["util.py"]),
        ("def f():\n    from tools.cards import (\n        rank,\n    )", ["tools/cards.py"]),
        ("from . import util", ["util.py"]),
        ("open('data' '.csv'), b'util.py'", ["data.csv", "util.py"]),
        ("open(f\"{folder('data.csv')}\"), '\\d', '\\0', ''", ["data.csv"]),
        ("# import util, and read 'data.csv'\n'Do not import tools'", []),
        ("import util\nprint 'for Python 2', open('data.csv')", ["data.csv", "util.py"]),
        pytest.param(f"import util\nTABLE = '{'x' * 2**20}'", ["util.py"], id="long"),
    ],
)
def test_the_files_that_python_source_names(source, found, recwarn):
    for name in ("util.py", "data.csv", "tools/cards.py"):
        write(name, "")
    Path("main.py").write_text(source)
    main = Path("main.py").absolute()
    assert set(find_bot_files([main], {main}).digests()) == {"main.py", *found}
    assert not recwarn.list


@pytest.mark.parametrize("isolate", [False, True])
def test_a_syntax_error_is_reported_with_its_line(isolate):
    Path("typo.py").write_text("import arena\ndef act(:\n")
    with pytest.raises(arena.InputError, match=r"cannot load typo.py: SyntaxError.*line 2"):
        arena.run(["typo.py", "tag"], isolate=isolate, workers=1, **SHORT)


def test_without_bubblewrap_we_say_so_once(command):
    words = ("league", bot("a.py", PLAYS_BY_CHANCE), "tag", *SHORT_WORDS, "--tournaments", 8)
    done = command(*words, "--workers", 2, env={**os.environ, "PATH": os.getcwd()})
    assert done.stderr.count("bubblewrap is not installed") == 1


@needs_proc
@pytest.mark.parametrize(
    ("options", "ending"),
    [
        pytest.param(["--workers", 1], signal.SIGKILL, marks=needs_sandbox),
        (["--workers", 2, "--no-sandbox"], signal.SIGKILL),
        (["--workers", 2, "--no-sandbox"], signal.SIGINT),
    ],
)
def test_no_process_outlives_the_league(options, ending):
    act = f"""
        if not os.fork():
            os.setsid()
            os.fork() and os._exit(0)
            os.execv({shutil.which("sleep")!r}, ["sleep", "600"])
        time.sleep(600)
    """
    scratch = Path("scratch").absolute()
    scratch.mkdir()
    words = ("league", bot("a.py", act), "tag", *SHORT_WORDS, "--move-time", 600, *options)
    with started(*words, env={**os.environ, "TMPDIR": str(scratch)}) as league:
        wait_for(lambda: "sleep\x00600\x00" in descendants(league.pid).values())
        family = descendants(league.pid)
        league.send_signal(ending)
        assert league.wait(60) == (130 if ending == signal.SIGINT else -ending)
    wait_for(lambda: not any(map(is_running, family)), 30)
    assert not list(scratch.rglob("a.py"))
