"""`arena.play`: a seat for a person, in the terminal."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from rich.text import Text

from arena.bot.action import Action
from arena.bot.agent import Agent
from arena.bot.view import View
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.config.structure import Structure, load_structure
from arena.engine.state import SEATED
from arena.errors import InputError
from arena.history.events import HandLog, PlayedHand, Row
from arena.history.recorder import HandRecorder
from arena.history.steps import steps_of
from arena.interactive.prompts import HELP, Mistake, question, read_answer
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job, play_batch
from arena.jobs.lifecycle import job_folder
from arena.jobs.results.manifest import Out, describe
from arena.jobs.results.result import RunResult
from arena.jobs.results.tally import Tally
from arena.jobs.runner import FixedRun, prepare_job, read_run_options
from arena.reporting.narration import format_name
from arena.reporting.terminal.hands import cards_text, heading_lines, show, step_lines
from arena.reporting.terminal.output import offer_report, say
from arena.review.replay import seat_names
from arena.review.rerun import FixedSeating
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.player import (
    DEFAULT_LINE_UP,
    BotLike,
    LineUp,
    bots_or_default,
    named_player,
)
from arena.wording import ordinal


class Left(BaseException):
    """The person has left the table. It is no Exception, as that would count as a bot's fault."""


class Commentary(HandLog):
    """Tells one player what happens at its table, as far as it may know."""

    def __init__(self, structure: Structure, bots: list[str], viewer: int) -> None:
        super().__init__()
        self.structure, self.viewer = structure, viewer
        self.names, self.recorder = seat_names(bots), HandRecorder(structure, 0, bots)
        self.told = 0  # steps of the hand in play

    def read(self, rows: Iterable[Row]) -> Iterator[PlayedHand | Row]:
        for item in super().read(rows):
            if isinstance(item, PlayedHand):
                self._tell(item, finished=True)
            yield item

    def catch_up(self) -> None:
        for hand in self.in_play():
            self._tell(hand, finished=False)

    def _tell(self, hand: PlayedHand, finished: bool) -> None:
        if self.viewer in hand.by_seat(SEATED).values():
            hand_steps = steps_of(self.recorder.record(hand), self.structure, finished)
            lines = (
                [] if self.told else heading_lines(hand_steps, self.names, self.structure.tables)
            )
            if lines := [*lines, *step_lines(hand_steps, self.names, self.viewer, self.told)]:
                show(lines)
            self.told = 0 if finished else len(hand_steps.steps)


class Person(Agent):
    """A bot that asks for each of its decisions in the terminal."""

    commentary: Commentary

    def __deepcopy__(self, memo: dict[int, Any]) -> "Person":
        return self  # a bot is copied for each of its seats, but there is only one of us

    def act(self, view: View) -> Action:
        answer = self._ask(view)
        assert isinstance(answer, Action)
        return answer

    def buy(self, view: View) -> bool:
        return self._ask(view) is True

    def _ask(self, view: View) -> Action | bool:
        try:
            return self._converse(view)
        except Exception as error:  # the terminal has gone, say: do not fold on and on
            raise Left from error

    def _converse(self, view: View) -> Action | bool:
        self.commentary.catch_up()
        if not view.offer:
            show([*_rivals_boards(view, self.commentary.names), _situation(view)])
        games = {variant.plan.name: variant.plan for variant in self.commentary.structure.variants}
        brings_in = games[view.game].has_bring_in and not view.street and not any(view.bets)
        while True:
            typed = _read_line(f"{question(view, brings_in)} > ")
            if typed.strip().lower() in ("q", "quit", "exit"):
                raise Left
            try:
                if typed.strip().lower() in ("?", "h", "help"):
                    raise Mistake(HELP)
                return read_answer(view, typed)
            except Mistake as mistake:
                say(str(mistake), style="yellow")


def _read_line(prompt: str) -> str:
    try:
        typed = input(prompt)
    except EOFError:
        typed = "q"
    except UnicodeError:
        typed = "?"
    if not sys.stdin.isatty():  # nothing has echoed it
        say(typed)
    return typed


def _rivals_boards(view: View, names: list[str]) -> list[Text]:
    return [
        Text(f"{names[view.players[seat]]} is showing ") + cards_text(cards)
        for seat, cards in enumerate(view.up_cards)
        if cards and seat != view.seat and not view.folded[seat]
    ]


def _situation(view: View) -> Text:
    line = Text("You hold ") + cards_text(view.hole)
    for words, cards in (", showing ", view.up_cards[view.seat]), (", on a board of ", view.board):
        line += Text(words) + cards_text(cards) if cards else Text()
    return line + Text(f". The pot is {view.pot:,}, and you have {view.stack:,} behind.")


def _line_up(person: Person, name: str, bots: LineUp, entrants: int) -> LineUp:
    if len(bots.order) >= entrants:
        raise InputError(
            f"there are {len(bots.order)} bots, and with you there is room for {entrants - 1}; "
            "give fewer, or change entrants"
        )
    you = named_player(person, name, {"name": name}, None)
    if you.name in [bot.name for bot in bots.players]:
        raise InputError(f"name = {name!r}: is a bot's too; give another --name")
    others = itertools.islice(itertools.cycle(bots.order), entrants - 1)
    return LineUp([you, *bots.players], [0, *(1 + bot for bot in others)])


def _farewell(entry: Any, structure: Structure) -> str:
    net = (entry["prize"] - entry["paid"]) / 100
    if structure.settings.is_cash:
        return f"The sitting is over, and you {'lost' if net < 0 else 'won'} {abs(net):,.0f} chips."
    prize = f", and won {entry['prize'] / 100:,.2f}" * bool(entry["prize"])
    return f"You finished {ordinal(int(entry['place']))} of {structure.entrants:,}{prize}."


def play(
    bots: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    name: str = "Hero",
    seed: int | str | None = None,
    out: Out = None,
) -> RunResult | None:
    """Play one tournament against some bots, by typing. Returns None if you leave before its end.

    The arguments are those of `arena.run`. A bot's fault does not stop play.
    """
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options, seed, person = (
        read_run_options(1, None, out, False, False),
        read_seed(seed),
        Person(),
    )
    given = bots_or_default(bots, structure, DEFAULT_LINE_UP[: structure.entrants - 1])
    others = load_entrants(given, False, True, run_options.private_folder)
    line_up = _line_up(person, name, others, structure.entrants)
    seat = seed % structure.entrants
    agents = np.roll(line_up.order, seat)
    job = prepare_job(Job(structure, line_up, seed, False, 1, FixedSeating(0, agents)), run_options)
    person.commentary = Commentary(structure, [job.names[agent] for agent in agents], seat)
    description = describe("play", job, range(1))
    work = FixedRun(job, Tally(structure, job.names), description, run_options)
    welcome = f"{format_name(structure)}. You are {name}; type ? for help, or q to leave."
    try:
        with job_folder(out) as folder:
            say(welcome, style="bold")
            outcome = play_batch(job, 0, 1, log=person.commentary)
            assert outcome is not None
            work.open(folder, resume=False)  # only now, so that leaving early leaves no folder
            work.record(outcome)
            result = work.save("finished")
    except Left as reason:
        if reason.__cause__:
            raise reason.__cause__ from None
        say(f"You left the table. For the same deals again: --seed {seed}")
        return None
    say(f"\n{_farewell(outcome.rows[seat], structure)}", style="bold")
    say(f"Seed {seed}")
    if result.out:
        offer_report(result.out)
    return result
