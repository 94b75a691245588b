import shlex
from typing import Annotated

import typer

from arena.cli import options


def new_bot(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Ending in .py, .js, .c, .cpp or .java.")
    ] = "my_bot",
    language: Annotated[
        str | None,
        typer.Option(
            metavar="python|python-cmd|javascript|c|cpp|java", help="By default, as FILE ends."
        ),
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
    # Any starter's file is a submission, which the arena builds for itself.
    spec = shlex.quote(f"./{starter.file}" if starter.file.startswith("-") else starter.file)
    for step in (f"arena check-bot {spec}", f"arena run {spec} tag"):
        say(f"  {printable(step)}")
