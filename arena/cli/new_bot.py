import shlex
from typing import Annotated

import typer

from arena.cli import options


def new_bot(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Such as my_bot.py, my_bot.js or my_bot.c.")
    ] = "my_bot",
    language: Annotated[
        str | None,
        typer.Option(metavar="python|python-cmd|javascript|c", help="By default, as FILE ends."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a working bot to start from."""
    from arena.reporting.terminal.output import say
    from arena.seats.lineup.scaffold import new_bot
    from arena.wording import printable

    starter = new_bot(file, language)
    if as_json:
        options.print_json(starter._asdict())
        return
    say(f"Wrote {printable(starter.file)}. Next:")
    spec = shlex.quote(starter.spec)
    for step in filter(None, [starter.build, f"arena check-bot {spec}", f"arena run {spec} tag"]):
        say(f"  {printable(step)}")
