"""`arena.leaks`: checking its arguments, and choosing where the hands come from."""

from arena.config.arguments import read_int, read_real
from arena.jobs.arguments import MAX_TOURNAMENTS, MAX_WORKERS
from arena.jobs.results.reader import ResultFolder, Source
from arena.jobs.workers.batches import available_cores
from arena.review.imported.folder import ImportedFolder, is_imported
from arena.review.leaks.analysis import Analysis
from arena.review.leaks.pricing import Pricer
from arena.review.leaks.real_hands import RealPlay
from arena.review.leaks.result import LeakReport
from arena.review.leaks.saved import save_leaks
from arena.review.leaks.simulated import SimulatedPlay
from arena.review.leaks.yardstick import Yardsticks
from arena.seats.lineup.player import BotLike

LEAST_EFFORT, MOST_EFFORT = 0.01, 1000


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

    The answer is also saved in the folder, for `arena.report` to show.

    player: a bot's name, or a person's. By default, the folder's only bot, or its hero.
    yardstick: the bot whose play the decisions are set beside. By default, the game's champion.
    opponents: the bot that the other seats are taken to be. By default, the yardstick.
    tournaments: how many of the player's to read, or "all". By default, the kept ones. The folder's
        bots play again any whose hands were not kept.
    effort: multiplies the number of decisions that are priced, and so the time.
    seed: for the rollouts. By default it is 0, so that a folder always gives the same answer.
    """
    wanted = MAX_TOURNAMENTS if tournaments == "all" else tournaments
    count = read_int("tournaments", wanted, 1, MAX_TOURNAMENTS, 0) or None
    effort = read_real("effort", effort, LEAST_EFFORT, MOST_EFFORT)
    threads = read_int("workers", workers, 1, MAX_WORKERS, available_cores())
    pricer = Pricer(read_int("seed", seed, 0, 2**128, 0), threads, progress)
    play = (
        RealPlay(ImportedFolder(result), player, count)
        if is_imported(result)
        else SimulatedPlay(ResultFolder(result), player, count)
    )
    analysis = Analysis(Yardsticks(yardstick, opponents, play.bounties), pricer, effort)
    analysis.read(play)
    report = analysis.report(play.name, play.notes(), play.limits())
    save_leaks(report, result)
    return report
