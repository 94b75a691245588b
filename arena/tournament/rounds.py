"""Playing a tournament in rounds. In each round, every table plays one hand."""

from arena.bot.records import offset_of, size_of
from arena.bot.view_record import (
    CURVE_POINTS,
    MAX_SEATS,
    VIEW_PAYOUTS,
    Field,
    Rules,
    Stakes,
    Tendencies,
)
from arena.cards.streams import philox, scale
from arena.engine import state as engine
from arena.engine.hand import start_hand
from arena.engine.state import NOBODY, SEAT_BYTES, Hand, has, report, several, view_in
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, lowest_bit, zero_bytes
from arena.tournament.button import move_button, set_forced_bets
from arena.tournament.buy_ins import pay_bounties, restore_stacks
from arena.tournament.field_equity import EXACT_TABLES, fit_curve
from arena.tournament.prizes import give_places, place_survivors, prize_for, set_prizes
from arena.tournament.seating import (
    SPIN_STREAM,
    balance_tables,
    draw_seats,
    seat_reentries,
    share_carried_pot,
    sit,
    stand,
)
from arena.tournament.state import (
    FINISHED,
    PLAYING,
    READY,
    STANDARD_BLINDS,
    Entry,
    Setup,
    Table,
    Tournament,
    bots_of,
    entries_of,
    games_of,
    level_hands_of,
    moving_of,
    open_tables_of,
    out_of,
    params_of,
    scratch_of,
    stacks_of,
    stakes_of,
    tables_of,
    tiers_of,
)

RULES_BYTES, STAKES_BYTES, ENTRY_BYTES = size_of(Rules), size_of(Stakes), size_of(Entry)
CURVE_OFFSET = offset_of(Field, "weights")
TENDENCIES_BYTES = size_of(Tendencies)
TABLE_BYTES = offset_of(Table, "hand") + offset_of(Hand, "history")


@kernel
def register(setup: Setup, tournament: Tournament, player: int) -> None:
    """Start an entry afresh, for the bot that it has been given."""
    entry = entries_of(tournament)[player]
    agent = entry.agent
    bot = bots_of(setup)[agent]
    zero_bytes(entry, ENTRY_BYTES)
    entry.tournament, entry.seat, entry.agent = tournament.number, player, agent
    entry.stack, entry.paid, entry.bounty, entry.buy_ins = setup.stack, setup.cost, setup.bounty, 1
    entry.stream = philox(tournament.bot_key, tournament.deal, player, bot.stream, 0)[0]
    own = scratch_of(tournament)[player * setup.scratch_size :]
    zero_bytes(own, 8 * (bot.params_size + bot.memory_size))
    copy_bytes(own, params_of(setup)[bot.params_start :], 8 * bot.params_size)


@kernel
def draw_pool(setup: Setup, tournament: Tournament) -> None:
    """Set the prize pool, which in a spin is drawn at random."""
    tiers, tier = tiers_of(setup), 0
    word = philox(tournament.card_key, tournament.deal, SPIN_STREAM, 0, 0)[0]
    uniform = scale(word, 1 << 53) / (1 << 53)
    while tier < len(tiers) - 1 and uniform >= tiers[tier].odds_below:
        tier += 1
    tournament.tier, tournament.pool = tier, tiers[tier].pool
    set_prizes(setup, tournament)


@kernel(separate=True)
def open_tournament(setup: Setup, tournament: Tournament) -> None:
    """Seat the players, once the number, deal, keys and each entry's bot are set."""
    tournament.state, tournament.display_version, tournament.buying = (
        READY,
        1,
        setup.rebuy_levels > setup.first_level,
    )
    tournament.draws = tournament.hand_number = tournament.hands = 0
    tournament.open_count = tournament.out_count = tournament.moving_count = 0
    tournament.prize_list = 0
    tournament.level = setup.first_level
    tournament.level_hands_left = level_hands_of(setup)[setup.first_level]
    tournament.game, tournament.game_hands_left = len(games_of(setup)) - 1, 0
    tournament.players_left, tournament.tables_left = setup.entrants, len(tables_of(tournament))
    tournament.field.chips = setup.entrants * setup.stack
    draw_pool(setup, tournament)
    for number in range(tournament.tables_left):
        table = tables_of(tournament)[number]
        zero_bytes(table, TABLE_BYTES)
        table.fresh, table.hand.seats = True, setup.seats
        table.hand.recording = tournament.number < setup.record_below
        deck = table.hand.deck
        deck.key, deck.deal, deck.table = tournament.card_key, tournament.deal, number
        for seat in range(MAX_SEATS):
            table.hand.players[seat] = NOBODY
    for player in range(setup.entrants):
        register(setup, tournament, player)
        if len(stacks_of(setup)):
            entries_of(tournament)[player].stack = stacks_of(setup)[player]
            tournament.field.chips += stacks_of(setup)[player] - setup.stack
        if tournament.tables_left == 1:
            sit(tournament, player, 0, player)
        else:
            moving_of(tournament)[player] = player
            tournament.moving_count += 1
    if tournament.tables_left > 1:
        draw_seats(setup, tournament)
    elif len(stacks_of(setup)):  # they are in order of play, so the big blind is last
        tables_of(tournament)[0].hand.button = (setup.entrants - 4) % max(setup.entrants, 3)
    else:  # the first hand's button is on the last player
        tables_of(tournament)[0].hand.button = setup.entrants - 2


@kernel
def find_pay_jump(setup: Setup, tournament: Tournament) -> None:
    left = tournament.players_left
    assured = prize_for(setup, tournament, left)
    place = min(left - 1, setup.paid_places)
    while place > 0 and prize_for(setup, tournament, place) <= assured:
        place -= 1
    tournament.places_to_pay_jump = left - place if place else 0
    tournament.next_pay_jump = prize_for(setup, tournament, place) - assured if place else 0


@kernel
def update_display(setup: Setup, tournament: Tournament, table: Table) -> None:
    """Show a table the game, the stakes and the state of the field."""
    hand, games = table.hand, games_of(setup)
    game = games[tournament.game]
    stakes = stakes_of(setup)[tournament.level * len(games) + tournament.game]
    copy_bytes(view_in(hand), stakes, STAKES_BYTES)
    copy_bytes(hand.rules, game.rules, RULES_BYTES)
    hand.game, hand.level = game.number, tournament.level
    hand.paid_places = 0 if setup.cash else setup.paid_places
    hand.players_left, hand.tables_left = tournament.players_left, tournament.tables_left
    hand.average_stack = tournament.field.chips / tournament.players_left
    hand.places_to_pay_jump = tournament.places_to_pay_jump
    hand.next_pay_jump = tournament.next_pay_jump / 100
    hand.buy_in = 0.0 if setup.cash else (setup.pool_share + setup.bounty) / 100
    if table.prize_list != tournament.prize_list:
        for place in range(min(setup.paid_places, VIEW_PAYOUTS)):
            hand.payouts[place] = prize_for(setup, tournament, place + 1) / 100
    # The cap is lifted when just two entrants are left (TDA 50).
    hand.raise_cap = game.raise_cap if tournament.players_left > 2 or setup.cash else 0
    table.display_version, table.prize_list = tournament.display_version, tournament.prize_list


@kernel(separate=True)
def report_new_hand(tournament: Tournament, hand: Hand) -> None:
    report(hand, engine.NEW_HAND, hand.button, hand.hand_number)
    report(hand, engine.NOTE, engine.NOTE_GAME, tournament.game)
    report(hand, engine.NOTE, engine.NOTE_LEVEL, hand.level)
    report(hand, engine.NOTE, engine.NOTE_CARRIED, hand.carried)
    report(hand, engine.NOTE, engine.NOTE_OPENERS, hand.openers)
    report(hand, engine.NOTE, engine.NOTE_RAISE_CAP, hand.raise_cap)
    report(hand, engine.NOTE, engine.NOTE_DEAD_BLIND, hand.dead_blind)
    report(hand, engine.NOTE, engine.NOTE_MAY_CARRY, hand.may_carry)
    for seat in range(hand.seats):
        if has(hand.dealt, seat):
            report(hand, engine.SEATED, seat, hand.players[seat])
            report(hand, engine.STACK, seat, hand.stacks[seat])


@kernel
def show_players(tournament: Tournament, hand: Hand) -> None:
    """Show a table each player's bounty, and how it has played so far."""
    for seat in range(hand.seats):
        seen, player = hand.tendencies[seat], hand.players[seat]
        if player < 0:
            zero_bytes(seen, TENDENCIES_BYTES)
            hand.bounties[seat] = 0.0
            continue
        entry = entries_of(tournament)[player]
        hand.bounties[seat] = entry.bounty / 100 if entry.bounty else 0.0
        seen.hands = entry.first_street_hands
        seen.played, seen.raised = entry.vpip_hands, entry.pfr_hands
        seen.later_raises = entry.later_raises
        seen.later_calls, seen.later_folds = entry.later_calls, entry.later_folds


@kernel
def deal_in(setup: Setup, tournament: Tournament, table: Table) -> None:
    """Move a table's button, and start its next hand."""
    hand, game = table.hand, games_of(setup)[tournament.game]
    hand.hand_number = hand.deck.hand = tournament.hand_number
    hand.hands_to_next_level = tournament.level_hands_left
    hand.may_carry = tournament.hand_number != setup.hand_limit and not setup.fast_fold
    hand.openers = game.openers[table.passed_deals and table.passed_deals % game.openers_count]
    move_button(table, setup.moving_button or game.blinds != STANDARD_BLINDS)
    set_forced_bets(table, game)
    show_players(tournament, hand)
    table.spoke = table.volunteered = table.raised = 0
    table.playing = True
    if hand.recording:
        report_new_hand(tournament, hand)
    start_hand(hand)


@kernel(separate=True)
def show_field(tournament: Tournament, table: Table) -> None:
    """Tell a table of the others, as they stood at the start of the round."""
    field = table.hand.to_seat.field
    copy_bytes(field, tournament.field, CURVE_OFFSET + 8 * tournament.field.points + 8)
    field.weights[CURVE_POINTS - 1] = tournament.field.weights[CURVE_POINTS - 1]
    if tournament.tables_left == EXACT_TABLES:
        other = tables_of(tournament)[1 - table.hand.deck.table]
        started = other.round == tournament.hand_number
        copy_bytes(
            field.other_table,
            other.hand.starting_stacks if started else other.hand.stacks,
            SEAT_BYTES,
        )


@kernel
def buying_ends(setup: Setup, tournament: Tournament) -> bool:
    return tournament.level >= setup.rebuy_levels - 1 and tournament.level_hands_left == 1


@kernel
def start_round(setup: Setup, tournament: Tournament) -> None:
    """Begin a round: change game if a mix is due to, and list the tables that must play."""
    tournament.state = PLAYING
    tournament.hand_number += 1
    if len(games_of(setup)) > 1 and tournament.game_hands_left == 0:
        orbit = -(-tournament.players_left // tournament.tables_left)
        tournament.game = (tournament.game + 1) % len(games_of(setup))
        tournament.game_hands_left = setup.hands_per_game if setup.hands_per_game else orbit
        tournament.display_version += 1
    if tables_of(tournament)[0].display_version != tournament.display_version:
        find_pay_jump(setup, tournament)
    if tournament.tables_left > 1 and not setup.cash:
        fit_curve(setup, tournament)
    tournament.open_count = tournament.tables_left
    for number in range(tournament.tables_left):
        open_tables_of(tournament)[number] = number


@kernel
def start_table(setup: Setup, tournament: Tournament, table: Table) -> None:
    """Start a table's hand for this round.

    A table starts only when it is about to be played, so that a large field is read from memory
    once and not twice.
    """
    table.round = tournament.hand_number
    add_on = tournament.buying and setup.add_on_chips > 0 and buying_ends(setup, tournament)
    table.add_on_offers = table.occupied if add_on else 0
    if table.display_version != tournament.display_version:
        update_display(setup, tournament, table)
    if len(tables_of(tournament)) > 1:
        show_field(tournament, table)
    if several(table.occupied):  # at two-seat tables, an odd player has to wait
        deal_in(setup, tournament, table)
    else:
        table.hand.starting_stacks = table.hand.stacks


@kernel
def close_hand(setup: Setup, tournament: Tournament, table: Table) -> None:
    """Record a finished hand: who played it, the bounties won, and who may buy back in."""
    hand, entries = table.hand, entries_of(tournament)
    table.playing = False
    tournament.hands += 1
    table.passed_deals = table.passed_deals + 1 if hand.carried and hand.street == 0 else 0
    broke, seats = 0, hand.dealt
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        entry = entries[hand.players[seat]]
        entry.hands += 1
        entry.first_street_hands += table.spoke >> seat & 1
        entry.vpip_hands += table.volunteered >> seat & 1
        entry.pfr_hands += table.raised >> seat & 1
        broke |= (hand.stacks[seat] == 0) << seat
        report(hand, engine.END_STACK, seat, hand.stacks[seat])
    report(hand, engine.END_OF_HAND, 0, 0)
    if setup.cash:
        restore_stacks(setup, tournament, table)
    elif broke:
        pay_bounties(setup, tournament, table, broke)
        for seat in range(hand.seats):
            if has(broke, seat):
                may_buy = tournament.buying and entries[hand.players[seat]].buy_ins <= setup.rebuys
                table.rebuy_offers |= may_buy << seat
        table.add_on_offers &= ~broke | table.rebuy_offers


@kernel
def clear_table(setup: Setup, tournament: Tournament, table: Table) -> int:
    """Remove the players who are out from a table. Returns the chips left at it."""
    hand, chips, seats = table.hand, table.hand.carried, table.occupied
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        entry = entries_of(tournament)[hand.players[seat]]
        entry.stack = hand.stacks[seat]
        chips += entry.stack
        if entry.stack == 0:
            out_of(tournament)[tournament.out_count] = stand(table, seat)
            tournament.out_count += 1
            entry.standing = hand.starting_stacks[seat]
            entry.dead_ante = hand.antes[seat] if hand.dead_antes else 0
    return chips


@kernel
def eliminate(setup: Setup, tournament: Tournament) -> None:
    """Give their places to the players who went out in this round.

    The bigger stack at the start of the hand places higher. With a prize at stake, a big-blind ante
    is taken off first (TDA 22).
    """
    if tournament.players_left - tournament.out_count < setup.paid_places:
        tournament.buying = False  # once a prize is paid, the pool cannot change
        for i in range(tournament.out_count):
            entry = entries_of(tournament)[out_of(tournament)[i]]
            entry.standing -= entry.dead_ante
    give_places(setup, tournament, True)


@kernel
def run_clock(setup: Setup, tournament: Tournament) -> None:
    """Count a round towards the next blind level, game and the end of the rebuy period."""
    if tournament.buying and buying_ends(setup, tournament):
        tournament.buying = False
    tournament.game_hands_left -= 1
    tournament.level_hands_left -= 1
    if tournament.level_hands_left == 0:  # the last level's blinds take any stack, and it repeats
        tournament.level = min(tournament.level + 1, len(level_hands_of(setup)) - 1)
        tournament.level_hands_left = level_hands_of(setup)[tournament.level]
        tournament.display_version += 1


@kernel
def finish_round(setup: Setup, tournament: Tournament) -> None:
    """End a round: eliminate players, and then finish the tournament or balance the tables."""
    chips = 0
    for number in range(tournament.tables_left):
        chips += clear_table(setup, tournament, tables_of(tournament)[number])
    if chips != tournament.field.chips:
        tournament.field.chips = chips
        tournament.display_version += 1
    changed = tournament.out_count > 0
    if tournament.pool_changed:
        set_prizes(setup, tournament)
    if tournament.out_count:
        eliminate(setup, tournament)
    if tournament.players_left <= setup.stop_at or tournament.hand_number == setup.hand_limit:
        for number in range(tournament.tables_left):
            share_carried_pot(tournament, tables_of(tournament)[number])
        place_survivors(setup, tournament)
        tournament.state = FINISHED
        return
    if setup.fast_fold:
        draw_seats(setup, tournament)
    elif changed and tournament.tables_left > 1:
        balance_tables(setup, tournament)
    if setup.reenters:
        seat_reentries(tournament)
    run_clock(setup, tournament)
    tournament.state = READY
