"""From the arguments of `arena.train` to a checked plan. Nothing here needs PyTorch or a folder."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from arena.config.arguments import flag, read_int
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.config.structure import Structure, load_structure
from arena.encoding.layout import Layout, changed_layout, check_fit, smallest_layout
from arena.errors import InputError, brief
from arena.history.phh.write import toml
from arena.jobs.arguments import MAX_TOURNAMENTS, read_count
from arena.jobs.command import command_line, config_words, limit_words, option_words
from arena.jobs.runner import RunOptions, read_run_options
from arena.jobs.workers.batches import available_cores
from arena.seats.isolation.limits import Limits, read_limits
from arena.seats.lineup.player import BotLike, LineUp, listed, load_player
from arena.seats.lineup.policies.file_format import Training, games_of
from arena.seats.lineup.policies.npz import Policy, load_policy
from arena.statistics.units import unit_of
from arena.training import folder as folders
from arena.training.evaluation import Evaluator
from arena.training.hyperparameters import (
    AGAINST_OPPONENTS,
    RESPONSE,
    SELF_PLAY,
    Hyperparameters,
    read_hyperparameters,
)
from arena.training.mix import Mix, MixPart, read_mix
from arena.training.opponents import DEFAULT_OPPONENTS, load_rivals, specs_of
from arena.training.result import TrainResult
from arena.training.rollouts import environment_options
from arena.training.starting_policy import NO_START, response_options
from arena.training.tables import share_tables

Bots = BotLike | Iterable[BotLike] | None
Folder = str | os.PathLike[str] | None

DEFAULT_MAX_WORKERS = 8  # by default: the matrices are too small to share out further
MAX_ACPC_ENVS = 8  # each seat of each has a process
HISTORY = 12  # moves, in a layout of version 1
RUNNING_OPTIONS = ("isolate", *asdict(Limits()))  # any fault stops training, so these may change


class Device(Protocol):
    """A `torch.device`, which can be named here without importing PyTorch."""

    @property
    def type(self) -> str: ...


@dataclass(frozen=True)
class Request:
    """The arguments that say what to train, as they were given."""

    kind: str  # train or exploit
    opponents: Bots = None
    config: Config | None = None
    settings: Mapping[str, Any] | None = None
    evaluate: Bots = None
    self_play: bool = False
    mix: Mix = None
    spots: Mapping[str, Any] | None = None
    seed: int | str | None = None
    device: str | int | Device | None = None
    tournaments: int | str | None = None  # for the final measurements of `exploit`


@dataclass(frozen=True)
class TrainingPlan:
    """All that a trainer needs, checked."""

    result: TrainResult  # so far
    mix: list[MixPart]
    layout: Layout
    hyperparameters: Hyperparameters
    rivals: LineUp  # empty in self-play
    evaluation_opponents: LineUp
    evaluator: Evaluator
    start: Policy | None
    progress: bool

    @property
    def training(self) -> Training:
        """What the policy's file says that it was trained for."""
        games = dict.fromkeys(game for part in self.mix for game in games_of(part.structure))
        return Training(self.layout, tuple(games), self.result.command)


def read_training_options(
    workers: Any, out: Any, resume: bool, progress: bool, isolate: bool, sandbox: bool
) -> RunOptions:
    """Check where training is to run and be kept. A resumed run keeps its threads by default."""
    if out is False:
        raise InputError("out = False: training needs a folder for its checkpoints")
    if workers is None and resume and out:
        workers = folders.workers_of(folders.read_training(Path(out)))
    workers = min(available_cores(), DEFAULT_MAX_WORKERS) if workers is None else workers
    return read_run_options(workers, None, out, resume, progress, isolate, sandbox)


def plan_training(request: Request, run_options: RunOptions, given: dict[str, Any]) -> TrainingPlan:
    """Check everything before there is a folder. A resumed run fills in what is left out."""
    earlier = folders.read_training(Path(run_options.out or "")) if run_options.resume else None
    given = {key: value for key, value in given.items() if value is not None}
    if earlier:
        given = {key: value for key, value in given.items() if (key, value) != ("start", NO_START)}
        request, given = _filled_in(request, earlier), earlier.options | given
    running = {key: given.pop(key) for key in RUNNING_OPTIONS if key in given}
    if running.pop("isolate", False):
        run_options = replace(run_options, isolate=True)
    limits = read_limits(running)
    running = {key: vars(limits)[key] for key in running}
    running |= {"isolate": True} if run_options.isolate else {}
    structure = load_structure(request.config or "sng6", request.settings)
    mix = read_mix(request.mix, structure, request.spots)
    if request.config is None and request.mix is not None:
        structure = load_structure(mix[0].structure.settings, request.settings)

    def load(bots: Any) -> LineUp:
        return load_rivals(listed(bots), structure, run_options, limits)

    rivals = _rivals(request, load)
    options = given
    if any(player.is_process and player.bot.protocol == "acpc" for player in rivals.players):
        options = {"envs": MAX_ACPC_ENVS} | options
    if request.kind == "exploit" and not earlier:
        options = response_options(structure, options)
    tables = sum(p.share * p.structure.tables for p in mix) / sum(p.share for p in mix)
    hyperparameters = read_hyperparameters(options, _defaults(request, earlier), tables)
    start = _start(hyperparameters, options, earlier)
    layout = _layout(hyperparameters, options, start, [structure, *(p.structure for p in mix)])
    hyperparameters = replace(hyperparameters, bet_sizes=tuple(layout.bet_sizes))
    evaluation_opponents = _evaluation_opponents(request.evaluate, rivals, load)
    _check_tables(mix, layout, rivals, hyperparameters)
    result = TrainResult(
        kind=request.kind,
        status="running",
        out="",
        policy="",
        command="",
        settings=structure.settings.model_dump(mode="json", exclude_none=True),
        seed=read_seed(request.seed),
        options=_options_of(hyperparameters) | running,
        opponents=specs_of(rivals),
        evaluate=specs_of(evaluation_opponents),
        device=_device_name(request.device),
        steps=0,
        total_steps=hyperparameters.steps,
        seconds=0.0,
        unit=unit_of(structure.settings.format).fields[0],
        curve=[],
        target=rivals.players[0].name if request.kind == "exploit" else None,
        self_play=request.self_play,
        mix=_plain([p.to_dict() for p in mix]) if request.mix or request.spots else None,
        workers=run_options.workers,
        final_tournaments=_final_tournaments(request, structure),
    )
    if earlier:
        result = _resumed(earlier, result, _options_of(_defaults(request, earlier)))
    else:
        result = replace(result, command=_command(request, result, given, run_options, limits))
    evaluator = Evaluator(structure, result.seed, run_options.workers, limits)
    bots = rivals, evaluation_opponents
    return TrainingPlan(
        result, mix, layout, hyperparameters, *bots, evaluator, start, run_options.progress
    )


def _device_name(device: Any) -> str:
    """Return PyTorch's name for a device. It takes a bare number for that of a GPU."""
    return f"cuda:{device}" if isinstance(device, int) else str(device or "auto")


def _filled_in(request: Request, earlier: TrainResult) -> Request:
    return replace(
        request,
        opponents=(earlier.opponents or None) if request.opponents is None else request.opponents,
        config=request.config or earlier.settings,
        evaluate=earlier.evaluate if request.evaluate is None else request.evaluate,
        self_play=request.self_play or earlier.self_play,
        mix=request.mix or (None if request.spots else earlier.mix),
        device="cpu" if request.device is None and earlier.device == "cpu" else request.device,
        tournaments=request.tournaments or earlier.final_tournaments,
        seed=earlier.seed if request.seed is None else request.seed,
    )


def _final_tournaments(request: Request, structure: Structure) -> int | None:
    if request.kind != "exploit":
        return None
    usual = read_count(None, structure)
    return read_int("tournaments", request.tournaments, 2, MAX_TOURNAMENTS, usual)


def _defaults(request: Request, earlier: TrainResult | None) -> Hyperparameters:
    if earlier and "credit" not in earlier.options:  # release 0.1.0 had one way to train
        return AGAINST_OPPONENTS
    if request.kind == "exploit":
        return RESPONSE
    return SELF_PLAY if request.self_play else AGAINST_OPPONENTS


def _rivals(request: Request, load: Callable[[Any], LineUp]) -> LineUp:
    if not flag("self_play", request.self_play):
        return load(DEFAULT_OPPONENTS if request.opponents is None else request.opponents)
    if request.opponents is not None:
        raise InputError("self-play has no opponents; to measure it against a bot, use --evaluate")
    return LineUp([], [])


def _evaluation_opponents(evaluate: Bots, rivals: LineUp, load: Callable[[Any], LineUp]) -> LineUp:
    bots = [player for player in rivals.players if player.bot]
    if evaluate is None and bots:
        return LineUp(bots[:1], [0])
    evaluation_opponents = load("tag" if evaluate is None else evaluate)
    if not all(player.bot for player in evaluation_opponents.players):
        raise InputError("evaluate: must be bots, for self and past change as it learns")
    return evaluation_opponents


def _start(
    hyperparameters: Hyperparameters, given: Mapping[str, Any], earlier: TrainResult | None
) -> Policy | None:
    """Load the policy to go on from. A resumed run has its own, of the same shape."""
    if hyperparameters.start is None:
        return None
    for key in {"hidden", "layout"} & given.keys():
        raise InputError(f"{key} cannot go with start, whose policy has its own")
    resumed = earlier and earlier.curve
    bot = (
        load_policy(earlier.policy)
        if earlier and resumed
        else load_player(hyperparameters.start).bot
    )
    if not isinstance(bot, Policy) or len(bot.layers) < 2:
        raise InputError(
            f"start = {brief(hyperparameters.start)}: must be a policy from arena train"
        )
    return bot


def _layout(
    hyperparameters: Hyperparameters,
    given: Mapping[str, Any],
    start: Policy | None,
    structures: list[Structure],
) -> Layout:
    """Return the layout to train on, which has room for every one of the structures."""
    seats = max(structure.settings.seats for structure in structures)
    needed = smallest_layout(seats, [game.rules for each in structures for game in each.variants])
    sizes, wanted = {"bet_sizes": hyperparameters.bet_sizes}, hyperparameters.layout
    if not start and isinstance(wanted, int):
        extras = {"hand_strength": True, "history": HISTORY} if wanted == 1 else {}
        return changed_layout(needed, {"version": wanted, **extras, **sizes})
    layout = start.training.layout if start else Layout.from_dict(wanted)  # type: ignore[arg-type]
    try:
        check_fit(layout, needed)
    except InputError as error:
        what = f"start = {brief(hyperparameters.start)}" if start else "layout"
        raise InputError(f"{what}: it does not fit this game: {error}") from None
    return changed_layout(
        layout, {"history": layout.history, **(sizes if "bet_sizes" in given else {})}
    )


def _check_tables(
    mix: list[MixPart], layout: Layout, rivals: LineUp, hyperparameters: Hyperparameters
) -> None:
    """Refuse now whatever would stop the environments from being made, or leave a part out."""
    if rivals.order and any(part.opponent for part in mix):
        raise InputError("a part of the mix can have its own opponent only with --self-play")
    tables = share_tables(mix, rivals, hyperparameters.envs)[: len(mix)]  # those of the first pool
    for _, part, opponents, _ in tables:
        environment_options(part, layout, hyperparameters, opponents)
        for player in opponents.players:
            player.check_fit(part.structure)
    if not all(each.envs for each in tables):
        raise InputError(
            f"envs = {hyperparameters.envs}: too few to give every part of the mix a tournament; "
            "give more envs or steps, or larger shares"
        )


def _plain(value: Any) -> Any:
    """Return a value as it will be read back from JSON."""
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


def _options_of(hyperparameters: Hyperparameters) -> dict[str, Any]:
    left_out = ("hidden", "layout") if hyperparameters.start else ("start",)
    options = _plain(asdict(hyperparameters))
    return {key: value for key, value in options.items() if key not in left_out}


def _command(
    request: Request,
    result: TrainResult,
    given: Mapping[str, Any],
    run_options: RunOptions,
    limits: Limits,
) -> str:
    """Return the command that trains the same policy again."""

    def text(value: Any) -> Any:
        if isinstance(value, list):
            return ",".join(map(str, value))
        return json.dumps(value) if isinstance(value, dict) else value

    words = result.opponents if request.opponents is not None else []
    named = request.mix is None or isinstance(request.mix, str | os.PathLike)
    words = words + option_words(
        self_play=request.self_play, mix=request.mix if named else json.dumps(result.mix)
    )
    words += config_words(request.config, request.settings)
    words += option_words(
        spot=[f"{key}={toml(_plain(value))}" for key, value in (request.spots or {}).items()],
        evaluate=None if request.evaluate is None else result.evaluate,
        **{key: text(result.options.get(key, given[key])) for key in given},
        device=None if request.device is None else result.device,
        tournaments=request.tournaments,
        isolate=run_options.isolate,
        no_sandbox=not run_options.sandbox,
    )
    words += limit_words(limits)
    return command_line(request.kind, words, seed=result.seed, workers=run_options.workers)


def _resumed(earlier: TrainResult, wanted: TrainResult, defaults: dict[str, Any]) -> TrainResult:
    """Return the earlier run's progress under the new plan, or refuse a plan that differs."""

    def decisive(result: TrainResult) -> dict[str, Any]:
        names = ("kind", "seed", "opponents", "evaluate", "self_play", "mix")
        fields = {key: vars(result)[key] for key in names}
        ignored = dict.fromkeys(("steps", *RUNNING_OPTIONS))
        return result.settings | defaults | result.options | fields | ignored

    old, new = decisive(earlier), decisive(wanted)
    if "bet_sizes" not in earlier.options:  # release 0.1.0 left them to a starting policy
        old["bet_sizes"] = new["bet_sizes"]
    for key in old | new:
        if old.get(key) != new.get(key):
            raise InputError(
                f"cannot resume {earlier.out}: {key} was {brief(old.get(key))} and is now "
                f"{brief(new.get(key))}; to change it, train anew with --start {earlier.policy}"
            )
    command = earlier.command
    if wanted.total_steps != earlier.total_steps:
        command += f"; arena {wanted.kind} --resume --out DIR --steps {wanted.total_steps}"
    kept = {key: vars(earlier)[key] for key in ("steps", "seconds", "curve", "policy")}
    return replace(wanted, command=command, **kept)
