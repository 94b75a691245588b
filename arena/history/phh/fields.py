"""Checking the fields of a PHH document, and reading them into a hand record."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, TypeVar

from arena.bot.card import Card, split_cards
from arena.bot.view_record import MAX_SEATS
from arena.config.load import checked_settings
from arena.config.numerals import exact_number
from arena.config.settings import tidy_key
from arena.config.values import MAX_CHIPS, read_flag
from arena.config.variants import LIMIT_CAP, variant_of
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.history.phh.site_fields import read_site, site_scale
from arena.history.phh.variant_codes import CODES, EXTENSION, code_of, standard_game
from arena.history.record import (
    CARD_NAMES,
    UNKNOWN_CARD,
    UNKNOWN_STACK,
    ActionKind,
    HandAction,
    HandRecord,
    RecordedGame,
    SiteFacts,
)

Label = TypeVar("Label", str, int)

MAX_DECIMALS = 8
_AMOUNTS = ("starting_stacks", "antes", "blinds_or_straddles")
_SIZES = ("min_bet", "small_bet", "big_bet", "bring_in")
_BARE_VERBS: dict[str, ActionKind] = {"f": "fold", "cc": "call", "pb": "bring-in", "sm": "muck"}
_CARDS = {name.lower(): card for card, name in CARD_NAMES.items()}
_RESULTS = ("finishing_stacks", "winnings")


def _exact(key: str, value: object) -> int | Fraction:
    """Read an amount. Only a blind may be negative, which marks it as a newcomer's."""
    number: int | Fraction | None
    if type(value) is int:
        number = value
    elif type(value) is float and abs(value) <= MAX_CHIPS:
        number = _decimal(value)
    else:
        number = exact_number(value)
    if number is None or (number < 0 and key != "blinds_or_straddles"):
        raise InputError(
            f"{key} has {brief(value)}; each amount must be a known number, zero or more"
        )
    return number


@lru_cache(maxsize=2**14)
def _decimal(value: float) -> Fraction:
    return Fraction(repr(value))


def _is_unknown_stack(key: str, value: object) -> bool:
    return value == math.inf and key.endswith("_stacks")


def _are_plain(values: list[Any]) -> bool:
    """Return whether all of these are whole numbers in range, as they are in most hands."""
    return set(map(type, values)) == {int} and min(values) >= 0 and max(values) <= MAX_CHIPS


def _words(action: str) -> list[str]:
    return action.partition("#")[0].lower().split()


def _chips(key: str, value: object, scale: int) -> int:
    if type(value) is int and 0 <= value * scale <= MAX_CHIPS:
        return value * scale
    if _is_unknown_stack(key, value):
        return UNKNOWN_STACK
    amount = _exact(key, value)
    chips, fraction = divmod(amount.numerator * scale, amount.denominator)
    if abs(chips) > MAX_CHIPS or fraction:
        raise InputError(f"{key} has {value}; the limit is {MAX_CHIPS:,} whole chips")
    return chips


@lru_cache(maxsize=64)
def _player(word: str) -> int:
    if not re.fullmatch(r"p[0-9]{1,3}", word):
        raise InputError(f"there is no player {brief(word)}")
    return int(word[1:]) - 1


def _cards(words: list[str]) -> tuple[int, ...]:
    text = "".join(words)
    with suppress(KeyError):  # cards are nearly always written as the specification has them
        return tuple([_CARDS[text[start : start + 2]] for start in range(0, len(text), 2)])
    names = split_cards(text)
    return tuple(UNKNOWN_CARD if "?" in name else Card.parse(name).bit for name in names)


@lru_cache(maxsize=2**15)
def read_action(text: str, scale: int = 1) -> HandAction:
    """Read one PHH action, such as `p2 cbr 60`. Most actions recur, so they are cached."""
    match _words(text):
        case []:
            return HandAction("comment")
        case ["d", "dh", player, *cards] if cards:
            return HandAction("deal", _player(player), cards=_cards(cards))
        case ["d", "db", *cards] if cards:
            return HandAction("board", cards=_cards(cards))
        case [player, verb] if verb in _BARE_VERBS:
            return HandAction(_BARE_VERBS[verb], _player(player))
        case [player, "cbr", *amount] if amount:
            return HandAction("raise", _player(player), _chips("cbr", " ".join(amount), scale))
        case [player, "sd", *cards]:
            return HandAction("discard", _player(player), cards=_cards(cards))
        case [player, "sm", *cards]:
            return HandAction(
                "show", _player(player), cards=_cards([] if cards == ["-"] else cards)
            )
    raise InputError("this is not a PHH action")


@lru_cache(maxsize=2**15)
def _denominator_in(action: str) -> int:
    """Return the denominator of a raise's amount. If it is unreadable, its turn will show that."""
    words = _words(action)
    total = exact_number(" ".join(words[2:])) if words[1:2] == ["cbr"] else None
    return total.denominator if total else 1


class _GameSettings(dict[str, object]):
    """A hand's `_settings`, made hashable so that each game is checked and built only once."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


@lru_cache(maxsize=64)
def _custom_game(given: _GameSettings) -> RecordedGame:
    settings = checked_settings(given | {"seats": 2})
    if not isinstance(settings.game, str) or settings.game == "horse":
        raise InputError("_settings must name one game, not a mix")
    return RecordedGame(variant_of(settings, settings.game), dict(given))


@lru_cache(maxsize=256)
def _tidy_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    tidy = tuple(map(tidy_key, keys))
    if len(set(tidy)) < len(keys):
        raise InputError("a field is given twice, in different spellings")
    return tidy


@lru_cache(maxsize=256)
def _refuse_misspelling(wanted: str, keys: tuple[str, ...]) -> None:
    """Refuse a field that is nearly `wanted`, as it would go unchecked under a wrong name."""
    for key in keys:
        if key.startswith(wanted[:5]) and (hint := did_you_mean(key, [wanted])):
            raise InputError(f"unknown field {brief(key)}{hint}")


class PhhFields:
    """The fields of one PHH document. Amounts are scaled up, if need be, to whole chips."""

    def __init__(self, document: Mapping[str, object]) -> None:
        self.keys = _tidy_keys(keys := tuple(document))
        self.document: Mapping[str, Any] = document
        if self.keys != keys:
            self.document = dict(zip(self.keys, document.values(), strict=True))
        self.actions: list[str] = self._list("actions")
        if not set(map(type, self.actions)) <= {str}:
            raise InputError("actions must be a list of strings")
        self.players = len(self._list("starting_stacks"))
        if not 2 <= self.players <= MAX_SEATS:
            raise InputError(f"there are {self.players} starting_stacks; we play 2 to {MAX_SEATS}")
        amounts = [self._list(key) for key in _AMOUNTS if key in self.document]
        self.plain_amounts = _are_plain(list(chain(*amounts)))
        self.scale = site_scale(self.document) or self._find_scale()

    def _get(self, key: str) -> object:
        if key not in self.document:
            raise InputError(f"the field {key} is missing")
        return self.document[key]

    def _list(self, key: str) -> list[Any]:
        value = self.document.get(key)
        if not isinstance(value, list):
            raise InputError(f"{key} = {brief(self._get(key))}: must be a list")
        return value

    def _find_scale(self) -> int:
        given = self.document
        values = [(key, given[key]) for key in _SIZES if type(given.get(key, 0)) is not int]
        for key in () if self.plain_amounts else _AMOUNTS:
            values += [(key, v) for v in given.get(key, ()) if not _is_unknown_stack(key, v)]
        denominators = [_exact(key, value).denominator for key, value in values]
        if "." in (text := "".join(self.actions)) or "," in text:
            denominators += map(_denominator_in, self.actions)
        if not denominators:
            return 1
        common = math.lcm(*denominators)
        for decimals in (0, *range(2, MAX_DECIMALS + 1)):  # money is split to the cent
            if 10**decimals % common == 0:
                return int(10**decimals)
        raise InputError(f"an amount has more than {MAX_DECIMALS} decimal places")

    def _amount(self, key: str, required: bool = False) -> int:
        if not required and key not in self.document:
            return 0
        chips = _chips(key, self._get(key), self.scale)
        if required and not chips:
            raise InputError(f"{key} = 0: must be above zero")
        return chips

    def _by_player(self, key: str, required: bool = True) -> list[int]:
        if not required and key not in self.document:
            return [0] * self.players
        values = self._list(key)
        if len(values) != self.players:
            raise InputError(
                f"{key} has {len(values)} amounts, for {self.players} players "
                "(in a list, write 1,500 as 1500)"
            )
        if self.scale == 1 and self.plain_amounts and key in _AMOUNTS:
            return values.copy()
        return [_chips(key, value, self.scale) for value in values]

    def _count(self, key: str, default: int, allowed: range) -> int:
        value = self.document.get(key, default)
        if type(value) is not int or value not in allowed:
            raise InputError(f"{key} = {brief(value)}: must be from 0 to {allowed[-1]}")
        return value

    def _flag(self, key: str) -> bool:
        value = self.document.get(key, False)
        try:
            return value if isinstance(value, bool) else read_flag(value)
        except ValueError as error:
            raise InputError(f"{key} = {brief(self.document[key])}: {error}") from None

    def stated_result(self) -> list[list[int | Fraction] | None]:
        """Return the finishing stacks and the winnings, or None for either that is not given.

        They are exact, as a file may split a chip between players.
        """
        return [self._stated(key) for key in _RESULTS]

    def _stated(self, key: str) -> list[int | Fraction] | None:
        if key not in self.document:
            _refuse_misspelling(key, self.keys)
            return None
        values = self._list(key)
        if len(values) != self.players:
            raise InputError(f"there are {len(values)} {key}, for {self.players} players")
        if self.scale == 1 and _are_plain(values):
            return values
        return [self._stated_chips(key, value) for value in values]

    def _stated_chips(self, key: str, value: object) -> int | Fraction:
        if _is_unknown_stack(key, value):
            return UNKNOWN_STACK
        amount = _exact(key, value)
        chips, fraction = divmod(amount.numerator * self.scale, amount.denominator)
        return amount * self.scale if fraction else chips

    def _game(self) -> RecordedGame:
        code = code_of(str(self._get("variant")))
        if code in CODES:
            return standard_game(code)
        if code != EXTENSION:
            raise unknown("variant", code, [*CODES, EXTENSION])
        given = self._get("_settings")
        if not isinstance(given, dict):
            raise InputError("_settings must be a table of settings")
        return _custom_game(_GameSettings(given))

    def read_actions(self) -> Iterator[HandAction]:
        return map(read_action, self.actions, repeat(self.scale))

    def before_actions(self, raise_cap: int | None = None) -> HandRecord:
        """Read the hand as it starts. `raise_cap` is for a fixed-limit hand that states none."""
        game = self._game()
        plan = game.variant.plan
        fixed, stud = plan.betting == "fixed-limit", plan.has_bring_in
        # Two players may be the last two entrants, for whom there is no cap.
        capped = fixed and self.players > 2
        default_cap = (LIMIT_CAP if raise_cap is None else raise_cap) if capped else 0
        order = -1 if self.players == 2 else 1  # heads-up, PHH lists the forced bets in reverse
        blinds = [0] * self.players if stud else self._by_player("blinds_or_straddles")[::order]
        posts = []
        if min(blinds) < 0:
            blinds, posts = [max(due, 0) for due in blinds], [max(-due, 0) for due in blinds]
        return HandRecord(
            game=game,
            scale=self.scale,
            small_bet=self._amount("small_bet" if fixed else "min_bet", required=True),
            big_bet=self._amount("big_bet", required=fixed),
            max_bet=self._amount("_max_bet", required=plan.betting == "spread-limit"),
            bring_in=self._amount("bring_in", required=plan.streets[0].betting) if stud else 0,
            carried=self._amount("_carried"),
            dead_small_blind=self._amount("_dead_small_blind"),
            openers=self._count("_openers", 0, range(15)),
            raise_cap=self._count("_raise_cap", default_cap, range(1001)),
            play_out=self._flag("_play_out"),
            dead_antes=not self._flag("ante_trimming_status"),
            starting_stacks=self._by_player("starting_stacks"),
            dues=self._by_player("_dues", required=False),
            antes=self._by_player("antes")[::order],
            blinds=blinds,
            posts=posts,
            tournament=self._count("_tournament", 0, range(2**62))
            if "_tournament" in self.document
            else None,
            site=self._site(),
        )

    def _site(self) -> SiteFacts | None:
        if "_site" not in self.document:
            return None
        return read_site(self.document, self._by_player("winnings"))

    def record(self) -> HandRecord:
        """Read the whole hand, with its result and its place in a tournament."""
        hand, given, counts = self.before_actions(), self.document, range(2**62)
        hand.actions = list(self.read_actions())
        if "finishing_stacks" in given:
            hand.finishing_stacks = self._by_player("finishing_stacks")
            # In a game of our own, missing chips may be a carried pot.
            if (hand.site or not hand.game.settings) and UNKNOWN_STACK not in hand.starting_stacks:
                gone = sum(hand.starting_stacks) + hand.carried - sum(hand.finishing_stacks)
                hand.rake = max(gone + sum(hand.site.cash_outs if hand.site else ()), 0)
        hand.names = self._labels("players", str)
        hand.players = list(range(self.players))
        if "_tournament" in given:  # a run's file, in which each name is followed by an id
            parts = [name.rpartition(" #") for name in hand.names]
            hand.names, hand.players = [part[0] for part in parts], [int(part[2]) for part in parts]
        hand.seats = self._labels("seats", int)
        hand.seat_count = self._count("seat_count", 0, counts)
        hand.button = self._count("_dead_button", hand.seats[-1] if hand.seats else 0, counts)
        hand.table, hand.number, hand.level = (
            self._count(key, 1, counts) for key in ("table", "hand", "level")
        )
        return hand

    def _labels(self, key: str, kind: type[Label]) -> list[Label]:
        """Read a list that names or numbers the players. A run's files always have it."""
        if key not in self.document and "_tournament" not in self.document:
            return []
        values = self._list(key)
        if list(map(type, values)) != [kind] * self.players:
            raise InputError(f"{key} = {brief(values)}: must have an item for each player")
        return values
