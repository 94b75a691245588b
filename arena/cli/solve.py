from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli import options


def solve(
    stacks: Annotated[
        str,
        typer.Option(
            metavar="LIST", help="In big blinds and in order of play, big blind last: 12,8,10."
        ),
    ],
    payouts: Annotated[
        str | None, typer.Option(metavar="LIST", help="Play for prizes, by ICM: 50,30,20.")
    ] = None,
    ante: Annotated[float, typer.Option(metavar="BB", help="From every seat.")] = 0,
    big_blind_ante: Annotated[
        float, typer.Option(metavar="BB", help="From the big blind alone.")
    ] = 0,
    small_blind: Annotated[float, typer.Option(metavar="BB")] = 0.5,
    charts: Annotated[
        list[str] | None,
        typer.Option(
            "--chart",
            metavar="SPOT",
            help="Chart a spot ('BB call SB'), a seat's spots (BB) or all. May be repeated.",
        ),
    ] = None,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE.csv", help="Write the ranges as a chart, which is a bot."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find push/fold equilibrium ranges in hold'em, in chips or by ICM."""
    from arena.calculators.icm import typed_amounts
    from arena.calculators.push_fold.solve import solve
    from arena.reporting.terminal.solve import choose_spots, print_solution

    solution = solve(
        typed_amounts("stacks", stacks),
        None if payouts is None else typed_amounts("payouts", payouts),
        ante=ante,
        big_blind_ante=big_blind_ante,
        small_blind=small_blind,
    )
    charted = choose_spots(solution, charts or [])
    saved = None if save is None else solution.save_chart(save)
    if as_json:
        options.print_json(asdict(solution))
    else:
        print_solution(solution, charted)
        if saved:
            options.print_written(saved, as_json=False)
