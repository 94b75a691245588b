"""Training a best response, and measuring what its best checkpoint wins."""

from dataclasses import replace
from pathlib import Path

from arena.jobs.results.output_files import write_atomically
from arena.training.attacks import try_attacks
from arena.training.evaluation import FINAL_TEST, PLAY_OFF, trend_of
from arena.training.plan import TrainingPlan
from arena.training.trainer import Listener, Trainer

CONTENDERS = 2  # checkpoints, besides the last


class ResponseTrainer(Trainer):
    """Trains against a table of one bot, and then measures the result over `tournaments`."""

    def __init__(
        self, plan: TrainingPlan, tournaments: int, listeners: tuple[Listener, ...]
    ) -> None:
        super().__init__(plan, None, listeners)
        self.tournaments, self.target = tournaments, plan.rivals.players[0]

    def perform(self) -> None:
        attacks = try_attacks(self.plan.evaluator, self.target, self.tournaments)
        self.result = replace(self.result, attacks=attacks)
        super().perform()
        best = self._best_checkpoint()
        file, trend = self.checkpoint_file(best), trend_of(self.result.curve, self.result.unit)
        found = self.plan.evaluator.measure(file, self.target, self.tournaments, FINAL_TEST)
        write_atomically(Path(self.result.policy), file.read_bytes())
        self.result = replace(self.result, result=found, best_steps=best, trend=trend)

    def _best_checkpoint(self) -> int:
        """Return the steps of the best checkpoint. The curve is noisy, so its leaders play off."""
        *earlier, last = self.result.curve
        leaders = sorted(earlier, key=lambda point: -point.evaluations[0].value)[:CONTENDERS]

        def score(steps: int) -> float:
            file, evaluator = self.checkpoint_file(steps), self.plan.evaluator
            return evaluator.measure(file, self.target, self.tournaments, PLAY_OFF).value

        return max((point.steps for point in (last, *leaders)), key=score)
