"""Stepping episodes: take the learners' actions, play on to their next turns, and show those."""

import numpy as np

from arena.bot import action
from arena.bot.records import Array, Float32
from arena.bot.view_record import ADD_ON, ViewRecord
from arena.encoding.actions import list_actions
from arena.encoding.observation import observe
from arena.encoding.plan import CALL
from arena.engine.state import NOBODY
from arena.engine.view import copy_view, view_for
from arena.envs.kernel.hand_results import keep_results, note_seating
from arena.envs.kernel.prefetch import read_wanted, want_episode
from arena.envs.kernel.reset import open_episode
from arena.envs.kernel.rewards import book_round, report
from arena.envs.kernel.state import (
    ENDED,
    LEARNER,
    NEXT_STEP,
    OVER,
    RUNNING,
    SAME_STEP,
    TURN,
    EnvState,
    Report,
    account_of,
    codes_of,
    episodes_of,
    masks_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part, zero_bytes
from arena.tournament.batch import DONE, FAULT, PAUSED, WAITING, Batch, answers_of, waiting_of
from arena.tournament.buy_ins import next_offer, worth_buying
from arena.tournament.loop import Slots, list_waiting, step_tournament
from arena.tournament.play_round import check_or_fold, show
from arena.tournament.prefetch import prefetch_wanted
from arena.tournament.state import (
    FINISHED,
    Setup,
    Tournament,
    entries_of,
    open_tables_of,
    tables_of,
)

NO_STREAM = np.uint64(0)


@kernel
def first_outside(actions: Array[int], count: int) -> int:
    """Return the first episode whose action has no number among `count`, or NOBODY."""
    for env in range(len(actions)):
        if not 0 <= actions[env] < count:
            return env
    return NOBODY


@kernel(inline=True)
def take_action(env_state: EnvState, tournament: Tournament, env: int, chosen: int) -> int:
    """Return the code to play for a learner's choice, or NO_ACTION if it is nobody's turn.

    `chosen` is an action's number or, from `action.PLAIN` up, the code of an exact action.
    """
    episode = episodes_of(env_state)[env]
    episode.illegal = episode.replaced = episode.reported = False
    episode.hand_over = episode.has_results = False
    if episode.state != TURN and episode.state != ENDED:
        return action.NO_ACTION
    code = (
        chosen
        if chosen >= action.PLAIN
        else codes_of(env_state)[env * env_state.plan.actions + chosen]
    )
    has_turn, episode.illegal = episode.state == TURN, code == action.NO_ACTION
    episode.state, episode.stepped = RUNNING, True
    if not has_turn:
        return action.NO_ACTION
    hand = tables_of(tournament)[episode.table].hand
    return check_or_fold(hand) if episode.illegal else code


@kernel
def find_turn(setup: Setup, env_state: EnvState, tournament: Tournament, env: int) -> bool:
    """Look among the waiting tables for one that waits for a learner."""
    episode = episodes_of(env_state)[env]
    for number in open_tables_of(tournament)[: tournament.open_count]:
        table = tables_of(tournament)[number]
        seat = table.hand.seat if table.playing else next_offer(setup, table)[0]
        if entries_of(tournament)[table.hand.players[seat]].agent == LEARNER:
            episode.table, episode.player = number, table.hand.players[seat]
            return True
    return False


@kernel(separate=True)
def answer_offer(setup: Setup, env_state: EnvState, tournament: Tournament, env: int) -> None:
    """Answer an offer of chips for a learner, and note them so that they do not count as won."""
    episode = episodes_of(env_state)[env]
    table = tables_of(tournament)[episode.table]
    offer = next_offer(setup, table)[1]
    taken = worth_buying(setup, table, offer) if env_state.house_decides else env_state.buys
    table.answer, table.answered = action.CALL if taken else action.FOLD, True
    if taken:
        account = account_of(env_state, env, episode.player)
        account.bought += setup.add_on_chips if offer == ADD_ON else setup.stack


@kernel(separate=True)
def wait_for_opponents(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    batch.first = tournament.number - batch.slot  # so that entries are numbered by slot
    list_waiting(setup, batch, tournament)


@kernel
def has_ended(env_state: EnvState, tournament: Tournament, env: int) -> bool:
    """Say whether the last learner has finished, or the tournament if it is played out."""
    if env_state.learners == len(entries_of(tournament)) or env_state.plays_out:
        return tournament.state == FINISHED
    first = episodes_of(env_state)[env].first_learner
    for player in range(first, first + env_state.learners):
        if entries_of(tournament)[player].place == 0:
            return False
    return True


@kernel(separate=True)
def replace_episode(
    setup: Setup, env_state: EnvState, tournament: Tournament, env: int, step_output: Report
) -> None:
    episode = episodes_of(env_state)[env]
    if episode.reward_pending:
        report(env_state, tournament, env, step_output)
    open_episode(setup, env_state, tournament, env)
    episode.replaced = True


@kernel(separate=True)
def play_episode(
    setup: Setup,
    batch: Batch,
    env_state: EnvState,
    tournament: Tournament,
    env: int,
    step_output: Report,
) -> int:
    """Play to a learner's turn or to the end. Returns DONE, or the reason for stopping short."""
    episode, batch.slot = episodes_of(env_state)[env], env
    while True:
        if has_ended(env_state, tournament, env):
            if not (env_state.restart == SAME_STEP and episode.stepped):
                episode.state, episode.player = ENDED, episode.first_learner
                return DONE
            replace_episode(setup, env_state, tournament, env, step_output)
            continue
        if batch.steps_left <= 0:
            return PAUSED
        keeping = env_state.result_rows > 0 and episode.stepped and not episode.has_results
        if keeping:
            note_seating(env_state, tournament, env)
        status = step_tournament(setup, batch, tournament)
        if status == DONE:
            if keeping:
                keep_results(env_state, tournament, env)
            batch.steps_left -= 1
            book_round(setup, env_state, tournament, env, False)
        elif status == WAITING:
            if not find_turn(setup, env_state, tournament, env):
                wait_for_opponents(setup, batch, tournament)
                return WAITING
            if tables_of(tournament)[episode.table].playing:
                episode.state = TURN
                return DONE
            answer_offer(setup, env_state, tournament, env)
        elif status == FAULT and entries_of(tournament)[batch.player].agent == LEARNER:
            episode.illegal = True  # an exact action. It changed nothing: strict asks again.
            table = tables_of(tournament)[batch.table]
            table.answer, table.answered = check_or_fold(table.hand), not env_state.strict
        else:
            return status


@kernel(inline=True)
def show_episode(
    env_state: EnvState,
    tournament: Tournament,
    env: int,
    observations: Array[Float32],
    step_output: Report,
) -> None:
    """Write an episode's observation, mask and rewards. After the end the observation is zeros,
    and a call stays allowed, since no policy can choose from an empty mask."""
    episode, plan = episodes_of(env_state)[env], env_state.plan
    out = part(observations, env * plan.size, plan.size)
    codes = part(codes_of(env_state), env * plan.actions, plan.actions)
    mask = part(masks_of(env_state), env * plan.actions, plan.actions)
    if episode.state == TURN:
        hand = tables_of(tournament)[episode.table].hand
        # Only hand strength uses random numbers. Otherwise the entry need not be fetched.
        stream = entries_of(tournament)[episode.player].stream if plan.hand_strength else NO_STREAM
        view = view_for(hand, hand.seat, stream)
        observe(plan, view, account_of(env_state, env, episode.player).equity, out)
        list_actions(plan, view, codes)
    else:
        zero_bytes(out, 4 * plan.size)
        zero_bytes(codes, 8 * plan.actions)
        codes[CALL] = action.CALL
    for i in range(len(codes)):
        mask[i] = codes[i] != action.NO_ACTION
    if episode.stepped:
        if episode.reward_pending:
            report(env_state, tournament, env, step_output)
        if episode.state == ENDED:
            episode.state = OVER


@kernel
def play(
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
    """Take an action for each episode, if any are given, and play those that are running.

    It covers the episodes from `first` up to `stop`. Returns DONE, FAULT, or WAITING: then call
    again without actions, once the Python bots that are waiting have answered. Only the episodes
    that were played get an observation.
    """
    setup, batch, env_state = setups[0], batches[0], env_states[0]
    for i in range(batch.waiting_count):
        waiting = waiting_of(batch)[i]
        table = tables_of(slots[waiting.slot])[waiting.table]
        table.answer, table.answered = answers_of(batch)[i], True
    batch.event_count = batch.waiting_count = batch.outbox_used = batch.wanted_count = 0
    batch.steps_left, result = steps, DONE
    episodes, last = episodes_of(env_state), stop - 1
    for env in range(first, stop):
        episode, tournament = episodes[env], slots[env]
        if len(actions):
            following = min(env + 1, last)
            distance = (following - env) * env_state.slot_size
            want_episode(setup, batch, episodes[following], slots[0], distance)
            code = take_action(env_state, tournament, env, actions[env])
            if code != action.NO_ACTION:
                table = tables_of(tournament)[episode.table]
                table.answer, table.answered = code, True
            if env_state.restart == NEXT_STEP and episode.state == OVER:
                open_episode(setup, env_state, tournament, env)
        if episode.state == RUNNING:
            status = play_episode(setup, batch, env_state, tournament, env, step_output)
            if status == DONE:
                prefetch_wanted(batch, tournament)
                show_episode(env_state, tournament, env, observations, step_output)
                read_wanted(batch, tournament)
            elif status == FAULT:
                return FAULT
            else:
                result = WAITING
    return result


@kernel
def show_player(view: ViewRecord, tournament: Tournament, player: int) -> None:
    """Write the view of any player who is still in, whoever's turn it is."""
    table = tables_of(tournament)[entries_of(tournament)[player].table]
    seat = NOBODY
    for other in range(table.hand.seats):
        seat = other if table.hand.players[other] == player else seat
    copy_view(view, show(tournament, table.hand, seat))
    if not table.playing or seat != table.hand.seat:  # another's options could betray its openers
        view.seat, view.can_raise = seat, False
        view.to_call = view.min_raise_to = view.max_raise_to = 0
    if not table.playing:  # what is left of its last hand may be from before this player came
        view.hole = view.discarded = view.live = view.history_length = 0
