"""What a hand's value is called, in the words that poker sites use."""

from arena.bot.card import ALL_RANKS, RANKS
from arena.cards.high import CATEGORY_SHIFT, RANK_BITS
from arena.cards.low import LOW_CEILING
from arena.cards.rankings import BADUGI, DEUCE_TO_SEVEN, SHORT_DECK_TRIPS

_WORDS = ("Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace").split(" ")
_ACE_LOW = "A" + RANKS[:-1]
# By category. 0 and 1 are its main ranks, and `top` is the highest card outside them.
_FORMS = (
    "high card {top}",
    "a pair of {0}",
    "two pair, {0} and {1}",
    "three of a kind, {0}",
    "a straight, {high} high",
    "a flush, {top} high",
    "a full house, {0} full of {tops}",
    "four of a kind, {0}",
    "a straight flush, {high} high",
    "five of a kind, {0}",
)


def _ranks(mask: int) -> list[int]:
    return [rank for rank in reversed(range(RANK_BITS)) if mask >> rank & 1]


def _plural(word: str) -> str:
    return word + ("es" if word == "Six" else "s")


def _by_category(value: int, words: list[str]) -> str:
    main = [words[rank] for rank in _ranks(value >> RANK_BITS)] or [""]
    top = next((words[rank] for rank in _ranks(value)), "")
    form = _FORMS[value >> CATEGORY_SHIFT & 15]
    return form.format(*map(_plural, main), high=main[0], top=top, tops=_plural(top))


def hand_name(ranking: int, value: int) -> str:
    """Name a hand, such as "a pair of Kings". The name is empty if it does not qualify."""
    if not value:
        return ""
    if ranking <= SHORT_DECK_TRIPS:
        return _by_category(value, _WORDS)
    if ranking == BADUGI:
        cards = [_ACE_LOW[rank] for rank in _ranks(ALL_RANKS - (value & ALL_RANKS))]
        return "-".join(cards) + (" badugi" if len(cards) == 4 else f", a {len(cards)}-card hand")
    value, ace_high = LOW_CEILING - value, ranking == DEUCE_TO_SEVEN
    if value >> CATEGORY_SHIFT:
        return _by_category(value, _WORDS if ace_high else [_WORDS[-1], *_WORDS[:-1]])
    return "-".join((RANKS if ace_high else _ACE_LOW)[rank] for rank in _ranks(value)) + " low"
