from typing import Annotated

import typer

from arena.cli import options


def icm(
    stacks: Annotated[str, typer.Option(metavar="LIST", help="Such as 5000,3000,2000.")],
    payouts: Annotated[str, typer.Option(metavar="LIST", help="First place first: 50,30,20.")],
    as_json: options.Json = False,
) -> None:
    """Work out what stacks are worth in prize money, by exact ICM."""
    from arena.calculators.icm import icm, typed_amounts
    from arena.reporting.terminal.output import print_table

    chips = typed_amounts("stacks", stacks)
    equities = icm(chips, typed_amounts("payouts", payouts))
    if as_json:
        options.print_json({"equities": equities})
        return
    all_chips, money = sum(chips), sum(equities) or 1
    rows = [
        [
            str(i),
            f"{stack:,.12g}",
            f"{stack / all_chips:.2%}",
            f"{value:,.4f}",
            f"{value / money:.2%}",
        ]
        for i, (stack, value) in enumerate(zip(chips, equities, strict=True), 1)
    ]
    print_table(["Player", "Stack", "Of the chips", "Equity", "Of the prizes"], rows)
