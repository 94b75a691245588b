"""The options that all the environments share, checked. docs/environments.md describes them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from arena.config.arguments import choice, flag, refuse_unknown, whole_number
from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.encoding.layout import Layout, check_fit, layout_for
from arena.envs.kernel.state import REWARDS
from arena.envs.starts import START_OPTIONS, Start, read_start
from arena.envs.threads import MAX_THREADS
from arena.errors import InputError, brief
from arena.seats.isolation.limits import Limits, read_limits

OBSERVATIONS = ("dict", "flat")
ALL_INS = ("dealt", "expected")
EPISODES = ("tournament", "hand")
LAYOUT_OPTIONS = ("bet_sizes", "history", "hand_strength")
OPTIONS = ("settings", "reward", "all_ins", "episode", "strict", "buy", "layout", "threads")
OUTPUT_OPTIONS = ("observation", "hand_results", "state", "skip_empty")
LIMITS = tuple(asdict(Limits()))
OPPONENT_OPTIONS = ("isolate", "sandbox", *LIMITS)


@dataclass(frozen=True)
class Options:
    structure: Structure
    layout: Layout
    reward: str
    expected_all_ins: bool
    one_hand: bool
    strict: bool
    buy: bool | None
    start: Start
    flat: bool
    hand_results: bool
    state: bool
    skip_empty: bool
    threads: int
    isolate: bool
    sandbox: bool
    limits: Limits


def read_options(config: Config, given: Mapping[str, Any], one_learner: bool) -> Options:
    """Check an environment's keywords."""
    known = (*OPTIONS, *OUTPUT_OPTIONS, *LAYOUT_OPTIONS, *START_OPTIONS, *OPPONENT_OPTIONS)
    refuse_unknown("option", given, known)
    given = {key: value for key, value in given.items() if value is not None}
    one_hand = choice("episode", given.get("episode", "tournament"), EPISODES) == "hand"
    structure = _read_structure(config, given.get("settings", {}), one_hand)
    start = {key: given[key] for key in START_OPTIONS if key in given}
    return Options(
        structure=structure,
        layout=_read_layout(structure, given),
        reward=choice("reward", given.get("reward", "icm"), REWARDS),
        expected_all_ins=choice("all_ins", given.get("all_ins", "dealt"), ALL_INS) == "expected",
        one_hand=one_hand,
        strict=flag("strict", given.get("strict", False)),
        buy=flag("buy", given["buy"]) if "buy" in given else None,
        start=read_start(structure, start, Start(), 1 if one_learner else structure.entrants),
        flat=choice("observation", given.get("observation", "dict"), OBSERVATIONS) == "flat",
        hand_results=flag("hand_results", given.get("hand_results", False)),
        state=flag("state", given.get("state", False)),
        skip_empty=flag("skip_empty", given.get("skip_empty", False)),
        threads=whole_number("threads", given.get("threads", 1), 1, MAX_THREADS),
        isolate=flag("isolate", given.get("isolate", False)),
        sandbox=flag("sandbox", given.get("sandbox", True)),
        limits=read_limits({key: given.get(key) for key in LIMITS}),
    )


def _read_structure(config: Config, settings: Any, one_hand: bool) -> Structure:
    if not isinstance(settings, Mapping):
        raise InputError(f'settings = {brief(settings)}: must be a mapping, as in {{"seats": 9}}')
    structure = load_structure(config, settings)
    if not one_hand:
        return structure
    # A tournament that stops after one hand pays each stack its ICM equity.
    stop = {"hands": 1} if structure.settings.is_cash else {"hand_limit": 1, "deal": "icm"}
    return load_structure(structure.settings, stop)


def _read_layout(structure: Structure, given: Mapping[str, Any]) -> Layout:
    needed = layout_for(structure)
    layout = given.get("layout", needed)
    if not isinstance(layout, Layout):
        raise InputError(f"layout = {brief(layout)}: must be an arena.envs.Layout")
    check_fit(layout, needed)
    changes = {key: given[key] for key in LAYOUT_OPTIONS if key in given}
    return Layout.from_dict(layout.to_dict() | changes)
