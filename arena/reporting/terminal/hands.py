"""Hands in the terminal, a line for each thing that happens."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from arena.history.record import NOBODY
from arena.history.steps import HandStep, HandSteps
from arena.reporting.money import in_money
from arena.reporting.narration import highlight_text, phrase, provenance, replay_title, stakes_text
from arena.reporting.terminal.output import print_table, say
from arena.review.replay import TournamentReplay
from arena.wording import ordinal, printable

SUIT_STYLES = {"c": "bold green", "d": "bold blue", "h": "bold red", "s": "bold"}
MAX_PLACES = 20
HIGHLIGHTS = {"elimination": "Eliminations", "pot": "The biggest pots", "fault": "Faults"}


def cards_text(cards: Sequence[object]) -> Text:
    return Text(" ").join(Text(str(card), SUIT_STYLES.get(str(card)[1], "dim")) for card in cards)


def show(lines: Sequence[Text]) -> None:
    Console(soft_wrap=True).print(Text("\n").join(lines))


def heading_lines(
    hand_steps: HandSteps, names: Sequence[str], tables: int, notes: Sequence[str] = ()
) -> list[Text]:
    """Describe a hand and its seats. `names` are by player's id; `notes` follow the stacks."""
    table = f", table {hand_steps.table}" * (tables > 1)
    lines = [Text(), Text(f"Hand {hand_steps.number}{table}: {stakes_text(hand_steps)}", "bold")]
    width = max(len(names[player]) for player in hand_steps.players)
    digits = len(f"{max(hand_steps.stacks):,}")
    for index in sorted(range(len(hand_steps.seats)), key=lambda index: hand_steps.seats[index]):
        seat, name = hand_steps.seats[index], printable(names[hand_steps.players[index]])
        after = "".join(notes[index : index + 1]) + "  button" * (seat == hand_steps.button)
        lines.append(
            Text(f"  {seat:>2}  {name:{width}}  {hand_steps.stacks[index]:>{digits},}{after}")
        )
    return lines


def _step_line(step: HandStep, name: str, visible: bool) -> Text:
    line = Text(f"  {name} {phrase(step)}" if name else f"  {phrase(step)}")
    hidden = ["??"] * len(step.cards) * (step.kind == "deal")
    if down := step.cards if visible else hidden:
        line += Text(": " if step.kind == "discard" else " ") + cards_text(down)
    if step.up:
        face_up = step.kind == "deal" and bool(step.cards)
        line += Text(", showing " if face_up else " ") + cards_text(step.up)
    if step.kind == "win":
        line.stylize("bold")
    return line


def step_lines(
    hand_steps: HandSteps, names: Sequence[str], viewer: int | None, start: int = 0
) -> Iterator[Text]:
    """Describe the steps from `start` on. A `viewer` sees no face-down cards but its own."""
    for kind, group in groupby(hand_steps.steps[start:], key=lambda step: step.kind):
        steps = list(group)
        if kind == "ante" and len(steps) > 1:
            yield Text(f"  Antes: {sum(step.chips for step in steps):,} in all")
        elif kind == "street":
            yield from (Text(step.note, "underline") for step in steps)
        elif kind == "collect":
            main, *sides = steps[-1].pots or (0,)
            yield Text(f"  Pot {main:,}" + "".join(f", side pot {pot:,}" for pot in sides), "dim")
        else:
            for step in steps:
                player = None if step.player == NOBODY else hand_steps.players[step.player]
                visible = viewer in (None, player)
                if kind != "deal" or (visible and set(step.cards) != {"??"}) or step.up:
                    name = "" if player is None else printable(names[player])
                    yield _step_line(step, name, visible)


def _equity_notes(told: TournamentReplay, hand_steps: HandSteps) -> list[str]:
    equity = told.course.equity[
        told.course.hands.index(hand_steps.number), hand_steps.players
    ].tolist()
    digits = len(f"{max(equity):,.2f}")
    return [f"  ICM {value:{digits},.2f}" if value == value else "" for value in equity]


def print_replay(told: TournamentReplay, whole: bool) -> None:
    """Print the hands and highlights, and after a `whole` tournament its places too."""
    told = in_money(told)
    names = [player.name for player in told.players]
    say(printable(f"Tournament {told.tournament:,}: {replay_title(told)}"), style="bold")
    for hand_steps in told.hands:
        heading = heading_lines(
            hand_steps, names, told._structure.tables, _equity_notes(told, hand_steps)
        )
        show([*heading, *step_lines(hand_steps, names, told.viewer)])
    placed = [(number, player) for number, player in enumerate(told.players) if player.place]
    if whole and placed:
        say()
        best = sorted(placed, key=lambda entry: entry[1].place)[:MAX_PLACES]
        rows = [[ordinal(p.place), p.name, str(number), f"{p.prize:,.2f}"] for number, p in best]
        print_table(["Place", "Player", "Id", "Prize"], rows, left=2)
    for kind, title in HIGHLIGHTS.items():
        found = [each for each in told.highlights if each.kind == kind][-MAX_PLACES:]
        if found and (whole or kind != "pot"):
            say(f"\n{title}", style="bold")
            for each in found:
                say(f"  Hand {told.hands[each.hand].number}: {highlight_text(told, each)}")
    if text := provenance(told):
        say(f"\n{text}", style="" if told.matches else "bold red")
