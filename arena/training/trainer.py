"""Training: intervals of PPO, each ending in a checkpoint and an evaluation.

Each interval starts new tournaments, and draws all its random numbers from the seed and the step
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
from arena.jobs.interrupts import uninterrupted
from arena.jobs.lifecycle import Work, progress_bar
from arena.jobs.results.output_files import write_atomically
from arena.jobs.runner import RunOptions
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.player import LineUp, Player
from arena.seats.lineup.policies.file_format import Training, games_of, policy_bytes
from arena.seats.lineup.policies.npz import Policy
from arena.training import folder as folders
from arena.training.hyperparameters import Hyperparameters
from arena.training.opponents import (
    BEGINNING,
    FINAL_TEST,
    INTERVAL,
    TEST,
    evaluate,
    with_checkpoints,
)
from arena.training.ppo import Losses, PpoLearner, read_device, threads
from arena.training.result import Checkpoint, Evaluation, TrainResult, latest_news
from arena.training.rollouts import RolloutBuffer, kinds_of_table

CHECKPOINTS = 40
MIN_UPDATES = 16  # in a checkpoint interval: enough for several tournaments at each table
STEPS_PER_HAND_TESTED = 4  # which holds evaluation to a small part of the time
HANDS_PER_ENTRY, MIN_TESTS, MAX_TESTS = 50, 20, 10_000
HISTORY = 12


class Trainer(Work[TrainResult]):
    """Trains a policy. Its `result` is always that of the last checkpoint."""

    subfolder = folders.CHECKPOINTS

    def __init__(
        self,
        result: TrainResult,
        structure: Structure,
        hyperparameters: Hyperparameters,
        rivals: LineUp,
        evaluation_opponents: LineUp,
        start: Policy | None,
        run_options: RunOptions,
        limits: Limits,
    ) -> None:
        self.result, self.structure, self.hyperparameters = result, structure, hyperparameters
        self.rivals, self.evaluation_opponents, self.start = rivals, evaluation_opponents, start
        self.workers, self.progress, self.limits = run_options.workers, run_options.progress, limits
        self.final_tournaments = 0  # for `exploit`, which ends by measuring what the policy wins
        fresh = replace(
            layout_for(structure),
            hand_strength=True,
            history=HISTORY,
            bet_sizes=hyperparameters.bet_sizes,
        )
        self.layout = start.training.layout if start else fresh
        hidden = (
            [len(biases) for _, biases in start.layers[:-1]] if start else hyperparameters.hidden
        )
        kinds = len(kinds_of_table(rivals.order, hyperparameters.envs))
        device = read_device(result.device)
        self.learner = PpoLearner(hyperparameters, self.layout, hidden, kinds, result.seed, device)
        self.result = replace(result, device=str(device))
        self.checkpoint_interval = hyperparameters.batch * max(
            MIN_UPDATES, hyperparameters.steps // hyperparameters.batch // CHECKPOINTS
        )

    @property
    def folder(self) -> Path:
        return Path(self.result.out)

    def stream(self, purpose: int, steps: int = 0) -> np.random.Generator:
        return np.random.default_rng([purpose, steps, self.result.seed])

    def open(self, folder: Path | None, resume: bool) -> None:
        assert folder is not None
        self.result = replace(self.result, out=str(folder), policy=str(folder / folders.POLICY))
        folders.write_summary(self.result)

    def perform(self) -> None:
        with threads(self.workers):
            self._train()
            if self.final_tournaments:
                policy, target = Path(self.result.policy), self.rivals.players[0]
                seed = int(self.stream(FINAL_TEST).integers(2**63))
                found = self._evaluate(policy, target, self.final_tournaments, seed)
                self.result = replace(self.result, result=found)

    def save(self, status: str) -> TrainResult:
        self.result = replace(self.result, status=status)
        folders.write_summary(self.result)
        return self.result

    def kept(self) -> str:
        return f"{self.result.steps:,} steps of training"

    def _evaluate(self, policy: Path, rival: Player, count: int, seed: int) -> Evaluation:
        return evaluate(policy, rival, self.structure, count, seed, self.workers, self.limits)

    def _train(self) -> None:
        """Train until the steps are spent."""
        self.started = time.perf_counter() - self.result.seconds
        if self.result.curve:
            self.learner.restore(folders.checkpoint_file(self.folder, self.result.steps, ".pt"))
        else:
            self._begin()
        shown = self.progress and sys.stderr.isatty()  # in a log, each checkpoint's line is enough
        total, done = self.hyperparameters.steps, self.result.steps
        bar = progress_bar(shown, "steps", total=total, initial=done, unit_scale=True)
        with bar:
            while self.result.steps < self.hyperparameters.steps:
                self._checkpoint(*self._train_interval(bar))
                if self.progress:
                    bar.write(latest_news(self.result), sys.stderr)

    def _begin(self) -> None:
        rng = self.stream(BEGINNING)
        self._write_policy(0)
        with closing(self._new_tables([0], rng)) as tables:
            self.learner.begin(tables, rng, self.start.layers if self.start else None)
        self._checkpoint(0, None)

    def _new_tables(self, checkpoints: list[int], rng: np.random.Generator) -> RolloutBuffer:
        files = [folders.checkpoint_file(self.folder, steps) for steps in checkpoints]
        players = with_checkpoints(self.rivals, files, rng)
        tables = RolloutBuffer(
            self.structure,
            self.layout,
            players,
            self.rivals.order,
            self.hyperparameters.envs,
            self.limits,
        )
        tables.reset(rng)
        return tables

    def _train_interval(self, bar: "tqdm[Any]") -> tuple[int, Losses]:
        steps, hyperparameters, losses = self.result.steps, self.hyperparameters, []
        rng, end = self.stream(INTERVAL, steps), steps + self.checkpoint_interval
        end = (
            hyperparameters.steps
            if end + self.checkpoint_interval // 2 > hyperparameters.steps
            else end
        )
        linked = not self.structure.settings.is_cash
        with closing(self._new_tables([p.steps for p in self.result.curve], rng)) as tables:
            while steps < end:
                losses.append(
                    self.learner.improve(tables, rng, steps / hyperparameters.steps, linked)
                )
                bar.update(min(hyperparameters.batch, hyperparameters.steps - steps))
                steps += hyperparameters.batch
        return steps, Losses(*np.mean(losses, axis=0).tolist())

    def _write_policy(self, steps: int) -> bytes:
        training = Training(self.layout, games_of(self.structure), self.result.command)
        data = policy_bytes(training, self.learner.network.export())
        write_atomically(folders.checkpoint_file(self.folder, steps), data)
        return data

    def _checkpoint(self, steps: int, losses: Losses | None) -> None:
        """Save and evaluate the policy. The summary comes last, so it names only whole files."""
        policy, file = self._write_policy(steps), folders.checkpoint_file(self.folder, steps)
        settings, seed = self.structure.settings, int(self.stream(TEST, steps).integers(2**63))
        hands = settings.hands if settings.is_cash else HANDS_PER_ENTRY
        count = self.checkpoint_interval // (STEPS_PER_HAND_TESTED * hands * self.structure.tables)
        count = min(max(count, MIN_TESTS), MAX_TESTS)
        found = [
            self._evaluate(file, rival, count, seed) for rival in self.evaluation_opponents.players
        ]
        seconds = time.perf_counter() - self.started
        entropy, value_loss, kl = losses or (None, None, None)
        curve = [*self.result.curve, Checkpoint(steps, seconds, entropy, value_loss, kl, found)]
        with uninterrupted():
            write_atomically(file.with_suffix(".pt"), self.learner.state())
            write_atomically(self.folder / folders.POLICY, policy)
            self.result = replace(self.result, steps=steps, seconds=seconds, curve=curve)
            folders.write_summary(self.result)
            folders.keep_only_state(self.folder, steps)
