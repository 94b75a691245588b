"""The whole tree of a small game, listed once in sequence form.

A sequence is a player's own actions up to some point. With perfect recall, an information set
follows one sequence, and each of its actions makes a new one. So the tree reduces to its
information sets, and its endings with each player's last sequence. Sequences 0 to n - 1 are the
n players' empty ones.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from arena.bot.action import Action
from arena.bot.view import View
from arena.config.load import Config, load_settings
from arena.config.settings import Settings
from arena.config.structure import Structure, load_structure
from arena.errors import InputError
from arena.search.hand_state import HandState
from arena.search.node import CHANCE

MAX_STATES = 2_000_000
PROBES = 300  # random hands, from which a tree's size is estimated
PLAINLY_TOO_LARGE = 2  # times the limit: the estimate alone is enough to refuse the game


class SequenceForm(NamedTuple):
    """A tree as the arrays that the solvers' kernels read. Parents come before their children."""

    owners: Any  # by information set
    parents: Any  # the sequence that leads to it
    starts: Any  # its actions are the sequences from starts[i] up to starts[i + 1]
    last_sequences: Any  # by ending, then by player
    payoffs: Any  # likewise, each times the chance of that ending's cards


@dataclass
class InformationSet:
    """One decision, as the player sees it."""

    state: HandState  # any one of those that it cannot tell apart
    key: str
    view: View
    sequences: dict[Action, int]


@dataclass(eq=False)
class GameTree:
    """A game's information sets and endings."""

    structure: Structure
    players: int
    sets: list[InformationSet]
    form: SequenceForm
    encodings: dict[Any, Any] = field(default_factory=dict)  # of the views, by a policy's layout

    @property
    def sequences(self) -> int:
        return int(self.form.starts[-1])


def _moves(state: HandState, free_folds: bool) -> list[Any]:
    """Return all of a state's moves, with a raise to each legal number of chips."""
    moves = state.actions(())
    if state.to_act == CHANCE or (view := state.view()).drawing:
        return moves
    folds = [Action.fold()] * (Action.fold() in moves or (free_folds and view.to_call == 0))
    totals = range(view.min_raise_to, view.max_raise_to + 1) if view.can_raise else ()
    return [*folds, Action.call(), *map(Action.raise_to, totals)]


def estimated_states(root: HandState) -> float:
    """Estimate a tree's size from the numbers of moves along random hands (Knuth, 1975)."""
    rng, total = random.Random(0), 0.0
    for _ in range(PROBES):
        state, width = root.clone(), 1.0
        while state.to_act is not None and width < 1e100:
            moves = state.actions(())
            if state.to_act != CHANCE and (view := state.view()).can_raise:
                sizes = view.max_raise_to - view.min_raise_to + 1
                moves = moves[: moves.index(Action.call()) + 1]
                pick = rng.randrange(-len(moves), sizes)
                move = moves[pick] if pick < 0 else Action.raise_to(view.min_raise_to + pick)
                width *= len(moves) + sizes
            else:
                move, width = rng.choice(moves), width * len(moves)
            state.apply(move)
            total += width
    return 1 + total / PROBES


def _too_large(size: str) -> InputError:
    return InputError(
        f"this game has {size} states, and the limit for an exact answer is {MAX_STATES:,}; "
        "choose a small config such as leduc, or fewer cards, seats or chips"
    )


def _list_tree(structure: Structure, root: HandState, free_folds: bool) -> GameTree:
    players = root.seats
    sets: dict[str, InformationSet] = {}
    owners, parents, starts = [], [], [players]
    last_sequences: list[int] = []
    payoffs: list[float] = []
    waiting, count = [(root, 1.0, tuple(range(players)))], 1
    while waiting:
        state, chance, sequences = waiting.pop()
        seat = state.to_act
        if seat is None:
            last_sequences += sequences
            payoffs += [chance * chips for chips in state.payoffs()]
            continue
        if seat == CHANCE:
            cards = state.actions()
            branches = [(card, chance / len(cards), sequences) for card in cards]
        else:
            key = state.key()
            if key not in sets:
                numbered = {move: i for i, move in enumerate(_moves(state, free_folds), starts[-1])}
                sets[key] = InformationSet(state, key, state.view(), numbered)
                owners.append(seat)
                parents.append(sequences[seat])
                starts.append(starts[-1] + len(numbered))
            branches = [
                (action, chance, (*sequences[:seat], sequence, *sequences[seat + 1 :]))
                for action, sequence in sets[key].sequences.items()
            ]
        count += len(branches)
        if count > MAX_STATES:
            raise _too_large(f"more than {MAX_STATES:,}")
        for move, child_chance, child_sequences in branches:
            child = state.clone()
            child.apply(move)
            waiting.append((child, child_chance, child_sequences))
    indexes = (np.array(part, np.int64) for part in (owners, parents, starts, last_sequences))
    form = SequenceForm(*indexes, np.array(payoffs))  # type: ignore[call-arg]
    return GameTree(structure, players, list(sets.values()), form)


@lru_cache(maxsize=4)
def _tree_of(settings_json: str, free_folds: bool) -> GameTree:
    structure = load_structure(Settings.model_validate_json(settings_json))
    if len(structure.variants) > 1:
        raise InputError("an exact answer needs one game, and this config is a mix of several")
    stacks = [structure.settings.stack] * min(structure.settings.seats, structure.entrants)
    root = HandState(structure.settings, stacks=stacks if structure.tables == 1 else None)
    size = estimated_states(root)
    if size > PLAINLY_TOO_LARGE * MAX_STATES:
        raise _too_large(f"about {size:.0e}".replace("e+0", "e").replace("e+", "e"))
    return _list_tree(structure, root, free_folds)


def game_tree(
    config: Config, settings: Mapping[str, Any] | None = None, free_folds: bool = False
) -> GameTree:
    """Return the tree of a config's first hand, or raise an InputError if it is too large.

    With `free_folds`, a player may also fold when it could check. The latest trees are kept.
    """
    text = load_settings(config, settings).model_dump_json(exclude_unset=True)
    return _tree_of(text, free_folds)
