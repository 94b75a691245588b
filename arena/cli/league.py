from dataclasses import asdict
from typing import Annotated, Any

import typer

from arena.cli import options


@options.with_keywords(options.LIMITS)
def league(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOT...", help="From 2 to 500, such as submissions/* or 'cmd:./bot'."
        ),
    ] = None,
    config: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE", help="A preset (see `arena configs`) or a TOML file (sng6)."
        ),
    ] = None,
    changes: options.Changes = None,
    tournaments: Annotated[
        str | None, typer.Option(metavar="N", help="The budget, spent in whole rounds (10,000).")
    ] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: options.Out = None,
    keep: options.Keep = None,
    adjust: options.Adjust = False,
    stats: options.Stats = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only try the bots, and estimate the time.")
    ] = False,
    trusted: Annotated[
        bool, typer.Option("--trusted", help="Do not isolate the bots. Faster, and unguarded.")
    ] = False,
    no_sandbox: options.NoSandbox = False,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to play if bots cannot be sandboxed.")
    ] = False,
    install_requirements: options.InstallRequirements = False,
    resume: options.Resume = False,
    from_league: Annotated[
        str | None,
        typer.Option("--from", metavar="DIR", help="Play the next stage of this league."),
    ] = None,
    top: Annotated[
        str | None, typer.Option(metavar="N", help="With --from: how many bots go through.")
    ] = None,
    reuse: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="Take this league's seed, and its tournaments between unchanged bots. "
            "The seed must have stayed secret.",
        ),
    ] = None,
    late_entries: Annotated[
        bool,
        typer.Option(
            "--late-entries",
            help="Draw seats by lot, so that bots can join or leave a league that uses --reuse.",
        ),
    ] = False,
    secret_seed: Annotated[
        bool | None,
        typer.Option(
            "--secret-seed/--reveal-seed",
            help="Keep the seed out of all that is printed or published, so that it can be reused.",
            show_default=False,
        ),
    ] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    **limits: Any,
) -> None:
    """Play a round-robin competition, and print standings."""
    from arena.config.load import parse_changes
    from arena.experiments.league import league, plan_league
    from arena.reporting.terminal.league import print_league, print_plan
    from arena.seats.isolation.sandbox import require

    size: dict[str, Any] = {"tournaments": tournaments, "trusted": trusted}
    size |= {"from_league": from_league, "top": top, "reuse": reuse, "late_entries": late_entries}
    size |= {"workers": workers, "adjust": adjust, "stats": stats, "sandbox": not no_sandbox}
    size |= {"install_requirements": install_requirements, **limits}
    size["settings"] = parse_changes(changes or ())
    if require_sandbox:  # a dry run runs the entrants' code too
        require(not trusted, not no_sandbox)
    if dry_run:
        with options.bots_print_to_stderr():
            plan = plan_league(bots, config, **size)
        options.print_json(asdict(plan)) if as_json else print_plan(plan)
        return
    options.conclude(
        lambda: league(
            bots,
            config,
            **size,
            seed=seed,
            out=out,
            keep=keep,
            require_sandbox=require_sandbox,
            resume=resume,
            secret_seed=secret_seed,
            scheduler=scheduler,
        ),
        as_json,
        print_league,
    )
