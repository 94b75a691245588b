"""The entry point: the list of commands, and how errors become exit statuses."""

import gc
import os
import sys
from typing import Annotated

import typer

import arena
from arena.cli import (
    agents,
    bankroll,
    check_bot,
    compare,
    configs,
    equity,
    exploit,
    export,
    icm,
    import_hands,
    league,
    leaks,
    new_bot,
    play,
    replay,
    report,
    run,
    solve,
    spot,
    sweep,
    train,
    verify,
)
from arena.errors import BotError, InputError
from arena.jobs.standard_streams import drop_unread_output

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# More than a start makes. At the usual 700, looking for garbage would be a tenth of a start.
OBJECTS_PER_COLLECTION = 400_000

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    run.run,
    league.league,
    compare.compare,
    sweep.sweep,
    report.report,
    replay.replay,
    leaks.leaks,
    export.export,
    play.play,
    bankroll.bankroll,
    train.train,
    exploit.exploit,
    new_bot.new_bot,
    check_bot.check_bot,
    import_hands.import_hands,
    verify.verify,
    icm.icm,
    equity.equity,
    solve.solve,
    spot.spot,
    configs.configs,
    agents.agents,
):
    app.command("import" if command is import_hands.import_hands else None)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"poker-arena {arena.__version__}")
        raise typer.Exit


@app.callback()
def about(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """A poker tournament simulator for bots. Try: arena run"""


def _complain(message: str, lines: bool = False) -> None:
    from arena.wording import printable

    print("error:", printable(message, keep="\n\t" if lines else ""), file=sys.stderr)


def _status() -> int:
    try:
        status = int(app(prog_name="arena", standalone_mode=False) or 0)
        sys.stdout.flush()  # or a failure would come too late to be handled
        return status
    except InputError as error:
        _complain(str(error))
        return BAD_INPUT
    except BotError as error:
        _complain(str(error), lines=True)
        return FAILED
    except OSError as error:  # a full disk, say
        _complain(str(error))
        return FAILED
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        if not hasattr(error, "format_message"):
            raise
        # The parser's own complaint, or its help when there is no command.
        message = error.format_message()
        print(message) if message.startswith("Usage:") else _complain(" ".join(message.split()))
        return BAD_INPUT


def main() -> None:
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    drop_unread_output()
    status = _status()
    if status == INTERRUPTED:  # do not wait for a thread that is compiling, or stuck in a bot
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # or Python would search them all once more on its way out
    sys.exit(status)
