"""The places, prizes, bounties and rebuys that each hand decided. Money is in cents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.config.settings import Settings
from arena.config.values import cents
from arena.history.record import HandRecord
from arena.history.steps import HandSteps
from arena.tournament.buy_ins import bounty_share


class Finish(NamedTuple):
    player: int  # counted from the left of the button, as are all players here
    place: int
    prize: int  # without bounties
    tied: bool


class BountyShare(NamedTuple):
    player: int
    paid: int
    added: int  # to the player's own bounty, in a progressive knockout
    own_bounty: int  # after that


class Knockout(NamedTuple):
    victim: int
    shares: list[BountyShare]


class Purchase(NamedTuple):
    player: int
    chips: int
    price: int
    is_add_on: bool  # or else a rebuy, or a re-entry


class HandFinishes(NamedTuple):
    """What one hand meant for the tournament."""

    bounties: list[int]  # on each player's head as it began; empty if there are none
    knockouts: list[Knockout]
    finishes: list[Finish]  # the lowest place first
    purchases: Sequence[Purchase] = ()  # made before each buyer's next hand


def _chips_bought(hands: Sequence[HandRecord]) -> dict[tuple[int, int], int]:
    """Return the chips that were added to a stack, by player's id and the hand before."""
    bought, last = {}, dict[int, tuple[int, int]]()
    for hand in hands:
        stacks = zip(hand.players, hand.starting_stacks, hand.finishing_stacks, strict=True)
        for player, start, end in stacks:
            number, left = last.get(player, (0, start))
            if start > left:
                bought[player, number] = start - left
            last[player] = hand.number, end
    return bought


class FinishTracker:
    """Follows a tournament's hands in order. `entries` are its results, by player's id.

    A result has only each player's total of bounties, so each knockout is paid again here.
    """

    def __init__(
        self, settings: Settings, hands: Sequence[HandRecord], entries: NDArray[np.void]
    ) -> None:
        self.settings, self.entries = settings, entries
        self.bounties = [cents(settings.bounty)] * len(entries)
        self.last_hand = {player: hand.number for hand in hands for player in hand.players}
        self.bought = {} if settings.is_cash else _chips_bought(hands)

    def after(self, hand: HandSteps) -> HandFinishes:
        """Return what a hand decided. No hand in which a player went broke may be left out."""
        if self.settings.is_cash:
            return HandFinishes([], [], [])
        bounties, knockouts = [], []
        if self.settings.bounty:
            bounties = [self.bounties[player] for player in hand.players]
            victims = sorted(hand._knocked_out_by, key=hand.seats.__getitem__)
            knockouts = [self._knockout(hand, victim) for victim in victims]
        finishes = [
            self._finish(index, self.entries[player])
            for index, player in enumerate(hand.players)
            if self.last_hand[player] == hand.number
        ]
        finishes.sort(key=lambda each: -each.place)
        return HandFinishes(bounties, knockouts, finishes, list(self._purchases(hand)))

    def _purchases(self, hand: HandSteps) -> Iterator[Purchase]:
        settings = self.settings
        for index, player in enumerate(hand.players):
            chips = self.bought.get((player, hand.number), 0)
            if chips and not hand.finishing_stacks[index]:
                price = settings.buy_in + settings.fee * bool(settings.reentries)
                yield Purchase(index, settings.stack, cents(price), False)
                chips -= settings.stack
            if chips:
                usual = settings.buy_in - settings.bounty
                price = usual if settings.add_on_cost is None else settings.add_on_cost
                yield Purchase(index, chips, cents(price), True)

    @staticmethod
    def _finish(player: int, entry: np.void) -> Finish:
        prize = int(entry["prize"] - entry["bounties"])
        return Finish(player, int(entry["place"]), prize, int(entry["tied"]) > 1)

    def _knockout(self, hand: HandSteps, victim: int) -> Knockout:
        winners, shares = hand._knocked_out_by[victim], []
        bounty = self.bounties[hand.players[victim]]
        self.bounties[hand.players[victim]] = cents(self.settings.bounty)  # if it buys in again
        for order, winner in enumerate(winners):
            paid, added = bounty_share(bounty, len(winners), order, self.settings.progressive)
            self.bounties[hand.players[winner]] += added
            own_bounty = self.bounties[hand.players[winner]]
            shares.append(BountyShare(winner, paid, added, own_bounty))
        return Knockout(victim, shares)
