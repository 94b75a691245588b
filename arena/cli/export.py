from typing import Annotated

import typer

from arena.cli import options


def export(
    folder: options.Folder,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="csv|phh|pokerstars|decisions|teams",
            help="csv has the entries, phh and pokerstars the hands, decisions a data set for "
            "learning, and teams each entrant's feedback. By default, as --out ends, or csv.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="By default, in the folder. For teams, a folder."),
    ] = None,
    tournament: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N",
            help="Only this one, or a range such as 0-99, even if not kept. May be repeated.",
        ),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only this bot's part, with no card that it could not see.",
        ),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="VERSION|JSON",
            help="For decisions: the observations' layout, as a version or its fields.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a result folder's entries, hands or decisions, or each team's feedback."""
    from arena.reporting.export import export

    with options.bots_print_to_stderr():
        path = export(
            folder,
            format,
            out=out,
            tournaments=tournament,
            player=player,
            layout=layout,
            progress=not as_json,
        )
    options.print_written(path, as_json)
