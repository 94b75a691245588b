"""What `compare` and `sweep` share."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from arena.cli import options

Field = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT", help="A bot for the other seats. May be repeated."),
]
Budget = Annotated[str | None, typer.Option(metavar="N", help="The most to play, over all bots.")]
Adjust = Annotated[
    bool | None,
    typer.Option("--adjust/--no-adjust", help="Take out luck: fewer tournaments, but slower ones."),
]


def conclude(trial: Callable[[], Any], as_json: bool, print_result: Callable[[Any], None]) -> None:
    from arena.experiments.result import Interrupted

    try:
        with options.bots_print_to_stderr():
            result = trial()
    except Interrupted as interrupted:
        result = interrupted.result
    options.print_json(result.to_dict()) if as_json else print_result(result)
    if result.status == "interrupted":
        raise KeyboardInterrupt
