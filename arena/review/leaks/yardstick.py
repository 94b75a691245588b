"""The bot that a player's decisions are priced against, and what it would have done instead."""

from collections import defaultdict
from typing import Any, NamedTuple

from arena import helpers
from arena.bot import action as codes
from arena.bot.action import Action
from arena.bot.view import View
from arena.errors import InputError
from arena.helpers.helper import record_of
from arena.search.action_values import Rollouts
from arena.search.rollout_bots import load_rollout_bot
from arena.seats.lineup.champions import champion_of
from arena.seats.lineup.compiled_agent import agent_of, check_policy_fits
from arena.seats.lineup.player import BotLike


class Play(NamedTuple):
    """An action, in one form for all the ways of asking for the same thing."""

    kind: str  # fold, check, call, raise, all-in or draw
    action: Action
    size: int  # the chips that it puts at stake, or the number of cards that it draws


class Choices:
    """Says what each action comes to in one view."""

    def __init__(self, view: View) -> None:
        self.view, self.drawing, self.can_raise = view, view.drawing, view.can_raise
        self.to_call, self.max_raise_to = view.to_call, view.max_raise_to
        self.most, self.already = helpers.effective_stack(view), view.bets[view.seat]

    def play_of(self, action: Action) -> Play:
        """Return an action's play. A raise that nobody can cover counts as all-in."""
        code, payload = action._code, action._code & codes.PAYLOAD
        if self.drawing:
            return Play("draw", action, payload.bit_count())
        if code == codes.FOLD:
            return Play("fold", action, 0)
        if code == codes.CALL or not self.can_raise:
            return Play("call" if self.to_call else "check", Action.call(), self.to_call)
        total = self.max_raise_to if code == codes.ALL_IN else payload
        if total >= self.most:
            return Play("all-in", Action.all_in(), self.most - self.already)
        return Play("raise", Action(codes.RAISE_TO | total), total - self.already)


class Yardstick:
    """A bot that says what it would do in a view, and plays the rollouts that price the gap."""

    def __init__(self, bot: BotLike, opponents: BotLike | None, bounties: str | None) -> None:
        self.rollouts = Rollouts(bot if opponents is None else opponents, bot, bounties)
        self.player = self.rollouts.hero.player
        self._agent = agent_of(self.player)

    def strategy(self, choices: Choices) -> dict[Play, float]:
        """Return the chance of each of its plays."""
        chances: dict[Play, float] = defaultdict(float)
        for action, chance in self._agent.strategy(choices.view).items():
            chances[choices.play_of(action)] += chance
        return chances


class Yardsticks:
    """Gives the yardstick for each view: the bot that the user named, or that game's champion."""

    def __init__(
        self, named: BotLike | None, opponents: BotLike | None, bounties: str | None
    ) -> None:
        self.opponents, self.bounties = opponents, bounties
        self.named = None if named is None else Yardstick(named, opponents, bounties)
        self.opponents_name = None if opponents is None else load_rollout_bot(opponents).player.name
        self._champions: dict[str, Yardstick] = {}

    def for_view(self, view: View) -> Yardstick | None:
        """Return a view's yardstick, or None if none was named and no champion plays its game."""
        if self.named:
            return self.named
        record: Any = record_of(view)
        if not (name := champion_of(view.game, record["rules"]["betting"])):
            return None
        if name not in self._champions:
            self._champions[name] = Yardstick(name, self.opponents, self.bounties)
        try:
            check_policy_fits(self._champions[name].player, view)
        except InputError:  # too many seats, say
            return None
        return self._champions[name]
