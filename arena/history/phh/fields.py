"""Reading a PHH document's fields into the start of a hand."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from arena.bot.records import new
from arena.bot.view_record import FIXED_LIMIT, MAX_SEATS, SPREAD_LIMIT
from arena.config.load import checked_settings
from arena.config.numerals import exact_number
from arena.config.settings import tidy_key
from arena.config.values import MAX_CHIPS, read_flag
from arena.config.variants import LIMIT_CAP, Variant, variant_of
from arena.engine.state import Hand
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.history.phh.variant_codes import CODES, EXTENSION, code_of, variant_for

MAX_DECIMALS = 8
_AMOUNTS = ("starting_stacks", "antes", "blinds_or_straddles")
_SIZES = ("min_bet", "small_bet", "big_bet", "bring_in")


def exact(key: str, value: Any) -> Fraction:
    number = exact_number(value)
    if number is None or number < 0:
        shown = value if isinstance(value, Decimal) else brief(value)
        raise InputError(f"{key} has {shown}; each amount must be a known number, zero or more")
    return number


def words_of(action: str) -> list[str]:
    return action.partition("#")[0].lower().split()


class Fields:
    """A document's fields. Amounts are scaled up, if they need to be, to whole chips."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.document = {tidy_key(key): value for key, value in document.items()}
        if len(self.document) < len(document):
            raise InputError("a field is given twice, in different spellings")
        self.actions: list[str] = self._list("actions")
        if not all(isinstance(action, str) for action in self.actions):
            raise InputError("actions must be a list of strings")
        self.players = len(self._list("starting_stacks"))
        if not 2 <= self.players <= MAX_SEATS:
            raise InputError(f"there are {self.players} starting_stacks; we play 2 to {MAX_SEATS}")
        self.scale = self._find_scale()

    def _get(self, key: str) -> Any:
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
                words = words_of(action)
                if words[1:2] == ["cbr"] and (total := exact_number(" ".join(words[2:]))):
                    values.append(("actions", abs(total)))  # its turn will show what is wrong
        amounts = [exact(key, value) for key, value in values if type(value) is not int]
        for decimals in (0, *range(2, MAX_DECIMALS + 1)):  # money is split to the cent
            if all((amount * 10**decimals).denominator == 1 for amount in amounts):
                return int(10**decimals)
        raise InputError(f"an amount has more than {MAX_DECIMALS} decimal places")

    def chips(self, key: str, value: Any) -> int:
        if type(value) is int and 0 <= value * self.scale <= MAX_CHIPS:
            return value * self.scale
        chips = exact(key, value) * self.scale
        if chips > MAX_CHIPS or chips.denominator != 1:
            raise InputError(f"{key} has {value}; the limit is {MAX_CHIPS:,} whole chips")
        return int(chips)

    def amount(self, key: str, required: bool = False) -> int:
        chips = self.chips(key, self._get(key) if required else self.document.get(key, 0))
        if required and not chips:
            raise InputError(f"{key} = 0: must be above zero")
        return chips

    def by_player(self, key: str, required: bool = True) -> list[int]:
        values = self._list(key) if required or key in self.document else [0] * self.players
        if len(values) != self.players:
            raise InputError(
                f"{key} has {len(values)} amounts, for {self.players} players "
                "(in a list, write 1,500 as 1500)"
            )
        return [self.chips(key, value) for value in values]

    def count(self, key: str, default: int, allowed: range) -> int:
        value = self.document.get(key, default)
        if type(value) is not int or value not in allowed:
            raise InputError(f"{key} = {brief(value)}: must be from 0 to {allowed[-1]}")
        return value

    def flag(self, key: str) -> bool:
        try:
            return read_flag(self.document.get(key, False))
        except ValueError as error:
            raise InputError(f"{key} = {brief(self.document[key])}: {error}") from None

    def finishing_stacks(self) -> list[Fraction] | None:
        if "finishing_stacks" not in self.document:
            for key in self.document:  # under a wrong name, they would go unchecked
                if key.startswith("fin") and (hint := did_you_mean(key, ["finishing_stacks"])):
                    raise InputError(f"unknown field {brief(key)}{hint}")
            return None
        stacks = [exact("finishing_stacks", v) * self.scale for v in self._list("finishing_stacks")]
        if len(stacks) != self.players:
            raise InputError(
                f"there are {len(stacks)} finishing_stacks, for {self.players} players"
            )
        return stacks

    def show(self, chips: float | Fraction) -> str:
        """An amount in the document's own units."""
        amount = Fraction(chips if isinstance(chips, Fraction) else int(chips)) / self.scale
        return f"{Decimal(amount.numerator) / amount.denominator:f}"

    def variant(self) -> Variant:
        code = code_of(str(self._get("variant")))
        if code in CODES:
            return variant_for(code)
        if code != EXTENSION:
            raise unknown("variant", code, [*CODES, EXTENSION])
        given = self._get("_settings")
        if not isinstance(given, dict):
            raise InputError("_settings must be a table of settings")
        settings = checked_settings(given | {"seats": 2})
        if not isinstance(settings.game, str) or settings.game == "horse":
            raise InputError("_settings must name one game, not a mix")
        return variant_of(settings, settings.game)


def hand_from(fields: Fields, raise_cap: int | None) -> Hand:
    """A hand ready for `start_hand`. Player 1 has seat 0, and the last player has the button."""
    hand, variant, players = new(Hand), fields.variant(), fields.players
    hand.rules = variant.rules
    hand.rules.antes_in_pot_limit = True  # houses differ, and this allows what either would
    hand.seats, hand.dealt, hand.button = players, (1 << players) - 1, players - 1
    fixed, stud = hand.rules.betting == FIXED_LIMIT, variant.plan.has_bring_in
    hand.small_bet = hand.big_blind = fields.amount("small_bet" if fixed else "min_bet", True)
    hand.big_bet = fields.amount("big_bet", fixed)
    hand.max_bet = fields.amount("_max_bet", hand.rules.betting == SPREAD_LIMIT)
    hand.bring_in = fields.amount("bring_in", variant.plan.streets[0].betting) if stud else 0
    if hand.bring_in > hand.small_bet:
        raise InputError("bring_in must not be above the small bet")
    hand.carried, hand.dead_blind = fields.amount("_carried"), fields.amount("_dead_small_blind")
    hand.openers = fields.count("_openers", 0, range(15))
    if hand.openers == 1 or (hand.openers and variant.plan.ranking != "high"):
        raise InputError("_openers must be a rank from 2 to 14, in a game played for high")
    # Two players may be the last two entrants, for whom there is no cap.
    usual_cap = (LIMIT_CAP if raise_cap is None else raise_cap) if fixed and players > 2 else 0
    hand.raise_cap = fields.count("_raise_cap", usual_cap, range(1001))
    hand.may_carry = not fields.flag("_play_out")
    hand.dead_antes = not fields.flag("ante_trimming_status")
    stacks, dues = fields.by_player("starting_stacks"), fields.by_player("_dues", required=False)
    if 0 in stacks:
        raise InputError("starting_stacks has 0; every player needs chips")
    antes = fields.by_player("antes")
    blinds = [0] * players if stud else fields.by_player("blinds_or_straddles")
    order = [1, 0] if players == 2 else range(players)  # heads-up, these two are listed reversed
    hand.last_blind = hand.button
    for seat, ante, blind in zip(order, antes, blinds, strict=True):
        hand.stacks[seat], hand.dues[seat] = stacks[seat], dues[seat]
        hand.antes[seat], hand.blinds[seat] = ante, blind
        if blind and blind == max(blinds):
            hand.last_blind = seat
    return hand
