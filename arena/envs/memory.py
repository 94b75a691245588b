"""Building the block of memory in which the kernel keeps a group of episodes."""

from typing import Any

import numpy as np

from arena.bot.records import new_block
from arena.bot.view_record import MAX_BOARD, MAX_SEATS
from arena.config.values import cents
from arena.envs.kernel.state import REWARDS, EnvState, Episode, LearnerAccount, StartRecord
from arena.envs.opponents import EnvDriver, Opponents
from arena.envs.options import Options


def new_env_block(
    options: Options, opponents: Opponents, driver: EnvDriver, learners: int, accounts_each: int
) -> Any:
    """Return an `EnvState` with its arrays, for the episodes in a driver's slots."""
    structure, settings, count = options.structure, options.structure.settings, driver.count
    by_account, by_action = count * accounts_each, count * options.layout.actions
    result_rows = options.hand_results * (settings.seats if accounts_each == 1 else accounts_each)
    most_shown = max(int(variant.rules.hole_cards) for variant in structure.variants)
    block = new_block(
        EnvState,
        1,
        starts=(StartRecord, count),
        stacks=(int, count * structure.entrants),
        holes=(int, count * structure.entrants),
        opponents=(int, len(opponents.fixed)),
        pool=(int, len(opponents.pool)),
        pool_odds=(float, len(opponents.weights)),
        episodes=(Episode, count),
        accounts=(LearnerAccount, by_account),
        codes=(int, by_action),
        masks=(np.int8, by_action),
        seating=(int, options.hand_results * count * structure.tables * MAX_SEATS),
        won=(int, count * result_rows),
        shown=(np.int8, count * result_rows * most_shown),
        boards=(np.int8, count * result_rows * MAX_BOARD),
        skipped=(int, options.skip_empty * count),
        skipped_rewards=(float, options.skip_empty * by_account),
    )
    block["opponents"][0], block["pool"][0] = opponents.fixed, opponents.pool
    if opponents.weights:
        running_total = np.cumsum(opponents.weights)
        block["pool_odds"][0] = running_total / running_total[-1]
    env_state = block["head"].view(np.recarray)[0]
    env_state.learners, env_state.accounts_each = learners, accounts_each
    env_state.plan, env_state.reward = options.layout._plan, REWARDS.index(options.reward)
    env_state.house_decides, env_state.buys = options.buy is None, bool(options.buy)
    env_state.buy_in = structure.cost if settings.is_cash else cents(settings.buy_in)
    env_state.strict, env_state.one_hand = options.strict, options.one_hand
    env_state.plays_out, env_state.slot_size = driver.plays_out, driver.slots.itemsize
    env_state.result_rows, env_state.most_shown = result_rows, most_shown
    return block
