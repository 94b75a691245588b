"""Playing one tournament for as long as it can go on without Python."""

from arena.bot import action
from arena.bot.view_record import BET, CALLED, FOLDED, ILLEGAL, RAISED, ViewRecord
from arena.engine.hand import act, proceed
from arena.engine.state import DEALING, OVER, Hand, has
from arena.engine.view import copy_view, view_for
from arena.jit.bot_call import call_bot
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part
from arena.tournament.all_ins import deal_all_in, is_all_in
from arena.tournament.batch import DONE, FAULT, PAUSED, WAITING, Batch, events_of
from arena.tournament.buy_ins import next_offer, settle_offer, worth_buying
from arena.tournament.luck.hands import credit_hand
from arena.tournament.luck.hole_cards import credit_hole_cards
from arena.tournament.luck.streets import deal_with_luck
from arena.tournament.prefetch import look_ahead, prefetch_wanted
from arena.tournament.rounds import close_hand, start_table
from arena.tournament.state import (
    Bot,
    Entry,
    Setup,
    Table,
    Tournament,
    bots_of,
    entries_of,
    open_tables_of,
    params_of,
    scratch_of,
    tables_of,
)
from arena.tournament.stats.decisions import note_answer, note_move
from arena.tournament.stats.tracker import track_hand, track_move

CACHED_TABLES = 120  # with more, it pays to look ahead


@kernel
def log(
    batch: Batch, number: int, table: int, kind: int, street: int, seat: int, amount: int
) -> None:
    logged = events_of(batch)[batch.event_count]
    logged.tournament, logged.table, logged.kind = number, table, kind
    logged.street, logged.seat, logged.amount = street, seat, amount
    batch.event_count += 1


@kernel(separate=True)
def pass_on_events(batch: Batch, tournament: Tournament, hand: Hand) -> bool:
    """Move a hand's events to the batch, if it has the room."""
    if batch.event_count + hand.event_count > len(events_of(batch)):
        return False
    for i in range(hand.event_count):
        event = hand.events[i]
        table = hand.deck.table
        log(batch, tournament.number, table, event.kind, event.street, event.seat, event.amount)
    hand.event_count = 0
    return True


@kernel(inline=True)
def show(tournament: Tournament, hand: Hand, seat: int) -> ViewRecord:
    return view_for(hand, seat, entries_of(tournament)[hand.players[seat]].stream)


@kernel
def show_turn(spare: ViewRecord, setup: Setup, tournament: Tournament, table: Table) -> ViewRecord:
    """Return the view of the seat that a table waits for, to act or to answer an offer."""
    hand = table.hand
    if table.playing:
        return show(tournament, hand, hand.seat)
    seat, offer = next_offer(setup, table)
    copy_view(spare, show(tournament, hand, seat))
    spare.seat, spare.offer = seat, offer
    spare.hole = spare.to_call = spare.min_raise_to = spare.max_raise_to = 0
    spare.can_raise = False
    return spare


@kernel(inline=True)
def ask(
    setup: Setup, batch: Batch, tournament: Tournament, view: ViewRecord, bot: Bot, address: int
) -> int:
    """Call a compiled bot, and return its action's code."""
    start = batch.player * setup.scratch_size
    params = part(params_of(setup), bot.params_start, 0)
    if not bot.trusted:
        params = part(scratch_of(tournament), start, bot.params_size)
    memory = part(scratch_of(tournament), start + bot.params_size, bot.memory_size)
    batch.asking = True
    code = call_bot(address, view, params, memory, setup.stop_on_fault)
    batch.asking = False
    return code


@kernel(inline=True)
def count_decision(table: Table, entry: Entry, seat: int, street: int, kind: int) -> None:
    entry.decisions += 1
    raised = (kind == BET) | (kind == RAISED)
    if street == 0:
        table.spoke |= 1 << seat
        table.volunteered |= (raised | (kind == CALLED)) << seat
        table.raised |= raised << seat
    else:
        entry.later_raises += raised
        entry.later_calls += kind == CALLED
        entry.later_folds += kind == FOLDED


@kernel
def check_or_fold(hand: Hand) -> int:
    """Return the house's action for a seat at fault (TDA 31). In a draw, either stands pat."""
    return action.FOLD if hand.to_call else action.CALL


@kernel
def play_hand(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> int:
    """Play a table's hand to its end. Returns DONE, or the reason for stopping short."""
    hand, entries, bots = table.hand, entries_of(tournament), bots_of(setup)
    while True:
        if hand.phase >= DEALING:
            if batch.adjusting:
                deal_with_luck(setup, batch, tournament, table)
            elif batch.all_in_unit and is_all_in(hand):
                deal_all_in(setup, tournament, table, batch.all_in_unit)
            else:
                proceed(hand)
        if hand.event_count and not pass_on_events(batch, tournament, hand):
            return PAUSED
        if hand.phase == OVER:
            return DONE
        if batch.wanted_count:
            prefetch_wanted(batch, tournament)
        seat, street = hand.seat, hand.street
        player = hand.players[seat]
        entry = entries[player]
        bot = bots[entry.agent]
        batch.player = player
        if table.answered:
            code, table.answered = table.answer, False
        elif bot.address == 0:
            return WAITING
        elif batch.steps_left <= 0:
            return PAUSED
        else:
            batch.steps_left -= 1
            view = view_for(hand, seat, entry.stream)
            if not bot.trusted:
                copy_view(batch.seen, view)
                view = batch.seen
            code = ask(setup, batch, tournament, view, bot, bot.address)
        if batch.adjusting and street == 0 and not has(table.spoke, seat):
            credit_hole_cards(setup, batch, tournament, table, code)
        could_raise = hand.can_raise
        while True:
            kind = act(hand, code)
            if kind != ILLEGAL:
                break
            batch.action = code
            if setup.stop_on_fault:
                return FAULT
            entry.faults += 1
            code = check_or_fold(hand)
        count_decision(table, entry, seat, street, kind)
        if batch.tracking:
            track_move(batch, tournament, table, could_raise)
        if entry.agent < batch.compared:
            note_move(setup, batch, tournament, table, code)


@kernel(separate=True)
def make_offers(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> int:
    """Offer rebuys and add-ons. CALL takes one, FOLD declines, and ALL_IN asks the house."""
    while table.rebuy_offers or table.add_on_offers:
        seat, offer = next_offer(setup, table)
        batch.player = table.hand.players[seat]
        entry = entries_of(tournament)[batch.player]
        bot = bots_of(setup)[entry.agent]
        if table.answered:
            code, table.answered = table.answer, False
        elif bot.buy_address:
            view = show_turn(batch.seen, setup, tournament, table)
            code = ask(setup, batch, tournament, view, bot, bot.buy_address)
        elif bot.decides_buys:
            return WAITING
        else:
            code = action.ALL_IN
        entry.faults += not action.FOLD <= code <= action.ALL_IN
        taken = code == action.CALL or (code == action.ALL_IN and worth_buying(setup, table, offer))
        if entry.agent < batch.compared:
            note_answer(batch, tournament, table, taken)
        settle_offer(setup, tournament, table, taken)
    return DONE


@kernel
def play_table(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> int:
    """Play a table's share of a round: deal its hand, play it, book it and offer chips."""
    if table.round != tournament.hand_number:
        start_table(setup, tournament, table)
    if table.playing:
        status = play_hand(setup, batch, tournament, table)
        if status != DONE:
            return status
        if batch.adjusting:
            credit_hand(setup, batch, tournament, table)
        if batch.tracking:
            track_hand(batch, tournament, table)
        close_hand(setup, tournament, table)
    if table.hand.event_count and not pass_on_events(batch, tournament, table.hand):
        return PAUSED
    if table.rebuy_offers or table.add_on_offers:
        return make_offers(setup, batch, tournament, table)
    return DONE


@kernel
def play_round(setup: Setup, batch: Batch, tournament: Tournament) -> int:
    """Play every open table as far as it goes. After WAITING, those still open need Python."""
    open_tables, i = open_tables_of(tournament), 0
    while i < tournament.open_count:
        batch.table = open_tables[i]
        if tournament.tables_left > CACHED_TABLES:
            look_ahead(setup, batch, tournament)
        status = play_table(setup, batch, tournament, tables_of(tournament)[batch.table])
        if status == DONE:
            tournament.open_count -= 1
            open_tables[i] = open_tables[tournament.open_count]
        elif status == WAITING:
            i += 1
        else:
            return status
    return WAITING if tournament.open_count else DONE
