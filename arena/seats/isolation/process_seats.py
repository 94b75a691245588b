"""The seats of bots that have processes of their own: their clocks, faults and restarts.

One process plays a bot's seat in many tournaments at once, but never two seats in one. Processes
are asked in turn, not together, so that one bot's thinking does not run down another's clock.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.bot import action
from arena.bot.agent import TournamentEnd, TournamentStart
from arena.bot.view import Context, Stream, View
from arena.config.structure import Structure
from arena.history.events import PlayedHand
from arena.seats.driver import TABLES_AT_ONCE
from arena.seats.fault_counting import FaultCountingSeats
from arena.seats.fault_log import ILLEGAL, START_UP, TIMEOUT, FaultLog
from arena.seats.fault_messages import bot_error, illegal_text
from arena.seats.in_process import PythonSeat
from arena.seats.isolation.handshake import handshake, launch
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.open_files import (
    processes_allowed,
    processes_needed,
    seats_with_processes,
)
from arena.seats.isolation.process import PRINTS_KEPT, BotProcess
from arena.seats.isolation.protocols.base import BotProtocol
from arena.seats.lineup.player import LineUp, Player
from arena.seats.lineup.program import ACPC, BotFailure

MIN_PROCESSES, MAX_PROCESSES = 32, 200  # that one worker keeps
PROCESS_BYTES = 48 * 2**20  # room for a small Python bot
ACPC_TABLES = 4  # at once: each has processes of its own, so more would gain nothing
MAX_TABLES = 1024  # at once, in a large league
START, ASK, HAND, END = range(4)


def _room_for_processes() -> int:
    """Return how many processes a worker may keep, from one core's share of the memory.

    It changes how often bots are restarted, but not the results.
    """
    share = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // (os.cpu_count() or 1)
    return max(MIN_PROCESSES, min(share // PROCESS_BYTES, MAX_PROCESSES))


def add_prints(kept: dict[str, str], more: Mapping[str, str]) -> bool:
    """Add to what each bot has printed, as far as the cap. Return whether anything was added."""
    added = False
    for name, text in more.items():
        if text := text[: max(PRINTS_KEPT - len(kept.get(name, "")), 0)]:
            kept[name], added = kept.get(name, "") + text, True
    return added


class Message(NamedTuple):
    """An event or a request that is queued for a bot's process."""

    kind: int
    seat: "RemoteSeat"
    payload: Any = None  # for ASK, the view


@dataclass(eq=False)
class Runner:
    """A bot's process, started when it is first needed, and the messages queued for it."""

    player: Player
    prints: dict[str, str]  # of all the bots, by name
    queue: list[Message] = field(default_factory=list)
    seats: int = 0  # that are in play
    running: tuple[BotProcess, BotProtocol] | None = None
    introduced: set[int] = field(default_factory=set)  # the entries that this process knows

    def stop(self, gracefully: bool = False) -> None:
        if self.running:
            (process, protocol), self.running = self.running, None
            process.close(protocol.grace if gracefully else 0)
            add_prints(self.prints, {self.player.name: process.prints()})
        self.introduced.clear()


class RemoteSeat(PythonSeat):
    """One seat in one tournament, played by a bot in another process."""

    __slots__ = ("bank", "code", "entry", "faults", "known_faults", "runner", "start", "view")
    runner: Runner
    entry: int
    start: TournamentStart
    bank: float
    view: View | None  # of its last decision
    code: int  # and what it answered
    faults: Any  # the kernel's count, as an array of one
    known_faults: int


class ProcessSeats(FaultCountingSeats):
    """Seats for a line-up that may mix bots in this process with bots in their own."""

    def __init__(
        self,
        structure: Structure,
        line_up: LineUp,
        stop: bool,
        numbers: range,
        limits: Limits,
        earlier: FaultLog,
        stopping: Callable[[], bool],
    ) -> None:
        super().__init__(structure, line_up.players, stop, numbers)
        self.limits, self.earlier, self.stopping = limits, earlier, stopping
        self.remote: dict[int, RemoteSeat] = {}
        self.runners: dict[tuple[int, int], Runner] = {}  # by bot, and which of its seats
        self.starting_seconds = 0.0
        self.prints: dict[str, str] = {}  # the start of what each bot printed, by name
        programs = [player for player in self.players if player.is_process]
        self.sitting_out = {player.name for player in programs if self._is_over_fault_limit(player)}
        self.timed_out: set[str] = set()
        self.has_acpc = line_up.has_acpc
        self.max_processes = _room_for_processes() if programs else 0
        # Waking a process costs more than a simple decision does. So a large league plays more
        # tables at once, until each bot has about as many seats as it would in a small one.
        tables = TABLES_AT_ONCE * max(len(programs) // structure.entrants, 1)
        self.tables_at_once = ACPC_TABLES if self.has_acpc else min(tables, MAX_TABLES)
        if programs:
            self._fit_open_files(line_up)
        if len(programs) > self.max_processes:
            self.tables_at_once = min(
                self.tables_at_once, -(-self.max_processes // structure.entrants)
            )

    def _fit_open_files(self, line_up: LineUp) -> None:
        """Play fewer tables at once, and keep fewer idle processes, if we may open few files."""
        allowed, seats = processes_allowed(), seats_with_processes(line_up, self.structure)
        if self.has_acpc or processes_needed(line_up, self.structure) > allowed:
            # Half are for the seats in play, and the rest may wait for their next tournament.
            self.tables_at_once = min(self.tables_at_once, max(allowed // 2 // seats, 1))
            self.max_processes = min(self.max_processes, allowed - self.tables_at_once * seats)

    def _is_over_fault_limit(self, player: Player) -> bool:
        faults = self.earlier.total(player.name) + self.fault_log.total(player.name)
        decisions = self.earlier.decisions[player.name] + self.fault_log.decisions[player.name]
        return player.name in self.earlier.sat_out or faults >= self.limits.fault_limit(decisions)

    def start(self, first_entry: int, slot: Any) -> None:
        super().start(first_entry, slot)
        entries, number, payouts = slot["entries"], int(slot["head"]["number"]), self._payouts(slot)
        held: Counter[int] = Counter()
        for player_id, agent in enumerate(entries["agent"].tolist()):
            player, entry = self.players[agent], first_entry + player_id
            if not player.is_process:
                continue
            stream = Stream(int(entries["stream"][player_id]))
            seat = self.remote[entry] = RemoteSeat(player, number, Context(stream, payouts))
            which = entry if player.bot.protocol == ACPC else held[agent]
            held[agent] += 1
            seat.runner = self.runners.setdefault((agent, which), Runner(player, self.prints))
            seat.runner.seats += 1
            stack = self.structure.stack_of(player_id)
            seat.start = TournamentStart(player_id, len(entries), stack, payouts)
            seat.entry, seat.bank, seat.view = entry, self.limits.time_bank, None
            seat.faults, seat.known_faults = entries["faults"][player_id : player_id + 1], 0

    def end(self, first_entry: int, results: Any) -> None:
        super().end(first_entry, results)
        for entry, result in enumerate(results if self.remote else (), first_entry):
            if seat := self.remote.pop(entry, None):
                self._check_last_action(seat, int(result["faults"]))
                end = TournamentEnd(int(result["place"]), int(result["prize"]) / 100)
                seat.runner.queue.append(Message(END, seat, end))
                seat.runner.seats -= 1
        for key in [key for key, runner in self.runners.items() if not runner.seats]:
            if (
                self.runners[key].player.bot.protocol == ACPC
                or len(self.runners) > self.max_processes
            ):
                self._retire(key)

    def release(self, entry: int) -> None:
        """Free an entry's number for a new tournament, whether or not its last one has ended."""
        if seat := self.remote.pop(entry, None):
            seat.runner.seats -= 1
        for runner in self.runners.values():
            if any(message.seat.entry == entry for message in runner.queue):
                self._deliver(runner)
            runner.introduced.discard(entry)
        if seat and seat.player.bot.protocol == ACPC:  # it cannot leave a match in the middle
            seat.runner.stop()

    def tell_hand(self, first_entry: int, hand: PlayedHand) -> None:
        for player_id, end in hand.public_ends(self.structure.settings.seats):
            entry = first_entry + player_id
            if entry in self.seats:
                self._call_hook(entry, "on_hand_end", end)
            elif (seat := self.remote.get(entry)) and seat.player.defines("on_hand_end"):
                if seat.player.name not in self.sitting_out:
                    seat.runner.queue.append(Message(HAND, seat, (end, hand)))

    def refresh_payouts(self, key: int, slot: Any) -> None:
        seat = self.remote.get(key) or self.seats[key]
        seat.context = Context(seat.context.stream, self._payouts(slot))

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        if not self.remote:
            return super().decide(waiting, outbox)
        seats = [self.remote.get(row[2]) for row in waiting]
        for (start, end, *_), seat in zip(waiting, seats, strict=True):
            if seat:
                self._check_last_action(seat, seat.faults.item())
                seat.view = View(outbox[start:end], seat.context)
                seat.runner.queue.append(Message(ASK, seat, seat.view))
        for runner, asked in Counter(seat.runner for seat in seats if seat).items():
            self.fault_log.decisions[runner.player.name] += asked
            self._deliver(runner)
        inside = [row for row, seat in zip(waiting, seats, strict=True) if not seat]
        others = iter(super().decide(inside, outbox))
        codes = [seat.code if seat else next(others) for seat in seats]
        return self._without_free_folds(codes, waiting, outbox) if self.has_acpc else codes

    def _without_free_folds(
        self, codes: list[int], waiting: list[tuple[int, ...]], outbox: bytes
    ) -> list[int]:
        """Turn folds into checks where checking is free, as ACPC's dealer does."""
        views = (View(outbox[row[0] : row[1]], Context(Stream(0), ())) for row in waiting)
        return [
            action.CALL if code == action.FOLD and not view.to_call else code
            for code, view in zip(codes, views, strict=True)
        ]

    def finish(self) -> None:
        for key in list(self.runners):
            self._retire(key)

    def close(self) -> None:
        for runner in self.runners.values():
            runner.queue.clear()
            runner.stop()

    def _retire(self, key: tuple[int, int]) -> None:
        self._deliver(self.runners[key])
        started = time.monotonic()
        self.runners.pop(key).stop(gracefully=True)
        self.starting_seconds += time.monotonic() - started

    def _check_last_action(self, seat: RemoteSeat, kernel_faults: int) -> None:
        """Log the seat's last action as illegal if the kernel has since counted a fault."""
        if kernel_faults > seat.known_faults and seat.view:
            seat.known_faults = kernel_faults
            self._record(seat, seat.view, ILLEGAL, illegal_text(seat.view, seat.code))

    def _record(self, seat: RemoteSeat, view: View | None, kind: str, detail: str) -> None:
        player, running = seat.player, seat.runner.running
        stderr = running[0].stderr() if running else (player.bot.failure or ("", ""))[1]
        if self.stop_on_fault:
            said = f"\nIts standard error ends:\n{stderr.rstrip()}" if stderr.strip() else ""
            raise bot_error(player, self.number_of(seat.tournament), view, detail + said)
        self.note(seat, view, kind, detail, stderr)
        if kind == TIMEOUT:
            self.timed_out.add(player.name)
        # A start can take a minute to fail, so there is no second chance.
        if kind == START_UP or self._is_over_fault_limit(player):
            self.sitting_out.add(player.name)

    def _fail(self, message: Message, failure: BotFailure) -> None:
        seat = message.seat
        if message.kind == ASK:
            seat.code = action.NO_ACTION
            seat.known_faults += 1
        else:
            self.hook_faults[seat.entry] += 1
        self.ended = message.payload[0] if message.kind == HAND else None
        self._record(seat, seat.view if message.kind == ASK else None, failure.kind, failure.detail)
        self.ended = None

    def _deliver(self, runner: Runner) -> None:
        """Send all that waits for a process, and set the `code` of each seat that was asked."""
        pending, runner.queue = deque(runner.queue), []
        while pending and runner.player.name not in self.sitting_out:
            try:
                self._exchange(runner, pending)
            except BotFailure as failure:
                # A bot that answers only requests fails on the first that it has not answered.
                while len(pending) > 1 and self._expects_no_reply(runner, pending[0]):
                    pending.popleft()
                self._fail(pending.popleft(), failure)
                runner.stop()
        if runner.player.name in self.sitting_out:
            runner.stop()
            for kind, seat, view in pending:
                if kind == ASK:
                    seat.code = action.FOLD if view.to_call or view.offer else action.CALL
                    self.fault_log.sit_out(seat.player.name, self.number_of(seat.tournament))

    @staticmethod
    def _expects_no_reply(runner: Runner, message: Message) -> bool:
        answers = runner.running is not None and runner.running[1].answers_everything
        return message.kind == START or (message.kind != ASK and not answers)

    def _connect(self, runner: Runner) -> tuple[BotProcess, BotProtocol]:
        if runner.running is None:
            if runner.player.bot.failure:
                raise BotFailure(START_UP, runner.player.bot.failure[0])
            started = time.monotonic()
            runner.running = launch(runner.player, self.structure, self.limits, self.stopping)
            runner.running[0].when_slow = lambda: self._pause_all_but(runner)
            handshake(*runner.running)
            self.starting_seconds += time.monotonic() - started
        return runner.running

    def _pause_all_but(self, thinking: Runner) -> None:
        """Stop the other bots' processes, so that none can compute in this one's turn.

        That takes longer than a quick move does, so it is done only once a move proves slow.
        """
        for runner in self.runners.values():
            if runner.running and runner is not thinking:
                runner.running[0].pause()

    def _exchange(self, runner: Runner, pending: deque[Message]) -> None:
        """Send the pending messages and read the answers, removing each message when done."""
        process, protocol = self._connect(runner)
        messages: list[Message] = []
        for message in pending:
            if message.seat.entry not in runner.introduced:
                runner.introduced.add(message.seat.entry)
                self.fault_log.play(runner.player.name, self.number_of(message.seat.tournament))
                messages.append(Message(START, message.seat))
            messages.append(message)
        pending.clear()
        pending.extend(messages)
        process.send(b"".join([_encode(protocol, message) for message in messages]))
        while pending and runner.player.name not in self.sitting_out:
            message = pending[0]
            if message.kind == ASK or protocol.answers_everything:
                self._read_reply(process, protocol, message)
            pending.popleft()

    def _read_reply(self, process: BotProcess, protocol: BotProtocol, message: Message) -> None:
        seat, move_time = message.seat, self.limits.move_time
        if seat.player.name in self.timed_out:  # or one that hangs would spend every seat's bank
            seat.bank = 0
        due = process.clock.now() + move_time
        try:
            view = message.payload if message.kind == ASK else None
            code = protocol.read_action(process, due + seat.bank, view)
            if view:
                seat.code = code
        except BotFailure as failure:
            if failure.fatal:
                raise
            self._fail(message, failure)
        finally:
            if (over := process.clock.now() - due) > 0:
                seat.bank = max(seat.bank - over, 0)


def _encode(protocol: BotProtocol, message: Message) -> bytes:
    kind, seat, payload = message
    if kind == ASK:
        return protocol.ask(seat.entry, payload)
    if kind == START:
        return protocol.start(seat.entry, seat.context.stream.seed, seat.start)
    return (
        protocol.hand(seat.entry, *payload) if kind == HAND else protocol.end(seat.entry, payload)
    )
