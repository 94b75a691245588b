"""A bot's hands and decisions in the tournaments of a result folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.action import Action
from arena.bot.view import View
from arena.errors import InputError, brief, did_you_mean
from arena.history.record import HandRecord
from arena.jobs.results.reader import ResultFolder, reading
from arena.review.decisions import NO_CONTEXT, RepeatingSeats
from arena.review.hand_source import HandSource
from arena.review.leaks.own_play import OwnPlay, own_play
from arena.review.leaks.recorded import RecordViewer
from arena.review.replay import TournamentRecord
from arena.review.rerun import Seatings, seatings

PLAYED_AGAIN = 100  # tournaments, if the folder kept none of the bot's
MOST_HANDS = 200_000  # at all tables; by default, no tournament is begun after so many
ENTRIES_AT_ONCE = 200


class _Seats(RepeatingSeats):
    """Repeats some tournaments, and keeps one bot's views and every entry's worth in each round."""

    def __init__(
        self, folder: ResultFolder, tournaments: Sequence[TournamentRecord], agent: int
    ) -> None:
        super().__init__(folder, tournaments, [agent], self._keep)
        self.moves: dict[tuple[int, int], list[tuple[View, Action]]] = defaultdict(list)
        self.round_worths: dict[tuple[int, int], NDArray[np.float64]] = {}  # in cents
        self._ends: dict[int, int] = {}

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        self._ends = {start: end for start, end, *_ in waiting}
        for start, end, entry, _, slot, _ in waiting:
            key = entry // self.structure.entrants, View(outbox[start:end], NO_CONTEXT).hand_number
            if key not in self.round_worths:
                self.round_worths[key] = np.array(self.worths_at(*key, slot))
        return super().decide(waiting, outbox)

    def _keep(self, outbox: bytes, starts: list[int], codes: list[int]) -> None:
        for start, code, row in zip(starts, codes, self.noted, strict=True):
            view = View(outbox[start : self._ends[start]], NO_CONTEXT)
            self.moves[int(row[0]), view.hand_number].append((view, Action(code)))
        self.noted.clear()

    def plays(self, index: int) -> Iterator[OwnPlay]:
        """Yield each hand of each of the bot's entries in one of the tournaments."""
        tournament, first = self.tournaments[index], index * self.structure.entrants
        records: dict[int, list[HandRecord]] = defaultdict(list)
        for record in tournament.hands:
            for player in record.players:
                if self.chosen[first + player]:
                    records[player].append(record)
        for player, own_records in sorted(records.items()):
            plays = []
            for record in own_records:
                moves, place = (
                    self.moves[first + player, record.number],
                    record.players.index(player),
                )
                view = moves[0][0] if moves else RecordViewer(record, place).first_view
                plays.append(own_play(record, place, view, moves))
            if not self.structure.settings.is_cash:
                self._add_equities(index, player, plays, own_records)
            yield from plays

    def _add_equities(
        self, index: int, player: int, plays: list[OwnPlay], records: list[HandRecord]
    ) -> None:
        """Give each hand the change in the entry's worth, from its start to that of the next."""
        entries: Any = self.tournaments[index].entries
        after = float(entries[player]["prize"] - entries[player]["paid"])
        for (hand, _), record in zip(plays[::-1], records[::-1], strict=True):
            if (index, hand.number) in self.round_worths:
                before = float(self.round_worths[index, hand.number][player])
            else:
                # The forced bets left nobody a decision, so the round was never seen. That is all
                # but always heads-up, where every chip is worth the same.
                prizes = np.sort(entries["prize"] - entries["bounties"])[-len(record.players) :]
                before = after - hand.chips * float(np.ptp(prizes)) / sum(record.starting_stacks)
            hand.equity, after = (after - before) / 100, before
            hand.stake = float(entries[player]["paid"]) / 100 / len(plays)


def _agent_named(folder: ResultFolder, player: str | None) -> int:
    names = folder.names
    if player is None and len(names) > 1 and folder.command != "play":  # the person comes first
        raise InputError(f"name the bot with --player; this folder has {', '.join(names)}")
    # A bot such as `wide,base=champion` may go by its first part, if no other has the same.
    if len(alike := [name for name in names if name.partition(",")[0] == player]) == 1:
        player = alike[0]
    if player is not None and player not in names:
        raise InputError(
            f"player = {brief(player)}: is not in this folder{did_you_mean(player, names)}; "
            f"it has {', '.join(names)}"
        )
    return 0 if player is None else names.index(player)


class SimulatedPlay:
    """Reads a bot's play in its first `count` tournaments, or by default in the kept ones."""

    def __init__(self, folder: ResultFolder, player: str | None, count: int | None) -> None:
        self.folder, self.agent, self.count = folder, _agent_named(folder, player), count
        self.name, settings = folder.names[self.agent], folder.structure.settings
        kind = "progressive" if settings.progressive else "regular"
        self.bounties = kind if settings.bounty else None
        self.tournaments = self.played_again = self.faults = 0

    def _seatings(self, numbers: Sequence[int], most: int) -> Iterator[Seatings]:
        for seating in seatings(self.folder, numbers, ENTRIES_AT_ONCE):
            own = seating.only((seating.entries["agent"] == self.agent).any(axis=1))
            if len((own := own.only(slice(most))).deals):
                yield own
            if (most := most - len(own.deals)) == 0:
                return

    def _chosen(self) -> Iterator[Seatings]:
        if self.count is None and (kept := list(self.folder.kept())):
            yield from self._seatings(kept, len(kept))
        if not self.tournaments:
            yield from self._seatings((), self.count or PLAYED_AGAIN)

    def __iter__(self) -> Iterator[OwnPlay]:
        advice = "; without --tournaments, only the kept ones are read"
        source = HandSource(self.folder, advice * bool(self.count and self.folder.kept(1)))
        hands = 0
        for seating in self._chosen():
            tournaments = source.of(seating)
            seats = _Seats(self.folder, tournaments, self.agent)
            seats.repeat(seating.deals)
            for index, tournament in enumerate(tournaments):
                with reading(tournament.file):
                    plays = list(seats.plays(index))
                yield from plays
                self.tournaments += 1
                self.played_again += tournament.file == self.folder.file
                entries: Any = tournament.entries
                self.faults += int(entries["faults"][entries["agent"] == self.agent].sum())
                hands += len(tournament.hands)
            if self.count is None and hands >= MOST_HANDS:
                return
        if not self.tournaments:
            raise InputError(f"{self.folder.path} has no finished tournament of {self.name}")

    def notes(self) -> list[str]:
        """Say which tournaments were read, and whether the house ever acted for the bot."""
        notes, total = [], 0
        if self.faults:
            notes.append(
                f"{self.name} had {self.faults:,} fault{'s' * (self.faults > 1)} here. The house's "
                "checks and folds for it are priced as its own."
            )
        if self.played_again:
            notes.append(
                f"The hands of {self.played_again:,} tournaments were not kept, so the bots played "
                "them again."
            )
        for part in self.folder.outcomes():
            total += len(np.unique(part.rows["tournament"][part.rows["agent"] == self.agent]))
        if self.tournaments < total:
            notes.append(
                f"This covers {self.tournaments:,} of the {total:,} tournaments that {self.name} "
                "played; --tournaments reads more."
            )
        return notes

    def limits(self) -> list[str]:
        """Say what the rollouts leave out of this folder's game."""
        return ["The chance to buy more chips is not valued."] * self.folder.structure.sells_chips
