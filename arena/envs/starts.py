"""The options that say where an episode starts, checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from numbers import Real
from typing import Any, TypeVar

from arena.bot.card import Card, cards_in, mask_of, spell, split_cards
from arena.bot.view_record import MAX_BOARD
from arena.config.arguments import refuse_unknown, whole_number
from arena.config.structure import Structure, refuse_mid_game
from arena.config.values import MAX_CHIPS
from arena.engine.state import NOBODY
from arena.envs.kernel.state import BY_DEPTH
from arena.errors import InputError, brief

START_OPTIONS = ("stacks", "level", "button", "players", "depth", "hole", "board")
CHECKER_OPTION = "options"  # PettingZoo's api_test passes this key, and expects no complaint
SHALLOWEST, DEEPEST = 0.1, 100_000  # big blinds

N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Start:
    """Where each episode begins. A pair is a range to draw from, with both of its ends."""

    stacks: tuple[int, ...] | None = None
    level: tuple[int, int] = (0, 0)
    button: int | None = None
    players: tuple[int, int] | None = None  # set whenever the stacks are drawn
    depth: tuple[float, float] | None = None
    holes: tuple[int, ...] | None = None  # masks, by player
    board: tuple[int, ...] = ()  # bits, in the order dealt
    given: Mapping[str, Any] = field(default_factory=dict)  # the options, for a reset to change

    def fields(self) -> dict[str, Any]:
        """Return the values of the kernel's `StartRecord`."""
        (fewest, most), (shallowest, deepest) = self.players or (0, 0), self.depth or (0, 0)
        return {
            "stacks_given": self.stacks is not None,
            "in_order": self.stacks is not None or self.holes is not None,
            "cards_given": self.holes is not None or bool(self.board),
            "board_count": len(self.board),
            "board": [*self.board, *[0] * (MAX_BOARD - len(self.board))],
            "button": NOBODY if self.button is None else self.button,
            "first_level": self.level[0],
            "last_level": self.level[1],
            "fewest_players": fewest,
            "most_players": most,
            "shallowest": shallowest,
            "deepest": deepest,
        }


def read_start(structure: Structure, changes: Any, usual: Start, learners: int) -> Start:
    """Return `usual` with any changes. The first `learners` players are the learners."""
    refuse_mid_game(structure, "an environment has the options stacks and level")
    if changes is None:
        return usual
    if not isinstance(changes, Mapping):
        raise InputError(f'options = {brief(changes)}: must be a mapping, as in {{"level": 3}}')
    changes = {key: value for key, value in changes.items() if key != CHECKER_OPTION}
    refuse_unknown("option", changes, START_OPTIONS)
    given = {key: value for key, value in {**usual.given, **changes}.items() if value is not None}
    stacks = button = players = depth = None
    if "stacks" in given:
        if "players" in given or "depth" in given:
            raise InputError("players and depth draw the stacks, so they go without stacks")
        given["stacks"] = stacks = _read_stacks(structure, given["stacks"], learners)
    if "depth" in given:
        given["depth"] = depth = _read_range("depth", given["depth"], _read_depth)
    if "players" in given or depth:
        fewest, most = max(structure.stop_at + 1, 2), structure.entrants
        players = _read_range(
            "players",
            given.get("players", most),
            lambda n: whole_number("players", n, fewest, most),
        )
    level = (BY_DEPTH, BY_DEPTH) if depth else (0, 0)
    if "level" in given:
        last = len(structure.schedule.hands) - 1
        level = _read_range("level", given["level"], lambda n: whole_number("level", n, 0, last))
    left = sum(map(bool, stacks)) if stacks else structure.entrants
    one_table = left <= structure.settings.seats
    if "button" in given:
        button = whole_number("button", given["button"], 0, structure.entrants - 1)
        if not stacks or not stacks[button] or not one_table:
            raise InputError(f"button = {button}: needs stacks for one table, with chips for it")
    holes = None
    board: tuple[int, ...] = ()
    if "hole" in given or "board" in given:
        if "players" in given or not one_table:
            raise InputError("hole and board need one table, whose players are not drawn")
        holes, board = _read_cards(structure, given.get("hole"), given.get("board", ""), stacks)
    return Start(stacks, level, button, players, depth, holes, board, given)


def _read_range(name: str, given: Any, read: Callable[[Any], N]) -> tuple[N, N]:
    """Read one value, or the least and the most."""
    ends = list(given) if isinstance(given, list | tuple) else [given, given]
    if len(ends) != 2 or read(ends[0]) > read(ends[1]):
        raise InputError(f"{name} = {brief(given)}: must be a number, or a pair (least, most)")
    return read(ends[0]), read(ends[1])


def _read_depth(given: Any) -> float:
    number = isinstance(given, Real) and not isinstance(given, bool)
    if not number or not SHALLOWEST <= given <= DEEPEST:
        raise InputError(
            f"depth = {brief(given)}: must be from {SHALLOWEST} to {DEEPEST:,} big blinds"
        )
    return float(given)


def _read_stacks(structure: Structure, given: Any, learners: int) -> tuple[int, ...]:
    """Return a stack for every entrant, with 0 for those who are out already."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping):
        raise InputError(f"stacks = {brief(given)}: must be a list of chip counts")
    stacks = [whole_number(f"stacks[{i}]", chips, 0, MAX_CHIPS) for i, chips in enumerate(given)]
    entrants, cash = structure.entrants, structure.settings.is_cash
    fewest = entrants if cash else structure.stop_at + 1
    if len(stacks) > entrants or sum(map(bool, stacks)) < fewest:
        raise InputError(
            f"stacks = {brief(given)}: must have at most {entrants:,} stacks, "
            f"and at least {fewest:,} above 0"
        )
    if sum(stacks) > MAX_CHIPS:
        raise InputError(f"stacks = {brief(given)}: must add up to at most {MAX_CHIPS:,}")
    if not any(stacks[:learners]):
        if learners == 1:
            raise InputError("stacks: the first is the learner's, and must be above 0")
        raise InputError(f"stacks: the first {learners} are the learners', and one must be above 0")
    return (*stacks, *[0] * (entrants - len(stacks)))


def _read_cards(
    structure: Structure, hole: Any, board: Any, stacks: tuple[int, ...] | None
) -> tuple[tuple[int, ...] | None, tuple[int, ...]]:
    """Return each entrant's given hole cards as a mask, and the bits of the board's cards."""
    rules, entrants = structure.variants[0].rules, structure.entrants
    if hole is not None and not (isinstance(hole, list | tuple) and len(hole) <= entrants):
        raise InputError(
            f'hole = {brief(hole)}: must list at most {entrants:,} hands, as in ["AsKs", None]'
        )
    most = int(rules.streets[0].down)
    hands = [_read_bits(f"hole[{i}]", cards, most) for i, cards in enumerate(hole or ())]
    shared, used = _read_bits("board", board, int(rules.board_cards)), 0
    for bit in chain(shared, *hands):
        if used >> bit & 1 or not int(rules.deck) >> bit & 1:
            fault = "is given twice" if used >> bit & 1 else "is not in this game's deck"
            raise InputError(f"{spell(cards_in(1 << bit))} {fault}")
        used |= 1 << bit
    for player, cards in enumerate(hands):
        if cards and stacks and not stacks[player]:
            raise InputError(f"hole[{player}]: that player has no chips")
    masks = [sum(1 << bit for bit in cards) for cards in hands]
    return None if hole is None else (*masks, *[0] * (entrants - len(masks))), tuple(shared)


def _read_bits(name: str, given: Any, most: int) -> list[int]:
    cards = split_cards(given) if isinstance(given, str) else () if given is None else given
    listed = isinstance(cards, list | tuple) and all(isinstance(c, str | Card) for c in cards)
    if not listed or len(cards) > most:
        raise InputError(f'{name} = {brief(given)}: must be at most {most} cards, as in "AsKs"')
    return [mask_of([card]).bit_length() - 1 for card in cards]
