"""The environments, with observations, against RLCard's and PettingZoo's no-limit hold'em.

Everybody has six seats, and chooses evenly among the allowed ones of fold, call, a pot-sized raise
and all in. A step is one decision by the caller. Choosing the actions is timed too.
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
import pettingzoo
from harness import Figure, rates_in_turns, ratio
from peers import SEATS

import arena.envs

NUM_ENVS = 1024
THREADED_ENVS = 8192
PEERS_HALF_POT = 2  # the one action of theirs that is left out


def peer_action(rng: random.Random, legal: Any) -> int:
    return rng.choice([action for action in legal if action != PEERS_HALF_POT])


def rlcard_steps() -> Callable[[], int]:
    import rlcard

    settings = {"game_num_players": SEATS, "chips_for_each": 200, "seed": 0}
    env, rng = rlcard.make("no-limit-holdem", settings), random.Random(0)

    def hand() -> int:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(peer_action(rng, state["legal_actions"]))
            steps += 1
        env.get_payoffs()
        return steps

    return hand


def aec_steps(env: Any, choices: set[int]) -> Callable[[], int]:
    rng = random.Random(0)
    env.reset(seed=0)

    def episode() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0].tolist()
                env.step(rng.choice([action for action in legal if action in choices]))
                steps += 1
        return steps

    return episode


def our_choices(layout: arena.envs.Layout) -> list[int]:
    return [layout.action_names.index(name) for name in ("fold", "call", "1 pot", "max raise")]


class RandomPolicy:
    """Looks up each row's action in a table, by its mask and a random number."""

    LOTS = 12  # which one, two, three or four actions share evenly

    def __init__(self, layout: arena.envs.Layout) -> None:
        self.choices, self.rng = our_choices(layout), np.random.default_rng(0)
        self.table = np.zeros((1 << len(self.choices), self.LOTS), np.int64)
        for bits in range(1, len(self.table)):
            allowed = [action for i, action in enumerate(self.choices) if bits >> i & 1]
            self.table[bits] = np.resize(allowed, self.LOTS)

    def __call__(self, masks: Any) -> Any:
        bits = sum(masks[:, action] * (1 << i) for i, action in enumerate(self.choices))
        uniforms = (self.rng.random(len(masks)) * self.LOTS).astype(np.int64)
        return self.table.take(uniforms + self.LOTS * bits.astype(np.int64))


def self_play_steps(count: int = NUM_ENVS, **options: Any) -> Callable[[], int]:
    env = arena.envs.SelfPlay("sng6", count, **options)
    policy, masks = RandomPolicy(env.layout), env.reset(seed=0).action_mask

    def step() -> int:
        nonlocal masks
        masks = env.step(policy(masks)).action_mask
        return count

    return step


def vector_steps(count: int) -> Callable[[], int]:
    """A step that only resets an environment is no decision, and is not counted."""
    env: Any = gymnasium.make_vec("arena.envs:Tournament-v0", count, opponents=["tag"])
    policy, (observations, _), resetting = RandomPolicy(env.layout), env.reset(seed=0), 0

    def step() -> int:
        nonlocal observations, resetting
        observations, _, terminated, _, _ = env.step(policy(observations["action_mask"]))
        decisions, resetting = count - resetting, int(terminated.sum())
        return decisions

    return step


def gain_from_two_threads(**options: Any) -> Figure:
    """Compare the time on the clock of one thread's steps and two threads', in short turns."""
    works = [self_play_steps(THREADED_ENVS, threads=threads, **options) for threads in (1, 2)]
    seconds: list[list[float]] = [[], []]
    for _ in range(10):
        for work, times in zip(works, seconds, strict=True):
            for _ in range(15):
                start = time.perf_counter()
                work()
                times.append(time.perf_counter() - start)
    one, two = (THREADED_ENVS / statistics.median(times) for times in seconds)
    return ratio(f"SelfPlay of {THREADED_ENVS:,} on two threads, steps", two, "one", one, 1.7)


def figures() -> Iterator[Figure]:
    rlcard = rlcard_steps()
    ours, peer = rates_in_turns(self_play_steps(), rlcard)
    yield ratio(f"SelfPlay of {NUM_ENVS:,}, steps", ours, "RLCard", peer, 300)
    layout = arena.envs.Layout.of("sng6", version=2)
    ours, peer = rates_in_turns(self_play_steps(layout=layout), rlcard)
    yield ratio(f"SelfPlay of {NUM_ENVS:,} with layout 2, steps", ours, "RLCard", peer, 150)
    yield gain_from_two_threads(layout=layout)
    for count in (256, NUM_ENVS):  # the more tournaments, the fewer stay in the processor's cache
        ours, peer = rates_in_turns(vector_steps(count), rlcard)
        yield ratio(f"VectorEnv of {count:,} against tag, steps", ours, "RLCard", peer, 30)
    theirs = pettingzoo.make("aec", "classic/texas_holdem_no_limit-v6", num_players=SEATS)
    env = arena.envs.env("sng6")
    ours, peer = rates_in_turns(
        aec_steps(env, set(our_choices(env.layout))),
        aec_steps(theirs, set(range(5)) - {PEERS_HALF_POT}),
    )
    yield ratio("AEC environment, steps", ours, "PettingZoo", peer, 12)
