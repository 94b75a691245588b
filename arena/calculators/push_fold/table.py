"""One push-or-fold hand: who has a choice, and what each ending is worth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

MAX_IN_A_POT = 3
NOTHING = 1e-9  # of a big blind: what rounding leaves

Seats = tuple[int, ...]


@dataclass(frozen=True)
class PushFoldTable:
    """The stacks, forced bets and prizes of one hand.

    Seats are in order of play, so the last two are the blinds. Amounts are in big blinds.
    """

    stacks: Sequence[float]
    payouts: Sequence[float] | None  # without them, chips are money
    small_blind: float
    ante: float
    big_blind_ante: float

    @property
    def seats(self) -> int:
        return len(self.stacks)

    @property
    def pool(self) -> float:
        return sum(self.payouts or self.stacks)

    @cached_property
    def dead(self) -> float:
        """The big-blind ante that is paid. It comes after the blind, and nobody must match it."""
        return min(self.big_blind_ante, max(self.stacks[-1] - self.ante - 1, 0))

    @cached_property
    def stakes(self) -> list[float]:
        """The most that each seat can have matched."""
        return [*self.stacks[:-1], self.stacks[-1] - self.dead]

    @cached_property
    def posted(self) -> list[float]:
        blinds = [0.0] * (self.seats - 2) + [self.small_blind, 1.0]
        return [min(s, self.ante + blind) for s, blind in zip(self.stakes, blinds, strict=True)]

    @cached_property
    def blinded_in(self) -> Seats:
        """The seats that posting puts all in."""
        return tuple(s for s in range(self.seats) if self.stakes[s] <= self.posted[s] + NOTHING)

    def must_stay(self, seat: int, all_in: Seats) -> bool:
        """Return whether a seat has no choice, being all in or covering all that can be bet."""
        most = max((self.stakes[s] for s in (*all_in, *range(seat + 1, self.seats))), default=0)
        return seat in self.blinded_in or most <= self.posted[seat] + NOTHING

    def has_room(self, all_in: Seats) -> bool:
        """Return whether another seat may enter the pot.

        However many are all in by posting, there is room for a push and a call.
        """
        chose = set(all_in) - set(self.blinded_in)
        return len(chose) < max(MAX_IN_A_POT - len(self.blinded_in), 2)

    def stacks_after(self, all_in: Seats, places: Sequence[int]) -> list[float]:
        """Return the stacks after a showdown. Each side pot goes to the best who matched it."""
        paid = [self.stakes[s] if s in all_in else self.posted[s] for s in range(self.seats)]
        stacks = [stake - chips for stake, chips in zip(self.stakes, paid, strict=True)]
        below, pot = 0.0, self.dead
        levels = sorted({paid[seat] for seat in all_in})
        for level in levels:
            top = level if level < levels[-1] else max(paid)
            pot += sum(min(chips, top) - below for chips in paid if chips > below)
            matched = {s: p for s, p in zip(all_in, places, strict=True) if paid[s] >= level}
            winners = [seat for seat, place in matched.items() if place == min(matched.values())]
            for seat in winners:
                stacks[seat] += pot / len(winners)
            below, pot = level, 0.0
        return stacks

    def worth(self, stacks: Iterable[float]) -> NDArray[np.float64]:
        """Return what these stacks are worth at the end of the hand."""
        if self.payouts is None:
            return np.fromiter(stacks, float)
        from arena.tournament.icm import icm_at_one_table  # chips need no compiled code

        prizes = np.array([*self.payouts, *[0.0] * (self.seats - len(self.payouts))], float)
        chips = np.array([stack if stack > NOTHING else 0.0 for stack in stacks], float)
        equities = np.zeros(self.seats)
        icm_at_one_table(chips, prizes[: len(self.payouts)], equities)
        # Of those who bust together, the one who began with more finishes higher. Equals tie.
        busted = {seat: self.stakes[seat] for seat in range(self.seats) if not chips[seat]}
        for seat, began in busted.items() if len(busted) > 1 else ():
            below = sum(other < began - NOTHING for other in busted.values())
            above = sum(other > began + NOTHING for other in busted.values())
            equities[seat] = prizes[self.seats - len(busted) + above : self.seats - below].mean()
        return equities

    def bubble_factors(self) -> list[list[float | None]]:
        """Return what each seat stands to lose over what it stands to win, against each other.

        There is none against itself, nor where it has nothing to win.
        """
        now = self.worth(self.stacks)
        factors: list[list[float | None]] = [[None] * self.seats for _ in self.stacks]
        for seat, rival in zip(*np.nonzero(1 - np.eye(self.seats)), strict=True):
            moved = np.zeros(self.seats)
            moved[[seat, rival]] = np.array([1, -1]) * min(self.stacks[seat], self.stacks[rival])
            won, lost = (self.worth(self.stacks + way * moved)[seat] for way in (1, -1))
            if won - now[seat] > 1e-12 * self.pool:
                factors[seat][rival] = float((now[seat] - lost) / (won - now[seat]))
        return factors
