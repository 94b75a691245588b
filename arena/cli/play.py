from typing import Annotated

import typer

from arena.cli import options


def play(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT]...", help="They repeat in turn to fill the other seats."),
    ] = None,
    config: options.Config = "sng6",
    changes: options.Changes = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Yours.")] = "Hero",
    seed: options.Seed = None,
    out: options.Out = None,
    advisor: Annotated[
        str | None, typer.Option(metavar="BOT", help="Whom typing hint asks (the champion).")
    ] = None,
) -> None:
    """Take a seat yourself, against any bots, in any game."""
    from arena.config.load import parse_changes
    from arena.interactive.play import play

    settings = parse_changes(changes or ())
    play(bots, config, settings=settings, name=name, seed=seed, out=out, advisor=advisor)
