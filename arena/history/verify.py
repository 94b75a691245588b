"""`arena.verify`: check PHH files and sites' hand histories against the rules."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.engine.state import SHOWDOWN
from arena.errors import InputError, brief
from arena.history.awards import check_awards, pots_of, stacks_after
from arena.history.phh.documents import Document, read_documents
from arena.history.phh.fields import MAX_DECIMALS, PhhFields
from arena.history.record import UNKNOWN_STACK, HandRecord
from arena.history.referee import Illegal, Referee
from arena.history.settlement import Amount, Stated, rake_of
from arena.history.sites.files import SkippedHand, files_in, hands_in, is_site_file

SUFFIXES = (".phh", ".phhs")
WHAT_TO_GIVE = "give PHH files, a site's text files or zips, or folders of them"

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class FailedHand:
    file: str
    action: int | None  # from 1; None if no one action is to blame
    message: str
    hand: str | None = None  # its heading, in a file of many hands
    line: int | None = None  # where it starts, in a site's file


@dataclass
class Verification:
    hands: int = 0
    passed: int = 0
    unfinished: int = 0  # of the failures: legal as far as they go, but with no result
    failures: list[FailedHand] = field(default_factory=list)
    partial: int = 0  # of those that passed: they stop early, with the right stacks so far
    raked: int = 0  # of those that passed: their winners were paid less than the pot
    rake: float = 0.0  # in all of those, in the files' own units


def verify(paths: PathLike | Iterable[PathLike], *, raise_cap: int | None = None) -> Verification:
    """Check hand histories, and folders of them, by playing each hand through the engine.

    They may be PHH files, or the text files and zips that `import_hands` reads.
    A hand's first illegal action, wrong finishing stack or wrong winnings is a failure. So is
    stopping before the end, unless the hand gives its stacks at that point. Rake is allowed.
    `raise_cap` is the raises allowed on a street in fixed limit: 3, or 0 for any number.
    """
    if raise_cap is not None and raise_cap not in range(1001):
        raise InputError(f"raise_cap = {brief(raise_cap)}: must be from 0 to 1,000")
    result = Verification()
    for path, named in list(_files([paths] if isinstance(paths, str | os.PathLike) else paths)):
        before, file = result.hands, str(path)
        if path.suffix.lower() not in SUFFIXES and is_site_file(path):
            _check_site_file(path, named, result)
            continue
        try:
            for document in read_documents(path):
                if named and document.heading is None:
                    _require_a_hand(path, document)
                result.hands += 1
                _check(document, raise_cap, result, file)
        except InputError as error:
            if named and result.hands == before:
                raise
            result.hands += 1  # one bad file in a folder should not hide the state of the rest
            result.failures.append(FailedHand(file, None, str(error)))
    return result


def _files(paths: Iterable[PathLike]) -> Iterator[tuple[Path, bool]]:
    """Yield each file, and whether it is the only thing that was asked for."""
    given = [Path(path) for path in paths if path != ""]
    if not given:
        raise InputError(f"there is nothing to verify; {WHAT_TO_GIVE}")
    for path in given:
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist; {WHAT_TO_GIVE}")
        if not path.is_dir():
            yield path, len(given) == 1
            continue
        found = [p for p in sorted(path.rglob("*")) if p.suffix.lower() in SUFFIXES and p.is_file()]
        if not (found := sorted([*found, *filter(is_site_file, files_in(path))])):
            raise InputError(f"{path} holds no .phh or .phhs file, and no site's hand history")
        yield from ((file, False) for file in found)


def _check_site_file(path: Path, named: bool, result: Verification) -> None:
    """Add the outcome of each hand in a site's text file or zip to `result`."""
    for found in hands_in([path]):
        result.hands += 1
        if isinstance(found, SkippedHand):
            result.failures.append(FailedHand(found.file, None, found.message, line=found.line))
        else:
            result.passed += 1
            _count_rake(found.record, found.record.rake, result)
    # The reason for a hand that was found starts with its number.
    if named and not result.passed and not any(x.message[:6] == "hand #" for x in result.failures):
        raise InputError(f"{result.failures[0].file}: {result.failures[0].message}")


def _count_rake(hand: HandRecord, rake: Amount, result: Verification) -> None:
    if rake:
        result.raked += 1
        result.rake = round(result.rake + float(rake / hand.scale), MAX_DECIMALS)


def _check_imported(referee: Referee, stacks: Stated, result: Verification) -> None:
    """Check a hand that was imported from a site, whose `winnings` are the site's awards."""
    hand, pots = referee.record, pots_of(referee)
    assert hand.site
    hand.rake = sum(pots.staked) + hand.carried - sum(hand.site.awards)
    check_awards(hand, pots)
    if stacks != stacks_after(hand, pots):
        raise Illegal("finishing_stacks do not follow from the bets and the winnings")
    _count_rake(hand, hand.rake, result)


def _fields(document: Document) -> PhhFields:
    if isinstance(document.fields, InputError):
        raise document.fields
    return PhhFields(document.fields)


def _require_a_hand(path: Path, document: Document) -> None:
    try:
        Referee(_fields(document).before_actions())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check(document: Document, cap: int | None, result: Verification, file: str) -> None:
    """Play one hand, and add its outcome to `result`."""
    position = None
    try:
        fields = _fields(document)
        hand, unreadable = fields.before_actions(cap), None
        referee, (stacks, winnings) = Referee(hand), fields.stated_result()
        try:
            hand.actions.extend(fields.read_actions())
        except InputError as error:
            unreadable = error  # an illegal action before it is reported first
        try:
            referee.play()
        except (Illegal, InputError):
            position = referee.position
            raise
        if unreadable:
            position = len(hand.actions) + 1
            raise unreadable
        _check_result(referee, stacks, winnings, result)
    except (Illegal, InputError) as error:
        where = f"{brief(fields.actions[position - 1])}: " if position else ""
        result.failures.append(FailedHand(file, position, f"{where}{error}", document.heading))
        return
    result.passed += 1


def _check_result(referee: Referee, stacks: Stated, winnings: Stated, result: Verification) -> None:
    """Raise `Illegal` unless a hand's stated result is right, and count what is notable in it."""
    if stacks == referee.record.starting_stacks == [UNKNOWN_STACK] * referee.players:
        stacks = None  # they say nothing
    if referee.record.site:
        _check_imported(referee, stacks, result)
    elif _stops_before_the_showdown(referee, stacks, winnings):
        result.partial += 1
    elif referee.finish() is not None:
        _count_rake(referee.record, rake_of(referee, stacks, winnings), result)
    elif stacks is None and not any(winnings or ()):
        result.unfinished += 1
        raise Illegal(f"the hand is legal so far, but unfinished: {referee.lacking()}")
    else:
        try:
            rake_of(referee, stacks, winnings)
        except Illegal as error:
            lacking = referee.lacking()
            raise Illegal(f"the hand cannot be settled, as {lacking}; so far {error}") from None
        result.partial += 1


def _stops_before_the_showdown(referee: Referee, stacks: Stated, winnings: Stated) -> bool:
    """Return whether a hand states its stacks before the award, while players have yet to show."""
    if stacks != referee.stacks() or any(winnings or ()):
        return False
    actions = referee.record.actions
    out = {action.player for action in actions if action.kind in ("fold", "muck")}
    shown = {action.player for action in actions if action.kind == "show"}
    contested = referee.players - len(out) > 1 and len(out | shown) < referee.players
    return contested and referee.hand.phase == SHOWDOWN
