"""`arena.replay`: one tournament of a result folder, hand by hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.config.arguments import read_int
from arena.config.structure import Structure, load_structure
from arena.errors import InputError, brief, did_you_mean
from arena.history.finishes import FinishTracker, HandFinishes
from arena.history.hiding import hide_in_record, hide_in_steps
from arena.history.phh.read import read_hands
from arena.history.record import HandRecord
from arena.history.steps import HandSteps, site_steps, steps_of
from arena.jobs.arguments import MAX_TOURNAMENTS
from arena.jobs.results.reader import ResultFolder, Source, reading
from arena.review.chip_history import NO_CHIP_HISTORY, ChipHistory, chip_history_of
from arena.review.highlights import Highlight, biggest_pots, eliminations, fault_highlight
from arena.review.imported.course import course_of
from arena.review.imported.folder import ImportedFolder, ImportedSession, is_imported
from arena.seats.fault_log import Fault


@dataclass(frozen=True)
class Entrant:
    name: str  # its bot's, with its id if the bot has several seats
    bot: str
    place: int  # 0 if an imported hand does not say
    prize: float


@dataclass(frozen=True)
class TournamentReplay:
    tournament: int
    _structure: Structure
    players: list[Entrant]  # by id
    hands: list[HandSteps]
    course: ChipHistory
    highlights: list[Highlight]
    viewer: int | None = None  # the player whose hands were asked for
    cut: bool = False  # its first hands were left out, for there were too many
    kept: bool = True  # or else it was played again
    matches: bool = True  # its stored result
    changes: Sequence[str] = ()  # to its bots since the run, if it was played again
    _bounties: Sequence[HandFinishes] = ()  # for each hand, if there are any and they are known
    _title: str = ""  # of an imported session, whose structure is not known

    def to_dict(self) -> dict[str, Any]:
        chip_history = self.course
        return {
            **{key: getattr(self, key) for key in ("tournament", "kept", "matches", "changes")},
            "players": list(map(asdict, self.players)),
            "hands": [hand.to_dict() for hand in self.hands],
            "highlights": list(map(asdict, self.highlights)),
            "course": {
                "hands": chip_history.hands,
                "chips": chip_history.chips.tolist(),
                "equity": np.where(
                    np.isnan(chip_history.equity), np.array(None), chip_history.equity
                ).tolist(),
            },
        }


def seat_names(bots: Sequence[str]) -> list[str]:
    """Name each player for its bot, with its id if the bot has several seats."""
    seats = Counter(bots)
    return [bot if seats[bot] == 1 else f"{bot} #{player}" for player, bot in enumerate(bots)]


def _entrants(names: list[str], entries: NDArray[np.void]) -> list[Entrant]:
    bots = [names[agent] for agent in entries["agent"].tolist()]
    results = zip(seat_names(bots), bots, entries[["place", "prize"]].tolist(), strict=True)
    return [Entrant(name, bot, place, prize / 100) for name, bot, (place, prize) in results]


def _find_player(players: list[Entrant], wanted: int | str) -> int:
    """Find a player by name or id. A bot with several seats means the one that did best."""
    by_place = sorted(range(len(players)), key=lambda player: -players[player].place)
    known = {str(player): player for player in by_place}
    known |= {players[player].bot: player for player in by_place}
    known |= {players[player].name: player for player in by_place}
    if str(wanted) not in known:
        raise InputError(
            f"player = {brief(wanted)}: is not in this tournament{did_you_mean(wanted, known)}; "
            f"give a bot's name, or an id from 0 to {len(players) - 1}"
        )
    return known[str(wanted)]


def _bounties(
    structure: Structure, hands: list[HandRecord], entries: NDArray[np.void], shown: list[HandSteps]
) -> list[HandFinishes]:
    """Follow the bounties through all of `hands`, and return them for each that is shown."""
    tracker, found = FinishTracker(structure.settings, hands, entries), {}
    built = {(hand.number, hand.table): hand for hand in shown}
    for hand in hands:
        if (key := (hand.number, hand.table)) in built or 0 in hand.finishing_stacks:
            found[key] = tracker.after(built.get(key) or steps_of(hand, structure))
    return [found[key] for key in built]


def _whole_rounds(hands: list[HandRecord]) -> list[HandRecord]:
    """Drop the first round, which the end of a long file may have only part of."""
    rest = [hand for hand in hands if hand.number != hands[0].number]
    return hands if (hands[0].number, hands[0].table) == (1, 1) or not rest else rest


@dataclass(frozen=True)
class TournamentRecord:
    """The hand records of one tournament, with its entries and faults."""

    folder: ResultFolder
    number: int
    entries: NDArray[np.void]
    hands: list[HandRecord]
    faults: Sequence[Fault]
    file: Path  # to blame, if the hands are wrong
    consecutive: bool = True  # or else they are only the scattered hands that had a fault

    def replay(
        self, hand: int | None = None, player: int | str | None = None, most: int | None = None
    ) -> TournamentReplay:
        """Build the steps of all hands, of one, or of one player's; at `most` the last so many."""
        players = _entrants(self.folder.names, self.entries)
        viewer = None if player is None else _find_player(players, player)
        chosen = [
            each
            for each in self.hands
            if hand in (None, each.number) and (viewer is None or viewer in each.players)
        ]
        if not chosen:
            whose = "" if viewer is None else f" for {players[viewer].name}"
            raise InputError(
                f"hand = {hand}: there is none{whose}; the last of tournament {self.number} "
                f"is {self.hands[-1].number}"
            )
        told = self.replay_of(chosen[-(most or 0) :])
        cut = len(told.hands) < len(chosen) or self.hands[0].number > 1
        if viewer is not None:
            told = replace(told, hands=[hide_in_steps(each, [viewer]) for each in told.hands])
        return replace(told, viewer=viewer, cut=cut)

    def _hide(self, hand: HandRecord, steps: HandSteps) -> HandSteps:
        """Hide the cards that the folder's reader may not see."""
        seated = zip(hand.players, hand.names, strict=True)
        viewers = [player for player, bot in seated if self.folder.shows_secrets_of(bot)]
        return steps if viewers == hand.players else hide_in_steps(steps, viewers)

    def shown_hands(self) -> Iterator[HandRecord]:
        """Yield the records of the hands that the folder's reader may see, as they may see them."""
        for hand in self.hands:
            if not self.folder.shows_play(self.number, hand.names, hand.number):
                continue
            if all(map(self.folder.shows_secrets_of, hand.names)):
                yield hand
            else:
                with reading(self.file):
                    steps = self._hide(hand, steps_of(hand, self.folder.structure))
                yield hide_in_record(hand, steps)

    def replay_of(self, chosen: Sequence[HandRecord]) -> TournamentReplay:
        """Build the steps of some of this record's hands, which must be in order."""
        structure, players = self.folder.structure, _entrants(self.folder.names, self.entries)
        settings, bots = structure.settings, [player.bot for player in players]
        has_start = self.consecutive and self.hands[0].number == 1
        course, bounties, highlights = NO_CHIP_HISTORY, [], list[Highlight]()
        with reading(self.file):
            hands = [self._hide(each, steps_of(each, structure)) for each in chosen]
            if self.consecutive:
                course = chip_history_of(self.hands, structure, self.entries)
                highlights += () if settings.is_cash else eliminations(hands, course)
                highlights += biggest_pots(hands)
            if settings.bounty and (has_start or not settings.progressive):
                bounties = _bounties(structure, self.hands, self.entries, hands)
        faults = (fault_highlight(fault, hands, bots) for fault in self.faults)
        highlights += dict.fromkeys(filter(None, faults))
        cut = not has_start or len(chosen) < len(self.hands)
        return TournamentReplay(
            self.number, structure, players, hands, course, highlights, cut=cut, _bounties=bounties
        )


def kept_record(
    folder: ResultFolder,
    number: int,
    entries: NDArray[np.void],
    file: Path,
    most_bytes: int | None = None,
) -> TournamentRecord:
    """Read a kept tournament, or only the end of a long one, and check that it is whole."""
    faults = [fault for fault in folder.faults if fault.tournament == number]
    with reading(file):
        hands = list(read_hands(file, most_bytes))
        if any(hand.tournament != number for hand in hands):
            raise ValueError("it has another tournament's hands")
        if most_bytes and file.stat().st_size > most_bytes:
            hands = _whole_rounds(hands)
        elif sum(len(hand.players) for hand in hands) != entries["hands"].sum():
            raise ValueError("it does not have all the hands that were played")
    return TournamentRecord(folder, number, entries, hands, faults, file)


def _site_entrants(hands: Sequence[HandRecord]) -> list[Entrant]:
    players: dict[int, Entrant] = {}
    for hand in hands:
        assert hand.site
        zeros = [0] * len(hand.players)
        results = hand.site.places or zeros, hand.site.prizes or zeros
        for player, name, place, prize in zip(hand.players, hand.names, *results, strict=True):
            players[player] = Entrant(name, name, place, prize / 100)
    return list(players.values())


def session_replay(
    folder: ImportedFolder,
    session: ImportedSession,
    hands: Sequence[HandRecord],
    chosen: Sequence[HandRecord],
    with_course: bool = True,
) -> TournamentReplay:
    """Build the steps of the `chosen` among all the `hands` of an imported session."""
    is_cash, course = not session.tournament, NO_CHIP_HISTORY
    with reading(folder.file_of(session)):
        steps, players = list(map(site_steps, chosen)), _site_entrants(hands)
        highlights = list(biggest_pots(steps))
        if with_course:
            course = course_of(hands, is_cash, folder.payouts_of(session))
            highlights += () if is_cash else eliminations(steps, course)
        table = {"seats": max(hand.seat_count for hand in hands)}
        structure = load_structure("cash6" if is_cash else "sng6", table)
    event = session.title if is_cash else f"#{session.tournament} {session.title}".strip()
    return TournamentReplay(
        *(session.number, structure, players, steps, course, highlights),
        cut=len(chosen) < len(hands),
        _bounties=[HandFinishes(hand.site.bounties, [], []) for hand in chosen if hand.site],
        _title=f"{session.site} {event}, {session.start[:-3]}",
    )


def _replay_imported(
    folder: ImportedFolder,
    tournament: int | str | None,
    hand: int | str | None,
    player: int | str | None,
    most: int,
) -> TournamentReplay:
    session = folder.session(tournament)
    hands, number = folder.hands(session), str(hand).strip().removeprefix("#")
    players = _site_entrants(hands)
    viewer = None if player is None else _find_player(players, player)
    chosen = [
        each
        for each in hands
        if (hand is None or number in (str(each.number), each.site and each.site.hand))
        and (viewer is None or viewer in each.players)
    ]
    if not chosen:
        whose = "" if viewer is None else f" for {players[viewer].name}"
        raise InputError(
            f"hand = {brief(hand)}: there is none{whose}; the last of tournament {session.number} "
            f"is {len(hands)}"
        )
    told = session_replay(folder, session, hands, chosen[-most:])
    if viewer is not None:
        told = replace(told, hands=[hide_in_steps(each, [viewer]) for each in told.hands])
    return replace(told, viewer=viewer, cut=len(told.hands) < len(chosen))


def replay(
    result: Source,
    tournament: int | str | None = None,
    *,
    hand: int | str | None = None,
    player: int | str | None = None,
    most_hands: int | str | None = None,
) -> TournamentReplay:
    """Return a tournament's hands, step by step.

    If they were not kept, the folder's bots play it again from its seed, and `matches` and
    `changes` say whether it is still the same tournament.

    tournament: by default, the first.
    hand, player: only the hands with this number, or those of this player (a name or an id),
        with only the cards that it saw.
    most_hands: only the last so many, for a large field.
    """
    most = read_int("most_hands", most_hands, 1, MAX_TOURNAMENTS, 0)
    if is_imported(result):
        return _replay_imported(ImportedFolder(result), tournament, hand, player, most)
    folder = ResultFolder(result)
    number = read_int("tournament", tournament, 0, 2 * MAX_TOURNAMENTS, folder.first)
    only = read_int("hand", hand, 1, MAX_TOURNAMENTS, 0) or None
    entries = folder.entries([number])[number]
    if file := folder.kept_file(number):
        return kept_record(folder, number, entries, file).replay(only, player, most)
    from arena.review.rerun import Rerun

    again = Rerun(folder).play(number, entries)
    hands, faults = again.hands, again.outcome.faults.log
    record = TournamentRecord(folder, number, again.outcome.rows, hands, faults, folder.file)
    told = record.replay(only, player, most)
    return replace(told, kept=False, matches=again.matches, changes=again.changes)
