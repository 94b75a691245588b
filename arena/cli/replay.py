from typing import Annotated

import typer

from arena.cli import options
from arena.cli.report import open_in_browser

MAX_IN_A_PAGE = 10_000  # hands


def replay(
    folder: options.Folder,
    tournament: Annotated[
        str | None, typer.Option(metavar="N", help="Its number. By default, the first.")
    ] = None,
    hand: Annotated[str | None, typer.Option(metavar="N", help="Only this hand.")] = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME|ID", help="Only this player's hands, as it saw them."),
    ] = None,
    browser: Annotated[bool, typer.Option("--browser", help="Show it in a browser.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write it as a web page, here.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show one tournament, hand by hand. If it was not kept, its bots play it again."""
    from arena.jobs.results.output_files import place_for
    from arena.jobs.results.reader import path_of
    from arena.reporting.html.page import write_page
    from arena.reporting.html.replayer import replay_page
    from arena.reporting.narration import provenance
    from arena.reporting.terminal.hands import print_replay
    from arena.reporting.terminal.output import say
    from arena.review.replay import replay

    as_page = browser or out is not None
    with options.bots_print_to_stderr():
        most = MAX_IN_A_PAGE if as_page else None
        told = replay(folder, tournament, hand=hand, player=player, most_hands=most)
    if as_page:
        path = place_for(path_of(folder), f"replay-{told.tournament}.html", out)
        options.print_written(write_page(replay_page(told), path), as_json)
        if not told.kept:
            say(provenance(told), stderr=as_json)
        if browser:
            open_in_browser(path)
    elif as_json:
        options.print_json(told.to_dict())
    else:
        print_replay(told, whole=hand is None)
    if not told.matches:
        raise typer.Exit(1)
