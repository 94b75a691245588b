"""Asking a bot for its strategy at every decision of a `GameTree`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bot.action import Action
from arena.bot.agent import Agent, _with_stream, checked_strategy, has_strategy
from arena.bot.records import Array, Float32
from arena.bot.view import Context, Stream, View
from arena.encoding.layout import Layout, encode
from arena.encoding.network import Network, forward, spare_layer
from arena.errors import BotError, InputError
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import copy_bytes, part
from arena.search.game_tree import GameTree, InformationSet
from arena.seats.lineup.answers import BOT_FAILURES, exception_text
from arena.seats.lineup.compiled_agent import PolicyAgent

NOISY_ENCODINGS = 32  # of each view, if the observation holds a sampled hand strength


class FoldsForFree(Exception):
    """The bot folds where it could check, so it needs a tree that has such folds."""


class TreeStrategy(NamedTuple):
    """A probability for each sequence of a tree, and whether those are estimates."""

    probabilities: NDArray[np.float64]
    sampled: bool


def sequence_of(decision: InformationSet, action: Action) -> int:
    """Return the sequence that an action makes. Several actions may come to the same move."""
    if action in decision.sequences:
        return decision.sequences[action]
    child = decision.state.clone()
    child.apply(action)
    move = child.view(decision.view.seat).history[-1]
    if move.kind == "fold":
        raise FoldsForFree
    if move.kind in ("bet", "raise"):
        return decision.sequences[Action.raise_to(move.amount)]
    return decision.sequences[Action.discard() if move.kind == "draw" else Action.call()]


def _ask_each(tree: GameTree, agent: Agent, name: str) -> TreeStrategy:
    probabilities = np.zeros(tree.sequences)
    for number, decision in enumerate(tree.sets):
        view = View(decision.view._data, Context(Stream(number), decision.view.payouts))
        try:
            for action, chance in checked_strategy(agent.strategy(view)).items():
                probabilities[sequence_of(decision, action)] += chance
        except FoldsForFree:
            raise
        except BOT_FAILURES as error:
            what = str(error) if isinstance(error, InputError) else exception_text(error)
            raise BotError(f"the bot {name!r} failed: {what}\nIt saw {view}") from None
    return TreeStrategy(probabilities, not has_strategy(agent))


class _Encoding(NamedTuple):
    observations: Any  # by sample, then by information set
    sequences: Any  # by information set, then by numbered action; -1 where that is masked out


def _encoding(tree: GameTree, layout: Layout) -> _Encoding:
    """Encode all the tree's views, once for each layout."""
    if layout not in tree.encodings:

        def encoded(seed: int) -> Any:
            first = seed * len(tree.sets)
            views = [_with_stream(each.view, i)._data for i, each in enumerate(tree.sets, first)]
            return encode(layout, b"".join(views), np.cumsum([0, *map(len, views)])[:-1])

        samples = [encoded(0), encoded(1)]
        noisy = not np.array_equal(samples[0].observations, samples[1].observations)
        samples = [*samples, *map(encoded, range(2, NOISY_ENCODINGS))] if noisy else samples[:1]
        sequences = [
            [sequence_of(decision, Action(code)) if code else -1 for code in codes]
            for decision, codes in zip(tree.sets, samples[0].codes.tolist(), strict=True)
        ]
        observations = np.stack([sample.observations for sample in samples])
        tree.encodings[layout] = _Encoding(observations, np.array(sequences))
    encoding: _Encoding = tree.encodings[layout]
    return encoding


@kernel
def find_logits(network: Network, observations: Array[Float32], logits: Array[Float32]) -> None:
    """Run a network on each of a row of observations."""
    size, actions, values = network.plan.size, network.plan.actions, spare_layer()
    for i in range(len(observations) // size):
        copy_bytes(values, part(observations, i * size, size), 4 * size)
        forward(network, values, spare_layer())
        copy_bytes(part(logits, i * actions, actions), values, 4 * actions)


def _ask_policy(tree: GameTree, agent: PolicyAgent) -> TreeStrategy:
    """Work out a network's strategy for all the views at once."""
    player, params = agent.player, agent._params
    observations, sequences = _encoding(tree, player.bot.training.layout)
    outputs: Any = np.empty((len(observations), *sequences.shape), np.float32)
    network: Any = np.frombuffer(params, player.bot.params_dtype, count=1)[0]
    unchecked(find_logits)(network, observations.ravel(), outputs.ravel())
    allowed = sequences >= 0
    if not np.isfinite(outputs[:, allowed]).all():
        raise BotError(f"the bot {player.name!r} failed: the policy's output is NaN or infinite")
    logits = np.where(allowed, outputs.astype(float), -np.inf)
    if network["temperature"] == 0:
        weights = np.eye(logits.shape[-1])[logits.argmax(axis=-1)]
    else:
        weights = np.exp((logits - logits.max(axis=-1, keepdims=True)) / network["temperature"])
    chances = (weights / weights.sum(axis=-1, keepdims=True)).mean(axis=0)
    probabilities: Any = np.bincount(sequences[allowed], chances[allowed], tree.sequences)
    return TreeStrategy(probabilities, len(observations) > 1)


def strategy_on(tree: GameTree, agent: Agent, name: str) -> TreeStrategy:
    """Return a bot's strategy for every seat of a tree. Raises BotError if the bot is at fault."""
    if isinstance(agent, PolicyAgent) and tree.sets:
        return _ask_policy(tree, agent)
    return _ask_each(tree, agent, name)
