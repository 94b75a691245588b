"""`Layout`: all that decides what the numbers of an observation and of an action mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from arena.argument_types import type_checked
from arena.bot.action import Action
from arena.bot.records import new
from arena.bot.view import View
from arena.bot.view_record import MAX_BOARD, MAX_HISTORY, MAX_SEATS, Rules
from arena.config.arguments import flag, whole_number
from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.encoding.compact.slices import COMPACT_SLICES
from arena.encoding.nearest import NO_NUMBER, nearest_numbers
from arena.encoding.plan import MAX_BET_SIZES, Plan
from arena.encoding.slices import SLICES
from arena.encoding.views import encode_views
from arena.errors import InputError, brief, unknown
from arena.helpers.helper import record_of

VERSIONS = (1, 2)
VERSION_2_FIELDS = ("raw_cards", "rival_stats")
MOVES_PER_SEAT = 4  # in the history, by default
MIN_MOVES = 16
LARGEST_BET_SIZE = 1000  # pots. Times the most chips there can be, it still fits an action.


def _read_bet_sizes(given: Any) -> tuple[float, ...]:
    is_list = isinstance(given, Iterable) and not isinstance(given, bytes | Mapping)
    sizes = list(given) if is_list else [None]
    if len(sizes) > MAX_BET_SIZES or not all(
        isinstance(size, Real) and 0 < float(size) <= LARGEST_BET_SIZE for size in sizes
    ):
        raise InputError(
            f"bet_sizes = {brief(given)}: must be a list of up to {MAX_BET_SIZES} fractions of the "
            f"pot, each above 0 and at most {LARGEST_BET_SIZE:,}, such as [0.5, 1]"
        )
    if len(set(sizes)) < len(sizes):
        raise InputError(f"bet_sizes = {brief(given)}: has the same size twice")
    return tuple(sorted(map(cast(Any, float), sizes)))


class Encoded(NamedTuple):
    """Views as a network reads them, with a row for each view."""

    observations: Any
    codes: Any  # of each action; NO_ACTION where it is masked out
    uniforms: Any  # a random number from the seat's own stream


@dataclass(frozen=True)
class Layout:
    """The shape of observations and actions. `Layout.of(config)` gives the one for a config.

    A layout also serves for games that need less: fewer seats, no up cards, or no draws.
    Version 2 always has room for ten seats, and always shows the hand's strength.
    """

    seats: int = 6
    up_cards: bool = False
    draw_cards: int = 0  # the size of a hand that draws; 0 if there are no draws
    # How many of the hand's latest decisions are shown: by default 24, and in version 2 none.
    history: int = field(default=cast(int, None))
    bet_sizes: Sequence[float] = (0.5, 1.0, 2.0)  # in pots, after calling
    hand_strength: bool = False
    version: int = 1
    raw_cards: bool = False  # also show each single card
    rival_stats: bool = False  # also show how each opponent has played in this tournament

    def __post_init__(self) -> None:
        if type(self.version) is not int or self.version not in VERSIONS:
            raise InputError(
                f"this layout has version {brief(self.version)}, and this release of poker-arena "
                f"has versions 1 to {VERSIONS[-1]}; use the release that it was made with"
            )
        compact = self.version > 1
        seats = whole_number("seats", self.seats, 2, MAX_SEATS)
        history = (0 if compact else 24) if self.history is None else self.history
        vars(self).update(
            seats=MAX_SEATS if compact else seats,
            up_cards=flag("up_cards", self.up_cards),
            draw_cards=whole_number("draw_cards", self.draw_cards, 0, MAX_BOARD),
            history=whole_number("history", history, 0, MAX_HISTORY),
            bet_sizes=_read_bet_sizes(self.bet_sizes),
            hand_strength=flag("hand_strength", self.hand_strength) or compact,
        )
        for key in VERSION_2_FIELDS:
            vars(self)[key] = flag(key, getattr(self, key))
            if getattr(self, key) and not compact:
                raise InputError(f"{key} = True: needs a layout with version = 2")

    @staticmethod
    @type_checked
    def of(
        config: Config = "sng6", settings: Mapping[str, Any] | None = None, **changes: Any
    ) -> "Layout":
        """The layout that the environments use for a config, with changes to any of its fields."""
        return changed_layout(layout_for(load_structure(config, settings)), changes)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, to save with a policy. `from_dict` reads them back."""
        values = asdict(self) | {"bet_sizes": list(self.bet_sizes)}
        left_out = VERSION_2_FIELDS if self.version == 1 else ()
        return {key: value for key, value in values.items() if key not in left_out}

    @staticmethod
    def from_dict(values: Mapping[str, Any]) -> "Layout":
        names = [each.name for each in fields(Layout)]
        for key in values:
            if key not in names:
                raise unknown("field of a layout", key, names)
        return Layout(**values)

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Each named part of an observation. One that this layout leaves out is empty."""
        slices, start = {}, 0
        for name, width, _, times, needs in SLICES if self.version == 1 else COMPACT_SLICES:
            width *= getattr(self, times) if times else 1
            width *= all(getattr(self, key) for key in needs)
            slices[name], start = slice(start, start + width), start + width
        return slices

    @property
    def _streets(self) -> int:
        """How many streets version 2 sums up one by one. Stud has a fifth."""
        return 4 + self.up_cards

    @property
    def _draw_counts(self) -> int:
        """How many different numbers of cards a player may draw."""
        return self.draw_cards and self.draw_cards + 1

    @cached_property
    def size(self) -> int:
        """The length of an observation."""
        return int(max(piece.stop for piece in self.slices.values()))

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        """The name of each action, by number. `discard 0 2` throws `view.hole[0]` and `[2]`."""
        names = ["fold", "call", "min raise", *(f"{size:g} pot" for size in self.bet_sizes)]
        names.append("max raise")
        for choice in range(1 << self.draw_cards if self.draw_cards else 0):
            thrown = " ".join(str(i) for i in range(self.draw_cards) if choice >> i & 1)
            names.append(f"discard {thrown}" if thrown else "stand pat")
        return tuple(names)

    @property
    def actions(self) -> int:
        """The length of a mask."""
        return len(self.action_names)

    def observe(self, view: View) -> dict[str, Any]:
        """What an environment would show the seat whose turn it is."""
        encoded = self._encode_one(view)
        mask = (encoded.codes[0] != 0).astype(np.int8)
        return {"observation": encoded.observations[0], "action_mask": mask}

    def action(self, view: View, number: int) -> Action:
        """What a numbered action means in a view. It must not be masked out."""
        number = whole_number("action", number, 0, self.actions - 1)
        codes = self._encode_one(view).codes[0]
        if not codes[number]:
            raise InputError(masked_out(self, number, codes))
        return Action(int(codes[number]))

    def number(self, view: View, action: Action) -> int:
        """The number of the allowed action that is nearest to an exact one.

        A raise becomes the allowed size that is nearest in chips, or a call if there is none. A
        fold that is not offered becomes a check or the bring-in. A discard must be legal.
        """
        codes = self._encode_one(view).codes
        if not isinstance(action, Action):
            raise InputError(f"{brief(action)} is not an Action")
        number = int(nearest_numbers(view._data, np.zeros(1, np.int64), codes, [action._code])[0])
        if number == NO_NUMBER:
            raise InputError(f"{action!r} is not legal in {view!r}")
        return number

    def _encode_one(self, view: View) -> Encoded:
        if not isinstance(view, View):
            raise InputError(f"{brief(view)} is not a View")
        check_fit(self, smallest_layout(view.seats, [cast(Any, record_of(view))["rules"]]))
        return encode(self, view._data, np.zeros(1, np.int64))

    @cached_property
    def _plan(self) -> Plan:
        plan = new(Plan)
        plan.size, plan.actions, plan.seats = self.size, self.actions, self.seats
        plan.version, plan.up_cards, plan.streets = self.version, self.up_cards, self._streets
        plan.hand_strength = self.hand_strength and self.version == 1
        plan.raw_cards, plan.rival_stats = self.raw_cards, self.rival_stats
        plan.draw_cards, plan.history = self.draw_cards, self.history
        plan.bet_size_count = len(self.bet_sizes)
        for i, size in enumerate(self.bet_sizes):
            plan.bet_sizes[i] = size
        for name, piece in self.slices.items():
            setattr(plan.starts if self.version == 1 else plan.compact, name, piece.start)
        return plan

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout.from_dict, (self.to_dict(),)


def smallest_layout(seats: int, games: Iterable[Rules]) -> Layout:
    records: list[Any] = list(games)
    return Layout(
        seats=seats,
        up_cards=any(rules["streets"]["up"].any() for rules in records),
        draw_cards=max(rules["streets"]["down"][0] * (rules["last_draw"] > 0) for rules in records),
        history=max(MIN_MOVES, MOVES_PER_SEAT * seats),
    )


def layout_for(structure: Structure) -> Layout:
    return smallest_layout(structure.settings.seats, [game.rules for game in structure.variants])


def changed_layout(needed: Layout, changes: Mapping[str, Any]) -> Layout:
    """Return a game's layout with changes. Version 2 has no history unless it is asked for."""
    defaults = {"history": 0} if changes.get("version") == 2 else {}
    return Layout.from_dict(needed.to_dict() | defaults | dict(changes))


def check_fit(
    layout: Layout, needed: Layout, advice: str = "Layout.of(config) gives one that fits"
) -> None:
    """Refuse a layout that has no room for all that a game shows, as the kernel does not check."""
    for key in ("seats", "up_cards", "draw_cards"):
        has, needs = getattr(layout, key), getattr(needed, key)
        if has < needs:
            raise InputError(f"the layout has {key} = {has}, and this game needs {needs}; {advice}")


def encode(layout: Layout, data: bytes, starts: Any) -> Encoded:
    """Encode the views that start at these offsets in `data`. The layout must fit them."""
    count = len(starts)
    observations = np.empty((count, layout.size), np.float32)
    codes, uniforms = np.empty((count, layout.actions), np.int64), np.empty(count)
    views: Any = np.frombuffer(data, np.uint8)
    encode_views(layout._plan, views, starts, observations.ravel(), codes.ravel(), uniforms)
    return Encoded(observations, codes, uniforms)


def masked_out(layout: Layout, number: int, mask: Any) -> str:
    allowed = ", ".join(map(str, np.flatnonzero(mask)))
    return f"action {number} ({layout.action_names[number]}) is masked out; choose from {allowed}"
