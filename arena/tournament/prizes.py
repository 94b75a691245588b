"""The prize pool, finishing places, and deals. Every cent is paid out."""

from arena.bot.records import Array
from arena.jit.decorator import kernel
from arena.tournament.field_equity import value_stacks
from arena.tournament.state import (
    CHIP_DEAL,
    NO_DEAL,
    Setup,
    Tournament,
    entries_of,
    equities_of,
    out_of,
    prizes_of,
    shares_of,
)

NUDGE = 1 + 2e-15  # so that 65% of 6000 is not rounded down from 3899.999...


@kernel
def set_prizes(setup: Setup, tournament: Tournament) -> None:
    """Turn the prize pool into a prize for each place.

    Round each share of the pool down. The spare cents go one each to the top places.
    """
    prizes, shares = prizes_of(tournament), shares_of(setup)
    spare, paying = tournament.pool, 0
    for place in range(setup.paid_places):
        share = shares[tournament.tier * setup.paid_places + place]
        prizes[place] = int(share if setup.fixed_prizes else share * tournament.pool * NUDGE)
        spare -= prizes[place]
        paying += share > 0
    for place in range(paying):
        prizes[place] += spare // paying + (place < spare % paying)
    tournament.pool_changed = False
    tournament.prize_list += 1


@kernel
def prize_for(setup: Setup, tournament: Tournament, place: int) -> int:
    return prizes_of(tournament)[place - 1] if place <= setup.paid_places else 0


@kernel
def sort_by_standing(tournament: Tournament, players: Array[int]) -> None:
    """Sort players best first, and then by id.

    It is a Shell sort, which needs no memory and suits two players or 10,000.
    """
    entries = entries_of(tournament)
    gap = 1
    while 3 * gap < len(players):
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(players)):
            player, j = players[i], i
            standing = entries[player].standing
            while j >= gap:
                above = entries[players[j - gap]].standing
                if above > standing or (above == standing and players[j - gap] < player):
                    break
                players[j] = players[j - gap]
                j -= gap
            players[j] = player
        gap //= 3


@kernel(separate=True)
def give_places(setup: Setup, tournament: Tournament, pay: bool) -> None:
    """Give the lowest places left to those who are out. Equals tie, and share their prizes."""
    entries, players = entries_of(tournament), out_of(tournament)[: tournament.out_count]
    sort_by_standing(tournament, players)
    tournament.players_left -= len(players)
    first = 0
    while first < len(players):
        end, money = first, 0
        while end < len(players) and (
            entries[players[end]].standing == entries[players[first]].standing
        ):
            end += 1
            money += pay * prize_for(setup, tournament, tournament.players_left + end)
        tied = end - first
        for i in range(tied):
            entry = entries[players[first + i]]
            entry.place, entry.tied = tournament.players_left + first + 1, tied
            entry.prize += money // tied + (i < money % tied)
        first = end
    tournament.out_count = 0
    tournament.display_version += 1


@kernel(separate=True)
def make_deal(setup: Setup, tournament: Tournament) -> None:
    """Share the prizes left among the players left, by ICM or by chips.

    In a chip-count deal each first gets the lowest prize left, and the rest goes by chips.
    """
    entries, equities, left = (
        entries_of(tournament),
        equities_of(tournament),
        tournament.players_left,
    )
    money = 0
    for place in range(1, left + 1):
        money += prize_for(setup, tournament, place)
    if setup.prize_split == CHIP_DEAL:
        assured = prize_for(setup, tournament, left)
        for player in range(setup.entrants):
            share = entries[player].stack / tournament.field.chips
            equities[player] = assured + (money - left * assured) * share
    else:
        value_stacks(setup, tournament, True)
    # Round down, and give the spare cents to those who lost most by it.
    players = out_of(tournament)[:left]
    for player in players:
        cents = int(equities[player])
        entries[player].prize += cents
        entries[player].standing = int((equities[player] - cents) * 1e6)
        money -= cents
    sort_by_standing(tournament, players)
    for i in range(left):
        entries[players[i]].prize += money // left + (i < money % left)


@kernel
def place_survivors(setup: Setup, tournament: Tournament) -> None:
    """Place and pay the players who are left when play ends.

    They are placed by chips, except that a satellite's winners all tie.
    """
    entries, won = entries_of(tournament), tournament.players_left <= setup.stop_at
    for player in range(setup.entrants):
        if entries[player].place == 0:
            out_of(tournament)[tournament.out_count] = player
            tournament.out_count += 1
    deal = not (won or setup.cash or setup.prize_split == NO_DEAL)
    if deal:
        make_deal(setup, tournament)
    for i in range(tournament.out_count):
        entry = entries[out_of(tournament)[i]]
        entry.standing = 0 if won else entry.stack
        entry.prize += entry.bounty  # whoever is left collects their own bounty
        entry.bounties += entry.bounty
        entry.bounty = 0
        if setup.cash:
            entry.prize += 100 * entry.stack
            entry.standing, entry.stack = entry.prize - entry.paid, 0
    give_places(setup, tournament, not deal)
