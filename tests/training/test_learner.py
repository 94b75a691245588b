"""The optimisers, the two averages, and how much each decision counts."""

from dataclasses import replace

import numpy as np
import pytest

from arena.bot.records import dtype_of
from arena.encoding.layout import Layout
from arena.training.decisions import Decision
from arena.training.hyperparameters import SELF_PLAY
from arena.training.rollouts import Batch

torch = pytest.importorskip("torch", reason="the extra train is not installed")

from arena.training.muon import Muon, orthogonalised  # noqa: E402
from arena.training.network import ActorCritic  # noqa: E402
from arena.training.ppo import PpoLearner  # noqa: E402

LAYOUT = Layout.of("heads-up", version=2)


@pytest.mark.parametrize("shape", [(6, 9), (9, 6)])
def test_orthogonalising_evens_out_the_singular_values_and_keeps_the_vectors(shape):
    left, _, right = torch.linalg.svd(torch.randn(shape, generator=torch.manual_seed(1)), False)
    matrix = left @ torch.diag(torch.tensor([30.0, 10, 5, 2, 1, 0.5])) @ right
    found = left.T @ orthogonalised(matrix) @ right.T
    assert torch.allclose(found, found.diag().diag(), atol=1e-4)
    assert ((found.diag() > 0.6) & (found.diag() < 1.3)).all()


def test_muon_descends_and_decays():
    still, moved = torch.ones(4, 4), torch.zeros(4, 4)
    still.grad, moved.grad = torch.zeros(4, 4), 1e-6 * torch.eye(4)
    optimiser = Muon([still, moved], weight_decay=0.5)
    optimiser.param_groups[0]["lr"] = 0.1
    optimiser.step()
    assert torch.allclose(still, torch.tensor(0.95)) and (moved.diag() < -0.02).all()


def new_learner(**options):
    torch.manual_seed(1)
    chosen = replace(SELF_PLAY, steps=1000, envs=10, horizon=10, entropy=0.0, **options)
    return PpoLearner(ActorCritic(LAYOUT, [8], 1), chosen, torch.device("cpu"))


def after_a_batch(learner):
    """In one spot, calling gains 1 in two decisions before the flop, and loses 1 on the river."""
    rows = np.zeros(120, dtype_of(Decision))
    rows["action"], rows["log_chance"] = 1, -np.log(LAYOUT.actions)
    rows["advantage"], rows["street"] = [1, 1, -1] * 40, [0, 0, 3] * 40
    seen, masks = np.zeros((120, LAYOUT.size), np.float32), np.ones((120, LAYOUT.actions), bool)
    learner.improve(Batch(seen, masks, rows, np.arange(120)), np.random.default_rng(1), 0)
    return learner


def test_later_streets_count_for_more():
    plain, weighted = (
        after_a_batch(new_learner(street_weight=x)).network.actor.bias for x in (0, 1)
    )
    assert plain[1] > 0 > weighted[1]


def test_the_magnet_moves_at_its_own_pace():
    learner = after_a_batch(new_learner(average=0.2, magnet_average=1.0))
    latest = learner.network.actor.bias  # which began at zero
    assert latest.any() and torch.allclose(learner.average.actor.bias, latest / 2)
    assert torch.allclose(learner.magnet.actor.bias, latest / 10)


def test_the_pull_is_towards_the_magnet_and_not_the_saved_average():
    learner = new_learner(magnet=10.0, magnet_average=1.0)
    with torch.no_grad():
        learner.magnet.actor.bias[2] = learner.average.actor.bias[3] = 5
    logits = after_a_batch(learner).network.actor.bias
    assert logits[2] > 0 > logits[3]


@pytest.mark.parametrize(("optimiser", "biases_shrink"), [("adam", True), ("muon", False)])
def test_weight_decay_shrinks_what_its_optimiser_steps(optimiser, biases_shrink):
    """The observations are all zero, so the first layer's weights have no gradient."""
    learner = new_learner(optimiser=optimiser, weight_decay=1.0, learning_rate=0.01)
    layer = learner.network.trunk[0]
    with torch.no_grad():
        layer.bias.fill_(-1)  # which switches every unit off
    before = layer.weight.detach().clone()
    after_a_batch(learner)
    assert torch.allclose(layer.weight, before * 0.99**4)
    assert torch.allclose(layer.bias, torch.tensor(-(0.99**4) if biases_shrink else -1.0))
