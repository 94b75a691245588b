from typing import Annotated, Any

import typer

from arena.cli import options


@options.with_keywords(options.LIMITS)
def run(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="Such as tag, tag,open=0.3 or my_bot.py. They repeat in turn to fill the field.",
        ),
    ] = None,
    config: options.Config = "sng6",
    changes: options.Changes = None,
    tournaments: Annotated[
        str | None, typer.Option(metavar="N", help="By default 10,000, or fewer of a large field.")
    ] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: options.Out = None,
    keep: options.Keep = None,
    adjust: options.Adjust = False,
    stats: options.Stats = False,
    on_fault: Annotated[
        str,
        typer.Option(
            metavar="stop|continue",
            help="When a bot raises or acts illegally: stop, or check or fold for it and count it.",
        ),
    ] = "stop",
    first: Annotated[str, typer.Option(metavar="N", help="The first tournament's number.")] = "0",
    isolate: options.Isolate = False,
    no_sandbox: options.NoSandbox = False,
    resume: options.Resume = False,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    **limits: Any,
) -> None:
    """Play tournaments between bots, and see who makes money."""
    from arena.config.load import parse_changes
    from arena.experiments.run import run
    from arena.jobs.results.result import RunResult
    from arena.reporting.terminal.faults import print_faults
    from arena.reporting.terminal.run import print_run

    def print_all(result: RunResult) -> None:
        print_run(result)
        print_faults(result)

    options.conclude(
        lambda: run(
            bots,
            config,
            settings=parse_changes(changes or ()),
            tournaments=tournaments,
            seed=seed,
            workers=workers,
            out=out,
            keep=keep,
            adjust=adjust,
            stats=stats,
            on_fault=on_fault,
            first=first,
            isolate=isolate,
            resume=resume,
            scheduler=scheduler,
            sandbox=not no_sandbox,
            **limits,
        ),
        as_json,
        print_all,
    )
