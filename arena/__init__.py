"""poker-arena: a poker tournament simulator for bots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported when first used, so that `arena --help` and a plain bot stay light.
_HOMES = {
    "Action": "bot.action",
    "Agent": "bot.agent",
    "BatchedAgent": "seats.lineup.batched",
    "BotError": "errors",
    "Card": "bot.card",
    "InputError": "errors",
    "View": "bot.view",
    "bankroll": "review.bankroll",
    "compare": "experiments.compare",
    "compiled": "seats.lineup.compiled",
    "equity": "calculators.equity",
    "exploit": "training.exploit",
    "export": "review.export",
    "icm": "calculators.icm",
    "league": "experiments.league",
    "list_agents": "seats.lineup.registry",
    "list_configs": "config.load",
    "load_policy": "seats.lineup.policies.npz",
    "play": "interactive.play",
    "replay": "review.replay",
    "report": "reporting.html.report",
    "run": "experiments.run",
    "solve": "calculators.push_fold.solve",
    "sweep": "experiments.sweep",
    "train": "training.train",
    "verify": "history.phh.verify",
}

__all__ = [
    "Action",
    "Agent",
    "BatchedAgent",
    "BotError",
    "Card",
    "InputError",
    "View",
    "bankroll",
    "compare",
    "compiled",
    "equity",
    "exploit",
    "export",
    "helpers",
    "icm",
    "league",
    "list_agents",
    "list_configs",
    "load_policy",
    "play",
    "replay",
    "report",
    "run",
    "solve",
    "sweep",
    "train",
    "verify",
]

if TYPE_CHECKING:
    from arena import helpers
    from arena.bot.action import Action
    from arena.bot.agent import Agent
    from arena.bot.card import Card
    from arena.bot.view import View
    from arena.calculators.equity import equity
    from arena.calculators.icm import icm
    from arena.calculators.push_fold.solve import solve
    from arena.config.load import list_configs
    from arena.errors import BotError, InputError
    from arena.experiments.compare import compare
    from arena.experiments.league import league
    from arena.experiments.run import run
    from arena.experiments.sweep import sweep
    from arena.history.phh.verify import verify
    from arena.interactive.play import play
    from arena.reporting.html.report import report
    from arena.review.bankroll import bankroll
    from arena.review.export import export
    from arena.review.replay import replay
    from arena.seats.lineup.batched import BatchedAgent
    from arena.seats.lineup.compiled import compiled
    from arena.seats.lineup.policies.npz import load_policy
    from arena.seats.lineup.registry import list_agents
    from arena.training.exploit import exploit
    from arena.training.train import train
else:

    def __getattr__(name: str) -> Any:
        if name in ("helpers", "envs"):
            return import_module(f"arena.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
