"""A decision in a player's words: the position, what the player faces, and the stack depth.

Charts, spots and leaks all use these words. Each is worked out from a view alone. `situation_of`
takes a Python view, and compiled code calls the kernels.
"""

from typing import Any, NamedTuple

from arena.bot.view import View, checked_view
from arena.bot.view_record import BET, BRING_IN, CALLED, RAISED, ViewRecord
from arena.config.values import plain
from arena.engine.state import NOBODY, has, next_seat, only_if
from arena.errors import InputError, brief, did_you_mean
from arena.helpers.helper import view_words
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import count_bits
from arena.tournament.button import between

# In order of play. Stud has no positions, because the cards decide who speaks first.
POSITIONS = ("UTG", "UTG1", "UTG2", "UTG3", "LJ", "HJ", "CO", "BTN", "SB", "BB", "stud")
UTG, UTG1, UTG2, UTG3, LJ, HJ, CO, BTN, SB, BB, STUD = range(len(POSITIONS))
SHORT_TABLE = 6  # seats

FACINGS = ("nothing", "limp", "raise", "3-bet", "all-in")
NOTHING, LIMP, RAISE, THREE_BET, ALL_IN = range(len(FACINGS))

_POSITION_WORDS = {
    **{name.lower(): (number,) for number, name in enumerate(POSITIONS[:STUD])},
    **dict.fromkeys(("early", "ep"), (UTG, UTG1, UTG2, UTG3, LJ)),
    **dict.fromkeys(("hijack", "middle", "mp"), (HJ,)),
    **dict.fromkeys(("button", "bu", "dealer"), (BTN,)),
    **{"underthegun": (UTG,), "lojack": (LJ,), "cutoff": (CO,), "late": (CO, BTN)},
    **{"smallblind": (SB,), "bigblind": (BB,), "blinds": (SB, BB)},
}


class Situation(NamedTuple):
    """Where a player stands at a decision. A chart's rule with these cells would fit it."""

    position: str  # one of POSITIONS
    facing: str  # one of FACINGS
    depth: float  # see `depth_of`
    players: int  # dealt into the hand


def read_positions(word: str) -> int:
    """Return the positions that a word such as `BTN`, `cutoff` or `blinds` names, as a mask."""
    if plain(word) not in _POSITION_WORDS:
        names = [*POSITIONS[:STUD], "early", "middle", "late", "blinds"]
        raise InputError(
            f"{brief(word)} is not a position{did_you_mean(word, names)}; "
            f"choose from {', '.join(names)}"
        )
    return sum(1 << number for number in _POSITION_WORDS[plain(word)])


@kernel
def position_of(view: ViewRecord, seat: int) -> int:
    """Return the position of a seat that was dealt in, as an index of POSITIONS.

    Seats are named back from the button as far as the lojack, and any before it from UTG on.
    Heads-up, the seats are the small blind and the big blind.
    """
    players = count_bits(view.dealt)
    if view.rules.streets[0].first == BRING_IN:
        return STUD
    if players == 2:
        return SB if seat == view.button else BB
    first = next_seat(view.dealt, view.button)
    dead_small_blind = first == view.last_blind and view.small_blind > 0
    big_blind = first if dead_small_blind else next_seat(view.dealt, first)
    if seat == big_blind:
        return BB
    if seat == first:
        return SB
    behind = count_bits(view.dealt & between(seat, first))
    if behind <= BTN - LJ:
        return BTN - behind
    return min(count_bits(view.dealt & between(big_blind, seat)), UTG3)


@kernel
def position_mask(view: ViewRecord, seat: int) -> int:
    """Return a bit for each name that a seat answers to.

    Heads-up, the small blind is also the button. At a table of six seats or fewer, players call
    its first position UTG as well, and those after it UTG1 and UTG2, up to the cutoff.
    """
    position = position_of(view, seat)
    if position == SB and count_bits(view.dealt) == 2:
        return 1 << SB | 1 << BTN
    after_first = position - (BB + 1 - view.seats)
    if view.seats <= SHORT_TABLE and position <= CO and after_first >= 0:
        return 1 << position | 1 << after_first
    return 1 << position


@kernel
def facing_of(view: ViewRecord) -> int:
    """Return what the seat to act faces on this street, as an index of FACINGS.

    One bet or raise is a raise, and two or more are a 3-bet. It is an all-in instead if the last
    raiser has no chips left, or if a call takes all of the seat's own. Blinds are not bets.
    """
    raises, raiser, limped = 0, NOBODY, False
    for i in range(view.history_length - 1, -1, -1):
        move = view.history[i]
        if move.street != view.street:
            break
        limped |= move.kind == CALLED
        if move.kind == BET or move.kind == RAISED:
            raises, raiser = raises + 1, raiser if raises else move.seat
    if raises == 0:
        return LIMP if limped else NOTHING
    if view.stacks[raiser] == 0 or view.to_call >= view.stacks[view.seat]:
        return ALL_IN
    return RAISE if raises == 1 else THREE_BET


@kernel
def depth_of(view: ViewRecord) -> float:
    """Return the effective stack of the seat to act, in big blinds.

    That is its own stack as the hand began, or if it is less, that of the deepest opponent who has
    not folded.
    """
    deepest, rivals = 0, view.live & ~(1 << view.seat)
    for seat in range(view.seats):
        deepest = max(deepest, only_if(rivals, seat, view.starting_stacks[seat]))
    return min(view.starting_stacks[view.seat], deepest) / max(view.big_blind, 1)


@kernel
def opponents_in_pot(view: ViewRecord) -> int:
    """Return the opponents who have chosen to play the hand and are still in it, as a mask."""
    spoken = view.acted if view.street == 0 else view.live
    return spoken & view.live & ~(1 << view.seat)


@kernel(separate=True)
def describe_decision(view: ViewRecord) -> tuple[int, int, float, int]:
    return position_of(view, view.seat), facing_of(view), depth_of(view), count_bits(view.dealt)


@kernel(separate=True)
def describe_seat(view: ViewRecord, seat: int) -> tuple[int, int]:
    if not has(view.dealt, seat):
        return NOBODY, 0
    return position_of(view, seat), position_mask(view, seat)


def situation_of(view: View) -> Situation:
    """Describe the decision of the seat whose view this is."""
    words: Any = view_words(checked_view(view))
    position, facing, depth, players = unchecked(describe_decision)(words)
    return Situation(POSITIONS[position], FACINGS[facing], depth, players)


def seat_positions(view: View) -> dict[int, str]:
    """Return the position of each seat that was dealt in."""
    words: Any = view_words(checked_view(view))
    found = {seat: unchecked(describe_seat)(words, seat)[0] for seat in range(view.seats)}
    return {seat: POSITIONS[position] for seat, position in found.items() if position != NOBODY}


def seats_named(view: View, word: str) -> list[int]:
    """Return the seats that a position's name stands for in a hand."""
    words: Any = view_words(checked_view(view))
    wanted = read_positions(word)
    return [seat for seat in range(view.seats) if unchecked(describe_seat)(words, seat)[1] & wanted]
