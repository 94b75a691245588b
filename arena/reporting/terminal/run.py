"""A run's results in the terminal."""

from collections.abc import Callable
from itertools import pairwise

from rich.text import Text

from arena.jobs.results.result import AgentResult, RunResult
from arena.reporting.terminal.luck import print_adjusted, print_stats
from arena.reporting.terminal.output import estimate, offer_report, percent, print_table, say
from arena.wording import ordinal

MAX_LEVELS = 10
MAX_PLACES = 10


def print_run(result: RunResult) -> None:
    cash = result.settings["format"] == "cash"
    agents = [agent for agent in result.agents if agent.entries]
    agents.sort(key=lambda agent: -((agent.bb_per_100 if cash else agent.roi) or 0))
    say(
        f"{result.tournaments:,} {'sittings' if cash else 'tournaments'}, {result.hands:,} hands, "
        f"in {result.play_seconds:.1f} s\n"
    )
    if agents:
        (_print_cash if cash else _print_money)(result, agents)
        print_adjusted(agents, cash)
        say()
        _print_style(agents)
        if not cash:
            say()
            _print_equity(agents)
        print_stats(agents)
        say()
    say(f"Seed {result.seed}, fingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}")
        offer_report(result.out)


def _print_cash(result: RunResult, agents: list[AgentResult]) -> None:
    rows: list[list[str | Text]] = [
        [
            agent.name,
            *estimate(agent.bb_per_100, agent.bb_per_100_low, agent.bb_per_100_high, "+,.1f"),
            f"{agent.prize - agent.paid:+,.0f}",
            f"{agent.hands:,}",
        ]
        for agent in agents
    ]
    print_table(["Bot", "BB/100", "95% interval", "Chips won", "Hands"], rows)


def _print_money(result: RunResult, agents: list[AgentResult]) -> None:
    columns: dict[str, Callable[[AgentResult], str]] = {
        "Prize money": lambda agent: f"{agent.prize:,.2f}",
        "In the money": lambda agent: percent(agent.itm),
        "Wins": lambda agent: percent(agent.wins),
        "Bubble": lambda agent: percent(agent.bubble),
    }
    if any(agent.bounties for agent in agents):
        columns["Bounties"] = lambda agent: f"{agent.bounties:,.2f}"
    if any(agent.buy_ins > agent.entries for agent in agents):
        columns["Buy-ins each"] = lambda agent: f"{agent.buy_ins / agent.entries:.2f}"
    rows: list[list[str | Text]] = [
        [a.name, *estimate(a.roi, a.roi_low, a.roi_high, "+.1%"), *(f(a) for f in columns.values())]
        for a in agents
    ]
    print_table(["Bot", "ROI", "95% interval", *columns], rows)
    if "multipliers" in result.settings:
        say()
        rows = [
            [
                a.name,
                *estimate(
                    a.mean_multiplier_roi, a.mean_multiplier_low, a.mean_multiplier_high, "+.1%"
                ),
            ]
            for a in agents
        ]
        print_table(
            ["Bot", "ROI", "95% interval"],
            rows,
            "At the mean multiplier, without the jackpots' luck",
        )


def place_groups(entrants: int) -> dict[str, slice]:
    """Each place at one table. For a field, groups that grow further down."""
    ends = list(range(entrants + 1))
    if entrants > MAX_PLACES:
        ends = [
            0,
            *(end for end in (1, 3, 9, 27, 100, 300, 1000, 3000) if end < entrants),
            entrants,
        ]
    return {
        ordinal(end) if end == start + 1 else f"{start + 1}-{end}": slice(start, end)
        for start, end in pairwise(ends)
    }


def _print_style(agents: list[AgentResult]) -> None:
    groups = place_groups(len(agents[0].places))
    faults = any(agent.faults for agent in agents)
    rows = [
        [
            agent.name,
            *(percent(sum(agent.places[group])) for group in groups.values()),
            *map(percent, (agent.vpip, agent.pfr, agent.aggression)),
            *[f"{agent.faults:,}"] * faults,
        ]
        for agent in agents
    ]
    title = "Finishing places and style" if groups else "Style"
    print_table(["Bot", *groups, "VPIP", "PFR", "Aggr.", *["Faults"] * faults], rows, title)


def _print_equity(agents: list[AgentResult]) -> None:
    count = len(agents[0].icm_by_level)
    for start in range(0, count, MAX_LEVELS):
        levels = range(start, min(start + MAX_LEVELS, count))
        rows = [[a.name, *(f"{a.icm_by_level[level]:,.2f}" for level in levels)] for a in agents]
        title = "" if start else "Mean ICM equity at the start of each level"
        if start:
            say()
        print_table(["Bot", *(str(level + 1) for level in levels)], rows, title)
