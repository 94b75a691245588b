"""Bots' faults in the terminal."""

from pathlib import Path

from arena.jobs.results.result import RunResult
from arena.reporting.terminal.output import print_table, say


def print_faults(result: RunResult) -> None:
    rows = [
        [
            bot.name,
            ", ".join(f"{count:,} {kind}" for kind, count in bot.faults_by_kind.items()),
            "" if bot.sat_out_from is None else f"tournament {bot.sat_out_from:,}",
        ]
        for bot in result.agents
        if bot.faults_by_kind
    ]
    if rows:
        say()
        print_table(["Bot", "Faults", "Sat out from"], rows, left=3)
    if result.out and (log := Path(result.out, "faults.jsonl")).exists():
        say(f"The hands, and the bots' standard error, are in {log}")
    if not result.reproducible:
        say("Because of these faults, the same seed may not give the same results again.")
