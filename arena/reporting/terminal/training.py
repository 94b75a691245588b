"""Prints the result of `arena train` or `arena exploit` in the terminal."""

import shlex
from itertools import pairwise

from arena.reporting.result_tables import attack_table, checkpoint_table
from arena.reporting.terminal.output import render_table, say
from arena.reporting.training_text import ONE_SEED, attack_verdict, response_verdict
from arena.statistics.units import UNITS
from arena.training.result import Evaluation, TrainResult


def print_training(result: TrainResult) -> None:
    """Print how the policy did, and the commands to try next."""
    folder = shlex.quote(result.out)
    if result.attacks:
        render_table(attack_table(result))
        say(attack_verdict(result), style="bold")
        say()
    if result.attacks and not result.curve and result.status == "finished":
        say('No response was trained. That needs PyTorch (pip install ".[train]"), and no --quick.')
        return
    say(f"Trained for {result.steps:,} steps in {result.seconds:,.0f} s on {result.device}")
    if result.result:
        say(_verdict(result, result.result), style="bold")
    elif result.curve:
        say()
        render_table(checkpoint_table(result), title="")
    if result.curve:
        say(ONE_SEED)
    say()
    if result.status == "interrupted":
        say(f"Interrupted. To go on: arena {result.kind} --resume --out {folder}")
    if result.curve:
        policy = shlex.quote(result.policy)
        say(f"The policy is a bot: arena run {policy} tag{_config_flags(result)}")
        say(f"For its learning curve: arena report {folder}")


def _config_flags(result: TrainResult) -> str:
    """Return the training command's `--config` and `--set` flags, to append to another."""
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
    return f"{figure}\n{response_verdict(result)}"
