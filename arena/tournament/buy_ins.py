"""Money that moves between hands: bounties, rebuys, add-ons, and a cash game's top-ups."""

from arena.bot.view_record import ADD_ON, REBUY, REENTRY
from arena.engine.state import has, next_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit
from arena.tournament.state import Setup, Table, Tournament, entries_of

WORTH_BUYING = 10  # big blinds


@kernel
def bounty_share(bounty: int, winners: int, order: int, progressive: bool) -> tuple[int, int]:
    """Return what one of a bounty's winners is paid, and what is added to its own bounty.

    Tied winners share it. Spare cents go to the first in `order`, from the left of the button.
    """
    share = bounty // winners + (order < bounty % winners)
    added = share // 2 if progressive else 0
    return share - added, added


@kernel(separate=True)
def pay_bounties(setup: Setup, tournament: Tournament, table: Table, broke: int) -> None:
    """Pay the bounties on the players who went broke in this hand.

    A bounty goes to whoever won the pot with the victim's last chips, or its high half.
    """
    hand, entries = table.hand, entries_of(tournament)
    for seat in range(hand.seats):
        if has(broke, seat):
            victim = entries[hand.players[seat]]
            winners = hand.pot_winners[seat] & ~broke
            bounty, count = victim.bounty, count_bits(winners)
            victim.bounty = 0
            for order in range(count):
                winner = next_seat(winners, hand.button)
                winners &= ~(1 << winner)
                paid, added = bounty_share(bounty, count, order, bool(setup.progressive))
                entry = entries[hand.players[winner]]
                entry.bounty += added
                entry.prize += paid
                entry.bounties += paid
                entry.knockouts += 1


@kernel
def next_offer(setup: Setup, table: Table) -> tuple[int, int]:
    """The next seat to be asked, and what it is offered."""
    if table.rebuy_offers:
        return lowest_bit(table.rebuy_offers), REENTRY if setup.reenters else REBUY
    return lowest_bit(table.add_on_offers), ADD_ON


@kernel
def worth_buying(setup: Setup, table: Table, offer: int) -> bool:
    """Decide whether to take a rebuy or an add-on, for a bot that does not decide itself."""
    chips = setup.add_on_chips if offer == ADD_ON else setup.stack
    return chips >= WORTH_BUYING * table.hand.big_blind


@kernel(separate=True)
def settle_offer(setup: Setup, tournament: Tournament, table: Table, taken: bool) -> None:
    """Apply a player's answer to the offer of a rebuy, a re-entry or an add-on."""
    seat, offer = next_offer(setup, table)
    entry = entries_of(tournament)[table.hand.players[seat]]
    if offer != ADD_ON:
        table.rebuy_offers &= ~(1 << seat)
    if offer == ADD_ON or not taken:
        table.add_on_offers &= ~(1 << seat)
    if not taken:
        return
    if offer == ADD_ON:
        chips = setup.add_on_chips
        entry.paid += setup.add_on_cost
        tournament.pool += setup.add_on_cost
    else:
        chips = setup.stack
        entry.paid += setup.cost if offer == REENTRY else setup.cost - setup.fee
        entry.buy_ins += 1
        entry.bounty = setup.bounty
        tournament.pool += setup.pool_share
        table.reentered |= (offer == REENTRY) << seat
    table.hand.stacks[seat] += chips
    tournament.pool_changed = True


@kernel
def restore_stacks(setup: Setup, tournament: Tournament, table: Table) -> None:
    """Top up a cash game's short stacks, and cash out any excess. A chip is a unit of money."""
    hand = table.hand
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            entry = entries_of(tournament)[hand.players[seat]]
            short = max(setup.stack - hand.stacks[seat], 0)
            excess = 0 if setup.top_up else max(hand.stacks[seat] - setup.stack, 0)
            entry.paid += 100 * short
            entry.prize += 100 * excess
            hand.stacks[seat] += short - excess
