"""Prints a push/fold solution in the terminal."""

from rich.console import Console
from rich.text import Text

from arena.calculators.push_fold.all_ins import HANDS
from arena.calculators.push_fold.solve import Solution, SolvedSpot
from arena.calculators.push_fold.table import MAX_IN_A_POT
from arena.reporting.table import figure
from arena.reporting.terminal.output import print_table, say

SIDE = 13
FEW_SPOTS = 6  # three seats' worth


def choose_spots(solution: Solution, wanted: list[str]) -> list[SolvedSpot]:
    """Return the spots that `wanted` names, by spot, by seat or as `all`.

    By default these are the pushes, or all the spots if there are few.
    """
    if not wanted:
        return [s for s in solution.spots if not s.against or len(solution.spots) <= FEW_SPOTS]
    names = set()
    for word in wanted:
        if word.upper() == "ALL":
            return solution.spots
        by_seat = [s for s in solution.spots if solution.seats[s.seat].name == word.upper()]
        names |= {spot.name for spot in by_seat or [solution[word]]}
    return [spot for spot in solution.spots if spot.name in names]


def _cell(hand: str, chance: float) -> Text:
    """Return one hand's cell of a chart, which reads the same without colour."""
    percentage = round(100 * chance)
    if percentage <= 1:
        return Text(" .  ", "dim")
    return Text(f"{hand:<4}", "green") if percentage >= 99 else Text(f"{percentage:>2}% ", "yellow")


def _print_chart(spot: SolvedSpot) -> None:
    say(f"{spot.name}: {spot.width:.1%} of hands", style="bold")
    console, cells = Console(soft_wrap=True), [_cell(hand, spot.range[hand]) for hand in HANDS]
    for start in range(0, len(cells), SIDE):
        row = Text("").join(cells[start : start + SIDE])
        row.rstrip()
        console.print(row)
    say()


def _print_widths(solution: Solution) -> None:
    names = [seat.name for seat in solution.seats]
    widths = {(spot.seat, *spot.against): spot.width for spot in solution.spots}
    rows = [
        [name, figure(widths.get((seat,)), ".1%")]
        + [figure(widths.get((seat, pusher)), ".1%") for pusher in range(len(names) - 1)]
        for seat, name in enumerate(names)
    ]
    headings = ["Seat", "Pushes", *(f"Calls {name}" for name in names[:-1])]
    print_table(headings, rows, "Shares of hands")


def _print_seats(solution: Solution) -> None:
    rows = [
        [
            seat.name,
            f"{seat.stack:g}",
            f"{seat.equity:,.4f}",
            f"{seat.value - seat.equity:+,.4f}",
            f"{seat.best_response:,.5f}",
        ]
        for seat in solution.seats
    ]
    headings = ["Seat", "Stack", "Equity", "This hand", "A best response adds"]
    print_table(headings, rows, "In prize money, by ICM" if solution.icm else "In big blinds")


def _print_bubble_factors(solution: Solution) -> None:
    rows = [
        [seat.name, *(figure(factor, ".2f") for factor in seat.bubble_factors)]
        for seat in solution.seats
    ]
    headings = ["Seat", *(f"v {seat.name}" for seat in solution.seats)]
    print_table(headings, rows, "Bubble factors")


def print_solution(solution: Solution, charted: list[SolvedSpot]) -> None:
    """Print a chart for each of the `charted` spots, and then the solution's tables."""
    for spot in charted:
        _print_chart(spot)
    for part in (_print_widths, _print_seats, *[_print_bubble_factors] * solution.icm):
        part(solution)
        say()
    if not solution.spots:
        say("Nobody has a choice: the blinds and antes settle the hand.")
    elif len(charted) < len(solution.spots):
        say(f"Charted {len(charted)} of {len(solution.spots)} spots. --chart all shows the rest.")
    pool = "prize pool" if solution.icm else "chips"
    say(f"Exploitability: {solution.exploitability:.4%} of the {pool}, if all push or fold.")
    if solution.shut_out:
        say(
            f"At most {MAX_IN_A_POT} enter a pot, which shuts somebody out of "
            f"{solution.shut_out:.2%} of hands."
        )
