"""Building the blocks of memory that the kernel plays in, from a structure and its bots."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.bot.records import CACHE_LINE, new_block
from arena.bot.view_record import Stakes
from arena.cards.starting import calibrate
from arena.config.payouts import has_fixed_prizes
from arena.config.structure import Structure
from arena.config.values import cents
from arena.config.variants import Variant
from arena.tournament.state import BLINDS, DEALS, Bot, Entry, Game, Setup, Table, Tier, Tournament


class KernelBot(NamedTuple):
    """What the kernel needs to know of a bot. One with no address is played from Python."""

    address: int = 0
    buy_address: int = 0
    decides_buys: bool = False
    stream: int = 0
    trusted: bool = False
    params: bytes = b""
    memory: int = 0

    @property
    def copied_words(self) -> int:
        """How many 64-bit words of parameters each seat gets its own copy of."""
        return 0 if self.trusted else len(self.params) // 8


def new_setup(
    structure: Structure,
    bots: Sequence[KernelBot],
    line_up: Sequence[int],
    stop_on_fault: bool,
    record_below: int,
) -> Any:
    """Build the Setup block: the rules, prizes and bots that a batch's tournaments share."""
    # Each bot's parameters start a cache line, from which a network's weights are read fastest.
    params = [bot.params + bytes(-len(bot.params) % CACHE_LINE) for bot in bots]
    words = np.frombuffer(b"".join(params), np.int64)
    block = new_block(
        Setup,
        1,
        stacks=(int, len(structure.settings.stacks or ())),
        games=(Game, len(structure.variants)),
        stakes=(Stakes, len(structure.schedule.hands) * len(structure.variants)),
        level_hands=(int, len(structure.schedule.hands)),
        tiers=(Tier, len(structure.pools)),
        shares=(float, len(structure.pools) * structure.paid_places),
        bots=(Bot, len(bots)),
        line_up=(int, len(line_up)),
        params=(int, len(words)),
    )
    setup = block["head"].view(np.recarray)[0]
    _fill_head(structure, setup)
    setup.stop_on_fault, setup.record_below = stop_on_fault, record_below
    setup.scratch_size = max(bot.copied_words + bot.memory for bot in bots)
    for game, variant in zip(block["games"][0].view(np.recarray), structure.variants, strict=True):
        _fill_game(structure, game, variant)
    block["stakes"][0] = [tuple(stakes) for level in structure.schedule.stakes for stakes in level]
    block["stacks"][0] = structure.settings.stacks or []
    block["level_hands"][0] = structure.schedule.hands
    block["tiers"]["odds_below"][0] = np.cumsum([pool.chance for pool in structure.pools])
    block["tiers"]["pool"][0] = [pool.cents for pool in structure.pools]
    for row, pool in zip(
        block["shares"][0].reshape(-1, structure.paid_places), structure.pools, strict=True
    ):
        row[: len(pool.shares)] = pool.shares
    start = 0
    for i, bot in enumerate(bots):
        block["bots"][0, i] = (*bot[:5], start, bot.copied_words, bot.memory)
        start += len(params[i]) // 8
    block["params"][0], block["line_up"][0] = words, line_up
    return block


def _fill_head(structure: Structure, setup: Setup) -> None:
    settings = structure.settings
    setup.seats, setup.entrants, setup.stack = settings.seats, structure.entrants, settings.stack
    setup.cost, setup.first_level = structure.cost, structure.first_level
    setup.fee, setup.bounty = cents(settings.fee), cents(settings.bounty)
    setup.pool_share = cents(settings.buy_in) - setup.bounty
    setup.progressive, setup.fixed_prizes = settings.progressive, has_fixed_prizes(settings)
    setup.paid_places, setup.stop_at = structure.paid_places, structure.stop_at
    setup.hand_limit = settings.hands if settings.is_cash else settings.hand_limit
    setup.prize_split = DEALS.index(settings.deal)
    setup.moving_button = settings.button == "moving"
    per_game = settings.hands_per_game
    setup.hands_per_game = per_game if isinstance(per_game, int) else 0
    setup.cash = settings.is_cash
    setup.top_up, setup.fast_fold = settings.top_up, settings.fast_fold
    setup.rebuy_levels = (
        min(settings.rebuy_levels, len(structure.schedule.hands)) * structure.sells_chips
    )
    setup.rebuys, setup.reenters = settings.rebuys or settings.reentries, settings.reentries > 0
    setup.add_on_chips = settings.add_on_chips
    add_on_cost = settings.add_on_cost
    setup.add_on_cost = setup.pool_share if add_on_cost is None else cents(add_on_cost)


def _fill_game(structure: Structure, game: Game, variant: Variant) -> None:
    game.rules = variant.rules
    if variant.plan.name != "holdem" or variant.rules.wild or isinstance(variant.plan.deck, str):
        calibrate(game.rules)
    game.number, game.blinds = variant.number, BLINDS.index(variant.blinds)
    standard = variant.blinds == "standard"
    game.straddle = standard and structure.settings.straddle
    game.big_blind_ante = standard and structure.settings.big_blind_ante
    game.raise_cap, game.openers_count = variant.raise_cap, len(variant.openers)
    for passed, rank in enumerate(variant.openers):
        game.openers[passed] = rank


def new_tournaments(structure: Structure, setup: Any, count: int) -> Any:
    """Allocate empty slots to play tournaments in, sized for a block from `new_setup`."""
    entrants = structure.entrants
    return new_block(
        Tournament,
        count,
        prizes=(int, structure.paid_places),
        entries=(Entry, entrants),
        open_tables=(int, structure.tables),
        out=(int, entrants),
        moving=(int, max(entrants, setup["line_up"].shape[1])),
        equities=(float, entrants),
        work=(float, 3 * entrants),
        scratch=(float, entrants * int(setup["head"]["scratch_size"][0])),
        tables=(Table, structure.tables),
    )
