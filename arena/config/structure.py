"""A whole config, checked, and the kernel's blocks of memory for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena.bot.records import new_block
from arena.bot.view_record import Stakes
from arena.cards.starting import calibrate
from arena.config.levels import BlindSchedule, schedule_of
from arena.config.load import PRIZE_KEYS, Config, load_settings
from arena.config.payouts import PrizePool, has_fixed_prizes, pools_of
from arena.config.settings import Settings
from arena.config.values import MAX_CHIPS, cents
from arena.config.variants import Variant, changed, refuse, variants_of
from arena.tournament.state import BLINDS, DEALS, Bot, Entry, Game, Setup, Table, Tier, Tournament

TOURNAMENT_ONLY = ("fee", "bounty", "rebuys", "reentries", "add_on_chips", "hand_limit")
CASH_ONLY = ("hands", "top_up", "fast_fold")


class KernelBot(NamedTuple):
    """What the kernel needs to know of a bot. With no address, it sits outside."""

    address: int = 0
    buy_address: int = 0
    decides_buys: bool = False
    stream: int = 0
    trusted: bool = False
    params: bytes = b""
    memory: int = 0

    @property
    def copied_words(self) -> int:
        return 0 if self.trusted else len(self.params) // 8


@dataclass(frozen=True)
class Structure:
    settings: Settings
    variants: list[Variant]
    schedule: BlindSchedule
    pools: list[PrizePool]

    @property
    def entrants(self) -> int:
        return self.settings.field_size

    @property
    def tables(self) -> int:
        return -(-self.entrants // self.settings.seats)

    @property
    def paid_places(self) -> int:
        return max(len(pool.shares) for pool in self.pools)

    @property
    def cost(self) -> int:
        """Of one entry, in cents."""
        settings = self.settings
        return 100 * settings.stack if settings.is_cash else cents(settings.buy_in + settings.fee)

    @property
    def sells_chips(self) -> bool:
        return bool(self.settings.rebuys or self.settings.reentries or self.settings.add_on_chips)

    @property
    def stop_at(self) -> int:
        """A satellite stops when all the prizes left are the same."""
        shares = self.pools[0].shares
        return shares.count(shares[0]) if self.settings.format == "satellite" else 1

    def new_setup(
        self,
        bots: Sequence[KernelBot],
        line_up: Sequence[int],
        stop_on_fault: bool,
        record_below: int,
    ) -> Any:
        words = np.frombuffer(b"".join(bot.params for bot in bots), np.int64)
        block = new_block(
            Setup,
            1,
            games=(Game, len(self.variants)),
            stakes=(Stakes, len(self.schedule.hands) * len(self.variants)),
            level_hands=(int, len(self.schedule.hands)),
            tiers=(Tier, len(self.pools)),
            shares=(float, len(self.pools) * self.paid_places),
            bots=(Bot, len(bots)),
            line_up=(int, len(line_up)),
            params=(int, len(words)),
        )
        setup = block["head"].view(np.recarray)[0]
        self._fill_head(setup)
        setup.stop_on_fault, setup.record_below = stop_on_fault, record_below
        setup.scratch_size = max(bot.copied_words + bot.memory for bot in bots)
        for game, variant in zip(block["games"][0].view(np.recarray), self.variants, strict=True):
            self._fill_game(game, variant)
        block["stakes"][0] = [tuple(stakes) for level in self.schedule.stakes for stakes in level]
        block["level_hands"][0] = self.schedule.hands
        block["tiers"]["odds_below"][0] = np.cumsum([pool.chance for pool in self.pools])
        block["tiers"]["pool"][0] = [pool.cents for pool in self.pools]
        for row, pool in zip(
            block["shares"][0].reshape(-1, self.paid_places), self.pools, strict=True
        ):
            row[: len(pool.shares)] = pool.shares
        start = 0
        for i, bot in enumerate(bots):
            block["bots"][0, i] = (*bot[:5], start, bot.copied_words, bot.memory)
            start += len(bot.params) // 8
        block["params"][0], block["line_up"][0] = words, line_up
        return block

    def _fill_head(self, setup: Setup) -> None:
        settings = self.settings
        setup.seats, setup.entrants, setup.stack = settings.seats, self.entrants, settings.stack
        setup.cost, setup.fee, setup.bounty = self.cost, cents(settings.fee), cents(settings.bounty)
        setup.pool_share = cents(settings.buy_in) - setup.bounty
        setup.progressive, setup.fixed_prizes = settings.progressive, has_fixed_prizes(settings)
        setup.paid_places, setup.stop_at = self.paid_places, self.stop_at
        setup.hand_limit = settings.hands if settings.is_cash else settings.hand_limit
        setup.prize_split = DEALS.index(settings.deal)
        setup.moving_button = settings.button == "moving"
        per_game = settings.hands_per_game
        setup.hands_per_game = per_game if isinstance(per_game, int) else 0
        setup.cash, setup.top_up, setup.fast_fold = (
            settings.is_cash,
            settings.top_up,
            settings.fast_fold,
        )
        setup.rebuy_levels = min(settings.rebuy_levels, len(self.schedule.hands)) * self.sells_chips
        setup.rebuys, setup.reenters = settings.rebuys or settings.reentries, settings.reentries > 0
        setup.add_on_chips = settings.add_on_chips
        add_on_cost = settings.add_on_cost
        setup.add_on_cost = setup.pool_share if add_on_cost is None else cents(add_on_cost)

    def _fill_game(self, game: Game, variant: Variant) -> None:
        game.rules = variant.rules
        if variant.plan.name != "holdem" or variant.rules.wild:
            calibrate(game.rules)
        game.number, game.blinds = variant.number, BLINDS.index(variant.blinds)
        standard = variant.blinds == "standard"
        game.straddle = standard and self.settings.straddle
        game.big_blind_ante = standard and self.settings.big_blind_ante
        game.raise_cap, game.openers_count = variant.raise_cap, len(variant.openers)
        for passed, rank in enumerate(variant.openers):
            game.openers[passed] = rank

    def new_tournaments(self, setup: Any, count: int) -> Any:
        """Empty slots for tournaments to be played in, for a block from `new_setup`."""
        entrants = self.entrants
        return new_block(
            Tournament,
            count,
            prizes=(int, self.paid_places),
            entries=(Entry, entrants),
            open_tables=(int, self.tables),
            out=(int, entrants),
            moving=(int, max(entrants, setup["line_up"].shape[1])),
            equities=(float, entrants),
            work=(float, 3 * entrants),
            scratch=(float, entrants * int(setup["head"]["scratch_size"][0])),
            tables=(Table, self.tables),
        )


def load_structure(config: Config = "sng6", changes: Mapping[str, Any] | None = None) -> Structure:
    settings = load_settings(config, changes)
    _check_format(settings)
    variants = variants_of(settings)
    buy_ins = 1 + settings.rebuys + settings.reentries
    most_chips = settings.field_size * (settings.stack * buy_ins + settings.add_on_chips)
    if settings.is_cash:
        most_chips *= settings.hands
    if most_chips > MAX_CHIPS:
        reason = f"could put {most_chips:,} chips in play; the limit is {MAX_CHIPS:,}"
        raise refuse(settings, "stack", reason)
    schedule = schedule_of(settings, variants, most_chips)
    structure = Structure(settings, variants, schedule, pools_of(settings))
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
    for key in TOURNAMENT_ONLY if settings.is_cash else CASH_ONLY:
        if changed(settings, key):
            hint = "; hand_limit ends a tournament early" if key == "hands" else ""
            reason = "is not for cash games" if settings.is_cash else f'needs format = "cash"{hint}'
            raise refuse(settings, key, reason)
    if settings.is_cash and settings.seats == 2 and settings.field_size % 2:
        raise refuse(settings, "entrants", "must be even for a cash game at two-seat tables")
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
