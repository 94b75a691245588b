"""`arena.verify`: check PHH files against the rules."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import rtoml

from arena.errors import InputError, brief
from arena.history.phh.fields import PhhFields
from arena.history.record import HandRecord
from arena.history.referee import Illegal, Referee
from arena.text_files import read_toml

MAX_FILE_BYTES = 256 * 2**20
ROUNDING = Fraction(1, 20)  # of a chip: thirds cannot be written exactly
SUFFIXES = (".phh", ".phhs")

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class FailedHand:
    file: str
    action: int | None  # from 1; None if no one action is to blame
    message: str
    hand: str | None = None  # its heading, in a file of many hands


@dataclass
class Verification:
    hands: int = 0
    passed: int = 0
    unfinished: int = 0  # of the failures: legal as far as they go, but with no result
    failures: list[FailedHand] = field(default_factory=list)


def verify(paths: PathLike | Iterable[PathLike], *, raise_cap: int | None = None) -> Verification:
    """Check PHH files, and folders of them, by playing each hand through the engine.

    A hand's first illegal action or wrong stack is a failure, and so is stopping before the end.
    `raise_cap` is the raises allowed on a street in fixed limit: 3, or 0 for any number.
    """
    if raise_cap is not None and raise_cap not in range(1001):
        raise InputError(f"raise_cap = {brief(raise_cap)}: must be from 0 to 1,000")
    result = Verification()
    for path, named in list(_files([paths] if isinstance(paths, str | os.PathLike) else paths)):
        try:
            documents = _documents(path)
        except InputError as error:
            if named:
                raise
            result.hands += 1  # one bad file in a folder should not hide the state of the rest
            result.failures.append(FailedHand(str(path), None, str(error)))
            continue
        for heading, document in documents.items():
            result.hands += 1
            if named and heading is None:
                _require_a_hand(path, document)
            _check(document, raise_cap, result, str(path), heading)
    return result


def _files(paths: Iterable[PathLike]) -> Iterator[tuple[Path, bool]]:
    """Yield each file, and whether it is the only thing that was asked for."""
    given = [Path(path) for path in paths if path != ""]
    if not given:
        raise InputError("there is nothing to verify; give PHH files, or folders of them")
    for path in given:
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist; give PHH files, or folders of them")
        if not path.is_dir():
            yield path, len(given) == 1
            continue
        found = [p for p in sorted(path.rglob("*")) if p.suffix.lower() in SUFFIXES and p.is_file()]
        if not found:
            raise InputError(f"{path} holds no .phh or .phhs file")
        yield from ((file, False) for file in found)


def _documents(path: Path) -> dict[str | None, dict[str, object]]:
    # A float keeps 15 digits exactly, which is as many as an amount may have.
    data = read_toml(path, MAX_FILE_BYTES, rtoml.loads)
    if not data:
        raise InputError(f"{path} holds no hand")
    if all(isinstance(value, dict) for value in data.values()):
        return dict(data.items())
    if any(isinstance(value, dict) and "actions" in value for value in data.values()):
        raise InputError(f"{path} has many hands, so each needs a heading, such as [1], above it")
    return {None: data}


def _require_a_hand(path: Path, document: dict[str, object]) -> None:
    try:
        Referee(PhhFields(document).before_actions())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check(
    document: dict[str, object],
    cap: int | None,
    result: Verification,
    file: str,
    heading: str | None,
) -> None:
    position = None
    try:
        fields = PhhFields(document)
        hand, unreadable = fields.before_actions(cap), None
        referee, recorded = Referee(hand), fields.finishing_stacks()
        try:
            for action in fields.read_actions():
                hand.actions.append(action)
        except InputError as error:
            unreadable = error  # an illegal action before it is reported first
        for position in range(1, len(fields.actions) + 1):
            if unreadable and position > len(hand.actions):
                raise unreadable
            referee.step()
        position = None
        stacks = referee.finish()
        if stacks is None and recorded is None:
            result.unfinished += 1
            raise Illegal(f"the hand is legal so far, but unfinished: {referee.lacking()}")
        if stacks is None:
            raise Illegal(
                f"the hand cannot be settled, yet it has finishing_stacks: {referee.lacking()}"
            )
        if recorded is not None:
            _compare(hand, stacks, recorded, [bool(chips) for chips in referee.hand.won])
    except (Illegal, InputError) as error:
        where = f"{brief(fields.actions[position - 1])}: " if position else ""
        result.failures.append(FailedHand(file, position, f"{where}{error}", heading))
        return
    result.passed += 1


def _compare(
    hand: HandRecord, stacks: list[int], recorded: list[Fraction], won: list[bool]
) -> None:
    """Raise `Illegal` unless the recorded finishing stacks are the kernel's.

    A file may split an odd chip and we cannot, so those who share a pot may be under a chip out.
    """
    for seat, (ours, theirs) in enumerate(zip(stacks, recorded, strict=True)):
        if ours != theirs and not (won[seat] and sum(won) > 1 and abs(ours - theirs) < 1):
            raise Illegal(
                f"p{seat + 1} finishes with {hand.amount_text(ours)}, "
                f"but finishing_stacks has {hand.amount_text(theirs)}"
            )
    if abs(sum(recorded, Fraction(-sum(stacks)))) > ROUNDING * (sum(won) > 2):
        totals = hand.amount_text(sum(recorded)), hand.amount_text(sum(stacks))
        raise Illegal(f"finishing_stacks add up to {totals[0]}, not {totals[1]}")
