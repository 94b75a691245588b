"""Prints comparisons, sweeps and bankrolls in the terminal."""

from arena.experiments.compare import CompareResult
from arena.experiments.sweep import SweepResult
from arena.reporting.result_tables import (
    PAIRED_DECIMALS,
    difference_table,
    margin_text,
    params_text,
    sweep_table,
    verdict_text,
)
from arena.reporting.table import figure, interval_text
from arena.reporting.terminal.output import offer_report, print_table, render_table, say
from arena.review.bankroll import Bankroll
from arena.statistics.bankroll import STRETCH
from arena.statistics.units import UNITS, Unit

MAX_POINTS = 20


def _estimate(value: float | None, low: float | None, high: float | None, unit: Unit) -> str:
    form = unit.form(PAIRED_DECIMALS)
    return f"{figure(value, form)} {unit.label} ({interval_text(low, high, form)})"


def _print_ending(result: CompareResult | SweepResult) -> None:
    say(f"{result.tournaments:,} tournaments. Seed {result.seed}, fingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}")
        offer_report(result.out)


def print_comparison(result: CompareResult) -> None:
    """Print each verdict, and where each difference arises."""
    unit = UNITS[result.unit]
    for pair in result.comparisons:
        say(verdict_text(pair, margin_text(result.margin, unit)), style="bold")
        difference = _estimate(pair.difference, pair.low, pair.high, unit)
        say(f"{pair.a} less {pair.b}: {difference}, over {pair.deals:,} deals.")
        if pair.variance_cut:
            say(f"Its variance is {pair.variance_cut:,.1f} times less than two separate runs'.")
        if pair.parts:
            say()
            render_table(
                difference_table(pair, unit),
                "Where it arises: the spot in which they first act differently",
            )
        say()
    several = ", for all the challengers together" * (len(result.comparisons) > 1)
    say(f"Verdicts are at 95%{several}, and allow for stopping early.")
    _print_ending(result)


def print_sweep(result: SweepResult) -> None:
    """Print a sweep's best points, and how the winner did on fresh deals."""
    unit, points = UNITS[result.unit], result.points
    render_table(sweep_table(result, MAX_POINTS), title="")
    if len(points) > MAX_POINTS:
        say(f"and {len(points) - MAX_POINTS} more, which --json lists.")
    say(f"\nBest: {params_text(result.best)}", style="bold")
    if rivals := sum(not point.dropped for point in points) - 1:
        say(f"{rivals} of the others could not be told apart from it.")
    if retest := result.retest:
        score = _estimate(retest.result, retest.low, retest.high, unit)
        gain = _estimate(retest.gain, retest.gain_low, retest.gain_high, unit)
        say(f"On {retest.deals:,} fresh deals it made {score},")
        say(f"which is {gain} beside the bot as it was given.")
    say(f"\nPlot: {result.plot}" if result.plot else "")
    _print_ending(result)


def print_bankroll(result: Bankroll) -> None:
    """Print each bot's risk of ruin and its downswings."""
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
