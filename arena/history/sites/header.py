"""The top of a site's hand: its number, game, stakes and time, its table, and who sits where."""

import re
from bisect import bisect_left
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from arena.bot.view_record import MAX_SEATS
from arena.errors import brief
from arena.history.phh.site_fields import CENTS
from arena.history.phh.variant_codes import named_game
from arena.history.pokerstars import GAMES, LIMITS
from arena.history.record import HandRecord, RecordedGame, SiteFacts
from arena.history.sites.tokens import AMOUNT, SIGNS, BadHand, cents_of, chips_of

POKERSTARS, GGPOKER = "PokerStars", "GGPoker"
HAND_START = re.compile(
    r"P(?:okerStars (?:Zoom |Home |Home Game )?(?:Hand|Game)|oker Hand|OKERSTARS (?:HAND|GAME)) "
    r"#([A-Za-z]{0,4}[0-9]{1,18}):"
)
_TIME = r"([0-9]{4})/([0-9]{1,2})/([0-9]{1,2})[ -]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?"
_ZONE = r"[A-Za-z]+(?:[-+][0-9:]{1,5})?"
_TIMES = re.compile(rf" - {_TIME}(?: \(?({_ZONE})\)?)?(?: \[{_TIME} ({_ZONE})\])?$")
_TOURNAMENT = re.compile(r"(?:Zoom )?Tournament #([0-9]{1,18}), *", re.IGNORECASE)
# In a cash game that is a mix, the game and the stakes share one pair of brackets.
_MIXED_CASH = re.compile(r"([^()]+ \([^(),]+), ([^()]+\).*)")
_STAKES = re.compile(
    r"(?: - (?i:(?:Match [\w ]+, )?Level) ?([IVXLC]{1,12}|[0-9]{1,4}))? *"
    r"\(([^()]*(?:\([^()]*\))?)\)(?: \[(?:ADM|AAMS) ID: \w+\])?$"
)
_SIZES = re.compile(
    rf"(?:({AMOUNT})/({AMOUNT})(?:/{AMOUNT}| ?\({AMOUNT}\))?|Button Blind ({AMOUNT}) - Ante "
    rf"{AMOUNT}|({AMOUNT}))(?: - ({AMOUNT}) Cap -)? *([A-Z]{{3}})?"
)
_GAMES = {title.lower(): name for name, title in GAMES.items()} | {"shortdeck": "short-deck"}
_LIMITS = {title.lower(): name for name, title in LIMITS.items()} | {"fixed limit": "fixed-limit"}
_GAME = re.compile(
    rf"(.*?)({'|'.join(map(re.escape, _GAMES))}) ({'|'.join(_LIMITS)})\)?,?|(.*?)\bPLO",
    re.IGNORECASE | re.ASCII,
)
# What PokerStars may put before a game: a buy-in, and the name of a mix. Any other word, such as
# "5 Card" or "Split", makes it another game.
_BUY_IN = re.compile(
    rf"((?:Freeroll|{AMOUNT}(?: ?(?:FPP|SC))?(?:\+{AMOUNT})*(?: [A-Z]{{2,3}})?)?) *"
    r"(?:- )?(?:[^()]+ \()?"
)
_TABLE = re.compile(
    r"Table '(.*)'(?: ([0-9]{1,2})-[Mm]ax)?(?: \((?:Play|Real) Money\))?"
    r"(?: Seat #([0-9]{1,2}) is the button)?"
)
_TABLE_NUMBER = re.compile(r"(?:^| )([0-9]{1,9})$")
_SEAT = re.compile(
    rf"Seat ([0-9]{{1,2}}): +(.+) \(({AMOUNT}) in chips(?:, ({AMOUNT}) bounty)?\)"
    r"( is sitting out)?( out of hand(?: \(.*\))?)?"
)
_SITS_OUT = (": sits out", ": is sitting out", " will be allowed to play after the button")
_TAKES_PART = ("posts", "straddle", "folds", "checks", "calls", "bets", "raises", "brings")
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


class Stakes(NamedTuple):
    """What a header says between the hand's number and its time."""

    game: RecordedGame
    title: str
    currency: str
    scale: int
    level: int
    low: int  # the small blind, or the small bet in fixed limit
    high: int
    cap: int


Seat = tuple[int, str, int, int]  # its number, and its player's name, stack and bounty


def _level(text: str) -> int:
    if text.isdigit():
        return max(int(text), 1)
    values = [_NUMERALS[letter] for letter in text]
    return max(sum(v if v >= max(values[i:]) else -v for i, v in enumerate(values)), 1)


def _game(text: str, site: str, is_tournament: bool) -> tuple[RecordedGame, str]:
    """Return the game that a header names, and the buy-in or the name that stands before it."""
    if found := _GAME.fullmatch(text):
        before = found[1] or found[4] or ""
        name, betting = (
            _GAMES[(found[2] or "omaha").lower()],
            _LIMITS[(found[3] or "pot limit").lower()],
        )
        if site == GGPOKER and is_tournament and not before.endswith(" Card "):
            return named_game(name, betting), before.strip()
        if buy_in := _BUY_IN.fullmatch(before):
            return named_game(name, betting), buy_in[1]
    raise BadHand(f"{brief(text)} is not a game that poker-arena plays")


@lru_cache(maxsize=2**10)
def _stakes(text: str, site: str, is_tournament: bool) -> Stakes:
    if mixed := _MIXED_CASH.fullmatch(text):
        text = f"{mixed[1]}) ({mixed[2]}"
    found = _STAKES.search(text)
    if not found or not (sizes := _SIZES.fullmatch(found[2].strip())):
        raise BadHand("its header has no stakes that can be read", 0)
    game, title = _game(text[: found.start()].strip(), site, is_tournament)
    currency = next((c for c in (title if is_tournament else found[2]) if c in SIGNS), "")
    if sizes[6] and (not currency or (currency == "$" and sizes[6] != "USD")):
        currency = sizes[6]  # so that dollars of two kinds are not added up
    scale = CENTS if not is_tournament and (currency or "." in found[2]) else 1
    low, high, cap = (
        chips_of(each or "0", scale)
        for each in (sizes[1], sizes[2] or sizes[3] or sizes[4], sizes[5])
    )
    if not high or low > high or (game.variant.plan.betting == "fixed-limit" and not low):
        raise BadHand(f"{brief(found[2])} cannot be the stakes", 0)
    return Stakes(game, title, currency, scale, _level(found[1] or "1"), low, high, cap)


def _time(found: re.Match[str]) -> tuple[str, str]:
    """Return a hand's time and its zone. The one in brackets is the same for every player."""
    parts = found.groups("")
    year, month, day, hour, minute, second, zone = parts[7:] if found[8] else parts[:7]
    time = f"{year}-{month.zfill(2)}-{day.zfill(2)} {hour.zfill(2)}:{minute}:{second or '00'}"
    try:
        datetime.fromisoformat(time)
    except ValueError:
        raise BadHand("its header has an impossible time", 0) from None
    return time, zone


def _read_header(line: str) -> tuple[SiteFacts, Stakes]:
    start, times = HAND_START.match(line), _TIMES.search(line, max(len(line) - 80, 0))
    if not start or not times:
        raise BadHand("its header is cut off, or has no time that can be read", 0)
    name = GGPOKER if line.startswith("Poker Hand") else POKERSTARS
    middle = line[start.end() : times.start()].strip()
    if middle.startswith("{"):  # the club of a home game
        middle = middle.partition("}")[2].strip()
    tournament = _TOURNAMENT.match(middle)
    stakes = _stakes(middle[tournament.end() if tournament else 0 :], name, bool(tournament))
    time, zone = _time(times)
    site = SiteFacts(name=name, hand=start[1], time=time, zone=zone, cap=stakes.cap)
    site.tournament = tournament[1] if tournament else ""
    site.title, site.currency = stakes.title, stakes.currency
    return site, stakes


def _sits_out(name: str, marked: bool, lines: list[str]) -> bool:
    """Say whether a player with a seat in a cash game was not dealt in."""
    if not marked and not any(name + words in lines for words in _SITS_OUT):
        return False
    moves = tuple(f"{name}: {verb}" for verb in _TAKES_PART)
    return not any(line.startswith(moves) for line in lines)


def _read_seats(lines: list[str], stakes: Stakes, is_cash: bool) -> tuple[list[Seat], int]:
    """Return who is dealt in, and the line after the last seat's."""
    seats, index = [], 2
    some_sit_out = is_cash and any(map("\n".join(lines).__contains__, _SITS_OUT))
    while found := _SEAT.fullmatch(lines[index]):  # the summary's heading ends this, at the latest
        number, name, stack, bounty, sitting_out, out_of_hand = found.groups()
        chips = chips_of(stack, stakes.scale)
        doubt = is_cash and (sitting_out or some_sit_out)
        if chips and not out_of_hand and not (doubt and _sits_out(name, bool(sitting_out), lines)):
            seats.append((int(number), name, chips, cents_of(bounty) if bounty else 0))
        index += 1
    if lines[index].startswith("Seat ") and " in chips" in lines[index]:
        raise BadHand("this seat cannot be read", index)
    return seats, index


def read_top(lines: list[str]) -> tuple[HandRecord, int]:
    """Return a hand before its forced bets, and the line after its seats."""
    site, stakes = _read_header(lines[0])
    if not (table := _TABLE.fullmatch(lines[1])):
        raise BadHand("this should name the table and the button", 1)
    plan, site.table = stakes.game.variant.plan, table[1]
    if not table[3] and not plan.has_bring_in:
        raise BadHand("this does not say where the button is", 1)
    seats, index = _read_seats(lines, stakes, not site.tournament)
    if not 2 <= len(seats) <= MAX_SEATS:
        raise BadHand(f"it has seats for {len(seats)} in the hand; we play 2 to {MAX_SEATS}")
    seats.sort()
    last = seats[-1][0]
    button = int(table[3] or last)
    first = bisect_left(seats, (button + 1,))
    numbers, names, stacks, bounties = map(list, zip(*seats[first:], *seats[:first], strict=True))
    if len(set(numbers)) < len(seats) or len(set(names)) < len(seats):
        raise BadHand("it lists a seat or a name twice")
    if 0 in numbers or not button or max(last, button) > MAX_SEATS:
        raise BadHand(f"its seats are not numbered from 1 to {MAX_SEATS}")
    fixed, zeros = plan.betting == "fixed-limit", [0] * len(seats)
    site.big_blind = stakes.low if fixed else stakes.high
    site.small_blind = stakes.low // 2 * (not plan.has_bring_in) if fixed else stakes.low
    site.bounties = bounties if any(bounties) else []
    record = HandRecord(
        game=stakes.game,
        starting_stacks=stacks,
        scale=stakes.scale,
        antes=zeros.copy(),
        blinds=zeros.copy(),
        dues=zeros,
        small_bet=site.big_blind,
        big_bet=stakes.high * fixed,
        players=list(range(len(seats))),
        names=names,
        seats=numbers,
        seat_count=min(max(int(table[2] or 0), last, button), MAX_SEATS),
        button=button,
        level=stakes.level,
        site=site,
    )
    if site.tournament and (number := _TABLE_NUMBER.search(site.table)):
        record.table = int(number[1])
    return record, index
