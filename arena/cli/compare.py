from typing import Annotated, Any

import typer

from arena.cli import compare_options, options


@options.with_keywords(options.LIMITS)
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The bot to beat.")],
    challengers: Annotated[list[str], typer.Argument(metavar="B...", help="One or more others.")],
    field: compare_options.Field = None,
    margin: Annotated[
        str | None,
        typer.Option(metavar="X", help="A difference too small to matter: 0.01 ROI, or 1 bb/100."),
    ] = None,
    config: options.Config = "sng6",
    changes: options.Changes = None,
    tournaments: compare_options.Budget = None,
    adjust: compare_options.Adjust = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: options.Out = None,
    isolate: options.Isolate = False,
    no_sandbox: options.NoSandbox = False,
    resume: options.Resume = False,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    **limits: Any,
) -> None:
    """Find out which bot is better. It stops by itself when it knows."""
    from arena.config.load import parse_changes
    from arena.experiments.compare import compare
    from arena.reporting.terminal.compare import print_comparison

    options.conclude(
        lambda: compare(
            a,
            *challengers,
            margin=margin,
            field=field,
            config=config,
            settings=parse_changes(changes or ()),
            tournaments=tournaments,
            adjust=adjust,
            seed=seed,
            workers=workers,
            out=out,
            resume=resume,
            scheduler=scheduler,
            isolate=isolate,
            sandbox=not no_sandbox,
            **limits,
        ),
        as_json,
        print_comparison,
    )
