"""Options and output that several commands share."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any, TypeVar

import typer

Command = TypeVar("Command", bound=Callable[..., None])

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Folder = Annotated[str, typer.Argument(metavar="DIR", help="A result folder.")]
Config = Annotated[
    str, typer.Option(metavar="NAME|FILE", help="A preset (see `arena configs`) or a TOML file.")
]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="By default, one is drawn.")]
Workers = Annotated[str | None, typer.Option(metavar="N", help="By default, one for each core.")]
Out = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="The result folder. By default, a new one under results/."),
]
Keep = Annotated[
    str | None,
    typer.Option(metavar="N|all", help="Write the hands of this many tournaments (100)."),
]
Adjust = Annotated[
    bool, typer.Option("--adjust", help="Also give results without the luck of the cards.")
]
Stats = Annotated[
    bool, typer.Option("--stats", help="Also give tracker statistics, by position and depth.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with the run in --out. Repeat its other arguments.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")]
Isolate = Annotated[
    bool, typer.Option("--isolate", help="Give each user's bot a sandboxed process.")
]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Isolate bots in processes, but without bubblewrap.")
]
InstallRequirements = Annotated[
    bool,
    typer.Option(
        "--install-requirements", help="Install each submission's requirements, as wheels only."
    ),
]


def text_option(metavar: str, what: str) -> Any:
    """Return the annotation of an optional value, which the library reads and checks."""
    return Annotated[str | None, typer.Option(metavar=metavar, help=what)]


def _limit(metavar: str, what: str) -> Any:
    return text_option(metavar, f"For a bot in its own process: {what}.")


LIMITS = {
    "move_time": _limit("SECONDS", "the time for a move (1)"),
    "time_bank": _limit("SECONDS", "spare time in a tournament (two moves')"),
    "startup_time": _limit("SECONDS", "the time to get ready (60)"),
    "memory": _limit("MB", "its memory (1024)"),
    "output": _limit("KB", "what it may print in a move (64)"),
    "max_faults": _limit("N", "the faults after which it sits out (20, and 1 per 100 decisions)"),
}


def with_keywords(group: dict[str, Any]) -> Callable[[Command], Command]:
    """Give a command a group of options, which it receives in its `**` parameter."""

    def add(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in group.items()
        ]
        vars(command)["__signature__"] = inspect.Signature([*own, *added])
        return command

    return add


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False, default=repr))


def print_written(path: os.PathLike[str], as_json: bool) -> None:
    from arena.reporting.terminal.output import say

    print_json({"path": os.fspath(path)}) if as_json else say(f"Wrote {os.fspath(path)}")


@contextmanager
def bots_print_to_stderr() -> Iterator[None]:
    """Keep standard output for the results, whatever bots print, in any process."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def conclude(play: Callable[[], Any], as_json: bool, print_result: Callable[[Any], None]) -> None:
    """Play, and print the result, even one that Ctrl-C cut short."""
    from arena.jobs.results.result import Interrupted
    from arena.reporting.terminal.output import say

    try:
        with bots_print_to_stderr():
            result = play()
    except Interrupted as interrupted:
        result = interrupted.result
        say(f"Interrupted: {interrupted}", stderr=True)
    print_json(result.to_dict()) if as_json else print_result(result)
    if result.status == "interrupted":
        raise KeyboardInterrupt
