from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli import options


def verify(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="PHH files, a site's text or zips, or folders."),
    ],
    raise_cap: Annotated[
        int | None,
        typer.Option(metavar="N", help="Raises allowed on a street in fixed limit (3); 0 for any."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Replay hand histories, and report illegal actions and wrong results."""
    from arena.history.verify import verify
    from arena.reporting.terminal.output import say
    from arena.wording import printable

    result = verify(paths, raise_cap=raise_cap)
    if as_json:
        options.print_json(asdict(result))
    else:
        for failure in result.failures:
            hand = f" [{failure.hand}]" if failure.hand else ""
            action = f", action {failure.action}" if failure.action else ""
            line = f", line {failure.line}" if failure.line else ""
            say(printable(f"{failure.file}{hand}{line}{action}: {failure.message}"))
        unfinished = f" ({result.unfinished:,} unfinished)" if result.unfinished else ""
        say(f"{result.passed:,} of {result.hands:,} hands passed{unfinished}")
        if result.partial:
            say(f"{result.partial:,} of those stopped early, with the right stacks so far")
        if result.raked:
            rake = f"{result.rake:,.8f}".rstrip("0").rstrip(".")
            say(f"{result.raked:,} of those paid rake, {rake} in all")
    if result.failures:
        raise typer.Exit(1)
