from typing import Annotated, Any

import typer

from arena.cli import compare_options, options
from arena.errors import InputError, brief


def _grid(axes: list[str]) -> dict[str, str]:
    grid: dict[str, str] = {}
    for axis in axes:
        key, equals, values = axis.partition("=")
        if not equals or key in grid:
            raise InputError(f"{brief(axis)}: give each parameter once, as in open=0.1:0.5:9")
        grid[key] = values
    return grid


@options.with_keywords(options.LIMITS)
def sweep(
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    axes: Annotated[
        list[str] | None,
        typer.Argument(metavar="KEY=VALUES...", help="Such as open=0.1:0.5:9 or cbet=0.4,0.7."),
    ] = None,
    field: compare_options.Field = None,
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
    """Find a bot's best parameters, from a grid."""
    from arena.config.load import parse_changes
    from arena.experiments.sweep import sweep
    from arena.reporting.terminal.compare import print_sweep

    options.conclude(
        lambda: sweep(
            bot,
            _grid(axes or []),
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
        print_sweep,
    )
