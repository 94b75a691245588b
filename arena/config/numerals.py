"""Numbers, and lists of them, as people type them and spreadsheets save them."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, cast

MAX_NUMBER = 10**40
CURRENCY = re.compile(r"(?:\b(?:US|[ACR]))?\$|[€£¥₹₽]|\b(?:USD|EUR|GBP|CAD|AUD|CHF)\b", re.I)
SCALES = {"": 1, "k": 10**3, "m": 10**6}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"

_NUMBER = re.compile(
    r"""(?P<sign>[-+]?) (?=[.,]?\d)
        (?: (?P<grouped>[1-9]\d{0,2} (?P<mark>[,.\s_'\u2019]) \d{3} (?:(?P=mark)\d{3}){0,9})
          | (?P<plain>\d{0,30}) )
        (?: (?!(?P=mark)) [.,] (?P<decimals>\d{0,30}) (?<!,) )?
        (?: e(?P<exponent>[-+]?\d{1,2}) | \s?(?P<scale>[km]) )?""",
    re.VERBOSE | re.IGNORECASE,
)
_SURE_SEPARATOR = r"[;/\n\t]|(?<=%)[,\s]|(?<=[\d%])[-\u2013](?=\d)"


class ThreeDecimals(float):
    """A number that a TOML file gave as `10.000`. It still prints so, for `unclear_mark`."""

    def __repr__(self) -> str:
        return f"{self:.3f}"


def toml_float(text: str) -> float:
    """Parse a TOML float, remembering if its point could have been a thousands mark."""
    return ThreeDecimals(text) if unclear_mark(text) else float(text)


def _bare(text: str) -> str:
    return CURRENCY.sub("", text, count=1).strip()


def unclear_mark(value: Any) -> str:
    """Return the point or comma in `1.500` or `1,500`, which countries read differently, or ""."""
    text = _bare(str(value)) if isinstance(value, str | ThreeDecimals) else ""
    found = re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}\s?[kKmM]?", text)
    return found[1] if found else ""


def two_readings(value: Any) -> str:
    """Return the message for an ambiguous number, with a clear way to write each reading."""
    whole, rest = re.split("[.,]", _bare(str(value)))
    return f"could be read in two ways; write {whole}{rest} or {whole}.{rest[:3]}0{rest[3:]}"


def exact_number(value: Any) -> Fraction | None:
    """Read a number, or text such as `1,500`, `2,50 €` or `10k`, exactly. Otherwise return None.

    Where the text could be read both ways, a point is a decimal mark and a comma is not.
    """
    number: Fraction | None = None
    if isinstance(value, str):
        number = _written_number(_bare(value))
    elif isinstance(value, Decimal):
        number = Fraction(value) if value.is_finite() and abs(value.adjusted()) < 100 else None
    elif isinstance(value, Real) and not isinstance(value, bool):
        number = Fraction(str(value)) if abs(cast(float, value)) < MAX_NUMBER else None
    return number if number is not None and abs(number) < MAX_NUMBER else None


def _written_number(text: str) -> Fraction | None:
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    whole, decimals = re.sub(r"\D", "", found["grouped"] or found["plain"]), found["decimals"] or ""
    if re.fullmatch(r"\d{4,},\d{3}", text):  # a thousands mark may be missing
        return None
    if found["mark"] == "." and found["grouped"].count(".") == 1 and not decimals:
        whole, decimals = found["grouped"].split(".")
    number = Fraction(f"{found['sign']}{whole}.{decimals}e{found['exponent'] or 0}")
    return number * SCALES[(found["scale"] or "").lower()]


def percentage(value: Any) -> Fraction | None:
    """Read the number in `65`, `65%`, `33,333 %` or `2/3`. It has no thousands or currency."""
    if not isinstance(value, str):
        return exact_number(value)
    if found := re.fullmatch(r"\s*(\d{1,9})\s*/\s*([1-9]\d{0,8})\s*", value):
        return Fraction(int(found[1]), int(found[2]))
    text = value.strip().removesuffix("%").replace(",", ".")
    return None if CURRENCY.search(text) else exact_number(text)


def is_date(text: str) -> bool:
    """Return whether text is a date, which is what a spreadsheet makes of blinds such as 5/10.

    `5/10/25` counts as one, since an ante is seldom above the big blind, but `5/10/10` does not.
    """
    if re.fullmatch(rf"\d\d?[-/. ]{MONTH}.*|{MONTH}[-/. ]\d.*|\d{{4}}-\d\d-\d\d.*", text, re.I):
        return True
    found = re.fullmatch(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d\d|(?:19|20)\d\d)(?: \d+:.*)?)?", text)
    if not found:
        return False
    first, second, year = int(found[1]), int(found[3]), int(found[4] or 0)
    padded = found[2] != "." and "0" in (found[1][0], found[3][0])
    return 1 <= min(first, second) <= 12 and max(first, second) <= 31 and (padded or year > second)


def split_numbers(text: str, min_items: int = 1) -> list[str]:
    """Split text such as `65,35`, `65% 35%`, `50-30-20` or `62,5; 37,5` into its items.

    Raises ValueError if it could also be a different list, of at least `min_items` numbers.
    """
    text = re.sub(r"(?<=[$€£])\s+(?=\d)|(?<!\s)\s+(?=%)", "", text.strip().strip("[]()").strip())
    text = text.rstrip(",")
    if re.fullmatch(r"\d+/\d+([,;\s]+\d+/\d+)+", text):
        return _split(r"[,;\s]", text)
    if re.search(_SURE_SEPARATOR, text):
        return [item.removesuffix(",") for item in _split(_SURE_SEPARATOR, text)]
    spaced = len(items := _split(r",\s", text)) > 1
    if not spaced:
        items = text.split()
    if len(items) == 1:
        items = items[0].split(",")
    # In `50,30, 20` and `500,300, 200` the first comma may part two numbers.
    commas = [_bare(item) for item in items if "," in item]
    if (
        not all(re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", item) for item in commas)
        or (commas and all(re.fullmatch(r"\d{3}(,[1-9]\d\d)+", item) for item in commas))
        or (not spaced and len(items) > min_items and _could_be_thousands(items))
    ):
        raise ValueError(
            "could be read in two ways; leave out any thousands marks, or put semicolons "
            'between the numbers, as in "1,500; 900"'
        )
    return items


def _split(separator: str, text: str) -> list[str]:
    return [item.strip() for item in re.split(separator, text) if item.strip()]


def _could_be_thousands(items: list[str]) -> bool:
    """Return whether the commas could mark thousands, as in `5,000` but not `50,100,200`."""
    digits = [_bare(item).partition(".")[0] for item in items]
    if any(re.fullmatch(r"0\d\d", item) for item in digits):
        return True
    lengths = "".join(str(min(len(item), 4)) if item != "0" else "0" for item in digits)
    return "4" not in lengths and bool(re.search(r"13|^(23){2,}$", lengths))
