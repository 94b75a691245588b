"""OpenSpiel's own checker and algorithms on our games, and the example of MCCFR."""

import runpy
from pathlib import Path

import pytest

import arena


@pytest.fixture(scope="module")
def pyspiel():
    return pytest.importorskip("pyspiel")


@pytest.mark.parametrize("config", ["kuhn3", "leduc", "sng6", "stud", "draw-jacks"])
def test_its_checker_passes(pyspiel, config):
    game = arena.open_spiel_game(config, bet_sizes=[0.75])
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    assert pyspiel.load_game(str(game)).num_distinct_actions() == game.num_distinct_actions()


def test_its_cfr_plus_gives_what_ours_does(pyspiel):
    game = arena.open_spiel_game("kuhn")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    ours = arena.equilibrium("kuhn", iterations=20)
    assert pyspiel.nash_conv(game, solver.average_policy()) == pytest.approx(ours.nash_conv)


def test_an_illegal_number_is_refused(pyspiel):
    state = arena.open_spiel_game("kuhn").new_initial_state()
    with pytest.raises(arena.InputError):
        state.apply_action(0)


def test_the_mccfr_example_learns_kuhn():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "mccfr.py"))
    assert arena.exploitability(example["train"]("kuhn", 4000), "kuhn").exploitability < 0.02
