"""What `arena train` and `arena exploit` print."""

import shlex
from itertools import pairwise

from rich.text import Text

from arena.reporting.terminal.output import estimate, print_table, say
from arena.statistics.units import UNITS
from arena.training.result import Evaluation, TrainResult, break_even


def print_training(result: TrainResult) -> None:
    folder, unit, form = (
        shlex.quote(result.out),
        UNITS[result.unit].label,
        UNITS[result.unit].form(),
    )
    say(f"Trained for {result.steps:,} steps in {result.seconds:,.0f} s on {result.device}")
    if result.result:
        say(_verdict(result, result.result), style="bold")
    elif result.curve:
        headings = ["against a table of", unit, "95% interval", "tournaments"]
        rows: list[list[str | Text]] = [
            [e.opponent, *estimate(e.value, e.low, e.high, form), f"{e.tournaments:,}"]
            for e in result.curve[-1].evaluations
        ]
        say()
        print_table(headings, rows)
    say()
    if result.status == "interrupted":
        say(f"Interrupted. To go on: arena {result.kind} --resume --out {folder}")
    if result.curve:
        policy = shlex.quote(result.policy)
        say(f"The policy is a bot: arena run {policy} tag{_config_flags(result)}")
        say(f"For its learning curve: arena report {folder}")


def _config_flags(result: TrainResult) -> str:
    """Those of its command, to go at the end of another."""
    words = shlex.split(result.command.partition("; arena ")[0])
    flags = [pair for pair in pairwise(words) if pair[0] in ("--config", "--set")]
    return "".join(f" {shlex.join(pair)}" for pair in flags)


def _verdict(result: TrainResult, found: Evaluation) -> str:
    unit, form = UNITS[result.unit].label, UNITS[result.unit].form()
    figure = (
        f"Against a table of {found.opponent}, the response has {unit} "
        f"{found.value:{form}} ({found.low:{form}} to {found.high:{form}}) over "
        f"{found.tournaments:,} fresh tournaments."
    )
    if found.low > break_even(result):
        return f"{figure}\nThe bot is at least that exploitable: a better response may exist."
    return f"{figure}\nNo weakness was shown, but there may be one: try more --steps."
