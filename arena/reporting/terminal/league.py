"""A league's standings, and a check of a bot, in the terminal."""

from textwrap import indent

from rich.text import Text

from arena.experiments.check_bot import Check
from arena.experiments.league import LeaguePlan
from arena.jobs.results.league_result import LeagueResult, Standing
from arena.reporting.terminal.faults import print_faults
from arena.reporting.terminal.luck import print_adjusted, print_stats
from arena.reporting.terminal.output import estimate, offer_report, print_table, say
from arena.wording import printable

MAX_IN_A_MATRIX = 12  # bots; more would not fit a screen
MAX_FILES = 8


def _some(files: list[str]) -> str:
    more = f" and {len(files) - MAX_FILES:,} more" if len(files) > MAX_FILES else ""
    return printable(", ".join(files[:MAX_FILES]) + more) or "none"


def print_plan(plan: LeaguePlan) -> None:
    say(str(plan))
    if plan.files:
        say()
        rows = [[name, _some(files)] for name, files in plan.files.items()]
        print_table(["Bot", "The files that it gets"], rows, left=2)


def print_league(result: LeagueResult) -> None:
    cash, bots = result.settings["format"] == "cash", result.standings
    say(
        f"{result.tournaments:,} {'sittings' if cash else 'tournaments'}, {result.hands:,} hands, "
        f"in {result.play_seconds:.1f} s\n"
    )
    if result.tournaments:
        _print_standings(bots, cash)
        _print_close_calls(bots)
        print_adjusted(bots, cash)
        if len(bots) <= MAX_IN_A_MATRIX:
            _print_matrices(result, cash)
        print_stats(bots)
        print_faults(result)
        say()
    # Whoever knew the seed could read the cards of the rest of the league.
    if result.status == "finished":
        say(f"Seed {result.seed}, salt {result.salt}")
    say(f"Seed hash {result.seed_hash}\nFingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}: publish standings.csv or standings.json")
        offer_report(result.out)


def _print_standings(bots: list[Standing], cash: bool) -> None:
    rows: list[list[str | Text]] = [
        [
            str(bot.rank),
            bot.name,
            *(
                estimate(bot.bb_per_100, bot.bb_per_100_low, bot.bb_per_100_high, "+,.1f")
                if cash
                else estimate(bot.roi, bot.roi_low, bot.roi_high, "+.1%")
            ),
            f"{bot.rank_chances[bot.rank - 1]:.0%}" if bot.rank_chances else "-",
            f"{bot.rating:.0f}",
            str(bot.run_off_rank),
            f"{bot.entries:,}",
        ]
        for bot in bots
    ]
    score = "BB/100" if cash else "ROI"
    headings = ["#", "Bot", score, "95% interval", "This rank", "Rating", "Run-off", "Entries"]
    print_table(headings, rows, left=2)


def _print_close_calls(bots: list[Standing]) -> None:
    say()
    close = [(bot, bots[bot.rank]) for bot in bots if bot.clear_of_next is False]
    for above, below in close:
        say(f"{above.name} ({above.rank}) and {below.name} ({below.rank}) cannot be told apart.")
    if not close:
        say("Every bot is clear of the next, with 95% confidence.")


def _print_matrices(result: LeagueResult, cash: bool) -> None:
    bots, form = result.standings, "+,.0f" if cash else "+.0%"
    edges = [
        ["" if edge is None else format(edge, form) for edge in row]
        for row in result.head_to_head["edge"]
    ]
    chances = [[f"{chance:.0%}" if chance else "" for chance in bot.rank_chances] for bot in bots]
    score = "BB/100" if cash else "ROI"
    for title, cells in (
        (f"Head to head: the row's {score} less the column's, where both played", edges),
        ("The chance of each rank", chances),
    ):
        if cells[0]:
            say()
            rows = [[str(bot.rank), bot.name, *row] for bot, row in zip(bots, cells, strict=True)]
            print_table(["#", "Bot", *(str(bot.rank) for bot in bots)], rows, title, left=2)


def print_check(check: Check) -> None:
    say(f"{check.name}: {check.decisions:,} decisions in {check.tournaments:,} tournaments")
    say(f"Its files: {_some(check.files)}")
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
