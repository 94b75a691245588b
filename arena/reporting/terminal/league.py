"""Prints a league's plan and standings, and the check of a bot, in the terminal."""

import shlex
from textwrap import indent

from arena.experiments.check_bot import Check
from arena.experiments.league import LeaguePlan
from arena.jobs.results.league_result import LeagueResult
from arena.reporting.league_tables import close_calls, matrix_tables, nash_tables, reuse_text
from arena.reporting.result_tables import luck_tables, rule_tables, standings_table, tracker_tables
from arena.reporting.terminal.faults import print_faults
from arena.reporting.terminal.output import (
    offer_report,
    print_table,
    render_table,
    render_tables,
    say,
)
from arena.reporting.terminal.run import print_totals
from arena.statistics.units import unit_of
from arena.wording import printable

MAX_FILES = 8


def _file_list(files: list[str]) -> str:
    more = f" and {len(files) - MAX_FILES:,} more" if len(files) > MAX_FILES else ""
    return printable(", ".join(files[:MAX_FILES]) + more) or "none"


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 2):.0f} seconds"


def print_plan(plan: LeaguePlan) -> None:
    """Print what a league would play, for how long, and what each bot would get or do wrong."""
    say(str(plan))
    if plan.seconds is None:
        say("The bots are too slow for an estimate: a tournament each took over a minute.")
    else:
        workers = f"{plan.workers} worker{'s' * (plan.workers > 1)}"
        say(f"It should take about {_duration(plan.seconds)} with {workers}.")
    if plan.files:
        say()
        rows = [[name, _file_list(files)] for name, files in plan.files.items()]
        print_table(["Bot", "The files that it gets"], rows, left=2)
    if plan.cannot_play or plan.faults:
        say()
    for bot in plan.cannot_play:
        say(f"{bot['name']} would sit out: {bot['reason']}")
    for name, kinds in plan.faults.items():
        counts = ", ".join(f"{kind} {count:,}" for kind, count in kinds.items())
        say(f"{name} had faults in a trial ({counts}); `arena check-bot` shows them.")


def print_league(result: LeagueResult) -> None:
    """Print a league's tables, and what is needed to verify it."""
    unit, bots = unit_of(result.settings["format"]), result.standings
    print_totals(result)
    if result.tournaments:
        render_table(standings_table(bots, unit), title="")
        say("\n".join(["", *close_calls(bots)]))
        render_tables(luck_tables(bots, unit))
        render_tables(nash_tables(bots, unit))
        render_tables(matrix_tables(bots, result.head_to_head, unit))
        render_tables([*tracker_tables(bots), *rule_tables(bots)])
        print_faults(result)
        say()
    if result.reused:
        say(reuse_text(result.reused))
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


def print_check(check: Check) -> None:
    """Print each problem that the check of a bot found, with advice."""
    say(f"{check.name}: {check.decisions:,} decisions in {check.tournaments:,} tournaments")
    say(f"Its files: {_file_list(check.files)}")
    if check.build_log:
        say(f"Its build:\n{indent(check.build_log.rstrip(), '  ')}")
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
