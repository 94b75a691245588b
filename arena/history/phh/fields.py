"""Checking the fields of a PHH document, and reading them into a hand record."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from arena.bot.card import Card, split_cards
from arena.bot.view_record import MAX_SEATS
from arena.config.load import checked_settings
from arena.config.numerals import exact_number
from arena.config.settings import tidy_key
from arena.config.values import MAX_CHIPS, read_flag
from arena.config.variants import LIMIT_CAP, variant_of
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.history.phh.variant_codes import CODES, EXTENSION, code_of, standard_game
from arena.history.record import UNKNOWN_CARD, ActionKind, HandAction, HandRecord, RecordedGame

Label = TypeVar("Label", str, int)

MAX_DECIMALS = 8
_AMOUNTS = ("starting_stacks", "antes", "blinds_or_straddles")
_SIZES = ("min_bet", "small_bet", "big_bet", "bring_in")
_BARE_VERBS: dict[str, ActionKind] = {"f": "fold", "cc": "call", "pb": "bring-in", "sm": "muck"}
_tidy_key = lru_cache(maxsize=256)(tidy_key)


def _exact(key: str, value: object) -> Fraction:
    number = exact_number(value)
    if number is None or number < 0:
        raise InputError(
            f"{key} has {brief(value)}; each amount must be a known number, zero or more"
        )
    return number


def _words(action: str) -> list[str]:
    return action.partition("#")[0].lower().split()


def _chips(key: str, value: object, scale: int) -> int:
    if type(value) is int and 0 <= value * scale <= MAX_CHIPS:
        return value * scale
    chips = _exact(key, value) * scale
    if chips > MAX_CHIPS or chips.denominator != 1:
        raise InputError(f"{key} has {value}; the limit is {MAX_CHIPS:,} whole chips")
    return int(chips)


def _player(word: str) -> int:
    if not re.fullmatch(r"p[0-9]{1,3}", word):
        raise InputError(f"there is no player {brief(word)}")
    return int(word[1:]) - 1


def _cards(words: list[str]) -> tuple[int, ...]:
    names = split_cards("".join(words))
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


class PhhFields:
    """The fields of one PHH document. Amounts are scaled up, if need be, to whole chips."""

    def __init__(self, document: Mapping[str, object]) -> None:
        self.document = {_tidy_key(key): value for key, value in document.items()}
        if len(self.document) < len(document):
            raise InputError("a field is given twice, in different spellings")
        self.actions: list[str] = self._list("actions")
        if not all(isinstance(action, str) for action in self.actions):
            raise InputError("actions must be a list of strings")
        self.players = len(self._list("starting_stacks"))
        if not 2 <= self.players <= MAX_SEATS:
            raise InputError(f"there are {self.players} starting_stacks; we play 2 to {MAX_SEATS}")
        self.scale = self._find_scale()

    def _get(self, key: str) -> object:
        if key not in self.document:
            raise InputError(f"the field {key} is missing")
        return self.document[key]

    def _list(self, key: str) -> list[Any]:
        value = self._get(key)
        if not isinstance(value, list):
            raise InputError(f"{key} = {brief(value)}: must be a list")
        return value

    def _find_scale(self) -> int:
        values = [(key, self.document[key]) for key in _SIZES if key in self.document]
        values += [(key, v) for key in _AMOUNTS if key in self.document for v in self._list(key)]
        for action in self.actions:
            if "." in action or "," in action:
                words = _words(action)
                if words[1:2] == ["cbr"] and (total := exact_number(" ".join(words[2:]))):
                    values.append(("actions", abs(total)))  # its turn will show what is wrong
        amounts = [_exact(key, value) for key, value in values if type(value) is not int]
        for decimals in (0, *range(2, MAX_DECIMALS + 1)):  # money is split to the cent
            if all((amount * 10**decimals).denominator == 1 for amount in amounts):
                return int(10**decimals)
        raise InputError(f"an amount has more than {MAX_DECIMALS} decimal places")

    def _amount(self, key: str, required: bool = False) -> int:
        chips = _chips(key, self._get(key) if required else self.document.get(key, 0), self.scale)
        if required and not chips:
            raise InputError(f"{key} = 0: must be above zero")
        return chips

    def _by_player(self, key: str, required: bool = True) -> list[int]:
        values = self._list(key) if required or key in self.document else [0] * self.players
        if len(values) != self.players:
            raise InputError(
                f"{key} has {len(values)} amounts, for {self.players} players "
                "(in a list, write 1,500 as 1500)"
            )
        return [_chips(key, value, self.scale) for value in values]

    def _count(self, key: str, default: int, allowed: range) -> int:
        value = self.document.get(key, default)
        if type(value) is not int or value not in allowed:
            raise InputError(f"{key} = {brief(value)}: must be from 0 to {allowed[-1]}")
        return value

    def _flag(self, key: str) -> bool:
        try:
            return read_flag(self.document.get(key, False))
        except ValueError as error:
            raise InputError(f"{key} = {brief(self.document[key])}: {error}") from None

    def finishing_stacks(self) -> list[Fraction] | None:
        """Return the finishing stacks exactly, as a file may split a chip between players."""
        if "finishing_stacks" not in self.document:
            for key in self.document:  # under a wrong name, they would go unchecked
                if key.startswith("fin") and (hint := did_you_mean(key, ["finishing_stacks"])):
                    raise InputError(f"unknown field {brief(key)}{hint}")
            return None
        stacks = [
            _exact("finishing_stacks", v) * self.scale for v in self._list("finishing_stacks")
        ]
        if len(stacks) != self.players:
            raise InputError(
                f"there are {len(stacks)} finishing_stacks, for {self.players} players"
            )
        return stacks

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
        return (read_action(text, self.scale) for text in self.actions)

    def before_actions(self, raise_cap: int | None = None) -> HandRecord:
        """Read the hand as it starts. `raise_cap` is for a fixed-limit hand that states none."""
        game = self._game()
        plan = game.variant.plan
        fixed, stud = plan.betting == "fixed-limit", plan.has_bring_in
        # Two players may be the last two entrants, for whom there is no cap.
        capped = fixed and self.players > 2
        default_cap = (LIMIT_CAP if raise_cap is None else raise_cap) if capped else 0
        order = -1 if self.players == 2 else 1  # heads-up, PHH lists the forced bets in reverse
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
            blinds=[0] * self.players if stud else self._by_player("blinds_or_straddles")[::order],
        )

    def record(self) -> HandRecord:
        """Read the whole hand, with its result and its place in a tournament."""
        hand, given, counts = self.before_actions(), self.document, range(2**62)
        hand.actions = list(self.read_actions())
        if "finishing_stacks" in given:
            hand.finishing_stacks = self._by_player("finishing_stacks")
            if not hand.game.settings:  # in a game of our own, missing chips may be a carried pot
                gone = sum(hand.starting_stacks) + hand.carried - sum(hand.finishing_stacks)
                hand.rake = max(gone, 0)
        hand.names = self._labels("players", str)
        hand.players = list(range(self.players))
        if "_tournament" in given:  # a run's file, in which each name is followed by an id
            hand.tournament = self._count("_tournament", 0, counts)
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
