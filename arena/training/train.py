"""`arena.train`: from a user's arguments to a finished policy."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.config.load import Config
from arena.encoding.layout import Layout
from arena.errors import InputError, brief
from arena.jobs.lifecycle import run_work
from arena.jobs.runner import RunOptions
from arena.training.folder import TENSORBOARD
from arena.training.mix import Mix
from arena.training.plan import Bots, Device, Folder, Request, plan_training, read_training_options
from arena.training.result import TrainResult
from arena.training.tensorboard_log import log_checkpoint

Callback = Callable[[TrainResult], object]


def train(
    opponents: Bots = None,
    config: Config | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    self_play: bool = False,
    mix: Mix = None,
    spots: Mapping[str, Any] | None = None,
    evaluate: Bots = None,
    network: Callable[[Layout], Any] | None = None,
    callback: Callback | None = None,
    tensorboard: bool = False,
    seed: int | str | None = None,
    workers: int | str | None = None,
    device: str | int | Device | None = None,
    out: Folder = None,
    isolate: bool = False,
    sandbox: bool = True,
    resume: bool = False,
    progress: bool = True,
    **options: Any,
) -> TrainResult:
    """Train a policy with PPO, and write it to `policy.npz` in the folder `out`.

    opponents: bots, and "self" and "past" for its own checkpoints. By default, a mix of all.
    config, settings: as for `arena.run`; "sng6" by default.
    self_play: the policy takes every seat and learns from them all, and meets no other bot.
    mix: configs to train on in place of `config`, which is then only for evaluation: a TOML file,
        or a list of configs' names or of parts such as {"config": "sng9", "share": 2}.
    spots: where episodes start, with the environments' options, as in {"depth": (1, 200)}.
    evaluate: the bots to measure it against at each checkpoint; by default the first opponent.
    network: makes your own PyTorch module from the `Layout`. The policy is then `policy.onnx`.
    callback: is called with the result so far, after each checkpoint.
    tensorboard: also write the learning curve to the folder `tensorboard` in `out`.
    workers: threads. The same seed, threads and device give the same policy.
    device: PyTorch's name for one; by default a GPU if there is one.
    resume: go on with the run in `out`. Only `steps`, the limits and isolation may change, and
        the rest can be left out.
    options: the hyperparameters in docs/training.md, such as `steps`; and the limits of
        `arena.run`, for opponents in their own processes (see `isolate`).
    """
    if find_spec("torch") is None:
        raise InputError('arena train needs PyTorch: in a clone, pip install ".[train]"')
    run_options = read_training_options(workers, out, resume, progress, isolate, sandbox)
    request = Request(
        "train", opponents, config, settings, evaluate, self_play, mix, spots, seed, device
    )
    if not (network is None or callable(network)):
        raise InputError(f"network = {brief(network)}: must make a PyTorch module from a Layout")
    listeners = listeners_for(callback, tensorboard, run_options)
    plan = plan_training(request, run_options, options)

    from arena.training.trainer import Trainer

    return run_work(Trainer(plan, network, listeners), out, resume)


def listeners_for(
    callback: Callback | None, tensorboard: bool, run_options: RunOptions
) -> tuple[Callback, ...]:
    """Return what is to be called after each checkpoint. A resumed run goes on with its logs."""
    if run_options.resume:
        tensorboard |= Path(run_options.out or "", TENSORBOARD).is_dir()
    if not (callback is None or callable(callback)):
        raise InputError(f"callback = {brief(callback)}: must be a function of the result so far")
    if tensorboard and find_spec("tensorboard") is None:
        raise InputError("tensorboard needs its package: pip install tensorboard")
    return tuple(filter(None, (log_checkpoint if tensorboard else None, callback)))
