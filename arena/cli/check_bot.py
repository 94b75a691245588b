from dataclasses import asdict
from typing import Annotated, Any

import typer

from arena.cli import options


@options.with_keywords(options.LIMITS)
def check_bot(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="A file, a folder, a zip or any other spec.")
    ],
    config: options.Config = "sng6",
    changes: options.Changes = None,
    tournaments: Annotated[str | None, typer.Option(metavar="N", help="By default 30.")] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="By default 0.")] = None,
    no_sandbox: options.NoSandbox = False,
    install_requirements: options.InstallRequirements = False,
    as_json: options.Json = False,
    **limits: Any,
) -> None:
    """Try a bot under a league's rules, and say what it gets wrong."""
    from arena.config.load import parse_changes
    from arena.experiments.check_bot import check_bot
    from arena.reporting.terminal.league import print_check

    check = check_bot(
        bot,
        config,
        settings=parse_changes(changes or ()),
        tournaments=tournaments,
        seed=seed,
        sandbox=not no_sandbox,
        install_requirements=install_requirements,
        **limits,
    )
    options.print_json(asdict(check)) if as_json else print_check(check)
    if not check.passed:
        raise typer.Exit(1)
