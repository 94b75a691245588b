"""A whole config, with its settings checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from arena.config.levels import BlindSchedule, schedule_of
from arena.config.load import PRIZE_KEYS, Config, load_settings
from arena.config.payouts import PrizePool, has_fixed_prizes, pools_of
from arena.config.settings import Settings
from arena.config.values import MAX_CHIPS, cents
from arena.config.variants import Variant, changed, refuse, variants_of

TOURNAMENT_ONLY = ("fee", "bounty", "rebuys", "reentries", "add_on_chips", "hand_limit")
MID_GAME = ("stacks", "start_level")
CASH_ONLY = ("hands", "top_up", "fast_fold")


@dataclass(frozen=True)
class Structure:
    """Checked settings, with the games, blind schedule and prize pools that follow from them."""

    settings: Settings
    variants: list[Variant]
    schedule: BlindSchedule
    pools: list[PrizePool]

    @property
    def entrants(self) -> int:
        """How many play: the whole field, or those who are left in it if `stacks` are given."""
        return len(self.settings.stacks or ()) or self.settings.field_size

    @property
    def first_level(self) -> int:
        """The level at which play starts, from 0."""
        return (self.settings.start_level or 1) - 1

    def stack_of(self, player: int) -> int:
        """Return the chips that a player starts with."""
        return self.settings.stacks[player] if self.settings.stacks else self.settings.stack

    @property
    def tables(self) -> int:
        return -(-self.entrants // self.settings.seats)

    @property
    def paid_places(self) -> int:
        return max(len(pool.shares) for pool in self.pools)

    @property
    def cost(self) -> int:
        """The cost of one entry, in cents."""
        settings = self.settings
        return 100 * settings.stack if settings.is_cash else cents(settings.buy_in + settings.fee)

    @property
    def sells_chips(self) -> bool:
        """Whether there are rebuys, re-entries or add-ons."""
        return bool(self.settings.rebuys or self.settings.reentries or self.settings.add_on_chips)

    @property
    def stop_at(self) -> int:
        """How many players are left at the end. A satellite stops when all prizes are equal."""
        shares = self.pools[0].shares
        return shares.count(shares[0]) if self.settings.format == "satellite" else 1


def load_structure(config: Config = "sng6", changes: Mapping[str, Any] | None = None) -> Structure:
    """Load a config, apply the changes, and check that the whole can be played."""
    settings = load_settings(config, changes)
    _check_format(settings)
    variants = variants_of(settings)
    buy_ins = 1 + settings.rebuys + settings.reentries
    max_chips = settings.field_size * (settings.stack * buy_ins + settings.add_on_chips)
    if settings.is_cash:
        max_chips *= settings.hands
    if settings.stacks:
        max_chips += max(sum(settings.stacks) - settings.field_size * settings.stack, 0)
    if max_chips > MAX_CHIPS:
        reason = f"could put {max_chips:,} chips in play; the limit is {MAX_CHIPS:,}"
        raise refuse(settings, "stacks" if settings.stacks else "stack", reason)
    schedule = schedule_of(settings, variants, max_chips)
    structure = Structure(settings, variants, schedule, pools_of(settings))
    if structure.first_level >= len(schedule.hands):
        raise refuse(settings, "start_level", f"the last level is {len(schedule.hands)}")
    if settings.format == "satellite" and not (
        settings.ticket or settings.payouts or settings.prizes
    ):
        raise refuse(settings, "format", "needs a ticket, the value of each seat to be won")
    if structure.stop_at >= structure.entrants:
        raise refuse(settings, "format", "needs more entrants than there are seats to be won")
    if structure.sells_chips and (has_fixed_prizes(settings) or settings.multipliers):
        key = next(key for key in PRIZE_KEYS if getattr(settings, key))
        raise refuse(
            settings, key, "rebuys and add-ons grow the pool, so they need payouts instead"
        )
    return structure


def _check_format(settings: Settings) -> None:
    for key in (*TOURNAMENT_ONLY, *MID_GAME) if settings.is_cash else CASH_ONLY:
        if changed(settings, key):
            hint = "; hand_limit ends a tournament early" if key == "hands" else ""
            reason = "is not for cash games" if settings.is_cash else f'needs format = "cash"{hint}'
            raise refuse(settings, key, reason)
    if settings.is_cash and settings.seats == 2 and settings.field_size % 2:
        raise refuse(settings, "entrants", "must be even for a cash game at two-seat tables")
    if len(settings.stacks or ()) > settings.field_size:
        reason = f"has more than the {settings.field_size:,} entrants; raise seats or entrants"
        raise refuse(settings, "stacks", reason)
    if settings.bounty > settings.buy_in:
        raise refuse(settings, "bounty", f"is part of the buy_in, so at most {settings.buy_in:g}")
    if settings.progressive and not settings.bounty:
        raise refuse(settings, "progressive", "needs a bounty")
    if settings.rebuys and settings.reentries:
        raise refuse(settings, "reentries", "cannot go with rebuys; give just one of them")
    if settings.ticket and settings.format != "satellite":
        raise refuse(settings, "ticket", 'needs format = "satellite"')
    if settings.multipliers and settings.format == "satellite":
        raise refuse(settings, "multipliers", "cannot go with a satellite")
    if changed(settings, "add_on_cost") and not settings.add_on_chips:
        raise refuse(settings, "add_on_cost", "needs add_on_chips")


def refuse_mid_game(structure: Structure, advice: str) -> None:
    """Refuse `stacks` and `start_level`, where the caller has options of its own for them."""
    for key in MID_GAME:
        if changed(structure.settings, key):
            raise refuse(structure.settings, key, f"is for runs, leagues and comparisons; {advice}")
