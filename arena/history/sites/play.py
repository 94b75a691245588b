"""Reading the lines of a site's hand from its posts to its summary."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from arena.config.variants import LIMIT_CAP
from arena.history.record import HandAction, HandRecord
from arena.history.sites.dealing import Dealing
from arena.history.sites.forced_bets import POSTS, ForcedBets, Post
from arena.history.sites.outcome import RUNS, Outcome
from arena.history.sites.tokens import AMOUNT, BadHand, cards_of, chips_of

SUMMARY = "*** SUMMARY ***"
BEFORE_THE_DEAL = "this comes before the deal"
_WAGER = re.compile(
    rf"({'|'.join(POSTS)}|calls|bets|raises {AMOUNT} to|completes it to|brings[ -]in(?: low)? for)"
    rf" ({AMOUNT})( and is all-in| and has reached the {AMOUNT} cap)?"
)
_WITH_CARDS = re.compile(
    r"(folds|checks|shows|mucks(?: hand)?|stands pat(?: on)?|discards ([0-9]) cards?"
    r"|doesn't show hand)"
    r"(?: \[([^\]]*)\])?(?: +\(.*\))?"
)
_HEADING = re.compile(r"\*\*\* ([A-Za-z0-9 ]+) \*\*\*(?: \[([^\]]*)\](?= \[))?(?: \[([^\]]*)\])?")
_DEALT = re.compile(r"(?: \[([^\]]*)\](?= \[))? \[([^\]]*)\]")
_RETURNED = re.compile(rf"Uncalled bet \(({AMOUNT})\) returned to (.+)")
_CASH_DROP = re.compile(rf"Cash Drop to Pot ?: total ({AMOUNT})")
_FLOP_STREETS = {"HOLE CARDS": 0, "FLOP": 1, "TURN": 2, "RIVER": 3}
_STUD_STREETS = {"3rd STREET": 0, "4th STREET": 1, "5th STREET": 2, "6th STREET": 3, "RIVER": 4}
_DRAW_STREETS = {"DEALING HANDS": 0, "DRAW": 1, "FIRST DRAW": 1, "SECOND DRAW": 2, "THIRD DRAW": 3}
# Lines that move no chip and deal no card. They may be about somebody who has no seat.
_NOISE = re.compile(
    r"(?: said, \".*|: (?:sits out|is sitting out|Chooses to EV Cashout)"
    r"| (?:joins the table at seat #[0-9]+|leaves the table|has returned|is sitting out"
    r"|is (?:dis)?connected|has (?:dis|re)connected|has timed out(?: while .+)?"
    r"|will be allowed to play after the button|was removed from the table.*"
    r"|wins an? .*(?:entry|ticket|seat|Ticket).*)"
    r"|^(?:No low hand qualified|Betting is capped|Pair on board - a double bet is allowed"
    r"|The deck is reshuffled|All players have agreed to skip the break.*))$"
)


class Move(NamedTuple):
    """What a line says that a player did."""

    take: Callable[["Play", int, "Move"], None]  # the method that plays it
    verb: str
    amount: int = 0  # of chips, or of cards that are discarded
    all_in: bool = False
    cards: tuple[int, ...] = ()


@lru_cache(maxsize=2**14)
def _move(words: str, scale: int) -> Move | None:
    """Read what follows a player's name and colon. Most such texts recur, so they are cached."""
    if found := _WAGER.fullmatch(words):
        verb = POSTS.get(found[1]) or found[1].replace("-", " ").partition(" ")[0]
        take = Play.post if verb in POSTS else Play.wager
        return Move(take, verb, chips_of(found[2], scale), bool(found[3]))
    if found := _WITH_CARDS.fullmatch(words):
        verb = found[1].partition(" ")[0]
        return Move(_TAKERS[verb], verb, int(found[2] or 0), False, cards_of(found[3] or ""))
    return None


_action = lru_cache(maxsize=2**14)(HandAction)


class Play:
    """Turns a hand's lines into its record's actions, and keeps the site's account of the chips.

    Only what the engine cannot see is checked here, such as the amount that a call is said to be.
    """

    def __init__(self, record: HandRecord) -> None:
        assert record.site
        self.record, self.plan = record, record.game.variant.plan
        self.players = {name: player for player, name in enumerate(record.names)}
        cap, count = record.site.cap, len(record.names)
        stacks = record.starting_stacks
        self.stacks = [min(stack, cap) for stack in stacks] if cap else stacks
        self.paid, self.returned, self.bets = [0] * count, [0] * count, [0] * count
        self.live, self.posts = [True] * count, list[Post]()
        self.street, self.highest, self.raises, self.most_raises = -1, 0, 0, 0
        self.bring_in_is_short = False
        self.dealing, self.outcome = Dealing(record), Outcome(record)
        self.line = 0
        self.lines_of_actions: dict[int, int] = {}

    def read(self, lines: list[str], start: int, end: int) -> None:
        players, scale = self.players, self.record.scale
        try:
            for self.line, line in enumerate(lines[start:end], start):
                name, _, words = line.rpartition(": ")
                if name in players and (move := _move(words, scale)):
                    move.take(self, players[name], move)
                else:
                    self._take_other(line)
        except BadHand as error:
            raise BadHand(str(error), error.line or self.line) from None
        self._finish()

    def _named(self, text: str) -> list[str]:
        """Return the players' names that a text starts with, the longest first."""
        return sorted(filter(text.startswith, self.players), key=len, reverse=True)

    def _take_other(self, line: str) -> None:
        if line.startswith("*** ") and (found := _HEADING.fullmatch(line)):
            return self._take_heading(found[1], found[2] or "", found[3] or "")
        if line.startswith("Dealt to ") and self._take_deal(line[len("Dealt to ") :]):
            return None
        if line.startswith("Uncalled") and (found := _RETURNED.fullmatch(line)):
            for name, player in self.players.items():
                if name.rstrip() == found[2]:
                    self.returned[player] += chips_of(found[1], self.record.scale)
                    return None
        for name in self._named(line):
            player, words = self.players[name], line[len(name) :]
            if words.startswith(": ") and (move := _move(words[2:], self.record.scale)):
                return move.take(self, player, move)
            if self.outcome.read_line(player, words):
                return None
        if self.street < 0 and (found := _CASH_DROP.fullmatch(line)):
            self.record.carried += chips_of(found[1], self.record.scale)
        elif not (
            _NOISE.search(line)
            or self.outcome.read_split_bounty(line)
            or self.outcome.read_of_stranger(line)
        ):
            if _move(line.rpartition(": ")[2], self.record.scale) or " collected " in line:
                raise BadHand("this is by somebody who has no seat in the hand")
            raise BadHand("this line is not understood")
        return None

    def _take_deal(self, text: str) -> bool:
        if self.street < 0:
            return False
        if text in self.players:  # GGPoker lists everybody, without their cards
            return True
        name, _, cards = text.rpartition(" [")
        if name in self.players and cards.endswith("]"):
            self.dealing.name_cards(self.players[name], self.street, (), cards_of(cards[:-1]))
            return True
        for name in self._named(text):
            if found := _DEALT.fullmatch(text, len(name)):
                before, new = cards_of(found[1] or ""), cards_of(found[2])
                self.dealing.name_cards(self.players[name], self.street, before, new)
                return True
        return False

    def _take_heading(self, title: str, before: str, new: str) -> None:
        if title.endswith(("SHOW DOWN", "SHOWDOWN")) and not new:
            return
        plan, run = self.plan, 0
        streets = _DRAW_STREETS if plan.has_draws else _STUD_STREETS
        if plan.board_cards:
            streets, (first, _, rest) = _FLOP_STREETS, title.partition(" ")
            if first in RUNS:
                run, title = RUNS.index(first), rest
        if streets.get(title, len(plan.streets)) >= len(plan.streets):
            raise BadHand("this game has no such street")
        if not run:
            if streets[title] != self.street + 1:
                raise BadHand("this street is out of order")
            self._next_street(shared=bool(new))
        if new:
            self.dealing.deal_board(run, cards_of(before), cards_of(new))
            self.lines_of_actions.setdefault(len(self.record.actions) - 1, self.line)

    def _next_street(self, shared: bool = False) -> None:
        """Start a street. Stud's last card is `shared` if too few are left to go round."""
        self.street += 1
        if self.street:
            self.bets, self.highest, self.raises = [0] * len(self.bets), 0, 0
        else:
            forced = ForcedBets(self.record, self.stacks, self.posts)
            self.paid, self.bets = forced.paid, forced.bets
            self.highest = max(self.record.blinds + self.record.posts)
            self.raises = int(self.highest > 0)
        street = self.plan.streets[self.street]
        if (count := street.down + street.up) and not shared:
            self.dealing.deal(compress(self.record.players, self.live), count)

    def post(self, player: int, move: Move) -> None:
        if self.street >= 0:
            raise BadHand("this comes after the deal")
        if move.amount:  # a player who is all in on the ante may be said to post a blind of 0
            self.posts.append(Post(move.verb, player, move.amount, move.all_in, self.line))

    def fold(self, player: int, move: Move) -> None:
        if self.street < 0:
            raise BadHand(BEFORE_THE_DEAL)
        self.live[player] = False
        self.lines_of_actions[len(self.record.actions)] = self.line
        self.record.actions.append(_action("fold", player))
        if move.cards:
            self.dealing.reveal(player, move.cards)

    def show(self, player: int, move: Move) -> None:
        self.dealing.show(player, move.cards)

    def muck(self, player: int, move: Move) -> None:
        self.dealing.reveal(player, move.cards)
        if self.live[player] and player not in self.dealing.mucked:
            self.dealing.mucked.append(player)

    def keep_hidden(self, player: int, move: Move) -> None:
        """Take the line of a winner who does not show, which changes nothing."""

    def draw(self, player: int, move: Move) -> None:
        if not self.plan.has_draws or self.street < 0:
            raise BadHand("there is no draw here")
        if not self.street:  # a game with one draw has no heading for it
            self._next_street()
        self.lines_of_actions[len(self.record.actions)] = self.line
        self.dealing.discard(player, move.amount, move.cards if move.amount else (), sum(self.live))

    def wager(self, player: int, move: Move) -> None:
        if self.street < 0:
            raise BadHand(BEFORE_THE_DEAL)
        self.lines_of_actions[len(self.record.actions)] = self.line
        self.record.actions.append(self._wager(player, move))

    def _wager(self, player: int, move: Move) -> HandAction:
        _, verb, amount, all_in, _ = move
        bets = self.bets
        total = amount if verb in ("raises", "completes") else bets[player] + amount
        self.paid[player] += total - bets[player]
        left, bets[player] = self.stacks[player] - self.paid[player], total
        if left < 0 or (all_in and left):
            raise BadHand("this does not fit the player's stack")
        if verb == "brings":
            self.record.bring_in = self.highest = total
            self.bring_in_is_short = not left
            return _action("bring-in", player)
        if verb in ("calls", "checks"):
            if self.bring_in_is_short and total > self.highest:  # this shows its full size
                self.record.bring_in = self.highest = total
            # The last player need only match what a short blind could post.
            if total > self.highest or (left and total < max(bets)):
                raise BadHand("this is not the amount to call")
            return _action("call", player)
        return self._raise(player, total)

    def _raise(self, player: int, total: int) -> HandAction:
        if total <= self.highest:
            raise BadHand("this is no more than the bet before it")
        if self.plan.has_bring_in and not self.record.bring_in:
            self.record.bring_in = max(min(self.record.small_bet // 4, total - 1), 1)
        before, self.highest, self.bring_in_is_short = self.highest, total, False
        for other, live in enumerate(self.live):
            most = self.stacks[other] - self.paid[other] + self.bets[other]
            if live and other != player and most > before:
                self.raises += 1
                self.most_raises = max(self.most_raises, self.raises)
                return _action("raise", player, total)
        return _action("call", player)  # sites allow a raise that nobody can answer, and return it

    def _finish(self) -> None:
        record, count = self.record, len(self.live)
        if self.street < 0:
            raise BadHand("no cards are dealt in it")
        if self.plan.has_bring_in and not record.bring_in:  # nobody had chips to bring it in with
            record.bring_in = max(record.small_bet // 4, 1)
        if record.big_bet and count > 2 and self.most_raises <= LIMIT_CAP + 1:
            record.raise_cap = LIMIT_CAP

    def add_showdown(self) -> None:
        """End the record's actions, once the summary has given the last of the cards."""
        if not self.dealing.shown and not self.dealing.mucked:
            return
        holders = zip(self.live, self.stacks, self.paid, self.returned, strict=True)
        active = [stack > paid - back for live, stack, paid, back in holders if live]
        before = len(self.record.actions)
        start = self.dealing.add_showdown(self.live, not all(active), sum(active) < 2)
        added = len(self.record.actions) - before
        lines = self.lines_of_actions.items()
        self.lines_of_actions = {index + added * (index >= start): line for index, line in lines}


_TAKERS = {
    "folds": Play.fold,
    "checks": Play.wager,
    "shows": Play.show,
    "mucks": Play.muck,
    "doesn't": Play.keep_hidden,
    "stands": Play.draw,
    "discards": Play.draw,
}
