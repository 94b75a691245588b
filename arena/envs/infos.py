"""What the environments report beside observations and rewards, as arrays with a row for each
episode. Each environment hands the rows out in the form that its interface has."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.encoding.layout import Layout
from arena.encoding.plan import CARDS
from arena.envs.episodes import Episodes
from arena.envs.kernel.critic import write_states
from arena.envs.kernel.state import NO_CARD
from arena.jit.decorator import unchecked

Columns = dict[str, NDArray[Any]]


def state_size(layout: Layout) -> int:
    return layout.size + (1 + layout.seats) * CARDS


def states_of(episodes: Episodes, observations: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the critic's state of each episode, whose latest observations these are."""
    states = np.zeros((episodes.count, state_size(episodes.layout)), np.float32)
    unchecked(write_states)(
        episodes.env_states, episodes.slots, observations.ravel(), states.ravel()
    )
    return states


def hand_results(episodes: Episodes) -> Columns:
    """Return what the tables saw of the round that the last action ended, if that was asked for."""
    if not episodes.options.hand_results:
        return {}
    block, shape = episodes.block, (episodes.count, episodes.env_states["result_rows"].item())
    ended, results = episodes.episodes["has_results"] & episodes.hand_over, {}
    for name, span, rows, blank in (
        ("won", "won", shape, 0),
        ("shown", "shown", (*shape, -1), NO_CARD),
        ("board", "boards", (*shape, -1), NO_CARD),
    ):
        kept = block[span].reshape(rows)
        results[name] = np.full_like(kept, blank)
        results[name][ended] = kept[ended]
    return results


def outcome(episodes: Episodes) -> Columns:
    """Describe what the last action led to."""
    flags = {"illegal": episodes.illegal.copy(), "hand_over": episodes.hand_over.copy()}
    return flags | hand_results(episodes)


def drawn_opponents(episodes: Episodes) -> Columns:
    """Return each player's bot, or -1 for a learner, if bots are drawn from a pool."""
    return {"opponents": episodes.driver.slots["entries"]["agent"] - 1} if episodes.has_pool else {}


def situation(episodes: Episodes, observations: NDArray[np.float32]) -> Columns:
    """Describe the episodes that these observations are from, as far as the options ask for."""
    columns = drawn_opponents(episodes)
    if episodes.options.state:
        columns["state"] = states_of(episodes, observations)
    return columns


def take_skipped(episodes: Episodes) -> Columns:
    """Return how many episodes were skipped since the last call, and their total rewards."""
    if not episodes.options.skip_empty:
        return {}
    counts, rewards = episodes.block["skipped"][0], episodes.block["skipped_rewards"][0]
    by_account = rewards if episodes.alone else rewards.reshape(episodes.count, -1)
    taken = {"skipped": counts.copy(), "skipped_reward": by_account.copy()}
    counts[:] = rewards[:] = 0
    return taken


def row_of(columns: Columns, env: int) -> dict[str, Any]:
    """Return one episode's `info`, with single numbers as Python's own."""
    return {key: rows.item(env) if rows.ndim == 1 else rows[env] for key, rows in columns.items()}
