import numpy as np
import pytest

from arena.tournament.icm import CASES, icm_at_one_table, icm_of_cases


@pytest.mark.parametrize(("players", "paid"), [(2, 1), (2, 2), (3, 3), (6, 2), (9, 3), (4, 6)])
def test_valuing_several_sets_of_stacks_at_once_changes_no_bit(players, paid):
    rng, prizes = np.random.default_rng(players), 100 / np.arange(1.0, paid + 1)
    for _ in range(20):
        stacks = rng.integers(1, 5000, (players, CASES)) * (rng.random((players, CASES)) < 0.7)
        stacks[rng.integers(players)] += 1  # somebody has chips
        together, alone = np.zeros((players, CASES)), np.zeros((CASES, players))
        icm_of_cases(stacks.ravel().astype(float), prizes, together.ravel())
        for case in range(CASES):
            icm_at_one_table(stacks[:, case].astype(float), prizes, alone[case])
        np.testing.assert_array_equal(together.T, alone)
