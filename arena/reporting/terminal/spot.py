"""Prints the worth of a spot's actions in the terminal."""

from arena.reporting.table import interval_text
from arena.reporting.terminal.output import print_table, say
from arena.search.spot import SpotResult, value_format
from arena.search.spot_cards import stud_name

MAX_ROWS = 12  # a draw has 32 actions


def _stakes(spot: SpotResult) -> str:
    if spot.up_cards:
        return f"The ante is {spot.ante:,}"
    ante = f", ante {spot.ante:,}" * bool(spot.ante)
    return f"The blinds are {spot.small_blind:,}/{spot.big_blind:,}{ante}"


def print_spot(spot: SpotResult) -> None:
    """Print the spot as it was understood, each action's worth, and the advice."""
    form = value_format(spot.unit, spot.equity)
    board = f" on {spot.board}" if spot.board else ""
    call = f", and it is {spot.to_call:,} to call" if spot.to_call else ""
    say(f"You are {spot.position} with {spot.hole}{board}, and have {spot.stack:,} behind.")
    if spot.up_cards:
        shown = (f"{stud_name(seat)} {cards}" for seat, cards in enumerate(spot.up_cards))
        say(f"The up cards are {', '.join(shown)}.")
    say(f"{_stakes(spot)}. The pot is {spot.pot:,}{call}.")
    if spot.payouts:
        prizes = ", ".join(f"{prize:,.2f}".removesuffix(".00") for prize in spot.payouts)
        say(f"The prizes are {prizes}. Before the hand, your stack was worth {spot.equity:{form}}.")
    for assumption in spot.assumptions:
        say(assumption)
    say()
    rows = [
        [
            row.action,
            f"{row.value:+{form}}",
            "exact" if row.low == row.high else interval_text(row.low, row.high, f"+{form}"),
            f"{row.cost:{form}}" if number else "",
        ]
        for number, row in enumerate(spot.actions[:MAX_ROWS])
    ]
    unit = "Prize money" if spot.unit == "icm" else "Chips"
    print_table(["Action", unit, "95% interval", "Behind the best"], rows)
    if len(spot.actions) > MAX_ROWS:
        say(f"and {len(spot.actions) - MAX_ROWS} more, which --json lists.")
    say()
    say(spot.advice, style="bold")
