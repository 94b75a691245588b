"""Prints a league's plan and standings, and the check of a bot, in the terminal."""

import shlex
from textwrap import indent

from arena.experiments.check_bot import Check
from arena.experiments.league import LeaguePlan
from arena.jobs.results.league_result import LeagueResult, Standing
from arena.reporting.result_tables import luck_tables, nash_tables, standings_table, tracker_tables
from arena.reporting.terminal.faults import print_faults
from arena.reporting.terminal.output import (
    offer_report,
    print_table,
    render_table,
    render_tables,
    say,
)
from arena.reporting.terminal.run import print_totals
from arena.statistics.units import Unit, unit_of
from arena.wording import printable

MAX_IN_A_MATRIX = 12  # bots; more would not fit a screen
MAX_FILES = 8


def _file_list(files: list[str]) -> str:
    more = f" and {len(files) - MAX_FILES:,} more" if len(files) > MAX_FILES else ""
    return printable(", ".join(files[:MAX_FILES]) + more) or "none"


def print_plan(plan: LeaguePlan) -> None:
    """Print what a league would play, and which files each bot would get."""
    say(str(plan))
    if plan.files:
        say()
        rows = [[name, _file_list(files)] for name, files in plan.files.items()]
        print_table(["Bot", "The files that it gets"], rows, left=2)


def print_league(result: LeagueResult) -> None:
    """Print a league's tables, and what is needed to verify it."""
    unit, bots = unit_of(result.settings["format"]), result.standings
    print_totals(result)
    if result.tournaments:
        render_table(standings_table(bots, unit), title="")
        _print_close_calls(bots)
        render_tables(luck_tables(bots, unit))
        render_tables(nash_tables(bots, unit))
        if len(bots) <= MAX_IN_A_MATRIX:
            _print_matrices(result, unit)
        render_tables(tracker_tables(bots))
        print_faults(result)
        say()
    if result.reused:
        say(
            f"Reused {result.reused:,} tournaments of an earlier league, which is fair only if "
            "its seed had stayed secret."
        )
    # Whoever knew the seed could read the cards of the rest of the league.
    if result.secret_seed:
        say("The seed is kept back. Only run.json has it, so do not share that file.")
    elif result.status == "finished":
        say(f"Seed {result.seed}, salt {result.salt}")
    say(f"Seed hash {result.seed_hash}\nFingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}: publish standings.csv or standings.json")
        offer_report(result.out)
        say("That page shows every card. To share one, add --public; for each team's feedback:")
        say(f"arena export {shlex.quote(result.out)} --format teams")


def _print_close_calls(bots: list[Standing]) -> None:
    say()
    close = [(bot, bots[bot.rank]) for bot in bots if bot.clear_of_next is False]
    for above, below in close:
        say(f"{above.name} ({above.rank}) and {below.name} ({below.rank}) cannot be told apart.")
    if not close:
        say("Every bot is clear of the next, with 95% confidence.")


def _print_matrices(result: LeagueResult, unit: Unit) -> None:
    bots, form = result.standings, unit.form(decimals=0)
    edges = [
        ["" if edge is None else format(edge, form) for edge in row]
        for row in result.head_to_head["edge"]
    ]
    chances = [[f"{chance:.0%}" if chance else "" for chance in bot.rank_chances] for bot in bots]
    for title, cells in (
        (f"Head to head: the row's {unit.label} less the column's, where both played", edges),
        ("The chance of each rank", chances),
    ):
        if cells[0]:
            say()
            rows = [[str(bot.rank), bot.name, *row] for bot, row in zip(bots, cells, strict=True)]
            print_table(["#", "Bot", *(str(bot.rank) for bot in bots)], rows, title, left=2)


def print_check(check: Check) -> None:
    """Print each problem that the check of a bot found, with advice."""
    say(f"{check.name}: {check.decisions:,} decisions in {check.tournaments:,} tournaments")
    say(f"Its files: {_file_list(check.files)}")
    for problem in check.problems:
        say(f"\n{problem.kind} ({problem.count:,})", style="bold red")
        if fault := problem.first:
            hand = f", hand {fault.hand}" if fault.hand else ""
            lines = [f"First in tournament {fault.tournament}{hand}: {fault.detail}"]
            lines += [f"It saw {fault.view}"] if fault.view else []
            lines += [f"Its standard error ends:\n{fault.stderr.rstrip()}"] if fault.stderr else []
            say(indent("\n".join(lines), "  "))
        say(f"  {problem.advice}")
    if check.repeatable is False:
        say(
            "\nIt played the same deals differently the second time, so its results cannot be "
            "repeated. Use only the random numbers that it is given, and start each tournament "
            "afresh."
        )
    if check.passed:
        say("No faults.", style="green")
