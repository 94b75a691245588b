"""`arena.leaks`: checking its arguments, and choosing where the hands come from."""

from arena.config.arguments import read_int, read_real
from arena.config.settings import Settings
from arena.errors import InputError, brief, did_you_mean
from arena.jobs.arguments import MAX_TOURNAMENTS, MAX_WORKERS
from arena.jobs.results.reader import ResultFolder, Source
from arena.jobs.workers.batches import available_cores
from arena.review.leaks.analysis import Analysis
from arena.review.leaks.pricing import Pricer
from arena.review.leaks.result import LeakReport
from arena.review.leaks.simulated import SimulatedPlay
from arena.review.leaks.yardstick import Yardsticks
from arena.seats.lineup.player import BotLike

LEAST_EFFORT, MOST_EFFORT = 0.01, 1000


def _agent_named(folder: ResultFolder, player: str | None) -> int:
    names = folder.names
    if player is None and len(names) > 1:
        raise InputError(f"name the bot with --player; this folder has {', '.join(names)}")
    if player is not None and player not in names:
        raise InputError(
            f"player = {brief(player)}: is not in this folder{did_you_mean(player, names)}; "
            f"it has {', '.join(names)}"
        )
    return 0 if player is None else names.index(player)


def _bounties(settings: Settings) -> str | None:
    return ("progressive" if settings.progressive else "regular") if settings.bounty else None


def _limits(folder: ResultFolder) -> list[str]:
    """Say what the rollouts leave out of this folder's game."""
    return ["The chance to buy more chips is not valued."] * folder.structure.sells_chips


def leaks(
    result: Source,
    player: str | None = None,
    *,
    yardstick: BotLike | None = None,
    opponents: BotLike | None = None,
    tournaments: int | str | None = None,
    effort: float | str = 1,
    seed: int | str | None = None,
    workers: int | str | None = None,
    progress: bool = False,
) -> LeakReport:
    """Find where a player's money goes, and price its decisions from its own view of each.

    player: a bot's name, which is not needed if the folder has only one.
    yardstick: the bot whose play the decisions are set beside. By default, the game's champion.
    opponents: the bot that the other seats are taken to be. By default, the yardstick.
    tournaments: how many of the player's to read, or "all". By default, the kept ones. The folder's
        bots play again any whose hands were not kept.
    effort: multiplies the number of decisions that are priced, and so the time.
    seed: for the rollouts. By default it is 0, so that a folder always gives the same answer.
    """
    folder = ResultFolder(result)
    agent = _agent_named(folder, player)
    wanted = MAX_TOURNAMENTS if tournaments == "all" else tournaments
    count = read_int("tournaments", wanted, 1, MAX_TOURNAMENTS, 0) or None
    effort = read_real("effort", effort, LEAST_EFFORT, MOST_EFFORT)
    threads = read_int("workers", workers, 1, MAX_WORKERS, available_cores())
    pricer = Pricer(read_int("seed", seed, 0, 2**128, 0), threads, progress)
    yardsticks = Yardsticks(yardstick, opponents, _bounties(folder.structure.settings))
    analysis, plays = Analysis(yardsticks, pricer, effort), SimulatedPlay(folder, agent, count)
    analysis.read(plays)
    if not analysis.hands:
        raise InputError(f"{folder.path} has no finished tournament of {folder.names[agent]}")
    return analysis.report(folder.names[agent], plays.notes(), _limits(folder))
