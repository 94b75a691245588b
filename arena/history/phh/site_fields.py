"""The PHH fields of a hand from a poker site: the standard ones, and `_site` for the rest."""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import repeat
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter, ValidationError

from arena.bot.card import Card, split_cards
from arena.errors import InputError
from arena.history.record import CARD_NAMES, SiteFacts

CENTS = 100
_OF_THE_TABLE = (
    *("zone", "table", "tournament", "title", "currency", "small_blind", "big_blind", "cap"),
)
_BY_PLAYER = (
    *("cash_outs", "places", "chips_bought", "spent", "prizes", "bounties", "bounties_won"),
)
_LISTS = ("seen", *_BY_PLAYER)
_table_values, _list_values = attrgetter(*_OF_THE_TABLE), attrgetter(*_LISTS)
_HAND_AND_TIME = re.compile(r"[A-Za-z]*[0-9]+ [0-9]{4}(-[0-9]{2}){2} [0-9]{2}(:[0-9]{2}){2}")
_quoted = json.JSONEncoder(ensure_ascii=False).encode


@lru_cache(maxsize=2**10)
def toml_string(text: str) -> str:
    """Write a TOML string. It is one of JSON, except that the delete character is escaped too."""
    return _quoted(text).replace("\x7f", "\\u007f")


def amounts_text(chips: int | list[int], scale: int) -> str:
    """Write an amount, or a list of them, in units of `scale` chips."""
    if scale == 1:
        return str(chips)
    if isinstance(chips, int):
        return _decimal_text(chips, scale)
    return f"[{', '.join(map(_decimal_text, chips, repeat(scale)))}]"


@lru_cache(maxsize=2**14)
def _decimal_text(chips: int, scale: int) -> str:
    return str(chips / scale if chips % scale else chips // scale)


@lru_cache(maxsize=2**8)
def _table_facts(values: tuple[str | int, ...]) -> str:
    given = [pair for pair in zip(_OF_THE_TABLE, values, strict=True) if pair[1]]
    return ", ".join(f"{k} = {toml_string(x) if isinstance(x, str) else x}" for k, x in given)


def site_lines(site: SiteFacts, scale: int) -> str:
    """Write a site's facts. The amounts inside `_site` are in whole chips or cents."""
    facts = [f'hand = "{site.hand}", time = "{site.time}"', _table_facts(_table_values(site))]
    facts += [f"{key} = {x}" for key, x in zip(_LISTS, _list_values(site), strict=True) if x]
    if site.boards:
        boards = ["".join([CARD_NAMES[card] for card in board]) for board in site.boards]
        facts.append(f"boards = {json.dumps(boards)}")
    time = site.time
    return (
        f"winnings = {amounts_text(site.awards, scale)}\nvenue = {toml_string(site.name)}\n"
        f"year = {int(time[:4])}\nmonth = {int(time[5:7])}\nday = {int(time[8:10])}\n"
        f"time = {time[11:]}\n_site = {{scale = {scale}, {', '.join(facts)}}}"
    )


def site_scale(document: Mapping[str, Any]) -> int | None:
    """Return the chips in one unit of a site's amounts, or None for a hand that is from no site."""
    if (given := document.get("_site")) is None:
        return None
    if not isinstance(given, dict) or given.get("scale") not in (1, CENTS):
        raise InputError(f"_site must be a table, with a scale of 1 or {CENTS}")
    return int(given["scale"])


@cache
def _adapter() -> TypeAdapter[SiteFacts]:
    return TypeAdapter(SiteFacts)


def read_site(document: Mapping[str, Any], awards: list[int]) -> SiteFacts:
    """Read what `site_lines` wrote."""
    given = document["_site"] | {"name": document.get("venue"), "awards": awards}
    try:
        boards = map(split_cards, given.get("boards", ()))
        given["boards"] = [tuple(Card.parse(card).bit for card in board) for board in boards]
        site = _adapter().validate_python(given)
    except (ValidationError, TypeError, AttributeError):
        raise InputError("_site is not as poker-arena writes it") from None
    if not _HAND_AND_TIME.fullmatch(f"{site.hand} {site.time}"):
        raise InputError("_site has no hand's number, or no time")
    sizes = {len(getattr(site, key)) for key in _BY_PLAYER}
    if not sizes <= {0, len(awards)} or not 0 <= site.cap < 2**62 or site.big_blind < 1:
        raise InputError("_site does not fit the hand")
    return site
