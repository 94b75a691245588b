from typing import Annotated

import typer

from arena.cli import options


def import_hands(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Text files, zips, or folders of them.")
    ],
    out: Annotated[str, typer.Option(metavar="DIR", help="A new folder for the hands.")],
    payouts: Annotated[
        str | None,
        typer.Option(
            metavar="LIST", help="Prizes such as 65,35, to value one-table events by ICM."
        ),
    ] = None,
    hero: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default, the player whose cards are dealt in view."),
    ] = None,
    stats: options.Stats = False,
    as_json: options.Json = False,
) -> None:
    """Read your PokerStars and GGPoker hand histories, for report, replay and leaks."""
    from arena.reporting.terminal.imported import print_import, print_skipped
    from arena.review.imported.importing import NothingImported, import_hands

    try:
        result = import_hands(
            paths, out, payouts=payouts, hero=hero, stats=stats, progress=not as_json
        )
    except NothingImported as error:
        if as_json:
            options.print_json(error.result.to_dict())
        elif len(error.result.skipped) > 1:
            print_skipped(error.result)
        raise
    options.print_json(result.to_dict()) if as_json else print_import(result)
