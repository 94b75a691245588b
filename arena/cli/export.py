from typing import Annotated

import typer

from arena.cli import options


def export(
    folder: options.Folder,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="csv|phh|pokerstars",
            help="csv has the entries, and the others hands. By default, as --out ends, or csv.",
        ),
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default, a file in the folder.")
    ] = None,
    tournament: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="Only this one, even if it was not kept. May be repeated."),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For pokerstars: the one bot whose cards are seen."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a result folder's entries or hands for spreadsheets, trackers and replayers."""
    from arena.review.export import export

    with options.bots_print_to_stderr():
        path = export(folder, format, out=out, tournaments=tournament, player=player)
    options.print_written(path, as_json)
