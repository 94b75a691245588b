"""What a site says that a hand paid: pots, cash-outs, bounties and places, and its summary."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from arena.history.record import HandRecord
from arena.history.sites.dealing import Dealing
from arena.history.sites.tokens import AMOUNT, BadHand, cards_of, cents_of, chips_of

RUNS = ("FIRST", "SECOND", "THIRD")
# A prize is money, or play money, or else something in words, such as a ticket.
_PRIZE = rf"(?:({AMOUNT})(?: (?:USD|EUR|GBP))?|T\${AMOUNT}|.*?[A-Za-z]{{2}}.*?)"
_FINISH = (
    r" finished the tournament(?: in ([0-9]{1,7})(?:st|nd|rd|th) place)?"
    rf"(?: and received {_PRIZE})?\.?"
)
_PURCHASE = rf" (?:re-buys|takes the add-on) and receives ([0-9,]+) chips(?: for {_PRIZE})?\.?"
_OF_ANYBODY = re.compile(rf".+?(?:({_FINISH})|{_PURCHASE})")
_TOTAL = re.compile(
    rf"Total pot ({AMOUNT})((?: (?:Main|Side) pot(?:-[0-9]+)? {AMOUNT}\.)*)"
    rf"((?: +\| [A-Z][A-Za-z ]* {AMOUNT})*)"
)
_AMOUNTS = re.compile(rf"(?<= ){AMOUNT}")
_BOARD = re.compile(rf"(?:({'|'.join(RUNS)}) )?Board \[([^\]]*)\]")
_RUN_COUNT = re.compile(r"Hand was run (?:(twice|two times)|three times)")
_FATE = re.compile(
    r"(?: \([a-z /]+\))* ?(?:folded (?:before|on|after) [\w ]+(?: \(didn't bet\))?"
    r"(?: \[[^\]]*\])?|mucked|"
    rf"(?:showed|mucked) \[([^\]]*)\].*|(?:collected|won) \({AMOUNT}\).*)\"?"
)
_FOLDED = (
    *("folded before Flop (didn't bet)", "folded before Flop"),
    *("folded on the Flop", "folded on the Turn", "folded on the River"),
)
_WON = re.compile(rf"(?:won|collected) \(({AMOUNT})\)")
_SPLIT_BOUNTY = re.compile(rf"(.+) split the ({AMOUNT}) bounty for eliminating .+")


@lru_cache(maxsize=2**12)
def _pot_and_fees(line: str, scale: int) -> tuple[int, int]:
    if not (found := _TOTAL.fullmatch(line)):
        raise BadHand("this total cannot be read")
    pot = chips_of(found[1], scale)
    parts, fees = (
        sum([chips_of(amount, scale) for amount in _AMOUNTS.findall(text)])
        for text in found.group(2, 3)
    )
    if parts and parts not in (pot, pot - fees):
        raise BadHand("the main and side pots do not add up to the total")
    return pot, fees


class Outcome:
    """Collects a hand's stated result. Lists are by player."""

    def __init__(self, record: HandRecord) -> None:
        assert record.site
        self.record, self.site, self.scale = record, record.site, record.scale
        self.collected = [0] * len(record.players)
        self.prices: dict[int, int] = {}  # of cash-outs that took the place of the pot
        self.pot: int | None = None
        self.stranger_finished = False

    def add(self, key: str, player: int, amount: int) -> None:
        """Add to a player's item in one of the site's lists."""
        if amount:
            values = getattr(self.site, key) or [0] * len(self.collected)
            values[player] += amount
            setattr(self.site, key, values)

    def _collects(self, player: int, amount: str) -> None:
        self.collected[player] += chips_of(amount, self.scale)

    def _cashes_out(self, player: int, price: str) -> None:
        self.prices[player] = self.prices.get(player, 0) + chips_of(price, self.scale)

    def _settles_cash_out(self, player: int, verb: str, amount: str) -> None:
        self.add("cash_outs", player, chips_of(amount, self.scale) * (-1 if "Pays" in verb else 1))

    def _finishes(self, player: int, place: str | None, prize: str | None) -> None:
        if self.site.places and self.site.places[player]:
            raise BadHand("this player has already finished")
        self.add("places", player, int(place or 0))
        self.add("prizes", player, cents_of(prize or "0"))

    def _wins(self, player: int, prize: str | None) -> None:
        self._finishes(player, "1", prize)

    def _wins_bounty(self, player: int, amount: str) -> None:
        self.add("bounties_won", player, cents_of(amount))

    def _buys(self, player: int, chips: str, price: str | None) -> None:
        self.add("chips_bought", player, chips_of(chips, 1))
        self.add("spent", player, cents_of(price or "0"))

    def read_line(self, player: int, words: str) -> bool:
        """Take what follows a player's name, and say whether it was a part of the result."""
        for pattern, take in _LINES:
            if found := pattern.fullmatch(words):
                take(self, player, *found.groups())
                return True
        return False

    def read_of_stranger(self, line: str) -> bool:
        """Take the finish or the rebuy of somebody who went broke before this hand."""
        found = _OF_ANYBODY.fullmatch(line)
        self.stranger_finished |= bool(found and found[1])
        return bool(found)

    def check_places(self) -> None:
        """Refuse a stranger's finish, if it may be that of a player whose name is damaged."""
        if not self.stranger_finished:
            return
        lists = self.record.finishing_stacks, self.site.places, self.site.chips_bought
        if not all(map(any, zip_longest(*lists))):
            raise BadHand("somebody with no seat finishes, and a player who is out does not")

    def read_split_bounty(self, line: str) -> bool:
        """Take a line that names all who share a bounty. Spare cents go to the first."""
        if not (found := _SPLIT_BOUNTY.fullmatch(line)):
            return False
        names, rest, winners = self.record.names, found[1] + ", ", []
        while rest:
            starts = [name + mark for name in names for mark in (", ", " and ")]
            if not (start := max(filter(rest.startswith, starts), key=len, default="")):
                return False
            winners.append(starts.index(start) // 2)
            rest = rest[len(start) :]
        each, spare = divmod(cents_of(found[2]), len(winners))
        for order, winner in enumerate(winners):
            self.add("bounties_won", winner, each + (order < spare))
        return True

    def _read_total(self, line: str) -> None:
        if self.pot is not None:
            raise BadHand("this is a second total")
        self.pot, self.record.rake = _pot_and_fees(line, self.scale)

    def _read_fate(self, player: int, words: str, dealing: Dealing) -> None:
        if not (found := _FATE.fullmatch(words)):
            raise BadHand("this line of the summary is cut off, or cannot be read")
        if found[1]:
            dealing.reveal(player, cards_of(found[1]))
        if self.prices or self.site.cash_outs or dealing.boards:
            return  # sites then put other amounts here than they paid
        won = sum([chips_of(amount, self.scale) for amount in _WON.findall(words)])
        if won != self.collected[player]:
            raise BadHand("the summary has other winnings than the player collected")

    def read_summary(self, lines: list[str], start: int, dealing: Dealing) -> int:
        """Check the summary that starts at this line, and return the line after its last."""
        record, boards = self.record, [dealing.board, *dealing.boards]
        unlisted = {f"Seat {seat}": player for player, seat in enumerate(record.seats)}
        end = start
        try:
            for end, line in enumerate(lines[start:], start):  # noqa: B007
                label, _, words = line.partition(": ")
                if (player := unlisted.pop(label, None)) is not None:
                    if not words.startswith(name := record.names[player]):
                        raise BadHand("the summary has another player in this seat")
                    if not words.endswith(_FOLDED):
                        self._read_fate(player, words[len(name) :], dealing)
                    elif self.collected[player]:
                        raise BadHand("the summary says that a player who collected had folded")
                elif line.startswith("Total pot"):
                    self._read_total(line)
                elif found := _BOARD.fullmatch(line):
                    # GGPoker gives only the new cards of a later run.
                    run, cards = RUNS.index(found[1] or RUNS[0]), cards_of(found[2])
                    whole = boards[run] if run < len(boards) else ()
                    if cards != (whole[-len(cards) :] if run else whole):
                        raise BadHand("this is not the board that was dealt")
                elif found := _RUN_COUNT.fullmatch(line):
                    if len(boards) != (2 if found[1] else 3):
                        raise BadHand("this is not the number of boards that were dealt")
                elif not re.fullmatch(r"Seat [0-9]+", label):  # or it is one that sat out
                    break
            else:
                end = len(lines)
        except BadHand as error:
            raise BadHand(str(error), end) from None
        if self.pot is None or unlisted:
            if end < len(lines):
                raise BadHand("its summary is cut off here, or this cannot be read", end)
            raise BadHand("it is cut off in its summary")
        return end


_LINES: list[tuple[re.Pattern[str], Callable[..., None]]] = [
    (re.compile(pattern), take)
    for pattern, take in (
        (rf" collected ({AMOUNT}) from (?:main |side )?pot(?:-[0-9]+)?", Outcome._collects),
        (
            rf" cashed out the hand for ({AMOUNT})(?: \| Cash Out Fee {AMOUNT})?",
            Outcome._cashes_out,
        ),
        (rf": (Receives Cashout|Pays Cashout Risk) \(({AMOUNT})\)", Outcome._settles_cash_out),
        (_FINISH, Outcome._finishes),
        (
            rf" wins the tournament(?: and receives {_PRIZE})?\.?(?: - congratulations!)?",
            Outcome._wins,
        ),
        (rf" wins the ({AMOUNT}) bounty for eliminating .+", Outcome._wins_bounty),
        (
            rf" wins ({AMOUNT}) for (?:eliminating|splitting the elimination of) .+",
            Outcome._wins_bounty,
        ),
        (_PURCHASE, Outcome._buys),
    )
]
