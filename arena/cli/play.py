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
) -> None:
    """Take a seat yourself, against any bots, in any game."""
    from arena.config.load import parse_changes
    from arena.interactive.play import play

    play(bots, config, settings=parse_changes(changes or ()), name=name, seed=seed, out=out)
