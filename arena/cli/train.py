from typing import Annotated

import typer

from arena.cli import options
from arena.cli import training_options as training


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
    evaluate: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Measure each checkpoint against this. May be repeated."),
    ] = None,
    steps: training.Steps = None,
    start: training.Start = None,
    hidden: training.Hidden = None,
    bet_sizes: training.BetSizes = None,
    learning_rate: training.LearningRate = None,
    entropy: training.Entropy = None,
    epochs: training.Epochs = None,
    envs: training.Envs = None,
    seed: options.Seed = None,
    workers: training.Workers = None,
    device: training.Device = None,
    out: options.Out = None,
    isolate: options.Isolate = False,
    no_sandbox: options.NoSandbox = False,
    move_time: options.MoveTime = None,
    time_bank: options.TimeBank = None,
    startup_time: options.StartupTime = None,
    memory: options.Memory = None,
    output: options.Output = None,
    resume: training.Resume = False,
    as_json: options.Json = False,
) -> None:
    """Train a bot with PPO, and save it as policy.npz."""
    from arena.config.load import parse_changes
    from arena.reporting.terminal.training import print_training
    from arena.training.train import train

    hyperparameters = training.hyperparameters(
        steps, start, hidden, bet_sizes, learning_rate, entropy, epochs, envs
    )
    options.conclude(
        lambda: train(
            opponents,
            config,
            settings=parse_changes(changes or ()),
            evaluate=evaluate,
            seed=seed,
            workers=workers,
            device=device,
            out=out,
            resume=resume,
            isolate=isolate,
            sandbox=not no_sandbox,
            **options.limits(move_time, time_bank, startup_time, memory, output, None),
            **hyperparameters,
        ),
        as_json,
        print_training,
    )
