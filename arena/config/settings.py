"""Every setting, with its default and what it allows. docs/settings.md describes them."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from arena.bot.card import FULL_DECK, RANKS, cards_in, mask_of, spell
from arena.bot.view_record import BETTING, MAX_BOARD, MAX_SEATS, MAX_STREETS, OPENERS
from arena.config.durations import read_minutes
from arena.config.game_names import BETTING_ALIASES, GAME_ALIASES
from arena.config.games import DECKS, PLANS
from arena.config.numerals import exact_number, is_date, split_numbers
from arena.config.values import (
    MAX_BUY_IN,
    MAX_CHIPS,
    MAX_ENTRANTS,
    MAX_HANDS,
    in_falling_order,
    plain,
    read_choice,
    read_flag,
    read_list,
    read_money,
    read_numbers,
    read_shares,
    read_whole,
)
from arena.errors import InputError

CONFIG_VERSION = 1
MAX_LEVELS = 200
MAX_HANDS_PER_HOUR = 10_000
MAX_MIX = 16
MAX_REBUYS = 100

LOOKS_LIKE_A_DATE = "looks like a date; if the third number is an ante, write a list: [5, 10, 25]"

RANKING_NAMES = ("high", "ace-to-five", "deuce-to-seven", "badugi")
LOW_NAMES = ("none", "eight-or-better", "ace-to-five", "deuce-to-seven", "badugi")


def reads(reader: Callable[..., Any], *arguments: Any) -> BeforeValidator:
    """Return a Pydantic validator that calls `reader(value, *arguments)`."""
    return BeforeValidator(lambda value: reader(value, *arguments))


Flag = Annotated[bool, reads(read_flag)]
Chips = Annotated[int, reads(read_whole, 0, MAX_CHIPS)]
SomeChips = Annotated[int, reads(read_whole, 1, MAX_CHIPS)]
Hands = Annotated[int, reads(read_whole, 1, MAX_HANDS)]
Minutes = Annotated[float, reads(read_minutes)]
Money = Annotated[float, reads(read_money)]
Cards = Annotated[int, reads(read_whole, 0, MAX_BOARD)]
Rebuys = Annotated[int, reads(read_whole, 0, MAX_REBUYS)]


class TomlTable(BaseModel):
    """A TOML table whose keys may be written in any case, and with hyphens or spaces."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        data = cls.as_mapping(data)
        if not isinstance(data, Mapping):
            raise ValueError(f"must be a table with keys from {', '.join(cls.model_fields)}")
        tidy = {tidy_key(key): value for key, value in data.items()}
        if len(tidy) < len(data):
            raise ValueError("has the same key twice, in different spellings")
        return {key: value for key, value in tidy.items() if value is not None}

    @classmethod
    def as_mapping(cls, data: Any) -> Any:
        """Convert a short form of the table to a mapping. Subclasses override this."""
        return data


def tidy_key(key: object) -> str:
    """Return a key in lower case, with underscores for spaces and hyphens."""
    return re.sub(r"[-\s]+", "_", str(key).strip().lower())


def split_level(text: str) -> list[str]:
    """Split text such as `10/20`, `25/50/5`, `25-50` or `100/200 ante 25` into its stakes."""
    marks = r"(?<=\S)\s*(?:[-/\u2013(]\s*(?:a(?:nte)?)?|(?<![a-z])a(?:nte)?)\s*"
    return re.split(marks, " ".join(text.split()).removesuffix(")"), flags=re.IGNORECASE)


def _is_level(text: str) -> bool:
    small, big, *_ = *map(exact_number, split_level(text)), None
    return small is not None and big is not None and small <= big


def _split_levels(text: str) -> list[str]:
    """Split text into levels. A comma or space splits only between two whole levels."""
    levels = [level for level in re.split(r"[;\n]|,\s", text.strip("[], ")) if level.strip()]
    for separator in (",", None):
        pieces = [(level, level.split(separator)) for level in levels]
        levels = [
            x for whole, parts in pieces for x in (parts if all(map(_is_level, parts)) else [whole])
        ]
    return levels


class Level(TomlTable):
    """One level of the blind schedule, as the user wrote it."""

    small_blind: SomeChips | None = None
    big_blind: SomeChips | None = None
    ante: Chips | None = None
    bring_in: SomeChips | None = None
    small_bet: SomeChips | None = None
    big_bet: SomeChips | None = None
    max_bet: SomeChips | None = None
    hands: Hands | None = None
    minutes: Minutes | None = None

    @classmethod
    def as_mapping(cls, data: Any) -> Any:
        if isinstance(data, str):
            # Nothing turns typed blinds into a date, so 5/10/25 and 10/20/2000 keep their antes.
            if is_date(data.strip()) and re.search(r"/20(?!00)\d\d\b", data):
                raise ValueError(LOOKS_LIKE_A_DATE)
            data = split_level(data)
        if isinstance(data, list | tuple) and len(data) in (2, 3):
            return dict(zip(("small_blind", "big_blind", "ante"), data, strict=False))
        if not isinstance(data, Mapping):
            raise ValueError(
                "must be [small blind, big blind], with an ante after them if any "
                "(in a list, write 1,500 as 1500)"
            )
        return data


class StreetSettings(TomlTable):
    """One street of a custom game, as the user wrote it."""

    down: Cards = 0
    up: Cards = 0
    board: Cards = 0
    draw: Flag = False
    betting: Flag = True
    big_bet: Flag | None = None
    first: Annotated[str, reads(read_choice, OPENERS)] | None = None


def _read_pool(value: Any) -> float:
    return read_money(value, 0.01, 10**5)


class Multiplier(TomlTable):
    """One of a spin's possible prize pools, with its weight in the draw."""

    pool: Annotated[float, reads(_read_pool)]  # in buy-ins
    weight: Annotated[int, reads(read_whole, 1, 10**12)]
    payouts: Annotated[list[float], reads(read_shares)] = [100.0]


def _read_games(value: Any) -> str | list[str]:
    if isinstance(value, str) and "," not in value:
        return read_choice(value, [*PLANS, "horse"], GAME_ALIASES)
    games = [read_choice(game, PLANS, GAME_ALIASES) for game in _read_some(value, MAX_MIX)]
    return games if len(games) > 1 else games[0]


def _read_some(value: Any, max_items: int) -> list[Any]:
    items = value.split(",") if isinstance(value, str) else read_list(value)
    if not 1 <= len(items) <= max_items:
        raise ValueError(f"must be a list of 1 to {max_items:,} items")
    return items


def _read_levels(value: Any) -> list[Any]:
    return _read_some(_split_levels(value) if isinstance(value, str) else value, MAX_LEVELS)


def _read_blinds(value: Any) -> str:
    if isinstance(value, list | tuple) or (isinstance(value, str) and _is_level(value)):
        raise ValueError('says who posts blinds; their sizes go in levels, as in levels = "10/20"')
    return read_choice(value, ("standard", "none", "button", "blind-opening"))


def _read_percent_paid(value: Any) -> int:
    return read_whole(value.removesuffix("%") if isinstance(value, str) else value, 10, 20)


def _read_payouts(value: Any) -> str | list[float]:
    return "auto" if isinstance(value, str) and plain(value) == "auto" else read_shares(value)


def _read_prizes(value: Any) -> list[float]:
    return in_falling_order(
        [read_money(prize, 0, 10**4 * MAX_BUY_IN) for prize in read_numbers(value)]
    )


def read_stacks(value: Any) -> list[int]:
    """Read the chips of two or more players."""
    items = read_list(split_numbers(value, min_items=2) if isinstance(value, str) else value)
    if len(items) < 2:
        raise ValueError("must list the chips of two or more players, as in 3000,1500,4500")
    try:
        return [read_whole(item, 1, MAX_CHIPS) for item in items]
    except ValueError as error:
        raise ValueError(f"each stack is in chips, and {error}") from None


def _read_wild(value: Any) -> list[str]:
    names = {"deuces": "2", "10": "T"}
    ranks = [names.get(str(rank).lower(), str(rank).upper()) for rank in read_list(value)]
    if len(set(ranks)) > 4 or not set(ranks) <= set(RANKS):
        raise ValueError(f"must be a list of up to four ranks from {RANKS}")
    return sorted(set(ranks), key=RANKS.index)


def _read_deck(value: Any) -> int | str:
    """Read a standard deck as its size, and any other as its cards, highest first."""
    if exact_number(value) in DECKS:
        return read_whole(value, 36, 52)
    hint = 'must be 52, 36 for sixes and up, or cards such as "Js Qs Ks"'
    if not isinstance(value, str | list | tuple) or exact_number(value) is not None:
        raise ValueError(hint)
    try:
        cards = mask_of(value)
    except InputError as error:
        raise ValueError(f"{hint}: {error}") from None
    if cards & ~FULL_DECK:
        raise ValueError("cannot list jokers; add them with jokers = 1 or 2")
    if cards.bit_count() < 2:
        raise ValueError("must have at least two cards")
    return cards.bit_count() if cards in DECKS.values() else spell(cards_in(cards))


def _read_hands_per_game(value: Any) -> str | int:
    try:
        return "orbit" if plain(str(value)) == "orbit" else read_whole(value, 1, MAX_HANDS)
    except ValueError as error:
        raise ValueError(f'{error}, or "orbit"') from None


def _read_version(value: Any) -> int:
    if exact_number(value) != CONFIG_VERSION:
        raise ValueError(f"must be {CONFIG_VERSION}; a later one needs a newer poker-arena")
    return CONFIG_VERSION


def _read_agents(value: Any) -> list[Any]:
    if not isinstance(value, list | tuple) or not all(isinstance(v, str | Mapping) for v in value):
        raise ValueError('must be a list of bot specs, or of tables such as {bot = "tag"}')
    return list(value)


def _one_of(*choices: str) -> Any:
    return reads(read_choice, choices)


DEFAULT_LEVELS = [
    [10, 20],
    [15, 30],
    [25, 50],
    [50, 100],
    [75, 150],
    [100, 200],
    [100, 200, 25],
    [200, 400, 25],
    [300, 600, 25],
    [400, 800, 50],
]


class Settings(TomlTable):
    """Every setting, each checked alone. None means that the default depends on other settings."""

    version: Annotated[int, reads(_read_version)] = CONFIG_VERSION
    description: Annotated[str, reads(str)] = ""
    format: Annotated[str, _one_of("tournament", "satellite", "cash")] = "tournament"
    agents: Annotated[list[Any], reads(_read_agents)] = []

    # The table.
    game: Annotated[str | list[str], reads(_read_games)] = "holdem"
    betting: Annotated[str, reads(read_choice, [*BETTING, "none"], BETTING_ALIASES)] | None = None
    seats: Annotated[int, reads(read_whole, 2, MAX_SEATS)] = 6
    entrants: Annotated[int, reads(read_whole, 2, MAX_ENTRANTS)] | None = None
    stack: SomeChips = 1500
    hands_per_game: Annotated[str | int, reads(_read_hands_per_game)] = "orbit"

    # Forced bets and betting.
    levels: Annotated[list[Level], reads(_read_levels)] | None = None
    hands_per_level: Hands = 10
    minutes_per_level: Minutes | None = None
    hands_per_hour: Annotated[int, reads(read_whole, 1, MAX_HANDS_PER_HOUR)] | None = None
    blinds: Annotated[str, reads(_read_blinds)] | None = None
    big_blind_ante: Flag = False
    straddle: Flag = False
    button: Annotated[str, _one_of("dead", "moving")] = "dead"
    raise_cap: Annotated[int, reads(read_whole, 0, 1000)] | None = None
    antes_in_pot_limit: Flag = False
    small_raises: Flag = False
    pot_cap: Chips = 0

    # Cards.
    deck: Annotated[int | str, reads(_read_deck)] | None = None
    jokers: Annotated[int, reads(read_whole, 0, 2)] = 0
    wild: Annotated[list[str], reads(_read_wild)] = []
    trips_beat_straight: Flag = False
    streets: Annotated[list[StreetSettings], reads(_read_some, MAX_STREETS)] | None = None
    ranking: Annotated[str, _one_of(*RANKING_NAMES)] | None = None
    low_ranking: Annotated[str, _one_of(*LOW_NAMES)] | None = None
    use_hole: Annotated[int, reads(read_whole, 0, 5)] | None = None

    # Draw poker's house rules.
    draws: Annotated[int, reads(read_whole, 1, MAX_STREETS - 1)] | None = None
    max_discards: Annotated[int, reads(read_whole, 1, MAX_BOARD)] | None = None
    openers: Annotated[str, _one_of("anyone", "jacks", "progressive")] = "anyone"
    nobody_opens: Annotated[str, _one_of("draw", "redeal")] | None = None
    first_raise: Annotated[str, _one_of("anyone", "last-blind")] = "anyone"
    first_after_draw: Annotated[str, _one_of("left-of-dealer", "opener")] = "left-of-dealer"
    all_check: Annotated[str, _one_of("showdown", "carry")] = "showdown"

    # Money.
    buy_in: Annotated[float, reads(read_money, 0.01)] = 10
    fee: Money = 0
    payouts: Annotated[str | list[float], reads(_read_payouts)] | None = None
    paid_percent: Annotated[int, reads(_read_percent_paid)] = 15
    prizes: Annotated[list[float], reads(_read_prizes)] | None = None
    ticket: Annotated[float, reads(read_money, 0.01)] | None = None
    multipliers: Annotated[list[Multiplier], reads(_read_some, 32)] | None = None
    bounty: Money = 0
    progressive: Flag = False
    rebuys: Rebuys = 0
    reentries: Rebuys = 0
    rebuy_levels: Annotated[int, reads(read_whole, 1, MAX_LEVELS)] = 4
    add_on_chips: Chips = 0
    add_on_cost: Money | None = None

    # A start in the middle of a tournament.
    stacks: Annotated[list[int], reads(read_stacks)] | None = None
    start_level: Annotated[int, reads(read_whole, 1, MAX_LEVELS)] | None = None

    # The end.
    hand_limit: Annotated[int, reads(read_whole, 0, MAX_HANDS)] = 0
    deal: Annotated[str, _one_of("icm", "chips", "none")] = "icm"

    # Cash games.
    hands: Hands = 100
    top_up: Flag = False
    fast_fold: Flag = False

    @property
    def field_size(self) -> int:
        """The number of entrants, which is one full table unless it is set."""
        return self.entrants or self.seats

    @property
    def is_cash(self) -> bool:
        return self.format == "cash"
