"""Where each entry's equity was won and lost: by stage, stack depth and position."""

from arena.engine.state import has
from arena.jit.decorator import kernel
from arena.tournament.batch import Account, Batch, accounts_of
from arena.tournament.buckets import depth_of, position_of, stage_of
from arena.tournament.field_equity import value_entries
from arena.tournament.luck.terms import ALL_IN, luck_of
from arena.tournament.state import Setup, Table, Tournament, entries_of, equities_of


@kernel
def account_of(setup: Setup, batch: Batch, tournament: Tournament, player: int) -> Account:
    return accounts_of(batch)[(tournament.number - batch.first) * setup.entrants + player]


@kernel(separate=True)
def note_spots(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> None:
    """Record the stage, depth and position in which each player played this hand.

    A player who sits a round out keeps the spot of its last hand.
    """
    hand = table.hand
    for seat in range(hand.seats):
        if has(hand.dealt, seat):
            account = account_of(setup, batch, tournament, hand.players[seat])
            account.stage, account.depth = stage_of(setup, hand), depth_of(hand, seat)
            account.position = position_of(table, seat)


@kernel(separate=True)
def post_accounts(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    """Credit the last round's change in equity to each player's spot.

    Before the first round, it only sets the opening balances.
    """
    value_entries(setup, tournament)
    for player in range(setup.entrants):
        account = account_of(setup, batch, tournament, player)
        balance = equities_of(tournament)[player] - entries_of(tournament)[player].paid
        if batch.adjusting:
            row = (tournament.number - batch.first) * setup.entrants + player
            balance -= luck_of(batch)[row].terms[ALL_IN]
        if tournament.hand_number:
            account.by_stage[account.stage] += balance - account.balance
            account.by_depth[account.depth] += balance - account.balance
            account.by_position[account.position] += balance - account.balance
        account.balance = balance
