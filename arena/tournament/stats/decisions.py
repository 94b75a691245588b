"""Recording what the compared bots decide, to find where two of them first act differently."""

from arena.bot.view_record import DREW
from arena.jit.decorator import kernel
from arena.tournament.batch import Batch, Decision, decisions_of
from arena.tournament.buckets import depth_of, position_of, stage_of
from arena.tournament.state import Setup, Table, Tournament

OFFER = -1  # the `kind` of an answer to the offer of a rebuy, a re-entry or an add-on


@kernel
def new_decision(batch: Batch, tournament: Tournament, table: Table) -> Decision:
    """Append a decision to the batch's buffer, with the moment at which it was made."""
    decision = decisions_of(batch)[batch.decision_count]
    batch.decision_count += 1
    decision.tournament, decision.hand = tournament.number, tournament.hand_number
    decision.moves = table.hand.history_length
    return decision


@kernel(separate=True)
def note_move(setup: Setup, batch: Batch, tournament: Tournament, table: Table, code: int) -> None:
    """Record the move that has just been made with the action `code`.

    It is taken from the history, because several codes can make the same move. Only for a draw
    does the history leave something out, which is the cards that were discarded.
    """
    hand, decision = table.hand, new_decision(batch, tournament, table)
    move = hand.history[hand.history_length - 1]
    decision.kind = move.kind
    decision.amount = code if move.kind == DREW and move.amount else move.amount
    decision.stage, decision.depth = stage_of(setup, hand), depth_of(hand, move.seat)
    decision.position = position_of(table, move.seat)


@kernel(separate=True)
def note_answer(batch: Batch, tournament: Tournament, table: Table, taken: bool) -> None:
    """Record whether an offer of chips was taken."""
    decision = new_decision(batch, tournament, table)
    decision.kind, decision.amount = OFFER, int(taken)
