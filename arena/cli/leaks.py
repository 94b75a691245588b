from typing import Annotated

import typer

from arena.cli import options


def leaks(
    folder: options.Folder,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose play to review.")
    ] = None,
    yardstick: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Price decisions against this bot, not the champion."),
    ] = None,
    opponents: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Take the others to play as this bot (the yardstick)."),
    ] = None,
    tournaments: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="Read this many. By default, the kept ones."),
    ] = None,
    effort: Annotated[
        str, typer.Option(metavar="X", help="Price this many times the usual number of decisions.")
    ] = "1",
    seed: Annotated[str | None, typer.Option(metavar="N", help="For the rollouts (0).")] = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Show where a player loses its money, and what its habits cost beside the champion's."""
    from arena.reporting.terminal.leaks import print_leaks
    from arena.review.leaks.find import leaks

    with options.bots_print_to_stderr():
        report = leaks(
            folder,
            player,
            yardstick=yardstick,
            opponents=opponents,
            tournaments=tournaments,
            effort=effort,
            seed=seed,
            workers=workers,
            progress=not as_json,
        )
    options.print_json(report.to_dict()) if as_json else print_leaks(report, folder)
