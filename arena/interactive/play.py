"""`arena.play`: a seat for a person, in the terminal."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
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
from arena.helpers import check_or_fold
from arena.history.events import HandLog, PlayedHand, Row
from arena.history.recorder import HandRecorder
from arena.history.steps import steps_of
from arena.interactive.prompts import HELP, Mistake, advice, question, read_answer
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
from arena.seats.driver import Driver
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.answers import BOT_FAILURES
from arena.seats.lineup.champions import advising_champion
from arena.seats.lineup.load_agent import started_agent
from arena.seats.lineup.player import (
    DEFAULT_LINE_UP,
    BotLike,
    LineUp,
    Player,
    bots_or_default,
    load_player,
    named_player,
)
from arena.wording import ordinal


class Left(Exception):
    """The person has asked to leave the table."""


class Commentary(HandLog):
    """Tells one player what happens at its table, as far as it may know."""

    def __init__(self, structure: Structure, bots: list[str], viewer: int) -> None:
        super().__init__()
        self.structure, self.viewer = structure, viewer
        self.names, self.recorder = seat_names(bots), HandRecorder(structure, 0, bots)
        self.told = 0  # steps of the hand in play
        self.muted = False

    def read(self, rows: Iterable[Row]) -> Iterator[PlayedHand | Row]:
        for item in super().read(rows):
            if isinstance(item, PlayedHand):
                self._tell(item, finished=True)
            yield item

    def catch_up(self) -> None:
        for hand in self.in_play():
            self._tell(hand, finished=False)

    def _tell(self, hand: PlayedHand, finished: bool) -> None:
        if not self.muted and self.viewer in hand.by_seat(SEATED).values():
            hand_steps = steps_of(self.recorder.record(hand), self.structure, finished)
            lines = (
                [] if self.told else heading_lines(hand_steps, self.names, self.structure.tables)
            )
            if lines := [*lines, *step_lines(hand_steps, self.names, self.viewer, self.told)]:
                show(lines)
            self.told = 0 if finished else len(hand_steps.steps)


class Person(Agent):
    """A bot that asks for each of its decisions in the terminal.

    When the person leaves, it checks or folds to the end of the hand, which is then the last.
    """

    commentary: Commentary
    driver: Driver

    def __init__(self, advisor: Player | None) -> None:
        self.advisor = advisor
        self.last_hand = 0  # the one in which the person left
        self.cause: BaseException | None = None  # of leaving, unless the person asked to

    def sit_down(self, driver: Driver) -> None:
        self.driver = driver

    def __deepcopy__(self, memo: dict[int, Any]) -> "Person":
        return self  # a bot is copied for each of its seats, but there is only one of us

    def act(self, view: View) -> Action:
        answer = self._ask(view)
        assert isinstance(answer, Action)
        return answer

    def buy(self, view: View) -> bool:
        return self._ask(view) is True

    def _ask(self, view: View) -> Action | bool:
        if not self.last_hand:
            try:
                return self._converse(view)
            except (Exception, KeyboardInterrupt) as error:  # the terminal may have gone
                self.cause = None if isinstance(error, Left) else error
            self.last_hand, self.commentary.muted = view.hand_number, True
            self.driver.end_after(view.hand_number)
        return False if view.offer else Action.discard() if view.drawing else check_or_fold(view)

    def _advice(self, view: View) -> str:
        if self.advisor is None:
            return "No champion plays this game. To get advice, name a bot with --advisor."
        try:
            agent = started_agent(self.advisor, self.commentary.structure)
            return advice(agent, self.advisor.name, view)
        except BOT_FAILURES as error:
            return f"{self.advisor.name} gave no advice: {error}"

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
            if typed.strip().lower() in ("hint", "advice"):
                say(self._advice(view), style="cyan")
                continue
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


def _load_advisor(given: BotLike | None, structure: Structure) -> Player | None:
    bot = advising_champion(structure) if given is None else given
    if bot is None:
        return None
    advisor = load_player(bot)
    advisor.check_fit(structure)
    return advisor


def _cut_short(job: Job, hands: int) -> Job:
    """Return a job whose settings say that its game ended after so many hands."""
    settings = job.structure.settings
    limit = {"hands" if settings.is_cash else "hand_limit": hands}
    return replace(job, structure=load_structure(settings, limit))


def _parting(entry: Any, structure: Structure, hand: int) -> str:
    if structure.settings.is_cash:
        return f"You left the table in hand {hand:,}. {_farewell(entry, structure)}"
    how = {"icm": "by ICM", "chips": "by chips", "none": "by place"}[structure.settings.deal]
    return (
        f"You left the table in hand {hand:,}, so the game ended with it. The prizes were shared "
        f"{how}, and you got {entry['prize'] / 100:,.2f}."
    )


def play(
    bots: BotLike | Iterable[BotLike] | None = None,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    name: str = "Hero",
    seed: int | str | None = None,
    out: Out = None,
    advisor: BotLike | None = None,
) -> RunResult | None:
    """Play one tournament against some bots, by typing. Returns None if you leave before its end.

    A game that you leave ends with that hand, and is saved all the same. Typing `hint` asks the
    `advisor`, by default the game's champion. The other arguments are those of `arena.run`. A bot's
    fault does not stop play.
    """
    structure = interruptibly(lambda: load_structure(config, settings))
    run_options, seed, person = (
        read_run_options(1, None, out, False, False),
        read_seed(seed),
        Person(_load_advisor(advisor, structure)),
    )
    given = bots_or_default(bots, structure, DEFAULT_LINE_UP[: structure.entrants - 1])
    others = load_entrants(given, False, True, run_options.private_folder)
    line_up = _line_up(person, name, others, structure.entrants)
    seat = seed % structure.entrants
    agents = np.roll(line_up.order, seat)
    job = prepare_job(Job(structure, line_up, seed, False, 1, FixedSeating(0, agents)), run_options)
    person.commentary = Commentary(structure, [job.names[agent] for agent in agents], seat)
    with job_folder(out) as folder:
        welcome = f"You are {name}; type ? for help, hint for advice, or q to leave."
        say(f"{format_name(structure)}. {welcome}", style="bold")
        outcome = play_batch(job, 0, 1, log=person.commentary, on_start=person.sit_down)
        assert outcome is not None
        job = _cut_short(job, person.last_hand) if person.last_hand else job
        description = describe("play", job, range(1))
        work = FixedRun(job, Tally(job.structure, job.names), description, run_options)
        work.open(folder, resume=False)
        work.record(outcome)
        result = work.save("finished")
    entry, left = outcome.rows[seat], person.last_hand
    words = _parting(entry, structure, left) if left else _farewell(entry, structure)
    say(f"\n{words}", style="bold")
    say(f"For the same deals again: --seed {seed}" if left else f"Seed {seed}")
    if result.out:
        offer_report(result.out)
    if person.cause:
        raise person.cause
    return None if left else result
