"""Seats for Python bots that run in the arena's own process."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from arena.bot import action
from arena.bot.action import Action
from arena.bot.agent import Agent, TournamentEnd, TournamentStart
from arena.bot.view import Context, Stream, View
from arena.config.structure import Structure
from arena.history.events import PlayedHand
from arena.seats.fault_messages import bot_error
from arena.seats.lineup.answers import BOT_FAILURES, NotAnAnswer, code_of, exception_text
from arena.seats.lineup.entry_state import EntryState, seat_actor
from arena.seats.lineup.player import Player


class PythonSeat:
    """One Python bot's instance and context in one tournament."""

    __slots__ = ("act", "agent", "context", "player", "state", "tournament")

    def __init__(self, player: Player, tournament: int, context: Context) -> None:
        self.player, self.tournament, self.context = player, tournament, context
        self.agent = Agent()  # its act() fails, which is right if the real one cannot be made
        self.act: Callable[[View], Any] = self.agent.act
        self.state: EntryState | None = None  # if it is a batched bot that remembers


class PythonSeats:
    """The Python bots of the tournaments in play, each known by its entry's number."""

    def __init__(self, structure: Structure, players: Sequence[Player], stop: bool) -> None:
        self.structure, self.players, self.stop_on_fault = structure, players, stop
        self.seats: dict[int, PythonSeat] = {}
        self.hook_faults: Counter[int] = Counter()  # the kernel counts those of decisions
        # One instance of a batched bot plays all its seats, at every table.
        self.batched = {id(p): p.new_agent() for p in players if p.is_batched}
        self.watching = any(player.defines("on_hand_end") for player in players)

    def start(self, first_entry: int, slot: Any) -> None:
        """Make new bots for the tournament that has just opened in `slot`."""
        entries, number = slot["entries"], int(slot["head"]["number"])
        payouts = self._payouts(slot)
        rows = zip(entries["agent"].tolist(), entries["stream"].tolist(), strict=True)
        for player_id, (agent, seed) in enumerate(rows):
            player, key = self.players[agent], first_entry + player_id
            if player.is_python:
                seat = self.seats[key] = PythonSeat(player, number, Context(Stream(seed), payouts))
                try:
                    seat.agent = self.batched.get(id(player)) or player.new_agent()
                    seat.act, seat.state = seat_actor(seat.agent)
                except BOT_FAILURES as error:
                    self._fault(seat, None, exception_text(error))
                start = TournamentStart(
                    player_id, len(entries), self.structure.stack_of(player_id), payouts
                )
                self._call_hook(key, "on_tournament_start", start)

    def end(self, first_entry: int, results: Any) -> None:
        """Tell each bot of a finished tournament its result, and discard the bot."""
        for key, (place, prize) in enumerate(results[["place", "prize"]].tolist(), first_entry):
            if key in self.seats:
                self._call_hook(key, "on_tournament_end", TournamentEnd(place, prize / 100))
                del self.seats[key]

    def finish(self) -> None:
        """Deliver any remaining messages, once the batch's last tournament has ended."""

    def close(self) -> None:
        """Release any resources, however play ended."""

    def tell_hand(self, first_entry: int, hand: PlayedHand) -> None:
        """Call `on_hand_end` on each Python bot that was dealt into the hand."""
        for player_id, end in hand.public_ends(self.structure.settings.seats):
            if first_entry + player_id in self.seats:
                self._call_hook(first_entry + player_id, "on_hand_end", end)

    def refresh_payouts(self, key: int, slot: Any) -> None:
        """Update a seat's prizes after rebuys. Views that the bot has kept show the old ones."""
        seat = self.seats[key]
        seat.context = Context(seat.context.stream, self._payouts(slot))

    def _payouts(self, slot: Any) -> tuple[float, ...]:
        return tuple([cents / 100 for cents in slot["prizes"].tolist() if cents])

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        """Return the code of each waiting seat's action."""
        if not self.batched:
            return self._decide_each(waiting, outbox)
        groups: dict[int | None, list[int]] = defaultdict(list)
        for i, (_, _, key, offer, _, _) in enumerate(waiting):
            player = id(self.seats[key].player)
            groups[player if player in self.batched and not offer else None].append(i)
        codes = [action.NO_ACTION] * len(waiting)
        for group, places in groups.items():
            decide = self._decide_each if group is None else self._decide_together
            for i, code in zip(places, decide([waiting[i] for i in places], outbox), strict=True):
                codes[i] = code
        return codes

    def _decide_together(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        """Ask a batched bot for all its seats at once; if it fails, ask seat by seat."""
        agent: Any = self.seats[waiting[0][2]].agent
        states, entrants = [], self.structure.entrants
        for _, _, key, _, slot, _ in waiting if agent._extra_arguments else ():
            if state := self.seats[key].state:
                state.number = slot * entrants + key % entrants  # small, as slots are used again
                states.append(state)
        try:
            codes: list[int] = agent._codes_for(outbox, [row[0] for row in waiting], states)
        except BOT_FAILURES:
            return self._decide_each(waiting, outbox)
        return codes

    def _decide_each(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        """Ask each seat in turn. This loop is a Python bot's whole overhead, so keep it lean."""
        seats, codes = self.seats, []
        for start, end, key, offer, _, _ in waiting:
            seat = seats[key]
            view = View(outbox[start:end], seat.context)
            try:
                result = seat.agent.buy(view) if offer else seat.act(view)
            except BOT_FAILURES as error:
                codes.append(
                    self._fault(seat, view, exception_text(error) if self.stop_on_fault else "")
                )
                continue
            if type(result) is Action and not offer:
                codes.append(result._code)
            else:
                codes.append(self._read_answer(seat, view, result))
        return codes

    def _read_answer(self, seat: PythonSeat, view: View, result: Any) -> int:
        try:
            return code_of(view, result)
        except NotAnAnswer as error:
            complaint = str(error)
        return self._fault(seat, view, complaint)

    def _call_hook(self, key: int, hook: str, payload: object) -> None:
        seat = self.seats[key]
        try:
            getattr(seat.agent, hook)(payload)
        except BOT_FAILURES as error:
            self._fault(seat, None, exception_text(error))
            self.hook_faults[key] += 1

    def _fault(self, seat: PythonSeat, view: View | None, what: str) -> int:
        if self.stop_on_fault:
            raise bot_error(seat.player, seat.tournament, view, what) from None
        return action.NO_ACTION
