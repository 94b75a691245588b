"""`arena.solve`: push/fold equilibria in no-limit hold'em."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from pathlib import Path

from arena.calculators.icm import _amounts
from arena.calculators.push_fold.all_ins import DEALT, HANDS
from arena.calculators.push_fold.chart_csv import spot_rows, write_chart
from arena.calculators.push_fold.game import DECIMALS, Node, PushFoldGame
from arena.calculators.push_fold.table import PushFoldTable
from arena.errors import InputError, brief, unknown

EARLY_SEATS, LATE_SEATS = ("UTG", "UTG1", "UTG2"), ("LJ", "HJ", "CO", "BTN", "SB", "BB")
MAX_SEATS = len(EARLY_SEATS) + len(LATE_SEATS)
SHORTEST, DEEPEST = 0.01, 1000  # big blinds
MAX_BLINDED_IN = 3
TOLERANCE = 5e-8  # of the pool


@dataclass(frozen=True)
class SolvedSpot:
    """One decision of a solved hand, and the range that goes all in there."""

    name: str  # such as "SB push" or "BB call CO+SB"
    seat: int
    against: list[int]  # the seats that chose to go all in before it
    chance: float  # that the spot comes up in a hand
    width: float  # the share of all 1,326 hands that go all in
    range: dict[str, float]  # each hand's chance of going all in
    gains: dict[str, float]  # what each hand wins by going all in rather than folding


@dataclass(frozen=True)
class SolvedSeat:
    """One seat of a solved hand."""

    name: str
    stack: float
    equity: float  # before the hand
    value: float  # after it, on average
    best_response: float  # what it would add by changing its own ranges alone
    bubble_factors: list[float | None]  # against each seat


@dataclass(frozen=True)
class Solution:
    """Equilibrium ranges, with amounts in the payouts' units, or without payouts in big blinds."""

    spots: list[SolvedSpot]  # in order of play
    exploitability: float  # the sum of the best responses, as a share of `pool`
    shut_out: float  # the chance that a pot is full while a seat has yet to speak
    pool: float
    icm: bool
    seats: list[SolvedSeat]

    def __getitem__(self, name: str) -> SolvedSpot:
        for spot in self.spots:
            if spot.name.lower() == str(name).lower():
                return spot
        raise unknown("spot", name, [spot.name for spot in self.spots])

    def save_chart(self, path: str | os.PathLike[str]) -> Path:
        """Write the ranges to a new CSV file, as a chart that plays them at about these depths."""
        seats = [(seat.name, seat.stack) for seat in self.seats]
        rows = (spot_rows(seats, spot.seat, spot.against, spot.range) for spot in self.spots)
        return write_chart(path, [row for pair in rows for row in pair])


def _forced_bet(name: str, value: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= most:
        raise InputError(f"{name} = {brief(value)}: must be from 0 to {most:g}, in big blinds")
    return float(value)


def _stacks(stacks: Iterable[float]) -> list[float]:
    chips = _amounts("stacks", stacks)
    if not 2 <= len(chips) <= MAX_SEATS:
        raise InputError(f"stacks = {brief(chips)}: give from 2 to {MAX_SEATS}, one for each seat")
    for stack in chips:
        if not SHORTEST <= stack <= DEEPEST:
            raise InputError(
                f"stacks has {stack:g}; each must be from {SHORTEST} to {DEEPEST:,}, in big blinds "
                "rather than chips"
            )
    return chips


def _prizes(payouts: Iterable[float], seats: int) -> list[float]:
    """Read the prizes still to be won. Any beyond the number of seats have been paid already."""
    prizes = _amounts("payouts", payouts)
    if any(lower > higher for higher, lower in pairwise(prizes)):
        raise InputError(f"payouts = {brief(prizes)}: give first place first, and then no rises")
    if prizes[0] == [*prizes, *[0] * seats][seats - 1]:
        raise InputError(f"payouts are the same for all {seats} places, so nothing is at stake")
    return prizes[:seats]


def _tolerance(table: PushFoldTable) -> float:
    """Return the exploitability at which the search stops.

    It is looser with more seats, whose rounds are slower. It is tighter past ten big blinds a seat,
    where the blinds are less of the pool.
    """
    return TOLERANCE * table.seats**3 * min(10 * table.seats / sum(table.stacks), 1)


def _spot_name(names: tuple[str, ...], node: Node, against: list[int]) -> str:
    action = f"call {'+'.join(names[seat] for seat in against)}" if against else "push"
    return f"{names[node.seat]} {action}"


def solve(
    stacks: Iterable[float],
    payouts: Iterable[float] | None = None,
    *,
    ante: float = 0,
    big_blind_ante: float = 0,
    small_blind: float = 0.5,
) -> Solution:
    """Find equilibrium ranges for one hand in which every seat moves all in or folds.

    Stacks are in order of play, so the big blind is last. They, the antes and the small blind are
    in big blinds, before posting. With `payouts`, chips are valued by ICM. At most three players
    enter a pot.
    """
    chips = _stacks(stacks)
    table = PushFoldTable(
        chips,
        None if payouts is None else _prizes(payouts, len(chips)),
        _forced_bet("small_blind", small_blind, 1),
        _forced_bet("ante", ante, 10),
        _forced_bet("big_blind_ante", big_blind_ante, 10),
    )
    if table.ante and table.big_blind_ante:
        raise InputError("give an ante or a big-blind ante, not both")
    if len(table.blinded_in) > MAX_BLINDED_IN:
        raise InputError(
            f"the antes and blinds put {len(table.blinded_in)} seats all in; the limit is "
            f"{MAX_BLINDED_IN}. Are the stacks and the ante both in big blinds?"
        )
    game, pool = PushFoldGame(table), table.pool
    strategy, review = game.equilibrium(_tolerance(table))
    names = (*EARLY_SEATS[: max(table.seats - len(LATE_SEATS), 0)], *LATE_SEATS[-table.seats :])

    def spot(number: int) -> SolvedSpot:
        node, plays = game.nodes[number], strategy[number].tolist()
        against = [seat for seat in node.all_in if seat not in table.blinded_in]
        return SolvedSpot(
            _spot_name(names, node, against),
            node.seat,
            against,
            float(review.chances[number].sum()),
            min(float(strategy[number] @ DEALT), 1.0),
            {hand: round(play, DECIMALS) for hand, play in zip(HANDS, plays, strict=True)},
            dict(zip(HANDS, (review.gains[number].astype(float) * pool).tolist(), strict=True)),
        )

    spots = sorted(map(spot, game.choices), key=lambda s: (s.seat, len(s.against), s.against))
    money = (
        (pool * x.astype(float)).tolist() for x in (game.start, review.equities, review.regrets)
    )
    seats = [
        SolvedSeat(*row) for row in zip(names, chips, *money, table.bubble_factors(), strict=True)
    ]
    exploitability, shut_out = float(review.regrets.sum()), game.shut_out(strategy, review)
    return Solution(spots, exploitability, shut_out, pool, payouts is not None, seats)
