"""Hands as the Annual Computer Poker Competition's protocol (2.0.0) writes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.bot.view import Move
from arena.config.structure import Structure
from arena.config.variants import changed
from arena.errors import InputError

BOARD_ENDS = (0, 3, 4, 5)  # cards on the board, by street
MUST_BE_DEFAULT = (
    *("top_up", "fast_fold", "straddle", "big_blind_ante", "small_raises", "pot_cap"),
    *("jokers", "wild", "trips_beat_straight"),
)


@dataclass(frozen=True)
class AcpcHand:
    """A hand so far. Positions count from the left of the button."""

    number: int  # from 0
    holes: Sequence[str]  # by position; empty if unknown
    board: Sequence[str]
    moves: Sequence[Move]  # with positions for seats
    big_blind: int
    fixed_limit: bool
    over: bool = False

    def _street_after(self, count: int) -> int:
        if count < len(self.moves):
            return self.moves[count].street
        return BOARD_ENDS.index(len(self.board))

    def _betting(self, count: int) -> str:
        """Write the first `count` moves, with each raise as a total for the whole hand.

        Stacks are equal, so all who are still in have put in the same on earlier streets.
        """
        streets = [""] * (self._street_after(count) + 1)
        bets = [self.big_blind, 0, 0, 0]
        for move in self.moves[:count]:
            word = "f" if move.kind == "fold" else "c"
            if move.kind in ("bet", "raise"):
                bets[move.street] = move.amount
                word = "r" if self.fixed_limit else f"r{sum(bets)}"
            streets[move.street] += word
        return "/".join(streets)

    def state(self, position: int, count: int) -> str:
        """Write what a position is told after `count` moves. A showdown shows every live hand."""
        shown = {position}
        if self.over and count == len(self.moves):
            live = set(range(len(self.holes))) - {m.seat for m in self.moves if m.kind == "fold"}
            shown |= live if len(live) > 1 else set()
        holes = "|".join(hole if i in shown else "" for i, hole in enumerate(self.holes))
        streets = range(self._street_after(count))
        boards = ["".join(self.board[BOARD_ENDS[i] : BOARD_ENDS[i + 1]]) for i in streets]
        cards = "/".join([holes, *boards])
        return f"MATCHSTATE:{position}:{self.number}:{self._betting(count)}:{cards}"


def _obstacle(structure: Structure) -> str:
    settings, variant = structure.settings, structure.variants[0]
    stakes, fixed = structure.schedule.stakes[0][0], variant.plan.betting == "fixed-limit"
    most_bet = stakes.big_blind + 2 * (variant.raise_cap + 1) * (stakes.small_bet + stakes.big_bet)
    needs = {
        'format = "cash"': settings.is_cash,
        'game = "holdem", with 52 cards': settings.game == "holdem" and variant.plan.deck == 52,
        "no-limit or fixed-limit betting": fixed or variant.plan.betting == "no-limit",
        "one full table": structure.entrants == settings.seats,
        "two blinds and no ante": variant.blinds == "standard" and not stakes.ante,
        "a least bet of one big blind": stakes.small_bet == stakes.big_blind,
        "a stack above the big blind": settings.stack > stakes.big_blind,
        "a raise_cap in fixed limit, and none in no-limit": fixed == bool(variant.raise_cap),
        f"a stack of {most_bet} or more": not fixed or settings.stack >= most_bet,
        **{f"{key} left unset": not changed(settings, key) for key in MUST_BE_DEFAULT},
    }
    return next((need for need, met in needs.items() if not met), "")


def game_file(structure: Structure) -> str:
    """Write the config as an ACPC game definition, or say why it cannot be one."""
    if need := _obstacle(structure):
        raise InputError(f"an acpc: bot needs {need}; try --config cash6")
    seats, variant = structure.settings.seats, structure.variants[0]
    stakes = structure.schedule.stakes[0][0]
    blinds = [stakes.small_blind, stakes.big_blind, *[0] * (seats - 2)]
    fields: dict[str, list[int]] = {
        "numPlayers": [seats],
        "numRounds": [4],
        "blind": blinds[::-1] if seats == 2 else blinds,
        "firstPlayer": [min(seats, 3), 1, 1, 1],
        "numSuits": [4],
        "numRanks": [13],
        "numHoleCards": [2],
        "numBoardCards": [0, 3, 1, 1],
    }
    if variant.raise_cap:  # ACPC counts a street's first bet as a raise
        fields["raiseSize"] = [stakes.small_bet] * 2 + [stakes.big_bet] * 2
        fields["maxRaises"] = [variant.raise_cap] + [variant.raise_cap + 1] * 3
    else:
        fields["stack"] = [structure.settings.stack] * seats
    lines = [f"{key} = {' '.join(map(str, values))}" for key, values in fields.items()]
    betting = "limit" if variant.raise_cap else "nolimit"
    return "\n".join(["GAMEDEF", betting, *lines, "END GAMEDEF", ""])
