"""What `compare` and `sweep` share."""

from typing import Annotated

import typer

Field = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT", help="A bot for the other seats. May be repeated."),
]
Budget = Annotated[str | None, typer.Option(metavar="N", help="The most to play, over all bots.")]
Adjust = Annotated[
    bool | None,
    typer.Option("--adjust/--no-adjust", help="Take out luck: fewer tournaments, but slower ones."),
]
