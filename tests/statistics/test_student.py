import pytest
from scipy.stats import t

from arena.statistics.intervals import student_quantile


@pytest.mark.parametrize("freedom", [1, 30, 1000, 1001, 10**4, 10**9])
@pytest.mark.parametrize("quantile", [0.6, 0.975, 0.99999])
def test_students_quantile_is_scipys_on_both_sides_of_the_expansion(freedom, quantile):
    assert student_quantile(freedom, quantile) == pytest.approx(t.ppf(quantile, freedom), rel=1e-9)
