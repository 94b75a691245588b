"""Checking the result that a history states against the engine's, and finding the rake."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from arena.history.record import UNKNOWN_STACK
from arena.history.referee import Illegal, Referee

Amount = int | Fraction  # in chips, of which a history may give a fraction
Stated = Sequence[Amount] | None

ROUNDING = Fraction(1, 20)  # of a chip: thirds cannot be written exactly


def rake_of(referee: Referee, finishing_stacks: Stated, winnings: Stated) -> Amount:
    """Return the rake that a hand's stated result implies, or raise `Illegal` if it is wrong.

    Either list may be None, and both are net of rake. The finishing stack of a player whose
    starting stack is unknown is not checked.
    """
    stacks, won, text = referee.stacks(), referee.winnings(), referee.record.amount_text
    if finishing_stacks in (None, stacks) and winnings in (None, won):
        return 0
    shortfalls: dict[int, Amount] = {}  # by player: what the history fails to pay
    complaints: dict[int, str] = {}
    for player, start in enumerate(referee.record.starting_stacks):
        if finishing_stacks and start != UNKNOWN_STACK:
            stated = finishing_stacks[player]
            shortfalls[player] = stacks[player] - stated
            complaints[player] = (
                f"p{player + 1} finishes with {text(stacks[player])}, "
                f"but finishing_stacks has {'inf' if stated == UNKNOWN_STACK else text(stated)}"
            )
    rake = _checked_rake(referee, shortfalls, complaints, "finishing_stacks")
    if not winnings:
        return rake
    unpaid = {player: won[player] - stated for player, stated in enumerate(winnings)}
    complaints = {
        player: f"p{player + 1} wins {text(won[player])}, but winnings has {text(stated)}"
        for player, stated in enumerate(winnings)
    }
    rake_in_winnings = _checked_rake(referee, unpaid, complaints, "winnings")
    for player, shortfall in shortfalls.items():
        differs_by_a_split_chip = -1 < shortfall - unpaid[player] < 1 and rake == rake_in_winnings
        if shortfall != unpaid[player] and not differs_by_a_split_chip:
            raise Illegal(
                f"by finishing_stacks p{player + 1} wins {text(won[player] - shortfall)}, "
                f"but winnings has {text(winnings[player])}"
            )
    return rake_in_winnings


def _checked_rake(
    referee: Referee, shortfalls: dict[int, Amount], complaints: dict[int, str], field: str
) -> Amount:
    """Return the sum of the shortfalls, or raise `Illegal` if a rake cannot explain them."""
    record, won = referee.record, referee.winnings()
    winners = [player for player, chips in enumerate(won) if chips]
    rake: Amount = sum(shortfalls.values())
    if len(winners) > 2 and -ROUNDING <= rake <= ROUNDING:
        rake = 0
    # A run takes no rake, so a chip that is missing from one of its hands is an error.
    raked = rake > 0 and 2 * rake <= sum(won) and record.tournament is None
    for player, shortfall in shortfalls.items():
        # A history may split an odd chip and the engine cannot.
        split_chip = len(winners) > 1 and player in winners and -1 < shortfall < 1
        if shortfall and not split_chip and not (raked and 0 < shortfall <= won[player]):
            raise Illegal(complaints[player])
    if not raked:
        if rake and shortfalls.keys() >= set(winners):
            excess = (
                f"{record.amount_text(max(rake, -rake))} too {'little' if rake > 0 else 'much'}"
            )
            raise Illegal(f"{field} add up to {excess}")
        return 0
    staked = referee.committed()
    for one, other in combinations([player for player in winners if player in shortfalls], 2):
        # Each pot that they share may have an odd chip.
        odd_chips = len({staked[player] for player in winners if staked[player] <= staked[one]})
        tied = staked[one] == staked[other] and abs(won[one] - won[other]) <= odd_chips
        paid = won[one] - shortfalls[one], won[other] - shortfalls[other]
        if tied and max(paid) - min(paid) > odd_chips:
            raise Illegal(
                f"p{one + 1} and p{other + 1} share the pot equally, but by {field} they win "
                f"{record.amount_text(paid[0])} and {record.amount_text(paid[1])}"
            )
    return rake
