from typing import Annotated

import typer

from arena.cli import options


def bankroll(
    folder: options.Folder,
    buy_ins: Annotated[str, typer.Option(metavar="N", help="The bankroll to start with.")] = "100",
    as_json: options.Json = False,
) -> None:
    """Show each bot's downswings and risk of ruin, from a run's results."""
    from arena.reporting.terminal.compare import print_bankroll
    from arena.review.bankroll import bankroll

    result = bankroll(folder, buy_ins)
    options.print_json(result.to_dict()) if as_json else print_bankroll(result)
