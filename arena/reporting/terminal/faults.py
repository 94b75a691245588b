"""Prints bots' faults in the terminal."""

from pathlib import Path

from arena.jobs.results.result import RunResult
from arena.reporting.result_tables import fault_tables
from arena.reporting.terminal.output import render_tables, say


def print_faults(result: RunResult) -> None:
    """Print the bots' faults, if they had any, and where to read more."""
    render_tables(fault_tables(result.agents))
    if result.out and (log := Path(result.out, "faults.jsonl")).exists():
        say(f"The hands, and the bots' standard error, are in {log}")
    if not result.reproducible:
        say("Because of the faults, the same seed may not give the same results again.")
