from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli import options


def equity(
    hands: Annotated[
        list[str],
        typer.Argument(metavar="HAND...", help="Such as AsKs, TT+,AK:0.5, AAxx, 20% or random."),
    ],
    board: Annotated[str, typer.Option(metavar="CARDS", help="Such as Ah7d2c.")] = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards that cannot come.")] = "",
    game: Annotated[str, typer.Option(metavar="NAME")] = "holdem",
    changes: options.Changes = None,
    exact: Annotated[bool, typer.Option("--exact", help="Count every deal, however slow.")] = False,
    samples: Annotated[int | None, typer.Option(metavar="N", help="Sample this many.")] = None,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
    as_json: options.Json = False,
) -> None:
    """Show how hands and ranges fare at a showdown.

    Cards left out of a hand are dealt at random. In a draw game, give those that are kept.
    """
    from arena.calculators.equity import equity
    from arena.config.load import parse_changes
    from arena.reporting.terminal.output import print_table, say

    result = equity(
        hands,
        board,
        dead,
        game=game,
        settings=parse_changes(changes or ()),
        exact=exact or None,
        samples=samples,
        seed=seed,
    )
    if as_json:
        options.print_json({"equities": result.equities, **asdict(result)})
        return
    sampled = not result.exact
    rows = [
        [
            h.hand,
            *(f"{x:.2%}" for x in (h.equity, h.win, h.tie)),
            *[f"{h.low:.2%} to {h.high:.2%}"] * sampled,
        ]
        for h in result.hands
    ]
    print_table(["Hand", "Equity", "Wins", "Splits", *["Equity's 95% interval"] * sampled], rows)
    say(f"\n{'Sampled' if sampled else 'Exact'}: {result.deals:,} deals")
