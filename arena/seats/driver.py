"""Driving the kernel's loop: its memory, its events, and the seats that wait outside it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.records import dtype_of, new_block
from arena.bot.view import Context, Stream, View
from arena.bot.view_record import ViewRecord
from arena.calculators.push_fold.all_ins import all_ins
from arena.cards.streams import key_for
from arena.config.structure import Structure
from arena.engine.state import TOURNAMENT_START
from arena.engine.view import view_size
from arena.errors import BotError
from arena.history.events import HandLog, PlayedHand
from arena.jit.decorator import prepare, unchecked
from arena.seats.answer_log import AnswerLog
from arena.seats.chart_seats import ChartSeats
from arena.seats.fault_messages import bot_error, exception_text, illegal_text, with_traceback
from arena.seats.in_process import PythonSeats
from arena.seats.kernel_setup import new_setup, new_tournaments
from arena.seats.lineup.player import LineUp
from arena.tournament.batch import DONE, FAULT, Batch, Decision, Logged, Waiting
from arena.tournament.loop import advance, step_tournament
from arena.tournament.luck.hands import credit_hand
from arena.tournament.luck.holdings import matchup_charts
from arena.tournament.luck.hole_cards import credit_hole_cards
from arena.tournament.luck.streets import deal_with_luck
from arena.tournament.luck.terms import Luck
from arena.tournament.play_round import show_turn
from arena.tournament.state import Result
from arena.tournament.stats.decisions import note_move
from arena.tournament.stats.tracker import SPOTS, Counts, track_hand, track_move

STEPS = 20_000  # between returns to Python: few enough for Ctrl-C to be prompt
EVENTS = 8192
TABLES_AT_ONCE = 64  # with Python bots, so that one call of the kernel serves many decisions
ROOMY_VIEW = 2048  # bytes


@cache
def _holdem_matchups() -> Any:
    table = all_ins()  # its chart starts with the aces, and the kernel's ends with them
    return matchup_charts((table.shares / table.removal)[::-1, ::-1])


class Driver:
    """Plays one batch of tournaments: numbers `first` up to `first + count`."""

    def __init__(
        self,
        structure: Structure,
        line_up: LineUp,
        *,
        seed: int,
        first: int,
        count: int,
        stop_on_fault: bool,
        record_below: int = 0,
        on_hand: Callable[[PlayedHand], None] | None = None,
        python: PythonSeats | None = None,
        tables_at_once: int = TABLES_AT_ONCE,
        adjust: bool = False,
        track: bool = False,
        compared: int = 0,
    ) -> None:
        self.structure, self.players, self.first = structure, line_up.players, first
        self.record_below, self.on_hand = record_below, on_hand
        self.python = python or PythonSeats(structure, self.players, stop_on_fault)
        self.adjust, self.track, self.compared = adjust, track, compared
        self.decisions: list[NDArray[np.void]] = []  # of the `compared` bots, in pieces
        self.log, self.charts = HandLog(), ChartSeats(self.players)
        self.answer_log: AnswerLog | None = None
        for player in self.players:
            player.check_fit(structure)
        outside = any(not player.is_compiled for player in self.players)
        recording = first + count if self.python.watching else record_below
        bots = [player.kernel_bot() for player in self.players]
        self.setup_block = new_setup(structure, bots, line_up.order, stop_on_fault, recording)
        slots = min(count, -(-tables_at_once // structure.tables)) if outside else 1
        self.slots = new_tournaments(structure, self.setup_block, slots)
        self.block = self._new_batch(count, slots * structure.tables if outside else 0)
        self.setups, self.batches = self.setup_block["head"], self.block["head"]
        self.setup, self.batch = self.setups[0], self.batches[0]
        batch = self.batch
        batch["card_key"], batch["bot_key"] = key_for(seed, "cards"), key_for(seed, "bots")
        batch["first"], batch["next"], batch["stop"] = first, first, first + count
        batch["announcing"] = outside
        batch["adjusting"], batch["tracking"], batch["compared"] = adjust, track, compared
        self.results = self.block["results"][0]

    def _new_batch(self, count: int, tables: int) -> Any:
        by_level = (len(self.structure.schedule.hands) + 1) * len(self.players)
        outbox = tables * ROOMY_VIEW + dtype_of(ViewRecord).itemsize
        entries = count * self.structure.entrants
        # A tournament has one compared entry. In one call of the kernel, each step or waiting table
        # brings it at most a move, a rebuy and an add-on.
        decisions = 3 * (STEPS + tables + 1) if self.compared else 0
        matchups = _holdem_matchups() if self.adjust else np.zeros(0)
        block = new_block(
            Batch,
            1,
            events=(Logged, EVENTS),
            waiting=(Waiting, tables),
            answers=(int, tables),
            outbox=(np.uint8, outbox),
            results=(Result, entries),
            deals=(int, count),
            level_equity=(int, by_level),
            final_equity=(int, by_level),
            levels_reached=(int, len(self.structure.schedule.hands)),
            luck=(Luck, entries * self.adjust),
            matchups=(np.float32, len(matchups)),
            tracker=(Counts, len(self.players) * SPOTS * self.track),
            decisions=(Decision, decisions),
        )
        block["matchups"][0] = matchups
        return block

    def seat(self, deals: NDArray[np.integer], agents: NDArray[np.integer]) -> None:
        """Choose each tournament's deal and its bots by seat, rather than rotate the line-up."""
        self.batch["scheduled"] = True
        self.block["deals"][0], self.results["agent"] = deals, agents.ravel()

    def end_after(self, hand_number: int) -> None:
        """End each tournament after this hand, as a hand limit would, even during play."""
        self.setup["hand_limit"] = hand_number

    def compile(self) -> None:
        """Compile, or load from the cache, the parts of the loop that every tournament needs."""
        needed: list[Callable[..., Any]] = [advance, step_tournament]
        needed += [deal_with_luck, credit_hole_cards, credit_hand] if self.adjust else []
        needed += [track_move, track_hand] if self.track else []
        needed += [note_move] if self.compared else []
        for function in needed:
            prepare(function)

    def play(self, stopping: Callable[[], bool] = lambda: False) -> bool:
        """Play the whole batch unless `stopping` returns true. Return whether it finished."""
        heads = self.slots["head"]
        while not stopping():
            status = self.call(unchecked(advance), heads, STEPS)
            self.read_events()
            if self.compared:
                made = self.block["decisions"][0, : self.batch["decision_count"]]
                self.decisions.append(made.copy())
            if status == DONE:
                self.python.finish()
                for key, faults in self.python.hook_faults.items():
                    self.results["faults"][key] += faults
                return True
            self.answer()
        return False

    def call(self, loop: Callable[..., int], *arguments: Any) -> int:
        """Call one of the kernel's loops, and turn a fault that stops it into a BotError."""
        try:
            status = loop(self.setups, self.batches, *arguments)
        except Exception as error:
            if not self.batch["asking"]:
                raise
            raise self._bot_error(error) from None
        if status == FAULT:
            raise self._bot_error(None)
        return status

    def read_events(self) -> None:
        """Pass the kernel's new events on to the Python bots and to `on_hand`."""
        count, entrants = self.batch["event_count"], self.structure.entrants
        if not count:
            return
        events = self.block["events"][0, :count]
        # NumPy converts whole columns nearly twice as fast as it does records.
        rows = zip(*(events[name].tolist() for name in events.dtype.names), strict=True)
        for item in self.log.read(rows):
            number = item.tournament if isinstance(item, PlayedHand) else item[1]
            first_entry = (number - self.first) * entrants
            if isinstance(item, PlayedHand):
                if self.python.watching:
                    self.python.tell_hand(first_entry, item)
                if self.on_hand and number < self.record_below:
                    self.on_hand(item)
            elif item[5] == TOURNAMENT_START:
                self.python.start(first_entry, self.slots[item[0]])
            else:
                self.python.end(first_entry, self.results[first_entry : first_entry + entrants])

    def answer(self) -> None:
        """Ask the bots outside the kernel for the decisions that it is waiting on."""
        count = self.batch["waiting_count"]
        if count:
            waiting = self.block["waiting"][0, :count].tolist()
            outbox = self.block["outbox"][0, : self.batch["outbox_used"]].tobytes()
            if self.structure.sells_chips:
                for _, _, key, _, slot, _ in waiting:
                    self.python.refresh_payouts(key, self.slots[slot])
            codes = self.charts.decide(waiting, outbox, self.slots, self._ask_bots)
            self.block["answers"][0, :count] = codes

    def _ask_bots(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        """Ask the bots, and log their answers. A chart's are left out, as it decides again."""
        codes = self.python.decide(waiting, outbox)
        if self.answer_log:
            self.answer_log.add(waiting, codes)
        return codes

    def _bot_error(self, error: Exception | None) -> BotError:
        batch = self.block["head"].view(np.recarray)[0]
        slot = self.slots[batch.slot]
        player = self.players[slot["entries"]["agent"][batch.player]]
        seen: Any = show_turn(batch.seen, self.setup, slot["head"], slot["tables"][batch.table])
        view = View(seen.tobytes()[: view_size(seen)], Context(Stream(0), ()))
        if error is None:
            what = illegal_text(view, int(batch.action))
        else:
            scratch = slot["scratch"].reshape(self.structure.entrants, -1)[batch.player]
            what = exception_text(with_traceback(error, player, seen, scratch))
        return bot_error(player, int(slot["head"]["number"]), view, what)
