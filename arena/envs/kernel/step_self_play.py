"""Stepping episodes in which several players are learners, and no bot needs Python.

Most of their actions only pass the turn on, and need nothing of the tournament but the hand. A
step is then so short that reading memory is much of it: so each asks for what the next two need.
"""

from arena.bot import action
from arena.bot.records import CACHE_LINE, Array, Float32, dtype_of, offset_of
from arena.bot.view_record import ILLEGAL
from arena.encoding.plan import CALL
from arena.engine.hand import act
from arena.engine.state import DEALING, next_seat, several
from arena.envs.kernel.prefetch import (
    prefetch_betting,
    prefetch_clock,
    prefetch_counts,
    prefetch_deal,
    prefetch_entries,
    prefetch_line,
    prefetch_notices,
    prefetch_showdown,
)
from arena.envs.kernel.state import (
    RUNNING,
    TURN,
    EnvState,
    LearnerAccount,
    Report,
    account_of,
    codes_of,
    episodes_of,
)
from arena.envs.kernel.step import play_episode, show_episode, take_action
from arena.jit.decorator import kernel
from arena.tournament.batch import DONE, FAULT, WAITING, Batch
from arena.tournament.loop import Slots
from arena.tournament.play_round import count_decision
from arena.tournament.prefetch import TABLE_SIZE, prefetch_stretch
from arena.tournament.state import Entry, Setup, Tournament, entries_of, tables_of

EPISODES_AHEAD = 8
ENTRY_SIZE = dtype_of(Entry).itemsize
TABLES_SPAN, EQUITY = offset_of(Tournament, "tables"), offset_of(LearnerAccount, "equity")


@kernel(inline=True)
def take_turn(env_state: EnvState, tournament: Tournament, env: int, chosen: int) -> bool:
    """Play an action, and return whether it only passed the turn on to a learner."""
    episode, code = episodes_of(env_state)[env], take_action(env_state, tournament, env, chosen)
    if code == action.NO_ACTION:
        return False
    table = tables_of(tournament)[episode.table]
    hand = table.hand
    seat, street = hand.seat, hand.street
    kind = act(hand, code)
    if kind == ILLEGAL:  # the loop deals with faults
        table.answer, table.answered = code, True
        return False
    count_decision(table, entries_of(tournament)[episode.player], seat, street, kind)
    if hand.phase >= DEALING or hand.players[hand.seat] >= env_state.learners:
        return False
    episode.state, episode.player = TURN, hand.players[hand.seat]
    return True


@kernel
def take_turns(
    setups: Array[Setup],
    batches: Array[Batch],
    env_states: Array[EnvState],
    slots: Slots,
    actions: Array[int],
    observations: Array[Float32],
    step_output: Report,
    steps: int,
    first: int,
    stop: int,
) -> int:
    """Take an action for each episode, as `play` does. After WAITING, `play` finishes the step."""
    setup, batch, env_state = setups[0], batches[0], env_states[0]
    episodes, last, tables_offset = episodes_of(env_state), stop - 1, slots[0].tables.offset
    entries_offset = slots[0].entries.offset
    batch.steps_left, result = steps, DONE
    for env in range(first, stop):
        tournament, following, after = slots[env], min(env + 1, last), min(env + 2, last)
        later_table = tables_offset + episodes[after].table * TABLE_SIZE
        prefetch_line(episodes[env], EPISODES_AHEAD * CACHE_LINE)
        prefetch_line(codes_of(env_state), 8 * after * env_state.plan.actions)
        prefetch_betting(slots[after], later_table)
        passed = take_turn(env_state, tournament, env, actions[env])
        prefetch_notices(slots[after], later_table)
        prefetch_line(slots[after], TABLES_SPAN)
        prefetch_counts(slots[after], entries_offset + episodes[after].player * ENTRY_SIZE)
        if not passed:
            if episodes[env].state != RUNNING:
                continue
            prefetch_entries(tournament)
            prefetch_stretch(account_of(env_state, env, 0), 0)
            status = play_episode(setup, batch, env_state, tournament, env, step_output)
            if status == FAULT:
                return FAULT
            if status != DONE:
                result = WAITING
                continue
        next_table = tables_of(slots[following])[episodes[following].table]
        hand = next_table.hand
        closing = (actions[following] <= CALL) & (not several(hand.to_act))
        if closing:
            prefetch_clock(slots[following], 0)
            prefetch_showdown(next_table, 0)
        else:
            player = max(hand.players[next_seat(hand.to_act | 1 << hand.seat, hand.seat)], 0)
            prefetch_line(account_of(env_state, following, player), EQUITY)
        show_episode(env_state, tournament, env, observations, step_output)
        if closing:
            prefetch_deal(next_table, 0)
    return result
