from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli import training_options as training


@options.with_keywords(training.KEYWORDS)
def train(
    opponents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="OPPONENT...",
            help="Bots, and `self` and `past` for its own checkpoints. By default, those two and "
            "the house bots. One that is named twice is met twice as often.",
        ),
    ] = None,
    config: training.Config = None,
    changes: options.Changes = None,
    self_play: Annotated[
        bool, typer.Option("--self-play", help="Take every seat, and learn from them all.")
    ] = False,
    mix: Annotated[
        str | None,
        typer.Option(metavar="NAME,NAME|FILE", help="Train on these configs, or on a mix's file."),
    ] = None,
    spots: Annotated[
        list[str] | None,
        typer.Option("--spot", metavar="KEY=VALUE", help="Where episodes start, as in level=3."),
    ] = None,
    evaluate: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Measure each checkpoint against this. May be repeated."),
    ] = None,
    tensorboard: training.TensorBoard = False,
    seed: options.Seed = None,
    workers: training.Workers = None,
    device: training.Device = None,
    out: options.Out = None,
    isolate: options.Isolate = False,
    no_sandbox: options.NoSandbox = False,
    resume: training.Resume = False,
    as_json: options.Json = False,
    **keywords: Any,
) -> None:
    """Train a bot with PPO, and save it as policy.npz. docs/training.md gives the defaults."""
    from arena.config.load import parse_changes
    from arena.reporting.terminal.training import print_training
    from arena.training.train import train

    options.conclude(
        lambda: train(
            opponents,
            config,
            settings=parse_changes(changes or ()),
            self_play=self_play,
            mix=mix,
            spots=parse_changes(spots or ()),
            evaluate=evaluate,
            tensorboard=tensorboard,
            seed=seed,
            workers=workers,
            device=device,
            out=out,
            resume=resume,
            isolate=isolate,
            sandbox=not no_sandbox,
            **keywords,
        ),
        as_json,
        print_training,
    )
