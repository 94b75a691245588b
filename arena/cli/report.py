from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options


def open_in_browser(path: Path) -> None:
    import webbrowser

    from arena.reporting.terminal.output import say

    if not webbrowser.open(path.resolve().as_uri()):
        say("There is no browser here to open it with.", stderr=True)


def report(
    folder: options.Folder,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default, report.html in the folder.")
    ] = None,
    hands: Annotated[
        str | None, typer.Option(metavar="N", help="The most to put in the replayer (1,000).")
    ] = None,
    public: Annotated[
        bool,
        typer.Option(
            "--public", help="Write public.html: no hidden card, no seed and no bot's output."
        ),
    ] = False,
    browser: Annotated[bool, typer.Option("--browser", help="Open it, too.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write a result folder's standings, charts and replays as one web page."""
    from arena.reporting.html.report import report

    path = report(folder, out, hands=hands, public=public)
    options.print_written(path, as_json)
    if browser:
        open_in_browser(path)
