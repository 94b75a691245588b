"""Reading the cells of a chart. Each reader raises an InputError that says what is allowed."""

import math
import re
from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_

from arena.bot.action_text import _BET, _VERBS, MAX_LENGTH, _number, tidy
from arena.bot.view_record import MAX_SEATS, MAX_STREETS
from arena.cards.range_weights import range_words
from arena.charts import rules
from arena.charts.rules import ANY
from arena.charts.situation import FACINGS, NOTHING, RAISE, THREE_BET, read_positions
from arena.config.numerals import exact_number, is_date
from arena.config.values import plain
from arena.errors import InputError, did_you_mean

ANYTHING = re.compile(r"[-\u2013\u2014*]*|any|all|n/a", re.IGNORECASE)
ACTIONS = (
    "write fold, check, call, all-in, base, min-raise, or a size such as raise 2.5bb, raise 3x, "
    "bet 75% or pot"
)
STREET_NAMES = ("preflop", "flop", "turn", "river")

_FACING_WORDS = {
    **{plain(name): 1 << number for number, name in enumerate(FACINGS)},
    **dict.fromkeys(("none", "unopened", "firstin", "check"), 1 << NOTHING),
    **dict.fromkeys(("bet", "open"), 1 << RAISE),
    **dict.fromkeys(("reraise", "threebet"), 1 << THREE_BET),
    **dict.fromkeys(("shove", "jam", "push"), 1 << FACINGS.index("all-in")),
}
_STREET_WORDS = {
    **{name: 1 << number for number, name in enumerate(STREET_NAMES)},
    **{"postflop": ANY << 1, "any": ANY, "all": ANY},
}
_PLAIN_ACTIONS = {
    "fold": rules.FOLD,
    "check": rules.CHECK,
    "call": rules.CALL,
    "all-in": rules.ALL_IN,
    "raise": rules.MINIMUM,
}
_OTHER_ACTIONS = {"base": rules.ASK_BASE, "checkfold": rules.FOLD, "checkcall": rules.CALL}


def _any_of(cell: str, read: Callable[[str], int]) -> int:
    """Read a list such as `CO, BTN` or `raise or all-in` as one mask."""
    words = [word.strip() for word in re.split(r"[,;/|]|\bor\b", cell, flags=re.IGNORECASE)]
    return reduce(or_, map(read, [word for word in words if word] or [cell]))


def _word(word: str, known: Mapping[str, int], shown: tuple[str, ...], more: str = "") -> int:
    if plain(word) not in known:
        raise InputError(f"choose from {', '.join(shown)}{more}{did_you_mean(word, shown)}")
    return known[plain(word)]


def _counts(word: str, least: int, most: int) -> int:
    """Read `3`, `2-4` or `5+` as a mask of numbers, or return 0 if it is none of them."""
    number = exact_number(word)  # a spreadsheet may have written 3 as 3.0 or 3,00
    word = word if number is None else str(number)
    found = re.fullmatch(r"(\d\d?)\s*(?:(\+)|(?:[-\u2013]|to)\s*(\d\d?))?", word)
    if not found:
        return 0
    first, last = int(found[1]), most if found[2] else int(found[3] or found[1])
    return (2 << last) - (1 << first) if least <= first <= last <= most else 0


def read_position(cell: str) -> int:
    return ANY if ANYTHING.fullmatch(cell) else _any_of(cell, read_positions)


def read_facing(cell: str) -> int:
    if ANYTHING.fullmatch(cell):
        return ANY
    return _any_of(cell, lambda word: _word(word, _FACING_WORDS, FACINGS))


def read_street(cell: str) -> int:
    """Read a street's name, or the number of a betting round. An empty cell is the first."""

    def read(word: str) -> int:
        numbers = f", or number the betting rounds from 1 to {MAX_STREETS}"
        return _counts(word, 1, MAX_STREETS) >> 1 or _word(
            word, _STREET_WORDS, (*STREET_NAMES, "postflop", "any"), numbers
        )

    return (_counts(cell, 1, MAX_STREETS) >> 1 or _any_of(cell, read)) if cell else 1


def read_players(cell: str) -> int:
    def read(word: str) -> int:
        if mask := _counts("2" if plain(word) in ("headsup", "hu") else word, 2, MAX_SEATS):
            return mask
        raise InputError(f"must be from 2 to {MAX_SEATS}, as in 3, 2 to 4 or 5+")

    if is_date(cell) and not _counts(cell, 2, MAX_SEATS):
        raise InputError("looks like a date, which a spreadsheet makes of 2-4; write 2 to 4")
    return ANY if ANYTHING.fullmatch(cell) else _counts(cell, 2, MAX_SEATS) or _any_of(cell, read)


def read_against(cell: str) -> tuple[int, int]:
    """Read `CO`, `CO, BTN` (either one) or `CO+SB` (both), as positions and a count of players."""
    if ANYTHING.fullmatch(cell):
        return ANY, 0
    players = re.split(r"\+(?!\s*\d)|&|\band\b", cell, flags=re.IGNORECASE)
    return reduce(or_, (_any_of(player, read_positions) for player in players)), len(players)


def read_depth(cell: str, if_empty: float) -> float:
    if ANYTHING.fullmatch(cell):
        return if_empty
    number = exact_number(re.sub(r"\s*bbs?$", "", cell, flags=re.IGNORECASE))
    if number is None or number < 0:
        raise InputError("must be a number of big blinds, such as 15 or 12.5, or be left empty")
    return float(number)


def read_min_bb(cell: str) -> float:
    return read_depth(cell, 0.0)


def read_max_bb(cell: str) -> float:
    return read_depth(cell, math.inf)


def read_hands(cell: str) -> str:
    """Check a range, and return it. An empty cell, which is any hand, gives ""."""
    if ANYTHING.fullmatch(cell) or plain(cell) in ("anytwo", "atc"):
        return ""
    if re.fullmatch(r"0[.,]\d+", cell):
        raise InputError("write a share of all hands with its percent sign, as in 15%")
    range_words(cell)
    return cell


def read_action(cell: str) -> tuple[int, float, bool]:
    """Return what a rule does, its size, and whether that is added to the bet.

    The words are those of `Action.parse`.
    """
    if plain(cell) in _OTHER_ACTIONS:
        return _OTHER_ACTIONS[plain(cell)], 0.0, False
    found = _BET.fullmatch(tidy(cell)) if 0 < len(cell) <= MAX_LENGTH else None
    verb = _VERBS.get(re.sub("[ -]", "", found["verb"])) if found else None
    if not found or verb is None:
        raise InputError(ACTIONS)
    unit = (found["unit"] or "").strip()
    if not found["number"] and not unit and found["verb"] and not found["how"]:
        return _PLAIN_ACTIONS[verb], 0.0, False
    if verb != "raise" or not (found["number"] or unit):
        raise InputError(ACTIONS)
    size, adds = _number(cell, found["number"] or "1"), found["how"] == "by"
    if size == 0:
        raise InputError("a size must be above 0")
    if unit == "%" or unit.endswith("pot"):
        return rules.POTS, float(size / 100 if "%" in unit else size), True
    if unit == "x" or unit.startswith("b"):
        return rules.TIMES_BET if unit == "x" else rules.BIG_BLINDS, float(size), adds
    chips = size * (1000 if unit == "k" else 1)
    if chips.denominator > 1 or (chips < 10 and not unit):
        raise InputError("give the size a unit, as in raise 2.5bb, raise 3x or raise 400 chips")
    return rules.CHIPS, float(chips), adds
