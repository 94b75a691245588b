"""Working out a session's hero, its field and its result from its hands."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import rtoml

from arena.history.phh.fields import PhhFields
from arena.history.record import HandRecord
from arena.history.sites.header import POKERSTARS
from arena.review.imported.folder import CHIPS, ICM, ImportedSession
from arena.review.imported.sorting import Session, SortedHand
from arena.review.imported.winnings import Gain, Outline, gain_of


def hero_of(hands: Sequence[Outline], main_hero: str | None, named: bool) -> str | None:
    """Return the player whose hands these are: the one whose cards were dealt in view.

    The `main_hero` comes first, and if the user `named` it, nobody else will do.
    """
    if named:
        return main_hero if any(main_hero in hand.names for hand in hands) else None
    seen = Counter(hand.names[player] for hand in hands for player in hand.seen)
    return main_hero if main_hero in seen else max(seen, key=seen.__getitem__, default=None)


def field_of(site: str, hands: Sequence[Outline]) -> int | None:
    """Return a tournament's number of entrants, if all that are left sit at the one table.

    A history does not say. So nobody and no chip may come to the table, no place may be lower than
    its number of players, and something must show that it is no table of a larger field.
    """
    first, last = hands[0], hands[-1]
    for hand, following in pairwise(hands):
        same_chips = sum(hand.before) == sum(following.before)
        if following.table != hand.table or not same_chips or set(following.names) - {*hand.names}:
            return None
    if any(max(hand.places, default=0) > len(hand.names) for hand in hands):
        return None
    if site == POKERSTARS:  # where a sit-and-go is always at table 1
        shown = first.table.endswith(" 1") or any(hand.places for hand in hands)
    else:
        is_small = re.search(r"(?i)spin|sit ?(?:&|and|n) ?go|sng", first.title)
        shown = bool(is_small) or last.after.count(0) == len(last.after) - 1
    if not shown:
        return None
    return len(first.names) if len(set(first.before)) == 1 else first.seat_count


def _record(text: str) -> HandRecord:
    return PhhFields(rtoml.loads(text)).record()


def summarize(
    session: Session, hands: Sequence[SortedHand], hero: str | None, payouts: list[float] | None
) -> tuple[ImportedSession, list[Gain]]:
    """Return what a folder says of a session, and its hero's result in each hand."""
    outlines = [hand.outline for hand in hands]
    first = outlines[0]
    field = field_of(session.site, outlines) if session.tournament else None
    payouts = payouts if field and payouts and len(payouts) <= field else None
    own = [(h, h.outline.names.index(hero)) for h in hands if hero and hero in h.outline.names]
    gains = [gain_of(h.outline, player, payouts, partial(_record, h.text)) for h, player in own]

    def amounts(key: str) -> list[int]:
        lists = ((getattr(hand.outline, key), player) for hand, player in own)
        return [values[player] for values, player in lists if values and values[player]]

    cash_unit = "" if session.tournament else first.currency
    return ImportedSession(
        number=session.number,
        site=session.site,
        tournament=session.tournament,
        title=session.place or first.title,
        currency=first.currency,
        start=session.start,
        hands=session.hands,
        hero=hero,
        field=field,
        unit=ICM if payouts else cash_unit or CHIPS,
        won=round(sum(gain.won for gain in gains), 6),
        adjusted=round(sum(gain.adjusted for gain in gains), 6),
        place=next(reversed(amounts("places")), None),
        prize=sum(amounts("prizes")) / 100,
        bounties=sum(amounts("bounties_won")) / 100,
        rebuys=sum(amounts("spent")) / 100,
    ), gains
