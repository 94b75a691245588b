"""Small pieces of wording that every kind of output shares."""


def printable(text: object, keep: str = "") -> str:
    """Return the text with its control characters escaped, except those in `keep`."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in str(text))


def ordinal(place: int) -> str:
    """Return a finishing place as `1st`, `2nd` and so on."""
    endings = {} if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{place:,}{endings.get(place % 10, 'th')}"
