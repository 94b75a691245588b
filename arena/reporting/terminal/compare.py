"""Comparisons, sweeps and bankrolls in the terminal."""

from rich.text import Text

from arena.experiments.compare import CompareResult, Comparison
from arena.experiments.sweep import SweepResult
from arena.reporting.terminal.output import estimate, offer_report, print_table, say
from arena.review.bankroll import Bankroll
from arena.statistics.bankroll import STRETCH

FORMS = {"roi": ("+.2%", "ROI"), "bb/100": ("+.2f", "bb/100")}
MAX_POINTS = 20


def verdict_text(pair: Comparison, margin: str) -> str:
    if pair.identical:
        return f"{pair.a} and {pair.b} are equal: they played every deal the same."
    return {
        "a": f"{pair.a} is better than {pair.b}.",
        "b": f"{pair.b} is better than {pair.a}.",
        "equal": f"{pair.a} and {pair.b} are equal, to within {margin}.",
        "undecided": f"Undecided: it takes more tournaments to tell {pair.a} from {pair.b}.",
    }[pair.verdict]


def _print_ending(result: CompareResult | SweepResult) -> None:
    say(f"{result.tournaments:,} tournaments. Seed {result.seed}, fingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}")
        offer_report(result.out)


def print_comparison(result: CompareResult) -> None:
    form, unit = FORMS[result.unit]
    for pair in result.comparisons:
        say(verdict_text(pair, f"{result.margin:{form[1:]}} {unit}"), style="bold")
        difference, interval = estimate(pair.difference, pair.low, pair.high, form)
        say(f"{pair.a} less {pair.b}: {difference} {unit} ({interval}), over {pair.deals:,} deals.")
        if pair.variance_cut:
            say(f"Its variance is {pair.variance_cut:,.1f} times less than two separate runs'.")
        if pair.parts:
            say()
            rows: list[list[str | Text]] = [
                [p.by, p.bucket, *estimate(p.difference, p.low, p.high, form)] for p in pair.parts
            ]
            print_table(["By", "", unit, "95% interval"], rows, "Where it arises", left=2)
        say()
    several = ", for all the challengers together" * (len(result.comparisons) > 1)
    say(f"Verdicts are at 95%{several}, and allow for stopping early.")
    _print_ending(result)


def print_sweep(result: SweepResult) -> None:
    form, unit = FORMS[result.unit]
    points = sorted(result.points, key=lambda point: (point.dropped, -point.gap))
    rows: list[list[str | Text]] = [
        [
            *map(str, point.params.values()),
            *estimate(point.gap, point.low, point.high, form),
            f"{point.deals:,}",
            "dropped" * point.dropped,
        ]
        for point in points[:MAX_POINTS]
    ]
    print_table([*result.best, f"{unit} behind", "95% interval", "Deals", ""], rows)
    if len(points) > MAX_POINTS:
        say(f"and {len(points) - MAX_POINTS} more, which --json lists.")
    say(
        f"\nBest: {', '.join(f'{key}={value}' for key, value in result.best.items())}", style="bold"
    )
    if rivals := sum(not point.dropped for point in points) - 1:
        say(f"{rivals} of the others could not be told apart from it.")
    if again := result.retest:
        alone = estimate(again.result, again.low, again.high, form)
        gain = estimate(again.gain, again.gain_low, again.gain_high, form)
        say(f"On {again.deals:,} fresh deals it made {alone[0]} {unit} ({alone[1]}),")
        say(f"which is {gain[0]} ({gain[1]}) beside the bot as it was given.")
    say(f"\nPlot: {result.plot}" if result.plot else "")
    _print_ending(result)


def print_bankroll(result: Bankroll) -> None:
    rows = [
        [
            bot.name,
            f"{bot.mean:+.3f}",
            f"{bot.deviation:.2f}",
            f"{bot.risk_of_ruin:.1%}",
            f"{bot.risk_low:.1%} to {bot.risk_high:.1%}",
        ]
        for bot in result.agents
    ]
    title = f"In buy-ins, starting with {result.buy_ins:,}"
    print_table(["Bot", "Mean", "Deviation", "Risk of ruin", "95% interval"], rows, title)
    say()
    rows = [
        [
            bot.name,
            f"{bot.worst_downswing:,.0f}",
            f"{bot.longest_downswing:,}",
            f"{bot.usual_downswing:,.0f}",
            f"{bot.bad_downswing:,.0f}",
        ]
        for bot in result.agents
    ]
    headings = ["Bot", "Worst seen", "Longest (tournaments)", f"Usual in {STRETCH:,}", "1 in 20"]
    print_table(headings, rows, "Downswings, in buy-ins")
