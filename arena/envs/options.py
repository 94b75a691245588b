"""The options that all the environments share, checked. docs/environments.md describes them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from arena.config.arguments import choice, flag, refuse_unknown, whole_number
from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.config.values import MAX_CHIPS
from arena.encoding.layout import Layout, check_fit, layout_for
from arena.envs.kernel.state import REWARDS
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.seats.isolation.limits import Limits, read_limits

EPISODES = ("tournament", "hand")
LAYOUT_OPTIONS = ("bet_sizes", "history", "hand_strength")
START_OPTIONS = ("stacks", "level", "button")
OPTIONS = ("settings", "reward", "episode", "strict", "buy", "layout")
LIMITS = tuple(asdict(Limits()))
OPPONENT_OPTIONS = ("isolate", "sandbox", *LIMITS)


@dataclass(frozen=True)
class Start:
    """Where each episode begins."""

    stacks: tuple[int, ...] | None = None
    level: int = 0
    button: int | None = None


@dataclass(frozen=True)
class Options:
    structure: Structure
    layout: Layout
    reward: str
    one_hand: bool
    strict: bool
    buy: bool | None
    start: Start
    isolate: bool
    sandbox: bool
    limits: Limits


def read_options(config: Config, given: Mapping[str, Any], one_learner: bool) -> Options:
    """Check an environment's keywords. Only one with a single learner has opponents."""
    known = (*OPTIONS, *LAYOUT_OPTIONS, *START_OPTIONS, *OPPONENT_OPTIONS * one_learner)
    refuse_unknown("option", given, known)
    given = {key: value for key, value in given.items() if value is not None}
    one_hand = choice("episode", given.get("episode", "tournament"), EPISODES) == "hand"
    structure = _read_structure(config, given.get("settings", {}), one_hand)
    start = {key: given[key] for key in START_OPTIONS if key in given}
    return Options(
        structure=structure,
        layout=_read_layout(structure, given),
        reward=choice("reward", given.get("reward", "icm"), REWARDS),
        one_hand=one_hand,
        strict=flag("strict", given.get("strict", False)),
        buy=flag("buy", given["buy"]) if "buy" in given else None,
        start=read_start(structure, start, Start(), one_learner),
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


def read_start(structure: Structure, given: Any, usual: Start, one_learner: bool) -> Start:
    """Return `usual` with any changes. Other keys are let through for wrappers, but no typo."""
    if given is None:
        return usual
    if not isinstance(given, Mapping):
        raise InputError(f'options = {brief(given)}: must be a mapping, as in {{"level": 3}}')
    for key in given:
        if key not in START_OPTIONS and did_you_mean(key, START_OPTIONS):
            raise unknown("option", key, START_OPTIONS)
    last_level = len(structure.schedule.hands) - 1
    level = whole_number("level", given.get("level", usual.level), 0, last_level)
    stacks, button = given.get("stacks", usual.stacks), given.get("button", usual.button)
    if stacks is not None:
        stacks = _read_stacks(structure, stacks)
        if one_learner and not stacks[0]:
            raise InputError("stacks: the first is the learner's, and must be above 0")
    if button is not None:
        button = whole_number("button", button, 0, structure.entrants - 1)
        if not stacks or not stacks[button] or sum(map(bool, stacks)) > structure.settings.seats:
            raise InputError(f"button = {button}: needs stacks for one table, with chips for it")
    return Start(stacks, level, button)


def _read_stacks(structure: Structure, given: Any) -> tuple[int, ...]:
    """Return a stack for every entrant, with 0 for those who are out already."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping):
        raise InputError(f"stacks = {brief(given)}: must be a list of chip counts")
    stacks = [whole_number(f"stacks[{i}]", chips, 0, MAX_CHIPS) for i, chips in enumerate(given)]
    entrants, cash = structure.entrants, structure.settings.is_cash
    fewest = entrants if cash else structure.stop_at + 1
    if len(stacks) > entrants or sum(map(bool, stacks)) < fewest:
        raise InputError(
            f"stacks = {brief(given)}: must have at most {entrants:,} stacks, "
            f"and at least {fewest:,} above 0"
        )
    if sum(stacks) > MAX_CHIPS:
        raise InputError(f"stacks = {brief(given)}: must add up to at most {MAX_CHIPS:,}")
    return (*stacks, *[0] * (entrants - len(stacks)))
