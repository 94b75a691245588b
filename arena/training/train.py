"""`arena.train`: from a user's arguments to a finished policy."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.config.structure import Structure, load_structure
from arena.errors import InputError, brief
from arena.jobs.command import command_line, config_words, limit_words, option_words
from arena.jobs.lifecycle import run_work
from arena.jobs.runner import RunOptions, read_run_options
from arena.jobs.workers.batches import available_cores
from arena.seats.isolation.limits import Limits, read_limits
from arena.seats.lineup.player import BotLike, LineUp, listed, load_player
from arena.seats.lineup.policies.npz import Policy, load_policy
from arena.statistics.units import unit_of
from arena.training import folder as folders
from arena.training.hyperparameters import Hyperparameters, read_hyperparameters
from arena.training.opponents import DEFAULT_OPPONENTS, load_rivals, specs_of
from arena.training.result import TrainResult

if TYPE_CHECKING:
    from arena.training.trainer import Trainer

Bots = BotLike | Iterable[BotLike] | None
Folder = str | os.PathLike[str] | None

DEFAULT_MAX_WORKERS = 8  # by default: the matrices are too small to share out further
MAX_ACPC_ENVS = 8  # each seat of each has a process
MAY_CHANGE = ("steps", "isolate", *asdict(Limits()))  # when resuming


class Device(Protocol):
    """A `torch.device`, which can be named here without importing PyTorch."""

    @property
    def type(self) -> str: ...


def train(
    opponents: Bots = None,
    config: Config | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    evaluate: Bots = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    device: str | Device | None = None,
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
    evaluate: the bots to measure it against at each checkpoint; by default the first opponent.
    workers: threads. The same seed, threads and device give the same policy.
    device: PyTorch's name for one; by default a GPU if there is one.
    resume: go on with the run in `out`. Only `steps`, the limits and isolation may change, and
        the rest can be left out.
    options: `steps`, `start`, `hidden`, `bet_sizes`, `learning_rate`, `entropy`, `epochs`, `envs`;
        and the limits of `arena.run`, for opponents in their own processes (see `isolate`).
    """
    run_options = read_training_options(workers, out, resume, progress, isolate, sandbox)
    trainer = plan_training(
        "train", opponents, config, settings, evaluate, seed, device, run_options, options
    )
    return run_work(trainer, out, resume)


def read_training_options(
    workers: Any, out: Any, resume: bool, progress: bool, isolate: bool, sandbox: bool
) -> RunOptions:
    """Check where training is to run and be kept."""
    if out is False:
        raise InputError("out = False: training needs a folder for its checkpoints")
    workers = min(available_cores(), DEFAULT_MAX_WORKERS) if workers is None else workers
    return read_run_options(workers, None, out, resume, progress, isolate, sandbox)


def plan_training(
    kind: str,
    opponents: Bots,
    config: Config | None,
    settings: Mapping[str, Any] | None,
    evaluate: Bots,
    seed: Any,
    device: str | Device | None,
    run_options: RunOptions,
    options: dict[str, Any],
) -> "Trainer":
    """Check everything before there is a folder."""
    if find_spec("torch") is None:
        raise InputError(f'arena {kind} needs PyTorch: in a clone, pip install ".[train]"')
    earlier = folders.read_training(Path(run_options.out or "")) if run_options.resume else None
    options = {key: value for key, value in options.items() if value is not None}
    if earlier:
        opponents = earlier.opponents if opponents is None else opponents
        evaluate = earlier.evaluate if evaluate is None else evaluate
        config, options = config or earlier.settings, earlier.options | options
        seed = earlier.seed if seed is None else seed
    # How opponents are run is remembered, but may change: any fault stops training, so a limit
    # cannot alter the policy.
    running = {key: options.pop(key) for key in ("isolate", *asdict(Limits())) if key in options}
    if running.pop("isolate", False):
        run_options = replace(run_options, isolate=True)
    limits, structure = read_limits(running), load_structure(config or "sng6", settings)
    running = {key: vars(limits)[key] for key in running}
    running |= {"isolate": True} if run_options.isolate else {}

    def load(bots: Any) -> LineUp:
        return load_rivals(listed(bots), structure, run_options, limits)

    rivals = load(DEFAULT_OPPONENTS if opponents is None else opponents)
    if any(player.is_process and player.bot.protocol == "acpc" for player in rivals.players):
        options = {"envs": MAX_ACPC_ENVS} | options
    hyperparameters = read_hyperparameters(options, structure)
    evaluation_opponents = _evaluation_opponents(evaluate, rivals, load)
    result = TrainResult(
        kind=kind,
        status="running",
        out="",
        policy="",
        command="",
        settings=structure.settings.model_dump(mode="json", exclude_none=True),
        seed=read_seed(seed),
        options=_options_of(hyperparameters) | running,
        opponents=specs_of(rivals),
        evaluate=specs_of(evaluation_opponents),
        device=str(device or "auto"),
        steps=0,
        total_steps=hyperparameters.steps,
        seconds=0.0,
        unit=unit_of(structure.settings.format).fields[0],
        curve=[],
        target=rivals.players[0].name if kind == "exploit" else None,
    )
    result = _resumed(earlier, result) if earlier else result
    if not earlier:
        chosen = {key: result.options[key] for key in options}
        chosen |= {k: ",".join(map(str, v)) for k, v in chosen.items() if isinstance(v, list)}
        words = [*(result.opponents if opponents else ()), *config_words(config, settings)]
        words += option_words(evaluate=result.evaluate if evaluate else None, **chosen)
        words += option_words(isolate=run_options.isolate, no_sandbox=not run_options.sandbox)
        words += limit_words(limits)
        command = command_line(kind, words, seed=result.seed, workers=run_options.workers)
        result = replace(result, command=command)
    start = _start(hyperparameters, structure, earlier)

    from arena.training.trainer import Trainer

    return Trainer(
        result, structure, hyperparameters, rivals, evaluation_opponents, start, run_options, limits
    )


def _evaluation_opponents(evaluate: Bots, rivals: LineUp, load: Callable[[Any], LineUp]) -> LineUp:
    bots = [player for player in rivals.players if player.bot]
    if evaluate is None and bots:
        return LineUp(bots[:1], [0])
    evaluation_opponents = load("tag" if evaluate is None else evaluate)
    if not all(player.bot for player in evaluation_opponents.players):
        raise InputError("evaluate: must be bots, for self and past change as it learns")
    return evaluation_opponents


def _options_of(hyperparameters: Hyperparameters) -> dict[str, Any]:
    left_out = ("hidden", "bet_sizes") if hyperparameters.start else ("start",)
    options = json.loads(json.dumps(asdict(hyperparameters)))
    return {key: value for key, value in options.items() if key not in left_out}


def _start(
    hyperparameters: Hyperparameters, structure: Structure, earlier: TrainResult | None
) -> Policy | None:
    if hyperparameters.start is None:
        return None
    bot = (
        load_policy(earlier.policy)
        if earlier and earlier.curve
        else load_player(hyperparameters.start).bot
    )
    if not isinstance(bot, Policy) or len(bot.layers) < 2:
        raise InputError(
            f"start = {brief(hyperparameters.start)}: must be a policy from arena train"
        )
    try:
        bot.training.check_fit(structure, any_game=True)
    except InputError as error:
        raise InputError(f"start = {brief(hyperparameters.start)}: {error}") from None
    return bot


def _resumed(earlier: TrainResult, wanted: TrainResult) -> TrainResult:
    def decisive(result: TrainResult) -> dict[str, Any]:
        fields = {key: vars(result)[key] for key in ("kind", "seed", "opponents", "evaluate")}
        return result.settings | result.options | fields | dict.fromkeys(MAY_CHANGE)

    old, new = decisive(earlier), decisive(wanted)
    for key in old | new:
        if old.get(key) != new.get(key):
            raise InputError(
                f"cannot resume {earlier.out}: {key} was {brief(old.get(key))} and is now "
                f"{brief(new.get(key))}; to change it, train anew with --start {earlier.policy}"
            )
    command = earlier.command
    if wanted.total_steps != earlier.total_steps:
        command += f"; arena {wanted.kind} --resume --out DIR --steps {wanted.total_steps}"
    kept = {key: vars(earlier)[key] for key in ("steps", "seconds", "curve")}
    return replace(wanted, command=command, **kept)
