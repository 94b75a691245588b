"""The kernels that choose the learners' actions, and link each decision to what it led to.

Each decision is a row. A player's rows form a chain, which ends with its hand or its tournament.
"""

import math

from arena import helpers
from arena.bot import action
from arena.bot.records import Array, Float32, Int32, Record
from arena.bot.view_record import FIXED_LIMIT, Rng
from arena.cards.streams import random_fraction
from arena.encoding.network import MAX_ACTIONS
from arena.encoding.plan import CALL, FIRST_BET_SIZE, MIN_RAISE
from arena.engine.state import Hand, view_in
from arena.envs.kernel.state import CHIPS, OVER, TURN, EnvState, codes_of, episodes_of
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part, scratch
from arena.tournament.loop import Slots
from arena.tournament.prizes import prize_for
from arena.tournament.state import Setup, Tournament, tables_of
from arena.training.forced_actions import Forcing, forced_action

PENDING, END = -1, -2  # in the place of a row's number
LIMIT_BETS_AT_STAKE = 10

action_floats = scratch(float, MAX_ACTIONS)


class Decision(Record):
    action: int
    kind: int  # of its table, for the critic
    street: Int32
    following: Int32  # the same player's next row, or PENDING, or END
    own_choice: bool  # the policy chose it, so that it can be learnt from
    ends_hand: bool
    log_chance: Float32
    scale: Float32  # the size of the rewards that are usual from here on
    value: Float32  # in units of `scale`
    reward: Float32  # until that next row
    advantage: Float32


class Acting(Record):
    """How one group of environments takes and records its actions."""

    rng: Rng
    forcing: Forcing
    kind: int
    by_hand: bool  # chains end with each hand, and rewards are scaled by what is at stake
    win_bonus: float  # the share of a positive reward that is added to it


@kernel
def reward_scale(setup: Setup, env_state: EnvState, tournament: Tournament, hand: Hand) -> float:
    """Estimate the spread of a hand's remaining rewards, from the pot and the stacks."""
    per_chip = 1 / setup.stack
    if not setup.cash and env_state.reward != CHIPS:
        left = tournament.players_left
        contested, assured = setup.bounty * left + 1, prize_for(setup, tournament, left)
        for place in range(1, min(left, setup.paid_places + 1)):
            contested += prize_for(setup, tournament, place) - assured
        per_chip = contested / (env_state.buy_in * float(tournament.field.chips))
    behind = helpers.effective_stack(view_in(hand))
    if hand.rules.betting == FIXED_LIMIT:
        behind = min(behind, LIMIT_BETS_AT_STAKE * hand.big_bet)
    pot = max(hand.pot, 1)
    return 0.5 * per_chip * pot * math.pow(1 + behind / pot, 0.3)


@kernel
def draw_action(logits: Array[Float32], codes: Array[int], uniform: float) -> tuple[int, float]:
    """Draw one of the allowed actions. Returns its number, and the log of its probability."""
    highest, total = -math.inf, 0.0
    for i in range(len(codes)):
        highest = max(highest, logits[i] if codes[i] else -math.inf)
    sums = action_floats()
    for i in range(len(codes)):
        total += math.exp(logits[i] - highest) if codes[i] else 0.0
        sums[i] = total
    chosen = 0
    for i in range(len(codes) - 1):
        chosen += sums[i] <= uniform * total
    return chosen, logits[chosen] - highest - math.log(total)


@kernel(inline=True)
def account_number(env_state: EnvState, env: int, player: int) -> int:
    return env * env_state.accounts_each + player - episodes_of(env_state)[env].first_learner


@kernel
def choose_actions(
    setups: Array[Setup],
    env_states: Array[EnvState],
    slots: Slots,
    actings: Array[Acting],
    logits: Array[Float32],
    decisions: Array[Decision],
    first_row: int,
    latest: Array[int],
    actions: Array[int],
) -> None:
    """Draw each environment's action, and start its row. `latest` holds each player's last row."""
    setup, env_state, acting = setups[0], env_states[0], actings[0]
    count = env_state.plan.actions
    for env in range(len(slots)):
        episode, row = episodes_of(env_state)[env], decisions[first_row + env]
        row.following, row.own_choice, actions[env] = END, False, CALL
        if episode.state != TURN:
            continue
        hand = tables_of(slots[env])[episode.table].hand
        codes, own = part(codes_of(env_state), env * count, count), part(logits, env * count, count)
        row.action, row.log_chance = draw_action(own, codes, random_fraction(acting.rng))
        row.kind, row.following, row.ends_hand, row.reward = acting.kind, PENDING, False, 0
        row.scale = reward_scale(setup, env_state, slots[env], hand) if acting.by_hand else 1.0
        sized = MIN_RAISE <= row.action < FIRST_BET_SIZE + env_state.plan.bet_size_count
        raised = codes[row.action] if sized else action.NO_ACTION
        forced = forced_action(acting.forcing, acting.rng, slots[env], hand, raised)
        row.street = hand.street
        row.own_choice, actions[env] = not forced, forced or row.action
        account = account_number(env_state, env, episode.player)
        if latest[account] != PENDING:
            decisions[latest[account]].following = first_row + env
        latest[account] = first_row + env


@kernel
def credit_rewards(
    env_states: Array[EnvState],
    actings: Array[Acting],
    rewards: Array[float],
    places: Array[int],
    decisions: Array[Decision],
    latest: Array[int],
) -> None:
    """Add a step's rewards to each player's last row, and end the chains that are over."""
    env_state, by_hand = env_states[0], actings[0].by_hand
    each = env_state.accounts_each
    for env in range(len(episodes_of(env_state))):
        episode = episodes_of(env_state)[env]
        over = episode.replaced or episode.state == OVER
        for account in range(env * each, (env + 1) * each if episode.reported or over else 0):
            if latest[account] != PENDING:
                row, reward = decisions[latest[account]], rewards[account]
                row.reward += reward + actings[0].win_bonus * max(reward, 0.0)
                row.ends_hand = True
                if by_hand or over or places[account]:
                    row.following, latest[account] = END, PENDING


@kernel
def estimate_advantages(decisions: Array[Decision], trace: float, across_hands: float) -> None:
    """Set each row's advantage by generalised advantage estimation, without a discount.

    A row that is pending, or that the policy did not choose, passes on its value and no more.
    """
    for i in range(len(decisions) - 1, -1, -1):
        row = decisions[i]
        row.advantage = 0
        if row.own_choice and row.following != PENDING:
            worth = row.reward
            if row.following != END:
                later = decisions[row.following]
                passed_on = (across_hands if row.ends_hand else trace) * later.advantage
                worth += later.scale * (later.value + passed_on)
            row.advantage = worth / row.scale - row.value
