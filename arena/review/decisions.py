"""Recovering the view behind each decision of a finished tournament.

A hand record does not hold what a bot was shown. So the tournament is dealt again from its seed,
with every seat repeating its recorded actions, and the kernel shows each view as it did before.
No bot is run for this.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.bot.agent import Agent
from arena.bot.view import Context, Stream, View
from arena.config.values import cents
from arena.errors import BotError
from arena.history.record import HandAction
from arena.jobs.results.reader import ResultFolder, reading
from arena.jobs.results.tally import FINGERPRINTED
from arena.review.replay import TournamentRecord
from arena.seats.driver import Driver
from arena.seats.in_process import PythonSeats
from arena.seats.kernel_setup import new_tournaments
from arena.seats.lineup.player import LineUp, Player, read_stream
from arena.seats.lineup.spec import parse_spec
from arena.tournament.field_equity import value_entries

# `entry` counts through the tournaments that are played together. `chips` are won in the whole
# hand. `worth` is the entry's equity less what it has paid, in cents, as the hand began.
DECISION = np.dtype(
    [(key, np.int64) for key in ("entry", "hand", "street", "seat", "code", "chips")]
    + [("worth", np.float64)]
)
PLAIN_CODES = {"fold": action.FOLD, "call": action.CALL, "bring-in": action.CALL}
DECIDED = (*PLAIN_CODES, "raise", "discard")  # the kinds of action that a player chooses
NO_CONTEXT = Context(Stream(0), ())

# It is given a buffer of views, the offsets of some of them, and the code of each one's action.
OnViews = Callable[[bytes, list[int], list[int]], None]


class Repeater(Agent):
    """Keeps a seat outside the kernel. Defining `buy` brings its offers out too."""

    def buy(self, view: View) -> None:
        return None


@dataclass(slots=True)
class Part:
    """One player's part in one recorded hand."""

    stack: int
    chips: int
    codes: deque[int]


def code_of(move: HandAction) -> int:
    """Return the code of a recorded action, whose kind must be in `DECIDED`."""
    if move.kind == "raise":
        return action.RAISE_TO | move.total
    return action.DISCARD | sum(move.cards) if move.kind == "discard" else PLAIN_CODES[move.kind]


def _parts_of(tournament: TournamentRecord) -> dict[int, dict[int, Part]]:
    """Return each player's parts, by the player's id and then by the hand's number, in order."""
    parts: dict[int, dict[int, Part]] = defaultdict(dict)
    for hand in tournament.hands:
        stacks = zip(hand.starting_stacks, hand.finishing_stacks, strict=True)
        players = [Part(before, after - before, deque()) for before, after in stacks]
        for move in hand.actions:
            if move.kind in DECIDED:
                players[move.player].codes.append(code_of(move))
        for player, part in zip(hand.players, players, strict=True):
            parts[player][hand.number] = part
    return parts


class RepeatingSeats(PythonSeats):
    """Seats that repeat recorded actions, and note the decisions of the chosen bots."""

    def __init__(
        self,
        folder: ResultFolder,
        tournaments: Sequence[TournamentRecord],
        agents: Sequence[int],
        on_views: OnViews,
    ) -> None:
        super().__init__(folder.structure, _repeaters(folder), stop=True)
        self.tournaments, self.on_views = tournaments, on_views
        self.stored = np.concatenate([tournament.entries for tournament in tournaments])
        self.chosen: list[bool] = np.isin(self.stored["agent"], agents).tolist()
        self.parts: list[dict[int, Part]] = []
        for tournament in tournaments:
            with reading(tournament.file):
                by_player = _parts_of(tournament)
            self.parts += [by_player[player] for player in range(self.structure.entrants)]
        self.noted: list[tuple[int | float, ...]] = []
        self.opening_worth = np.zeros(len(self.stored))
        self.worths: dict[int, tuple[int, list[float]]] = {}  # by tournament: the latest hand's
        line_up = LineUp(list(self.players), list(range(len(self.players))))
        self.driver = Driver(
            self.structure,
            line_up,
            seed=folder.seed,
            first=0,
            count=len(tournaments),
            stop_on_fault=True,
            python=self,
        )
        self.spare = new_tournaments(self.structure, self.driver.setup_block, 1)
        self.spare_fields = [self.spare[0][key] for key in ("head", "equities", "entries")]

    def repeat(self, deals: NDArray[np.integer]) -> None:
        """Play the tournaments through, on their deals."""
        driver = self.driver
        driver.seat(deals, self.stored["agent"])
        try:
            driver.play()
        except BotError:  # a recorded action is not legal
            self.refuse(int(driver.slots["head"]["number"][driver.batch["slot"]]))

    def start(self, first_entry: int, slot: Any) -> None:
        self.opening_worth[first_entry : first_entry + self.structure.entrants] = self._value(slot)

    def end(self, first_entry: int, results: Any) -> None:
        stored = self.stored[first_entry : first_entry + len(results)]
        if any((results[key] != stored[key]).any() for key in FINGERPRINTED if key != "tournament"):
            self.refuse(first_entry // len(results))

    def refresh_payouts(self, key: int, slot: Any) -> None:
        """Do nothing, for no seat here reads its prizes."""

    def refuse(self, index: int) -> None:
        tournament = self.tournaments[index]
        with reading(tournament.file):
            raise ValueError(
                f"its actions do not give the result of tournament {tournament.number}"
            )

    def _value(self, slot: Any) -> list[float]:
        """Return each entry's worth. Valuing writes to a tournament, so it is done on a copy."""
        self.spare.view(np.uint8)[:] = np.frombuffer(slot.data, np.uint8)
        head, equities, entries = self.spare_fields
        value_entries(self.driver.setup, head)
        worths: list[float] = (equities - entries["paid"]).tolist()
        return worths

    def worths_at(self, index: int, hand: int, slot: int) -> list[float]:
        """Return each entry's worth as the current round of a tournament began."""
        if self.worths.get(index, (0,))[0] != hand:
            self.worths[index] = hand, self._value(self.driver.slots[slot])
        return self.worths[index][1]

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        answers, starts, codes = [], [], []
        for start, end, entry, offer, slot, _ in waiting:
            view = View(outbox[start:end], NO_CONTEXT)
            if offer:
                bought = self._bought(entry, view, self.driver.slots[slot])
                answers.append(action.CALL if bought else action.FOLD)
                continue
            (index, player), hand = divmod(entry, self.structure.entrants), view.hand_number
            part = self.parts[entry].get(hand) or Part(0, 0, deque())
            # A record also has the check of a player whom nobody could bet against.
            while view.drawing and part.codes and part.codes[0] == action.CALL:
                part.codes.popleft()
            if not part.codes:
                self.refuse(index)
            answers.append(code := part.codes.popleft())
            if self.chosen[entry]:
                worth = self.worths_at(index, hand, slot)[player]
                self.noted.append((entry, hand, view.street, view.seat, code, part.chips, worth))
                starts.append(start)
                codes.append(code)
        if starts:
            self.on_views(outbox, starts, codes)
        return answers

    def _bought(self, entry: int, view: View, slot: Any) -> bool:
        """Work out whether an offer was taken, which a hand record does not say."""
        now, stored = slot["entries"][entry % self.structure.entrants], self.stored[entry]
        if view.offer != "add-on":
            return bool(now["buy_ins"] < stored["buy_ins"])
        # An add-on is the last purchase. One that is free shows only in the next hand's stack.
        later = (part for hand, part in self.parts[entry].items() if hand > view.hand_number)
        grew = (part := next(later, None)) is not None and part.stack > view.stacks[view.seat]
        return grew or bool(now["paid"] < stored["paid"])


def _repeaters(folder: ResultFolder) -> list[Player]:
    """Return a stand-in for each bot, with the bot's own random stream, which a view carries."""
    with reading(folder.file):
        params = [parse_spec(spec).params if spec else {} for spec in folder.specs.values()]
        streams = [read_stream(given.get("stream", 0)) for given in params]
    pairs = zip(folder.names, streams, strict=True)
    return [Player(name, Repeater, {}, stream, None) for name, stream in pairs]


@dataclass(frozen=True)
class Decisions:
    """Some tournaments' decisions, with each entry's together and in the order of play."""

    rows: NDArray[np.void]  # of `DECISION`
    shown_at: NDArray[np.intp]  # each one's place among all the views that `on_views` was given
    entries: NDArray[np.void]  # each one's entry, as the folder stores it
    rewards: NDArray[np.float64]
    is_last: NDArray[np.bool_]


def decisions_of(
    folder: ResultFolder,
    tournaments: Sequence[TournamentRecord],
    deals: NDArray[np.integer],
    agents: Sequence[int],
    on_views: OnViews,
) -> Decisions:
    """Return the decisions that some bots made, and pass their views to `on_views` meanwhile."""
    seats = RepeatingSeats(folder, tournaments, agents, on_views)
    seats.repeat(deals)
    rows = np.array(seats.noted, DECISION)
    order = np.argsort(rows["entry"], kind="stable")
    rows = rows[order]
    entries = seats.stored[rows["entry"]]
    is_first, is_last = (np.diff(rows["entry"], **{end: -1}) != 0 for end in ("prepend", "append"))
    # As in the environments, the first reward includes any hands before the first decision.
    before = np.where(is_first, seats.opening_worth[rows["entry"]], rows["worth"])
    after = np.where(is_last, entries["prize"] - entries["paid"], np.roll(rows["worth"], -1))
    settings = folder.structure.settings
    buy_in = folder.structure.cost if settings.is_cash else cents(settings.buy_in)
    return Decisions(rows, order, entries, (after - before) / buy_in, is_last)
