"""Training: intervals of PPO, each ending in a checkpoint and an evaluation.

An interval depends only on the seed and on what its checkpoint holds: the networks, the optimiser
and the tournaments in play. So a run that was stopped and resumed is the same as one that was not.
"""

import io
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from arena.envs.snapshots import Snapshot
from arena.errors import InputError, brief
from arena.jobs.interrupts import uninterrupted
from arena.jobs.lifecycle import Work, progress_bar
from arena.jobs.results.output_files import write_atomically
from arena.training import folder as folders
from arena.training.evaluation import BEGINNING, INTERVAL, TEST, random_stream
from arena.training.network import ActorCritic, Trainable, UserNetwork
from arena.training.opponents import with_checkpoints
from arena.training.plan import TrainingPlan
from arena.training.ppo import Losses, PpoLearner, read_device, threads
from arena.training.result import Checkpoint, TrainResult, latest_news
from arena.training.rollouts import RolloutBuffer
from arena.training.starting_policy import layers_for
from arena.training.tables import share_tables

CHECKPOINTS = 40
MIN_UPDATES = 16  # in a checkpoint interval
STEPS_PER_HAND_TESTED = 4  # which holds evaluation to a small part of the time
HANDS_PER_ENTRY, MIN_TESTS, MAX_TESTS = 50, 20, 10_000
STATE_VERSION = 2  # of a checkpoint's .pt file. Version 1 was a list: the learner's state alone.

Listener = Callable[[TrainResult], object]


class Trainer(Work[TrainResult]):
    """Trains a policy. Its `result` is always that of the last checkpoint.

    network: makes a user's own module from the layout.
    listeners: are called with the result after each checkpoint.
    """

    subfolder = folders.CHECKPOINTS

    def __init__(
        self, plan: TrainingPlan, network: Any = None, listeners: tuple[Listener, ...] = ()
    ) -> None:
        self.plan, self.listeners, device = plan, listeners, read_device(plan.result.device)
        self.result = replace(plan.result, device=str(device))
        self.learner = PpoLearner(self._new_network(network), plan.hyperparameters, device)
        self.suffix = self.learner.network.suffix
        if self.result.curve and not self.result.policy.endswith(self.suffix):
            raise InputError(
                "to resume, give the same network as before, or none if none was given"
            )
        steps, batch = plan.hyperparameters.steps, plan.hyperparameters.batch
        self.checkpoint_interval = batch * max(MIN_UPDATES, steps // batch // CHECKPOINTS)
        self.snapshots: list[Snapshot] = []  # of the tournaments, at the last checkpoint

    def _new_network(self, make: Any) -> Trainable:
        plan, start = self.plan, self.plan.start
        tables = share_tables(plan.mix, plan.rivals, plan.hyperparameters.envs)
        kinds = 1 + max(each.kind for each in tables)
        if make is not None and start:
            raise InputError("network cannot go with start, whose policy has its own layers")
        if make is not None and plan.hyperparameters.optimiser == "muon":
            raise InputError('optimiser = "muon" works only with the built-in network')
        hidden = [len(b) for _, b in start.layers[:-1]] if start else plan.hyperparameters.hidden
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(plan.result.seed % 2**63)
            if make is None:
                return ActorCritic(plan.layout, hidden, kinds)
            return UserNetwork(make, plan.layout, kinds)

    @property
    def folder(self) -> Path:
        return Path(self.result.out)

    def checkpoint_file(self, steps: int) -> Path:
        """Return the file of the policy as it was after these steps."""
        return folders.checkpoint_file(self.folder, steps, self.suffix)

    def open(self, folder: Path | None, resume: bool) -> None:
        assert folder is not None
        policy = folders.policy_file(folder, self.suffix)
        self.result = replace(self.result, out=str(folder), policy=str(policy))
        folders.write_summary(self.result)

    def perform(self) -> None:
        self.started = time.perf_counter() - self.result.seconds
        total, progress = self.plan.hyperparameters.steps, self.plan.progress
        shown = progress and sys.stderr.isatty()  # in a log, each checkpoint's line is enough
        bar = progress_bar(shown, "steps", total=total, initial=self.result.steps, unit_scale=True)
        with threads(self.plan.evaluator.workers), torch.random.fork_rng(devices=[]), bar:
            if self.result.curve:
                self._restore()
            else:
                self._begin()
            while self.result.steps < total:
                self._checkpoint(*self._train_interval(bar))
                if progress:
                    bar.write(latest_news(self.result), sys.stderr)

    def save(self, status: str) -> TrainResult:
        self.result = replace(self.result, status=status)
        folders.write_summary(self.result)
        return self.result

    def kept(self) -> str:
        return f"{self.result.steps:,} steps of training"

    def _begin(self) -> None:
        """Look at some play to learn the scale of the inputs, and write the first checkpoint."""
        learner, start = self.learner, self.plan.start
        network: Any = learner.network
        layers = start and layers_for(start, self.plan.layout)
        if layers:
            network.adopt(layers)
        write_atomically(self.checkpoint_file(0), network.policy_bytes(self.plan.training))
        with closing(self._rollouts([0], random_stream(self.result.seed, BEGINNING))) as rollouts:
            network.standardise(learner.tensor(rollouts.play(learner.predict).observations))
        if layers:
            network.adopt(layers)
        learner.restart_averages()
        self._checkpoint(0, None)

    def _rollouts(self, checkpoints: list[int], rng: np.random.Generator) -> RolloutBuffer:
        """Seat this interval's opponents in the tournaments that the last one left."""
        plan = self.plan
        rivals = with_checkpoints(plan.rivals, [*map(self.checkpoint_file, checkpoints)], rng)
        running = plan.evaluator.limits, plan.evaluator.workers
        rollouts = RolloutBuffer(plan.mix, plan.layout, rivals, plan.hyperparameters, *running)
        rollouts.begin(rng, self.snapshots)
        torch.default_generator.manual_seed(int(rng.integers(2**63)))  # for a module with dropout
        return rollouts

    def _train_interval(self, bar: "tqdm[Any]") -> tuple[int, Losses | None]:
        steps, total = self.result.steps, self.plan.hyperparameters.steps
        rng, end = (
            random_stream(self.result.seed, INTERVAL, steps),
            steps + self.checkpoint_interval,
        )
        end = total if end + self.checkpoint_interval // 2 > total else end
        learner, batch, losses = self.learner, self.plan.hyperparameters.batch, []
        with closing(self._rollouts([point.steps for point in self.result.curve], rng)) as rollouts:
            while steps < end:
                if found := learner.improve(rollouts.play(learner.predict), rng, steps / total):
                    losses.append(found)
                bar.update(min(batch, total - steps))
                steps += batch
            self.snapshots = rollouts.snapshots()
        return steps, Losses(*np.mean(losses, axis=0).tolist()) if losses else None

    def _checkpoint(self, steps: int, losses: Losses | None) -> None:
        """Save and evaluate the policy. The summary comes last, so it names only whole files."""
        plan, file = self.plan, self.checkpoint_file(steps)
        policy = self.learner.average.policy_bytes(plan.training)
        write_atomically(file, policy)
        structure = plan.evaluator.structure
        hands = structure.settings.hands if structure.settings.is_cash else HANDS_PER_ENTRY
        count = self.checkpoint_interval // (STEPS_PER_HAND_TESTED * hands * structure.tables)
        count = min(max(count, MIN_TESTS), MAX_TESTS)
        found = [
            plan.evaluator.measure(file, rival, count, TEST, steps)
            for rival in plan.evaluation_opponents.players
        ]
        seconds = time.perf_counter() - self.started
        entropy, value_loss, kl = losses or (None, None, None)
        curve = [*self.result.curve, Checkpoint(steps, seconds, entropy, value_loss, kl, found)]
        state = io.BytesIO()
        parts = {"learner": self.learner.state(), "tournaments": self.snapshots}
        torch.save({"version": STATE_VERSION, **parts}, state)
        with uninterrupted():
            write_atomically(file.with_suffix(".pt"), state.getvalue())
            write_atomically(Path(self.result.policy), policy)
            self.result = replace(self.result, steps=steps, seconds=seconds, curve=curve)
            folders.write_summary(self.result)
            folders.keep_only_state(self.folder, steps)
        for listener in self.listeners:
            listener(self.result)

    def _restore(self) -> None:
        path = self.checkpoint_file(self.result.steps).with_suffix(".pt")
        try:
            state = torch.load(path, map_location=self.learner.device, weights_only=True)
            if isinstance(state, list):
                state = {"learner": state, "tournaments": []}
            self.learner.restore(state["learner"])
            self.snapshots = state["tournaments"]
        except Exception as error:  # PyTorch has no one type for a bad file
            raise InputError(
                f"cannot resume: {path} is missing or damaged ({brief(str(error))}); "
                f"go on from the policy with --start {self.result.policy}"
            ) from None
