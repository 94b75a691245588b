"""The prize pool, and how it is shared."""

import math
from dataclasses import dataclass

from arena.config.load import PRIZE_KEYS
from arena.config.settings import Settings
from arena.config.values import cents
from arena.config.variants import refuse
from arena.errors import InputError

MIN_CASH = 1.5  # buy-ins, in a generated table
STEEPNESS = 1.1
MAX_BUY_INS = 10**6  # in one prize
MAX_FOR_ADD_ON = 100  # buy-ins


@dataclass(frozen=True)
class PrizePool:
    """A prize pool, its split by place, and the chance that it is the one played for."""

    cents: int
    shares: list[float]  # fractions of the pool; or cents, if the prizes are fixed
    chance: float = 1.0


def generated_payouts(entrants: int, percent: int) -> list[float]:
    """Return percentages that pay about the top `percent` of a field.

    Each prize is a minimum cash, plus a part of the rest that falls with the place as a power law.
    """
    paid = round(entrants * percent / 100)
    paid = max(min(paid, entrants // 5), math.ceil(entrants / 10))
    floor = MIN_CASH / entrants
    weights = [place**-STEEPNESS - (paid + 1) ** -STEEPNESS for place in range(1, paid + 1)]
    rest = (1 - paid * floor) / sum(weights)
    return [100 * (floor + rest * weight) for weight in weights]


def _default_payouts(entrants: int, percent: int) -> list[float]:
    for max_entrants, payouts in ((3, [100.0]), (6, [65.0, 35.0]), (10, [50.0, 30.0, 20.0])):
        if entrants <= max_entrants:
            return payouts
    return generated_payouts(entrants, percent)


def _fractions(percentages: list[float]) -> list[float]:
    total = math.fsum(percentages)
    return [percentage / total for percentage in percentages]


def has_fixed_prizes(settings: Settings) -> bool:
    """Return whether the prizes are amounts of money rather than shares of the pool."""
    return bool(settings.prizes or settings.ticket)


def pools_of(settings: Settings) -> list[PrizePool]:
    """Return the prize pools that can be played for. Only a spin has more than one."""
    given = [key for key in PRIZE_KEYS if getattr(settings, key)]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} are both set; give just one of them")
    if settings.is_cash:
        return [PrizePool(0, [1.0])]
    if cents(settings.add_on_cost or 0) > MAX_FOR_ADD_ON * cents(settings.buy_in):
        raise refuse(settings, "add_on_cost", f"can be at most {MAX_FOR_ADD_ON} buy-ins")
    pools = _pools(settings)
    for pool in pools:
        if len(pool.shares) > settings.field_size:
            reason = f"pays {len(pool.shares)} places, but there are {settings.field_size} entrants"
            raise refuse(settings, given[0], reason)
        if pool.cents > MAX_BUY_INS * cents(settings.buy_in):
            raise refuse(settings, given[0], f"the pool can be at most {MAX_BUY_INS:,} buy-ins")
    return [_still_to_win(pool, settings) for pool in pools]


def _still_to_win(pool: PrizePool, settings: Settings) -> PrizePool:
    """Leave out of a pool the prizes of those who are out before play starts from `stacks`."""
    shares = pool.shares[: len(settings.stacks or pool.shares)]
    if shares == pool.shares:
        return pool
    left = round(pool.cents * math.fsum(shares) / math.fsum(pool.shares))
    return PrizePool(
        left, shares if has_fixed_prizes(settings) else _fractions(shares), pool.chance
    )


def _pools(settings: Settings) -> list[PrizePool]:
    entrants, share = settings.field_size, cents(settings.buy_in) - cents(settings.bounty)
    if settings.multipliers:
        weights = sum(tier.weight for tier in settings.multipliers)
        return [
            PrizePool(round(tier.pool * share), _fractions(tier.payouts), tier.weight / weights)
            for tier in settings.multipliers
        ]
    if settings.prizes:
        prizes = [cents(prize) for prize in settings.prizes]
        return [PrizePool(sum(prizes), [*map(float, prizes)])]
    if settings.ticket:
        tickets, rest = divmod(entrants * share, cents(settings.ticket))
        if not 1 <= tickets < entrants:
            reason = f"the pool pays {tickets} of them; it must pay from 1 to {entrants - 1}"
            raise refuse(settings, "ticket", reason)
        shares = [float(cents(settings.ticket))] * tickets + [float(rest)] * (rest > 0)
        return [PrizePool(entrants * share, shares)]
    payouts = settings.payouts or _default_payouts(entrants, settings.paid_percent)
    if isinstance(payouts, str):
        payouts = generated_payouts(entrants, settings.paid_percent)
    return [PrizePool(entrants * share, _fractions(payouts))]
