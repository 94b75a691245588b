"""`arena.load_agent`: any bot as an `Agent` that can be asked what it would do."""

from collections.abc import Mapping
from typing import Any

from arena.bot.agent import Agent, TournamentStart
from arena.config.load import Config
from arena.config.structure import Structure, load_structure
from arena.seats.lineup.compiled_agent import agent_of
from arena.seats.lineup.player import BotLike, Player, load_player


def load_agent(
    bot: BotLike, config: Config | None = None, *, settings: Mapping[str, Any] | None = None
) -> Agent:
    """Return a new `Agent` that plays as a spec does, such as `"tag,open=0.3"` or `"policy.npz"`.

    Its `act(view)` gives what the bot would do at the table, and its `strategy(view)` the chance
    of each action. With a `config`, a policy that cannot play it is refused at once. A Python bot's
    `on_tournament_start` is called for that config, or else for `sng6`. The bot's code runs in
    this process, so load only bots that you trust.
    """
    player = load_player(bot)
    checked, starts = config is not None or bool(settings), player.defines("on_tournament_start")
    if not checked and not starts:
        return agent_of(player)
    structure = load_structure("sng6" if config is None else config, settings)
    if checked:
        player.check_fit(structure)
    return started_agent(player, structure)


def started_agent(player: Player, structure: Structure) -> Agent:
    """Return a new `Agent` for a player, which has been told that a tournament is starting."""
    agent, pool = agent_of(player), structure.pools[0]
    payouts = tuple(round(pool.cents * share) / 100 for share in pool.shares if pool.cents * share)
    agent.on_tournament_start(
        TournamentStart(0, structure.entrants, structure.stack_of(0), payouts)
    )
    return agent
