"""Blind schedules and payout tables from a spreadsheet's CSV, or from JSON."""

import logging
import os
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from arena.config.durations import read_minutes, unit_named
from arena.config.json_tables import read_items, rows_of
from arena.config.numerals import CURRENCY, exact_number, is_date, percentage, unclear_mark
from arena.config.settings import LOOKS_LIKE_A_DATE, split_level
from arena.config.values import MAX_CHIPS, MAX_ENTRANTS, plain, read_whole
from arena.errors import InputError, brief
from arena.text_files import read_rows

SHEET_KEYS = ("levels", "payouts", "prizes")
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xls", ".ods")  # the last 3, to advise
MAX_SHEET_BYTES = 2**20
TITLE_ROWS = 50

# What each column's heading may be, without case, spaces or punctuation.
LEVEL_COLUMNS = {
    "level": r"levels?(no|number)?|lvl|round|no|",
    "small_blind": r"small(blinds?)?|sb",
    "big_blind": r"big(blinds?)?|bb",
    "blinds": r"blinds?|sbbb|smallbig(blinds?)?",
    "ante": r"antes?",
    "big_blind_ante": r"(bb|bigblind)a(ntes?)?|ante(bb|bigblind)",
    "bring_in": r"bringin",
    "small_bet": r"smallbet",
    "big_bet": r"bigbet",
    "max_bet": r"maxbet",
    "hands": r"(numberof|num|noof|(level)?(duration|length)(in)?)?hands(perlevel)?",
    "minutes": r"(level)?(duration|length|time)?(in)?(minutes|mins?)(perlevel)?",
    "duration": r"(level)?(duration|length)(in)?(seconds|secs?|hours)?",
    "time": r"(level)?time",
    "is_break": r"is(break|pause)|breakflag",
    "type": r"(row|level)?(type|kind)",
    "break": r"break|pause",
}
TIME_COLUMNS = ("minutes", "duration", "time")
REMARK_COLUMNS = (*TIME_COLUMNS, "is_break", "type", "break")  # alone, they make no level
PRIZE_COLUMNS = {
    "place": r"places?|pos(itions?)?|rank|finish(ingplace|ingposition)?|",
    "share": r"(payout|prize|pool)?(percent(age)?|pct|share|fraction)(of(the)?(prize)?(pool)?)?",
    "money": r"(prize)?(amount|money)|cash|winnings|(payout|prize)s?money",
    "prize": r"(payout|prize)s?",
}
NOTHING = re.compile(r"[-\u2013\u2014]*|none|nil|null|n/a", re.IGNORECASE)
NO_ANTE = re.compile(r"[\s,(/]{0,3}(?:\b(?:no|without)[\s-]?antes?|^no)\)?$", re.IGNORECASE)
ANTE_WORD = re.compile(r"^ante:?\s*(?=\d)|(?<=\d)\s?ante$", re.IGNORECASE)
IN_HANDS = re.compile(r"(?<=\d)[\s-]?hands?$", re.IGNORECASE)
TICKED = re.compile(r"true|yes|y|x|1(\.0+)?|[\u2713\u2714]", re.IGNORECASE)
STAKES = ("small_blind", "big_blind", "blinds", "bring_in", "small_bet", "big_bet", "max_bet")
ASIDE = re.compile(r"\b(break|pause|dinner|colou?r.?up|chip.?race|total|sum)\b", re.IGNORECASE)
PLACES = re.compile(r"#?(\d{1,5})(?:st|nd|rd|th|\.0*)?(?: place)?", re.IGNORECASE)

Row = dict[str, str]
GuessHeadings = Callable[[list[str]], list[str]]


def is_sheet(value: Any) -> bool:
    """Return whether a setting's value names a spreadsheet file."""
    return isinstance(value, str | os.PathLike) and str(value).lower().endswith(SUFFIXES)


def read_sheet(key: str, path: Path, timed: bool = False) -> dict[str, Any]:
    """Return the settings that a file holds: `key`, and any others that its headings imply.

    Levels' lengths in minutes are read only if they are `timed`.
    """
    unit = "line"
    if path.suffix.lower() == ".json":
        items = read_items(path, MAX_SHEET_BYTES, key)
        if not all(isinstance(item, dict) for item in items):
            for number, item in enumerate(items, 1):
                if key == "levels" and isinstance(item, str) and is_date(item):
                    raise InputError(f"{path}, item {number}: {brief(item)} {LOOKS_LIKE_A_DATE}")
            return {key: items}  # a list such as a config would have
        unit, lines = "item", rows_of(items)
    else:
        lines = read_rows(path, MAX_SHEET_BYTES)
    if key == "levels":
        return _levels(Sheet(path, lines, unit, LEVEL_COLUMNS, _guess_level_headings), timed)
    return {key: _prizes(Sheet(path, lines, unit, PRIZE_COLUMNS, _guess_prize_headings), key)}


def _has_figures(cell: str) -> bool:
    return bool(re.match(r"[-+(#\s]*[.,]?\d", CURRENCY.sub("", cell)))


def _column(heading: str, known: dict[str, str]) -> str | None:
    marked = CURRENCY.sub("money", heading.replace("%", "percent"))
    for name in (marked, re.sub(r"\(.*\)", "", heading)):
        for column, pattern in known.items():
            if (plain(name) or heading == "#") and re.fullmatch(pattern, plain(name)):
                return column
    return None


class Sheet:
    """A table's rows by line number, each with the cells of the columns that we know.

    The first of the `known` columns numbers the rows. Where there are no headings, `guess` may
    tell them from the first row. `unit` is what a message calls one of the `lines`.
    """

    def __init__(
        self,
        path: Path,
        lines: dict[int, list[str]],
        unit: str,
        known: dict[str, str],
        guess: GuessHeadings,
    ) -> None:
        self.path, self.lines, self.unit, self.known = path, lines, unit, known
        self.counter, *columns = known
        self.wanted = [column for column in columns if column not in REMARK_COLUMNS]
        start, self.headings = self._find_headings(guess)
        self.columns = [_column(heading, known) for heading in self.headings]
        for column in self.wanted:
            if self.columns.count(column) > 1:
                raise self.refuse(start, f"has two columns for {column}")
        self.rows = dict(self._rows(start))
        if not self.rows:
            raise InputError(f"{path} has no rows of numbers")

    def refuse(self, line: int, reason: str) -> InputError:
        """Return an error that names the file and the line."""
        return InputError(f"{self.path}, {self.unit} {line}: {reason}")

    def _find_headings(self, guess: GuessHeadings) -> tuple[int, list[str]]:
        """Return the number of the line before the table, and the table's headings."""
        named = {
            line: {_column(cell, self.known) for cell in cells} - {None}
            for line, cells in islice(self.lines.items(), TITLE_ROWS + 1)
        }
        if candidates := [line for line in named if named[line] & set(self.wanted)]:
            line = max(candidates, key=lambda line: (len(named[line]), len(self.lines[line])))
            return line, self.lines[line]
        for line, cells in self.lines.items():
            if all(map(_has_figures, filter(None, cells))) and (headings := guess(cells)):
                return line - 1, headings
            if any(cells[1:]) or _has_figures(cells[0]) or self.counter in named.get(line, ()):
                break
        names = ", ".join([self.counter, *self.wanted]).replace("_", " ")
        raise InputError(f"{self.path} needs a row of headings, from: {names}")

    def _is_aside(self, cells: list[str]) -> bool:
        """Return whether a row is a break, a total, a remark or a repeat of the headings."""
        if cells == self.headings or ASIDE.search(next(filter(None, cells))):
            return True
        if not any(cells[1:]) and not _has_figures(cells[0]):
            return len(self.headings) > 1 or " " in cells[0]
        wanted = (
            c for column, c in zip(self.columns, cells, strict=False) if column in self.wanted
        )
        figures = any(_has_figures(cell) and not ASIDE.search(cell) for cell in wanted)
        return not figures and any(map(ASIDE.search, cells))

    def _rows(self, start: int) -> Iterator[tuple[int, Row]]:
        width = len(self.headings)
        for line, cells in self.lines.items():
            if line <= start or self._is_aside(cells):
                continue
            if width == 1 < len(cells) and all(cells):  # its one number has a comma
                cells = [",".join(cells)]
            if any(cells[width:]):
                raise self.refuse(
                    line, "has more cells than headings; put quotes round a number with a comma"
                )
            named = zip(self.columns, cells, strict=False)
            yield line, {name: cell for name, cell in named if name and not NOTHING.fullmatch(cell)}

    def mention_unused(self, advice: str = "", also: Collection[str] = ()) -> None:
        """Log a note that names the columns that were ignored: unknown ones, and `also`."""
        unused = [
            h
            for h, column in zip(self.headings, self.columns, strict=True)
            if h and (not column or column in also)
        ]
        if unused:
            names = ", ".join(map(brief, unused))
            logging.getLogger("arena").warning(f"note: {self.path}: not using {names}{advice}")


def _without_points(cells: list[str]) -> list[str]:
    """Remove points that mark thousands, as the one in `1.000` must do beside `500`."""
    if any(cell and not re.search(r"\.\d{3}", cell) for cell in cells):
        return [cell.replace(".", "") if unclear_mark(cell) == "." else cell for cell in cells]
    return cells


def _guess_level_headings(first: list[str]) -> list[str]:
    if len(split_level(first[0])) > 1:
        return ["blinds", "ante"]
    # A first column that starts at 1 may count the levels.
    return ["sb", "bb", "ante"] if first[0] not in ("", "1") and any(first[1:]) else []


def _without_breaks(sheet: Sheet) -> dict[int, Row]:
    """Return the rows that are levels, leaving out those that a column marks as breaks."""
    rows: dict[int, Row] = {}
    before: list[str | None] = []
    for line, row in sheet.rows.items():
        stakes = [row.get(column) for column in STAKES]
        has_stakes = any(re.search("[1-9]", cell or "") for cell in [*stakes, row.get("ante")])
        flag, kind, mark = (row.get(column, "") for column in ("is_break", "type", "break"))
        if TICKED.fullmatch(flag) or ASIDE.search(f"{flag} {kind}"):
            continue
        named = any(map(ASIDE.search, sheet.lines[line]))
        if not has_stakes and (named or TICKED.fullmatch(mark) or re.search("[1-9]", mark)):
            continue
        if TICKED.fullmatch(mark) or ASIDE.fullmatch(mark):
            if stakes == before:
                continue
            raise sheet.refuse(
                line,
                "is marked as a break but has stakes of its own; name the column "
                '"Is break" if the row is a break, or "Break after" if one follows it',
            )
        rows[line], before = row, stakes
    if not rows:
        raise InputError(f"{sheet.path} has only breaks")
    return rows


def _column_in_hands(sheet: Sheet, rows: dict[int, Row]) -> str:
    """Return the column of durations that counts hands, or "". If it does, all of it must."""
    for column in () if "hands" in sheet.columns else ("duration", "time"):
        durations = {line: row[column] for line, row in rows.items() if column in row}
        if any(map(IN_HANDS.search, durations.values())):
            break
    else:
        return ""
    for line, text in durations.items():
        if not IN_HANDS.search(text):
            raise sheet.refuse(
                line, f'{column} = {brief(text)}: others are in hands, so write it as "30 hands"'
            )
    return column


def _without_words(row: Row, in_hands: str) -> Row:
    """Return the cells that hold numbers, with `No ante` as 0 and `30 hands` as 30."""
    cells = {key: cell for key, cell in row.items() if key not in ("level", *REMARK_COLUMNS)}
    if in_hands in row:
        cells["hands"] = row[in_hands]
    for column, cell in cells.items():
        if column == "hands":
            cells[column] = IN_HANDS.sub("", cell)
        elif column == "blinds":
            cells[column] = NO_ANTE.sub("/0", cell)
        elif column in ("ante", "big_blind_ante"):
            cells[column] = "0" if NO_ANTE.fullmatch(cell) else ANTE_WORD.sub("", cell)
    return cells


def _stakes(sheet: Sheet, line: int, row: Row) -> Row:
    for column, cell in row.items():
        if is_date(cell):
            raise sheet.refuse(
                line,
                f"{column} = {brief(cell)}: looks like a date, which a spreadsheet makes of "
                "blinds such as 5/10; give each blind, and any ante, a column of its own",
            )
    stakes = dict(row)
    parts = split_level(stakes.pop("blinds")) if "blinds" in stakes else []
    if "big_blind_ante" in stakes:
        stakes["ante"] = stakes.pop("big_blind_ante")
    both = dict(zip(("small_blind", "big_blind", "ante"), parts, strict=False))
    if parts and (len(parts) not in (2, 3) or both.keys() & stakes.keys()):
        raise sheet.refuse(line, f"blinds = {brief(row['blinds'])}: give them once, as in 10/20")
    stakes |= both
    blinds = {"small_blind", "big_blind"}
    if len(blinds & stakes.keys()) == 1 and blinds <= set(sheet.columns):
        raise sheet.refuse(line, "has one blind without the other")
    if not stakes.keys() - {"hands"}:
        raise sheet.refuse(line, "has no stakes")
    return stakes


def _minutes(sheet: Sheet, rows: dict[int, Row], column: str) -> dict[int, float]:
    """Return each level's minutes, by line, from a column whose heading may name another unit."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", sheet.headings[sheet.columns.index(column)])
    unit, minutes = next(filter(None, map(unit_named, words)), "m"), {}
    for line, text in ((line, row[column]) for line, row in rows.items() if column in row):
        try:
            minutes[line] = read_minutes(text, unit)
        except ValueError as error:
            raise sheet.refuse(line, f"{column} = {brief(text)}: {error}") from None
    if column == "time" and len(minutes) > 1 and all(a < b for a, b in pairwise(minutes.values())):
        raise InputError(
            f"{sheet.path}: its times keep rising, so they may be when the levels start; "
            'put their lengths in a column called "Minutes"'
        )
    if minutes and (
        untimed := [line for line in rows if not rows[line].keys() & {column, "hands"}]
    ):
        logging.getLogger("arena").warning(
            f"note: {sheet.path}, {sheet.unit} {untimed[0]}: a level without a length lasts "
            "minutes_per_level, or else hands_per_level"
        )
    return minutes


def _levels(sheet: Sheet, timed: bool) -> dict[str, Any]:
    if {"ante", "big_blind_ante"} <= set(sheet.columns):
        raise InputError(f"{sheet.path} has both antes and big-blind antes; keep one of them")
    given = _without_breaks(sheet)
    in_hands = _column_in_hands(sheet, given)
    rows = {
        line: _stakes(sheet, line, _without_words(row, in_hands)) for line, row in given.items()
    }
    cells = [(line, column) for line, row in rows.items() for column in row]
    texts = _without_points([rows[line][column] for line, column in cells])
    levels: dict[int, dict[str, float]] = {line: {} for line in rows}
    for (line, column), text in zip(cells, texts, strict=True):
        try:
            levels[line][column] = read_whole(text, int(column != "ante"), MAX_CHIPS)
        except ValueError as error:
            raise sheet.refuse(line, f"{column} = {brief(text)}: {error}") from None
    last = None
    for line, row in given.items():
        level = levels[line]
        if level.get("small_blind", 0) > level.get("big_blind", MAX_CHIPS):
            raise sheet.refuse(line, "the small blind is above the big one; is a comma astray?")
        number = exact_number(row.get("level"))
        if number is not None and last is not None and number <= last:
            raise sheet.refuse(line, f"level {number} comes after level {last}")
        last = number
    times = [column for column in TIME_COLUMNS if column in sheet.columns and column != in_hands]
    advice = "; a level lasts hands_per_level hands, or those in a column of hands"
    if timed and times and not in_hands:
        for line, minutes in _minutes(sheet, given, times.pop(0)).items():
            levels[line]["minutes"] = minutes
        advice = ""
    elif times and not in_hands:
        advice += ", unless you set hands_per_hour"
    marks_breaks = any(ASIDE.search(row.get("type", "")) for row in sheet.rows.values())
    sheet.mention_unused(advice, [*times, *["type"] * (not marks_breaks)])
    implied = {"big_blind_ante": True} if "big_blind_ante" in sheet.columns else {}
    return {"levels": list(levels.values()), **implied}


def _guess_prize_headings(first: list[str]) -> list[str]:
    return ["place", "prize"] if any(first[1:]) else ["prize"]


def _count_places(sheet: Sheet, line: int, text: str, place: int) -> int:
    """Return how many places a row covers from `place` on: three for `4-6`."""
    ends = [PLACES.fullmatch(end.strip()) for end in re.split(r"[-\u2013]|to", text)]
    numbers = [int(end[1]) for end in ends if end]
    if len(numbers) != len(ends) or len(ends) > 2 or not place == numbers[0] <= numbers[-1]:
        raise sheet.refuse(line, f"place = {brief(text)}: must be {place}, or a range from {place}")
    if numbers[-1] > MAX_ENTRANTS:
        raise sheet.refuse(line, f"place = {brief(text)}: the limit is {MAX_ENTRANTS:,}")
    return numbers[-1] - place + 1


def _prizes(sheet: Sheet, key: str) -> list[str]:
    own, other = ("share", "prizes") if key == "payouts" else ("money", "payouts")
    column = next((name for name in (own, "prize") if name in sheet.columns), None)
    if column is None:
        raise InputError(f"{sheet.path} has no column for {key}; give it as {other} instead")
    texts = [row.get(column, "") for row in sheet.rows.values()]
    prizes: list[str] = []
    for (line, row), text in zip(
        sheet.rows.items(), texts if key == "payouts" else _without_points(texts), strict=True
    ):
        is_share, is_money = percentage(text) is not None, exact_number(text) is not None
        if not (is_share if key == "payouts" else is_money):
            what = "a percentage" if key == "payouts" else "an amount of money"
            hint = f"; is this a table of {other}?" * (is_share or is_money)
            raise sheet.refuse(
                line, f"{brief(text)} is not {what}{hint}" if text else "has no prize"
            )
        has_places = "place" in sheet.columns
        place = len(prizes) + 1
        prizes += [text] * (
            _count_places(sheet, line, row.get("place", ""), place) if has_places else 1
        )
    sheet.mention_unused()
    return prizes
