"""A course of training: stretches of PPO, each ending in a checkpoint and an evaluation.

Every stretch starts new tournaments, and draws all its random numbers from the seed and the step
that it starts at. So a run that was stopped and resumed is the same as one that was not.
"""

import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from arena.config.structure import Structure
from arena.encoding.layout import layout_for
from arena.experiments.interrupts import uninterrupted
from arena.experiments.store import write_atomically
from arena.seats.player import LineUp
from arena.seats.policy import Policy
from arena.seats.policy_file import Training, games_of, policy_bytes
from arena.training import folder as folders
from arena.training.ppo import Learner, Losses, read_device
from arena.training.recipe import Recipe
from arena.training.result import Point, TrainResult, latest_news
from arena.training.rivals import BEGINNING, STRETCH, TEST, evaluate, with_checkpoints
from arena.training.sparring import Sparring, kinds_of_table

STRETCHES = 40
FEWEST_UPDATES = 16  # in a stretch: enough for several tournaments at each table
STEPS_PER_HAND_TESTED = 4  # which holds evaluation to a small part of the time
HANDS_PER_ENTRY, FEWEST_TESTS, MOST_TESTS = 50, 20, 10_000
HISTORY = 12


class Course:
    def __init__(
        self,
        result: TrainResult,
        structure: Structure,
        recipe: Recipe,
        rivals: LineUp,
        examiners: LineUp,
        start: Policy | None,
        workers: int,
    ) -> None:
        self.result, self.structure, self.recipe = result, structure, recipe
        self.rivals, self.examiners, self.start, self.workers = rivals, examiners, start, workers
        fresh = replace(
            layout_for(structure), hand_strength=True, history=HISTORY, bet_sizes=recipe.bet_sizes
        )
        self.layout = start.training.layout if start else fresh
        hidden = [len(biases) for _, biases in start.layers[:-1]] if start else recipe.hidden
        kinds = len(kinds_of_table(rivals.order, recipe.envs))
        device = read_device(result.device)
        self.learner = Learner(recipe, self.layout, hidden, kinds, result.seed, device)
        self.result = replace(result, device=str(device))
        self.stretch = recipe.batch * max(FEWEST_UPDATES, recipe.steps // recipe.batch // STRETCHES)

    @property
    def folder(self) -> Path:
        return Path(self.result.out)

    def stream(self, purpose: int, steps: int = 0) -> np.random.Generator:
        return np.random.default_rng([purpose, steps, self.result.seed])

    def follow(self, progress: bool) -> None:
        """Train until the steps are spent. `result` is always that of the last checkpoint."""
        self.started = time.perf_counter() - self.result.seconds
        if self.result.curve:
            self.learner.restore(folders.checkpoint_file(self.folder, self.result.steps, ".pt"))
        else:
            self._begin()
        bar = tqdm(
            total=self.recipe.steps,
            initial=self.result.steps,
            unit=" steps",
            unit_scale=True,
            disable=None if progress else True,  # None: only in a terminal
            leave=False,
        )
        with bar:
            while self.result.steps < self.recipe.steps:
                self._checkpoint(*self._train_stretch(bar))
                if progress:
                    bar.write(latest_news(self.result), sys.stderr)

    def _begin(self) -> None:
        rng = self.stream(BEGINNING)
        self._write_policy(0)
        with closing(self._new_tables([0], rng)) as tables:
            self.learner.begin(tables, rng, self.start.layers if self.start else None)
        self._checkpoint(0, None)

    def _new_tables(self, checkpoints: list[int], rng: np.random.Generator) -> Sparring:
        files = [folders.checkpoint_file(self.folder, steps) for steps in checkpoints]
        players = with_checkpoints(self.rivals, files, rng)
        tables = Sparring(self.structure, self.layout, players, self.rivals.order, self.recipe.envs)
        tables.reset(rng)
        return tables

    def _train_stretch(self, bar: "tqdm[Any]") -> tuple[int, Losses]:
        steps, recipe, losses = self.result.steps, self.recipe, []
        rng, end = self.stream(STRETCH, steps), steps + self.stretch
        end = recipe.steps if end + self.stretch // 2 > recipe.steps else end
        linked = not self.structure.settings.is_cash
        with closing(self._new_tables([p.steps for p in self.result.curve], rng)) as tables:
            while steps < end:
                losses.append(self.learner.improve(tables, rng, steps / recipe.steps, linked))
                bar.update(min(recipe.batch, recipe.steps - steps))
                steps += recipe.batch
        return steps, Losses(*np.mean(losses, axis=0).tolist())

    def _write_policy(self, steps: int) -> bytes:
        training = Training(self.layout, games_of(self.structure), self.result.command)
        data = policy_bytes(training, self.learner.network.export())
        write_atomically(folders.checkpoint_file(self.folder, steps), data)
        return data

    def _checkpoint(self, steps: int, losses: Losses | None) -> None:
        """The summary is written last, so it never names a checkpoint that is not whole."""
        policy, file = self._write_policy(steps), folders.checkpoint_file(self.folder, steps)
        settings, seed = self.structure.settings, int(self.stream(TEST, steps).integers(2**63))
        hands = settings.hands if settings.is_cash else HANDS_PER_ENTRY
        count = self.stretch // (STEPS_PER_HAND_TESTED * hands * self.structure.tables)
        count = min(max(count, FEWEST_TESTS), MOST_TESTS)
        found = [
            evaluate(file, rival, self.structure, count, seed, self.workers)
            for rival in self.examiners.players
        ]
        seconds = time.perf_counter() - self.started
        entropy, value_loss, kl = losses or (None, None, None)
        curve = [*self.result.curve, Point(steps, seconds, entropy, value_loss, kl, found)]
        with uninterrupted():
            write_atomically(file.with_suffix(".pt"), self.learner.state())
            write_atomically(self.folder / folders.POLICY, policy)
            self.result = replace(self.result, steps=steps, seconds=seconds, curve=curve)
            folders.write_summary(self.result)
            folders.keep_only_state(self.folder, steps)
