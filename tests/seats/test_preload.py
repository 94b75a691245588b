"""Which names in a bot's source make the arena load compiled code for it."""

import pytest

from arena.seats.isolation.preload import _names_used


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import arena\narena.icm(stacks)", {"icm"}),
        ("import arena as a\na.equity(hands)", {"equity"}),
        (b"\xef\xbb\xbffrom arena import (\n    icm as value,\n)", {"icm"}),
        ("import arena  # arena.icm\nequity = 1", set()),
        ("def broken(", set()),
    ],
)
def test_the_names_taken_from_arena(source, expected):
    assert _names_used([source])[1] == expected


def test_a_helper_is_found_under_any_import_and_beside_a_broken_file():
    for source in ("from arena.helpers import outs as o", "import arena\narena.helpers.outs(v)"):
        assert {"helpers", "outs"} <= _names_used(["(", source])[0]
