"""A compiled bot means what the same Python means, or is refused with the reason."""

import enum
import pickle
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import NamedTuple

import cloudpickle
import numba
import numpy as np
import pytest
from numba.experimental import jitclass
from numba.extending import overload

import arena
from arena import Action
from arena.bot.records import new
from arena.bot.view_record import GAMES, KINDS, ViewRecord
from arena.jit import cache
from arena.jit.decorator import dispatcher_for

MOVES = (arena.Move(0, 0, "call", 20), arena.Move(0, 1, "raise", 60))
PYTHON_VIEW = SimpleNamespace(
    game="razz",
    offer="",
    seats=3,
    street=0,
    history=MOVES,
    folded=(False, True, False),
    bounties=(1.0, 2.0, 3.0),
)


class Style(NamedTuple):
    kind: str
    game: str


Games = enum.StrEnum("Games", "RAZZ")
STYLE, STUDS = Style("shove", "razz"), ("stud", "razz")


@pytest.fixture(autouse=True)
def _with_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folders", lambda: ([tmp_path], tmp_path))


def answer(bot):
    """Run a compiled bot on the record of PYTHON_VIEW, and return what it leaves in memory."""
    view, memory = new(ViewRecord), np.zeros(1)
    view.game, view.seats, view.history_length = GAMES.index("razz"), 3, len(MOVES)
    view.folded[:3], view.bounties[:3] = PYTHON_VIEW.folded, PYTHON_VIEW.bounties
    for i, move in enumerate(MOVES):
        view.history[i] = move.amount, move.street, move.seat, KINDS.index(move.kind)
    dispatcher_for(bot.function, bot.code[0])(view, np.zeros(1, bot.params_dtype)[0], memory)
    return memory[0]


def bot_of(function):
    def bot(view, params, memory):
        memory[0] = function(view)
        return Action.call()

    return arena.compiled(bot)


def is_razz(game):
    return game == "razz"


def is_aggressive(kind):
    return kind in ("bet", "raise")


def is_shove(style):
    return style.kind == "shove"


def last_kind(view):
    kind = "none"
    for move in view.history:
        kind = move.kind
    return kind == "raise"


def as_numbers(view):
    kind = 0
    for move in view.history:
        kind = max(kind, move.kind)
    return kind + view.game * 10 + (view.history[0].kind in (1, 3))


def wrapping_generator(view):
    state = np.uint64(view.seats)
    for _ in range(5):
        state = state * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
        state = np.uint64(state * 6364136223846793005 + 1)
    return state % np.uint64(1000) + (state >> 60) + (state & 0xFF) + state % 16


def mixed_generator(view):
    state = np.uint64(view.seats)
    for _ in range(5):
        state = state * 6364136223846793005 + 1
    return state % 100


@numba.njit
def jitted(view):
    return (view.game == "razz") + len(view.history)


@pytest.mark.parametrize(
    "function",
    [
        lambda view: is_razz(view.game) + 2 * ("stud" != view.game) + 4 * (view.offer == ""),
        lambda view: is_aggressive(view.history[-1].kind) - is_aggressive(view.history[0].kind),
        lambda view: (STYLE.kind == "shove") + is_shove(STYLE) + (view.game == STYLE.game),
        lambda view: (view.game in STUDS) + 2 * (view.game not in ("draw", "badugi")),
        lambda view: [move.kind for move in view.history][-1] == "raise",
        lambda view: str(view.game).startswith("ra"),
        last_kind,
        jitted,
        lambda view: view.bounties[-1] + (view.folded[0] - view.folded[1]),
        lambda view: (view.folded[1] is True) + sum(view.folded) + -view.seats // 2,
        lambda view: (view.seats >> 64 + view.street) + (view.seats << 3) + view.seats**3,
        lambda view: (view.seats * 6364136223846793005 + 1) % 2**32,
        lambda view: (view.seats * 0x9E3779B97F4A7C15) % 2**32 + (view.seats & 0xFFFFFFFFFFFFFFFF),
        wrapping_generator,
        lambda view: (view.seats + 2) % len(view.history) + (view.street + 4) % (view.seats - 1),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_it_gives_what_python_gives(function):
    assert answer(bot_of(function)) == getattr(function, "py_func", function)(PYTHON_VIEW)


def test_a_word_is_still_its_number():
    assert answer(bot_of(as_numbers)) == KINDS.index("raise") + GAMES.index("razz") * 10 + 1


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda view: view.seats * 2**62, OverflowError),
        (lambda view: view.seats**50, OverflowError),
        (lambda view: view.seats << 62, OverflowError),
        (lambda view: view.seats ^ 0xCBF29CE484222325, OverflowError),
        (lambda view: -view.seats & 0xFFFFFFFFFFFFFFFF, OverflowError),
        (lambda view: view.seats / 0xFFFFFFFFFFFFFFFF, OverflowError),
        (lambda view: (np.uint64(view.seats) << np.uint64(62)) % 100, OverflowError),
        (lambda view: 2**-view.seats, ValueError),
        (lambda view: view.seats / view.street, ZeroDivisionError),
        (numba.njit(lambda view: view.bounties[3]), IndexError),
    ],
)
def test_arithmetic_that_would_differ_is_a_fault(function, error):
    with pytest.raises(error):
        answer(bot_of(function))


def counter():
    count = 0

    def step(view):
        nonlocal count
        count += 1
        return count

    return step


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda view: (view.game if view.seats else 0) == "razz", "string is compared.*line"),
        (lambda view: (None if view.street else view.game) == "razz", "string is compared"),
        (lambda view: Games.RAZZ == "razz", "enum"),
        (lambda view: view.seats is True, "use =="),
        (mixed_generator, "would be a float.*every operand as np.uint64.*line"),
        (counter(), "assigns to count.*memory"),
    ],
)
def test_what_cannot_mean_the_same_is_refused(function, reason):
    with pytest.raises(arena.InputError, match=reason):
        answer(bot_of(function))


SIZES = """
import enum, numba, numpy as np
DEPTH, TABLE, LARGE = 1, np.array([10]), np.full(200_000, 100)
class Size(enum.Enum):
    BET = 1000
CHOSEN = Size.BET
def depth():
    return DEPTH + TABLE[0]
@numba.njit
def jitted():
    return DEPTH
"""


@pytest.fixture
def sizes(monkeypatch):
    module = ModuleType("sizes")
    monkeypatch.setitem(sys.modules, "sizes", module)
    exec(SIZES, vars(module))
    return module


def test_changed_values_are_played_here_and_in_a_worker(sizes):
    extra = 0
    bot = bot_of(lambda view: sizes.depth() + sizes.jitted() + sizes.LARGE[view.seats] + extra)
    assert answer(bot) == 11 + 1 + 100
    sizes.DEPTH, sizes.TABLE[0], sizes.LARGE[3], extra = 2, 20, 200, 1000
    assert answer(bot) == 22 + 2 + 200 + 1000
    sent = cloudpickle.dumps(bot)
    exec(SIZES, vars(sizes))  # as a worker would import it
    assert answer(pickle.loads(sent)) == 22 + 2 + 200 + 1000


def test_the_disk_holds_no_stale_helper_or_enum(sizes, monkeypatch, tmp_path):
    bot = bot_of(lambda view: sizes.depth() + sizes.CHOSEN.value)
    assert answer(bot) == 1011
    sizes.DEPTH = 2
    assert answer(bot) == 1012
    sizes.CHOSEN = enum.Enum("Size", {"BET": 2000}, module="sizes").BET
    assert answer(bot) == 2012
    monkeypatch.setattr("arena.jit.bots._compiled", {})
    assert answer(bot) == 2012
    assert len(list(tmp_path.glob("*bot-*.kernel"))) == 3


def test_numbas_extensions_are_never_stale(tmp_path):
    def make(step):
        @jitclass([("start", numba.int64)])
        class Adder:
            def __init__(self, start):
                self.start = start

            def total(self):
                return self.start + step

        def size():
            raise NotImplementedError

        table = np.array([10 * step])
        overload(size)(lambda: lambda: table[0])
        return bot_of(lambda view: Adder(view.seats).total() + size()), table

    (first, table), (second, _) = make(1), make(2)
    assert (answer(first), answer(second)) == (14, 25)
    assert not list(tmp_path.glob("*bot-*.kernel"))
    table[0] = 0
    with pytest.raises(arena.InputError, match="size uses has changed"):
        answer(first)


@pytest.mark.slow
def test_workers_play_a_modules_changed_global(monkeypatch, tmp_path):
    monkeypatch.undo()  # the usual cache, which the workers share
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("deep_bot.py").write_text(
        "import arena\nDEPTH = 0\ndef wants(view):\n    return view.hand_number > DEPTH\n"
        "@arena.compiled\ndef bot(view, params, memory):\n"
        "    return arena.Action.all_in() if wants(view) else arena.Action.fold()\n"
    )
    import deep_bot

    class Caller(arena.Agent):
        def act(self, view):
            return Action.call()

    def play(bot, workers):
        options = {"tournaments": 60, "seed": 1, "out": False, "progress": False}
        return arena.run([bot, Caller], "heads-up", workers=workers, **options).fingerprint

    before = play(deep_bot.bot, 1)
    deep_bot.DEPTH = 50
    assert before != play(deep_bot.bot, 1) == play(deep_bot.bot, 2) == play("deep_bot:bot", 2)


@pytest.mark.slow
def test_an_isolated_bot_needs_no_module_of_its_own(monkeypatch, tmp_path):
    monkeypatch.undo()  # the usual cache
    monkeypatch.chdir(tmp_path)
    options = {"tournaments": 2, "seed": 1, "workers": 1, "out": False, "progress": False}
    result = arena.league([bot_of(last_kind), "call"], "heads-up", **options)
    assert result["bot"].faults == 0
