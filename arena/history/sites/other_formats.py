"""Naming text that is not an English hand of PokerStars or GGPoker."""

import re

_SITES = {
    "Full Tilt Poker": r"Full ?Tilt ?Poker",
    "888poker": r"888poker|888\.[a-z]+|Pacific Poker|Cassava|#Game No ?:",
    "partypoker": r"\*{5} Hand History [Ff]or Game|[Pp]arty ?[Pp]oker",
    "Winamax": r"Winamax Poker",
    "iPoker": r"<session sessioncode|<game gamecode|^GAME #[0-9]+",
    "the Winning Poker Network": r"^Game started at:|^(?:Game )?Hand #[0-9]+ - ",
    "Ignition or Bovada": r"(?:Ignition|Bovada|Bodog)\S* Hand #",
    "CoinPoker": r"CoinPoker Hand",
    "Unibet": r"Unibet Hand|^Game #[0-9]+: Table",
    "Absolute Poker": r"^Stage #[0-9]+",
    "Ongame": r"\*{5} History for hand",
    "Betfair": r"Betfair Poker",
    "Merge": r"<description type=",
    "Microgaming": r"<Game hhversion",
}
_SEAT_WORDS = {
    "German": "Platz|Sitz",
    "French": "Siège|Place",
    "Spanish": "Asiento",
    "Portuguese": "Lugar|Assento",
    "Italian": "Posto",
    "Dutch": "Stoel|Plaats",
    "Polish": "Miejsce",
    "Russian": "Место|Ìåñòî",
    "Ukrainian": "Місце",
    "Chinese": "座位",
    "Japanese": "シート",
}
_IN_ENGLISH = "only English is read, so set the client to save hand histories in English"


def other_language(text: str) -> str:
    """Say which language a history is in, or return "" if nothing shows that it is not English."""
    for language, words in _SEAT_WORDS.items():
        if re.search(rf"^(?:{words}) ?[0-9]+ ?[:\uff1a]", text, re.MULTILINE):
            return f"it is in another language, {language}; {_IN_ENGLISH}"
    seats = re.findall(r"^(\w+) ?[0-9]{1,2} ?: .*\(.*[0-9].*\)$", text, re.MULTILINE)
    if len(seats) > 1 and "Seat" not in seats and " in chips" not in text:
        return f"it is in another language; {_IN_ENGLISH}"
    return ""


def what_it_is(text: str) -> str:
    """Say why some text, which has no header that we know, is not read."""
    site = next((site for site, mark in _SITES.items() if re.search(mark, text, re.MULTILINE)), "")
    if site:
        return f"it is from another site, {site}; only PokerStars and GGPoker are read"
    if re.search(r"^(?:PokerStars )?Tournament #[0-9]+, ", text, re.MULTILINE):
        return "it is a tournament's summary, which has no hands"
    if re.search(r"^variant *=", text, re.MULTILINE):
        return "it is a PHH file, which arena verify reads"
    if language := other_language(text):
        return language
    if re.match(r"(?:PokerStars|Poker) (?:Zoom )?(?:Hand|Game)(?: #.*)?$", text, re.MULTILINE):
        return "its header is cut off, or cannot be read"
    if found := re.match(r"(?!PokerStars)(\w[\w .]{1,30}) (?:Hand|Game) #\w+", text):
        return f"it is from another site, {found[1]}; only PokerStars and GGPoker are read"
    if re.search(r"^\*\*\* [A-Z ]+ \*\*\*|: (?:posts|folds|shows)\b", text, re.MULTILINE):
        return "it is a part of a hand, cut off from its header"
    if re.match(r".*PokerStars.*[0-9]{6}", text):
        return f"it is from PokerStars, but seems to be in another language; {_IN_ENGLISH}"
    return "it is not a hand history of PokerStars or GGPoker"
