"""The blind schedule: each level's stakes in each game, and the levels past the last one given."""

import logging
from typing import NamedTuple

from arena.config.settings import DEFAULT_LEVELS, Level, Settings
from arena.config.values import MAX_CHIPS
from arena.config.variants import Variant, refuse
from arena.errors import InputError


class LevelStakes(NamedTuple):
    """The fields of the kernel's `Stakes`, in order."""

    ante: int
    small_blind: int
    big_blind: int
    bring_in: int
    small_bet: int
    big_bet: int
    max_bet: int


class BlindSchedule(NamedTuple):
    """Each level's stakes in each game, and how many hands each level lasts."""

    stakes: list[list[LevelStakes]]  # by level, then by game
    hands: list[int]


def _stakes(level: Level, number: int, variant: Variant, antes_elsewhere: bool) -> LevelStakes:
    """Fill in what a level leaves out, so that a list of blinds serves for any game."""
    has_blinds = variant.blinds in ("standard", "button")
    implied = 2 * (level.small_blind or level.bring_in or 0) or level.ante
    small_bet = level.small_bet or level.big_blind or implied
    if not small_bet:
        raise InputError(f"levels[{number}] has no stakes: give it blinds, an ante or a small_bet")
    big_blind = (level.big_blind or small_bet) if has_blinds else small_bet
    small_blind = level.small_blind or max(big_blind // 2, 1)
    if has_blinds:
        ante = 0 if antes_elsewhere else level.ante or 0
    else:
        ante = level.ante or max(small_bet // 5, 1)
    bring_in = level.bring_in or max(small_bet // 4, 1)
    if level.ante == 0 and variant.plan.has_bring_in:
        ante = 0
    stakes = LevelStakes(
        ante=ante,
        small_blind=small_blind if variant.blinds == "standard" else 0,
        big_blind=big_blind,
        bring_in=bring_in if variant.plan.has_bring_in and variant.plan.streets[0].betting else 0,
        small_bet=small_bet,
        big_bet=level.big_bet or 2 * small_bet,
        max_bet=level.max_bet or 5 * small_bet,
    )
    for low, high in (
        ("small_blind", "big_blind"),
        ("bring_in", "small_bet"),
        ("small_bet", "big_bet"),
        ("small_bet", "max_bet"),
    ):
        if getattr(stakes, low) > getattr(stakes, high):
            raise InputError(
                f"levels[{number}]: {low} = {getattr(stakes, low)} must not be above "
                f"{high} = {getattr(stakes, high)} (in a list, write 1,500 as 1500)"
            )
    return stakes


def _raised(chips: int) -> int:
    """Return the chips increased by half, rounded up to two significant figures."""
    chips = -(-3 * chips // 2)
    unit: int = 10 ** max(len(str(chips)) - 2, 0)
    return min(-(-chips // unit) * unit, MAX_CHIPS)


def _hands_in(level: Level, settings: Settings) -> int:
    """Return how many hands a level lasts. Minutes come to the nearest hand, and at least one."""
    minutes = level.minutes or settings.minutes_per_level
    if level.hands or not minutes:
        return level.hands or settings.hands_per_level
    if not settings.hands_per_hour:
        key = "levels" if level.minutes else "minutes_per_level"
        reason = "minutes need hands_per_hour, such as 30 for a live game or 75 for one online"
        raise refuse(settings, key, reason)
    return max(int(minutes * settings.hands_per_hour / 60 + 0.5), 1)


def schedule_of(settings: Settings, variants: list[Variant], max_chips: int) -> BlindSchedule:
    """Return the blind schedule, extended until its last level puts everybody all in."""
    levels = settings.levels or [Level.model_validate(level) for level in DEFAULT_LEVELS]
    if settings.is_cash:
        levels = levels[:1]
    timed = settings.minutes_per_level or any(level.minutes for level in levels)
    if settings.hands_per_hour and not timed:
        logging.getLogger("arena").warning(
            "note: hands_per_hour has no effect, as no level is in minutes; set minutes_per_level"
        )
    # In a mix such as HORSE, a level's ante is for the games that have no blinds.
    antes_elsewhere = any(v.blinds == "none" for v in variants) and not settings.big_blind_ante
    stakes = [
        [_stakes(level, number, variant, antes_elsewhere) for variant in variants]
        for number, level in enumerate(levels, 1)
    ]
    if settings.is_cash:
        return BlindSchedule(stakes, [settings.hands])
    hands = [_hands_in(level, settings) for level in levels]
    later = _hands_in(Level(minutes=levels[-1].minutes), settings)
    while min(game.big_blind for game in stakes[-1]) < max_chips:
        stakes.append([LevelStakes(*map(_raised, game)) for game in stakes[-1]])
    # However the bots play, there is an end: the last level puts everybody all in.
    stakes.append([game._replace(ante=max_chips) for game in stakes[-1]])
    stakes[-1] = [
        game._replace(small_blind=game.big_blind) if game.small_blind else game
        for game in stakes[-1]
    ]
    return BlindSchedule(stakes, hands + [later] * (len(stakes) - len(hands)))
