"""The PHH fields of a hand from a poker site: the standard ones, and `_site` for the rest."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from arena.bot.card import Card, split_cards
from arena.errors import InputError
from arena.history.record import CARD_NAMES, SiteFacts

CENTS = 100
_TEXTS = ("hand", "time", "zone", "table", "tournament", "title", "currency")
_BY_PLAYER = (
    *("cash_outs", "places", "chips_bought", "spent", "prizes", "bounties", "bounties_won"),
)
_NUMBERS = ("small_blind", "big_blind", "cap", "seen", *_BY_PLAYER)
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def toml_string(text: str) -> str:
    """Write a TOML string. It is one of JSON, except that the delete character is escaped too."""
    return _quoted(text).replace("\x7f", "\\u007f")


def amounts_text(chips: int | list[int], scale: int) -> str:
    """Write an amount, or a list of them, in units of `scale` chips."""
    if scale == 1:
        return str(chips)
    if isinstance(chips, int):
        return str(chips / scale if chips % scale else chips // scale)
    return str([each / scale if each % scale else each // scale for each in chips])


def site_lines(site: SiteFacts, scale: int) -> str:
    """Write a site's facts. The amounts inside `_site` are in whole chips or cents."""
    facts = [f"{key} = {toml_string(text)}" for key in _TEXTS if (text := getattr(site, key))]
    facts += [f"{key} = {value}" for key in _NUMBERS if (value := getattr(site, key))]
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
    sizes = {len(getattr(site, key)) for key in _BY_PLAYER}
    if not sizes <= {0, len(awards)} or not 0 <= site.cap < 2**62 or site.big_blind < 1:
        raise InputError("_site does not fit the hand")
    return site
