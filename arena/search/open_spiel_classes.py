"""OpenSpiel's `Game`, `State` and observer for a `HandState`. Importing this registers the game."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from arena.bot.action import Action
from arena.bot.card import BY_INDEX, SUITS, Card
from arena.config.load import checked_settings
from arena.config.structure import load_structure
from arena.encoding.layout import Layout
from arena.engine.betting import MAX_MOVES
from arena.errors import InputError, brief
from arena.search.hand_state import HandState
from arena.search.node import CHANCE

NUMBERS = {card: 4 * (card.rank - 2) + SUITS.index(card.suit) for card in BY_INDEX.values()}
CARDS = {number: card for card, number in NUMBERS.items()}


def _game_type(zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name="poker_arena",
        long_name="One hand of poker-arena",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=10,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"hand": ""},
    )


class ArenaGame(pyspiel.Game):  # type: ignore[misc]
    """The first hand of a config. Without parameters, it is Leduc hold'em."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        config: Any = "leduc"
        sizes = {}
        if params and params.get("hand"):
            written, sizes["bet_sizes"] = json.loads(bytes.fromhex(params["hand"]))
            config = checked_settings(written)
        structure = load_structure(config)
        rules, stack = structure.variants[0].rules, structure.settings.stack
        self.layout = Layout.of(config, None, **sizes)
        self.root = HandState(config, bet_sizes=self.layout.bet_sizes)
        players = self.root.seats
        zero_sum = not (rules.redeal or rules.carry_checked)  # a carried pot is nobody's yet
        # A raise adds a small bet or puts somebody all in. All then answer it, and draw.
        rounds = 2 * int(rules.street_count) + players
        raises = stack // structure.schedule.stakes[0][0].small_bet
        longest = min(players * (rounds + raises), MAX_MOVES + players * rounds)
        info = pyspiel.GameInfo(
            num_distinct_actions=self.layout.actions,
            max_chance_outcomes=len(CARDS),
            num_players=players,
            min_utility=-stack,
            max_utility=stack * (players - 1),
            utility_sum=0.0 if zero_sum else None,
            max_game_length=longest,
        )
        self.most_cards = int(rules.board_cards) + players * (
            int(rules.hole_cards) + int(rules.max_discards) * int(rules.street_count)
        )
        super().__init__(_game_type(zero_sum), info, params or {})

    def new_initial_state(self) -> "ArenaState":
        return ArenaState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.most_cards

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        single = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not (
            not iig_obs_type or (iig_obs_type.public_info and iig_obs_type.private_info == single)
        ):
            raise InputError("this game has one kind of observation: what one seat sees")
        return Observer(self.layout)


class ArenaState(pyspiel.State):  # type: ignore[misc]
    """A `HandState`, which is its `hand`, with numbers for moves."""

    def __init__(self, game: ArenaGame) -> None:
        super().__init__(game)
        self.hand = game.root.clone()

    def current_player(self) -> int:
        seat = self.hand.to_act
        if seat is None:
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if seat == CHANCE else seat

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.hand._numbered_actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        cards = self.hand.actions()
        return [(number, 1 / len(cards)) for number in sorted(NUMBERS[card] for card in cards)]

    def _apply_action(self, number: int) -> None:
        moves: Mapping[int, Card | Action] = {}
        if self.hand.to_act is not None:
            moves = CARDS if self.hand.to_act == CHANCE else self.hand._numbered_actions()
        if number not in moves:
            raise InputError(f"action {brief(number)} is not legal in {self.hand!r}")
        self.hand.apply(moves[number])

    def _action_to_string(self, player: int, number: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return repr(CARDS[number])
        return self.hand._shared.layout.action_names[number]

    def is_terminal(self) -> bool:
        return self.hand.to_act is None

    def returns(self) -> list[float]:
        return self.hand.payoffs() if self.is_terminal() else [0.0] * self.hand.seats

    def __str__(self) -> str:
        return repr(self.hand)


class Observer:
    """Shows a seat its key, and at its turn the environments' observation."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tensor = layout, np.zeros(layout.size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: ArenaState, player: int) -> None:
        on_turn = state.hand.to_act == player
        self.tensor[:] = self.layout.observe(state.hand.view())["observation"] if on_turn else 0

    def string_from(self, state: ArenaState, player: int) -> str:
        return state.hand.key(player)


pyspiel.register_game(_game_type(zero_sum=True), ArenaGame)
