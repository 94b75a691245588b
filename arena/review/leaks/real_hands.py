"""A person's hands and decisions in a folder from `arena import`."""

from collections.abc import Iterator

from arena.errors import InputError, brief, did_you_mean
from arena.history.record import HandRecord
from arena.jobs.results.reader import reading
from arena.review.imported.folder import ICM, ImportedFolder, ImportedSession
from arena.review.imported.winnings import equity_of
from arena.review.leaks.own_play import OwnPlay, own_play
from arena.review.leaks.recorded import Prizes, RecordViewer


class RealPlay:
    """Reads a player's hands in its first `count` sessions, or by default in all.

    Results need one unit. So if some of its sessions are valued by ICM, only those are read.
    """

    bounties = None  # payouts may be percentages, to which no bounty can be added

    def __init__(self, folder: ImportedFolder, player: str | None, count: int | None) -> None:
        self.folder, self.count = folder, count
        if (name := folder.result.hero if player is None else player) is None:
            raise InputError("these hands have no hero, so name the player with --player")
        self.name = name
        self.sessions: list[ImportedSession] = []  # those that were read
        self.left_out = self.unseen = 0
        self.has_cents = self.has_bounties = False

    def __iter__(self) -> Iterator[OwnPlay]:
        folder, others = self.folder, set[str]()
        for session in sorted(folder.sessions, key=lambda session: session.unit != ICM):
            hands = folder.hands(session)
            others.update(name for hand in hands for name in hand.names)
            if not (own := [hand for hand in hands if self.name in hand.names]):
                continue
            if self._in_prize_money and session.unit != ICM:
                self.left_out += 1
                continue
            self.sessions.append(session)
            with reading(folder.file_of(session)):
                plays = [self._play(session, hand, len(own)) for hand in own]
            yield from plays
            if len(self.sessions) == self.count:
                return
        if not self.sessions:
            hint = did_you_mean(self.name, sorted(others))
            raise InputError(f"player = {brief(self.name)}: is in none of these hands{hint}")

    @property
    def _in_prize_money(self) -> bool:
        return bool(self.sessions) and self.sessions[0].unit == ICM

    def _play(self, session: ImportedSession, record: HandRecord, hands: int) -> OwnPlay:
        index, payouts = record.names.index(self.name), self.folder.payouts_of(session)
        prizes = Prizes(payouts, sum(payouts) / (session.field or 1)) if payouts else None
        # Cards that came out only at a showdown are no fair sample, so they count as unknown.
        seen = record.site is not None and index in record.site.seen
        viewer = RecordViewer(record, index, prizes)
        hand, _ = play = own_play(record, index, viewer.first_view, viewer.decisions(), seen)
        hand.tournament = session.number
        self.unseen += not seen
        self.has_cents |= record.scale > 1
        self.has_bounties |= bool(
            record.site and any(record.site.bounties + record.site.bounties_won)
        )
        if prizes:
            before, after = record.starting_stacks, record.finishing_stacks
            start, end = (equity_of(index, before, x, prizes.payouts) for x in (before, after))
            hand.equity, hand.stake = end - start, prizes.buy_in / hands
        return play

    def notes(self) -> list[str]:
        """Say what was left out, and what amounts are in."""
        notes = []
        if self.unseen:
            notes.append(
                f"{self.name}'s cards were not dealt in view in {self.unseen:,} of its hands, so "
                "the decisions there were not priced."
            )
        if self.left_out:
            notes.append(
                "This covers the sessions that are valued by ICM, and leaves out the other "
                f"{self.left_out:,}. To review them all in chips, import without --payouts."
            )
        if len({bool(session.tournament) for session in self.sessions}) > 1:
            notes.append(
                "This adds up cash games and tournaments. To review one kind, import it by itself."
            )
        if self.has_bounties:
            notes.append(
                "Bounties are in neither the winnings nor the prices. So a sound call of a shorter "
                "stack's all-in may look too wide."
            )
        if self.has_cents:
            notes.append("In a cash game, a chip is a cent.")
        return notes

    def limits(self) -> list[str]:
        """Say what the rollouts leave out of these games."""
        limits = []
        if self._in_prize_money:
            limits.append("ROI is on an equal share of the payouts, without the fee.")
        elif any(session.tournament for session in self.sessions):
            limits.append(
                "The prizes or the other tables are not known, so tournaments are priced as cash "
                "games. Near the money, that makes sound folds look too tight."
            )
        if not all(session.tournament for session in self.sessions):
            limits.append("The prices leave out the rake.")
        return limits
