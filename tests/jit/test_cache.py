"""The cache of compiled code, tried on a copy of the package in real processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena

pytestmark = pytest.mark.slow

RANK = "from arena.cards.rankings import rank_cards; print(rank_cards(1, 0, 0b1011))"


def start(code, **env):
    return subprocess.Popen(
        [sys.executable, "-B", "-c", code],
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def printed(process):
    """What it printed, and whether it had to compile."""
    out, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return out.strip(), "Compiling" in errors


def test_editing_a_callee_in_another_file_recompiles():
    shutil.copytree(Path(arena.__file__).parent, "arena")
    together = [start(RANK, ARENA_CACHE="cache") for _ in range(2)]
    assert [printed(process)[0] for process in together] == ["11", "11"]
    assert printed(start(RANK, ARENA_CACHE="cache")) == ("11", False)
    source = Path("arena/cards/high.py")
    source.write_text(source.read_text().replace("RANK_BITS | kickers", "RANK_BITS | kickers + 1"))
    assert printed(start(RANK, ARENA_CACHE="cache")) == ("12", True)


def test_a_damaged_or_unwritable_cache_costs_only_time():
    code = "from arena.cards.high import top; print(top(6))"
    Path("file").touch()
    nowhere = {"ARENA_CACHE": "file/x", "XDG_CACHE_HOME": "file/y", "TMPDIR": os.getcwd()}
    assert printed(start(code, **nowhere)) == ("4", True)
    (kept,) = Path().glob("poker-arena-*/*.kernel")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert printed(start(code, **nowhere)) == ("4", True)


def test_a_warm_read_only_cache_is_used():
    code = "from arena.cards.high import top; print(top(6))"
    assert printed(start(code, ARENA_CACHE="baked")) == ("4", True)
    # Permissions would not stop root, so writing is refused as a read-only mount refuses it.
    read_only = """
import os, sys
def refuse(event, given):
    if event == "open" and "baked" in str(given[0]) and given[2] & (os.O_RDWR | os.O_WRONLY):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
"""
    folders = {"ARENA_CACHE": "baked", "XDG_CACHE_HOME": "home"}
    assert printed(start(read_only + code, **folders)) == ("4", False)
    assert printed(start(read_only + RANK, **folders)) == ("11", True)
    assert list(Path().glob("home/*/*rank_cards*")) and not list(Path().glob("baked/*rank_cards*"))


def test_a_users_bot_is_recompiled_when_anything_that_it_uses_changes():
    Path("bot.py").write_text(
        "import arena, sizes\n@arena.compiled\ndef bot(view, params, memory):\n"
        "    return arena.Action.all_in() if sizes.shove(view) else arena.Action.call()\n"
    )
    code = "import arena; print(arena.run('bot.py', tournaments=1, out=False).agents[0].pfr > 0)"
    for limit, shoves in ((0, "False"), (10**6, "True")):
        Path("sizes.py").write_text(
            f"LIMIT = {limit}\ndef shove(view):\n    return view.stack < LIMIT\n"
        )
        assert printed(start(code))[0] == shoves
    assert printed(start(code)) == ("True", False)


def test_a_kernels_parts_are_not_given_to_other_compiled_code():
    code = """
import numba
from arena.cards.high import rank_high
from arena.cards.low import rank_deuce_to_seven
from arena.cards.rankings import rank_cards
whole = rank_cards(1, 0, 0b1011), rank_cards(6, 0, 0b1011)
both = numba.njit(lambda a, b: (rank_high(a), rank_high(b), rank_deuce_to_seven(a)))
print(both(0b1011, 0b11)[::2] == whole)
"""
    assert printed(start(code, ARENA_CACHE="cache"))[0] == "True"
