"""What `arena train` and `arena exploit` print."""

import shlex

from rich.text import Text

from arena.reporting.terminal import estimate, print_table, say
from arena.training.result import Evaluation, TrainResult


def print_training(result: TrainResult) -> None:
    folder = shlex.quote(result.out)
    say(f"Trained for {result.steps:,} steps in {result.seconds:,.0f} s on {result.device}")
    if result.result:
        say(_verdict(result, result.result), style="bold")
    elif result.curve:
        headings = ["against a table of", result.unit_name, "95% interval", "tournaments"]
        rows: list[list[str | Text]] = [
            [e.opponent, *estimate(e.value, e.low, e.high, result.form), f"{e.tournaments:,}"]
            for e in result.curve[-1].evaluations
        ]
        say()
        print_table(headings, rows)
    say()
    if result.status == "interrupted":
        say(f"Interrupted. To go on: arena {result.kind} --resume --out {folder}")
    if result.curve:
        say(f"The policy is a bot: arena run {shlex.quote(result.policy)} tag{result.config_flags}")
        say(f"For its learning curve: arena report {folder}")


def _verdict(result: TrainResult, found: Evaluation) -> str:
    form = result.form
    figure = (
        f"Against a table of {found.opponent}, the response has {result.unit_name} "
        f"{found.value:{form}} ({found.low:{form}} to {found.high:{form}}) over "
        f"{found.tournaments:,} fresh tournaments."
    )
    if found.low > result.break_even:
        return f"{figure}\nThe bot is at least that exploitable: a better response may exist."
    return f"{figure}\nNo weakness was shown, but there may be one: try more --steps."
