"""Players that were written for PyPokerEngine."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from entrants import write

import arena
from arena import Action
from arena.seats.lineup.player import load_player
from arena.seats.lineup.pypokerengine import substitute_if_missing
from arena.seats.lineup.pypokerengine.adapter import action_of

QUIET = {"seed": 1, "workers": 1, "out": False, "progress": False}
# It follows the chips from its messages alone, and plays at random among the actions offered.
AUDITOR = """
    import random
    from pypokerengine.players import BasePokerPlayer

    class Auditor(BasePokerPlayer):
        def receive_game_start_message(self, game_info):
            assert game_info["player_num"] == len(game_info["seats"])
            self.chips = game_info["player_num"] * game_info["rule"]["initial_stack"]

        def receive_round_start_message(self, round_count, hole_card, seats):
            self.hole, self.told, self.street = hole_card, 0, None

        def receive_street_start_message(self, street, round_state):
            self.street = street
            cards = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}[street]
            assert len(round_state["community_card"]) == cards

        def receive_game_update_message(self, action, round_state):
            self.told += 1
            last = round_state["action_histories"][self.street][-1]
            assert last["uuid"] == action["player_uuid"]
            assert last["action"].lower() == action["action"]

        def receive_round_result_message(self, winners, hand_info, round_state):
            assert winners and sum(seat["stack"] for seat in round_state["seats"]) == self.chips

        def declare_action(self, valid_actions, hole_card, round_state):
            seats, pot = round_state["seats"], round_state["pot"]
            me = seats[round_state["next_player"]]
            assert (me["uuid"], me["state"]) == (self.uuid, "participating")
            assert (hole_card, round_state["street"]) == (self.hole, self.street)
            assert all(suit in "CDHS" and rank in "23456789TJQKA" for suit, rank in hole_card)
            in_pots = pot["main"]["amount"] + sum(side["amount"] for side in pot["side"])
            assert in_pots + sum(seat["stack"] for seat in seats) == self.chips
            histories = round_state["action_histories"]
            moves = [each["action"] for street in histories.values() for each in street]
            assert self.told == sum(move in ("FOLD", "CALL", "RAISE") for move in moves)
            for each in histories["preflop"]:
                if key := {"SMALLBLIND": "small", "BIGBLIND": "big"}.get(each["action"]):
                    assert seats[round_state[key + "_blind_pos"]]["uuid"] == each["uuid"]
            chosen = random.choices(valid_actions, [2, 6, 1])[0]
            if chosen["action"] == "raise":
                return "raise", chosen["amount"][random.choice(["min", "min", "max"])]
            return chosen["action"], chosen["amount"]
"""
PLAYER = """
    from pypokerengine.players import BasePokerPlayer
    from pypokerengine.utils.card_utils import estimate_hole_card_win_rate, gen_cards

    class Ours(BasePokerPlayer):
        def declare_action(self, valid_actions, hole_card, round_state):
            {}
"""


@pytest.mark.parametrize("config", ["sng6", "hyper6", "heads-up", "limit-holdem"])
def test_a_players_messages_add_up_and_its_play_can_be_repeated(config):
    bots = [write("auditor.py", AUDITOR), "station", "maniac"]
    settings = {"hand_limit": 40} if config != "limit-holdem" else {}
    first, again = (
        arena.run(bots, config, settings=settings, tournaments=3, **QUIET) for _ in "12"
    )
    assert first.fingerprint == again.fingerprint


@pytest.mark.parametrize(
    ("answer", "house_bot"),
    [
        ('return "call", valid_actions[1]["amount"]', "call"),
        # Without the last line, it would fold whenever it is too short for a raise.
        (
            'if (most := valid_actions[2]["amount"]["max"]) > 0: return "raise", most\n'
            '            return "call", 10**9',
            "allin",
        ),
    ],
)
def test_a_player_plays_as_the_house_bot_with_its_strategy(answer, house_bot):
    write("ours.py", PLAYER.format(answer))
    theirs, ours = (
        arena.run([f"{bot},name=ours", "maniac", "tag"], tournaments=12, **QUIET)
        for bot in ("ours.py", house_bot)
    )
    assert theirs.fingerprint == ours.fingerprint


def test_a_raise_is_offered_against_an_all_in_and_counts_as_a_call():
    write("ours.py", PLAYER.format('return "raise", valid_actions[2]["amount"]["min"]'))
    state = arena.HandState("heads-up", stacks=[300, 5000], button=0)
    while state.to_act == arena.CHANCE:
        state.apply(state.actions()[0])
    state.apply(Action.all_in())
    view = state.view(1)
    assert not view.can_raise and arena.load_agent("ours.py").act(view) == Action.all_in()


@pytest.mark.parametrize(
    ("answer", "action"),
    [
        (("call", 100), Action.call()),
        (("call", 80), Action.fold()),
        (("raise", 250.0), Action.raise_to(250)),
        (("raise", 199), Action.fold()),
        (("raise", -1), Action.fold()),
        (("raise", 600), Action.all_in()),  # past the pot limit
        (("raise", 1021), Action.fold()),
        ("raise", Action.raise_to(200)),
        ("fold", Action.fold()),
    ],
)
def test_an_answer_means_what_it_does_in_pypokerengine(answer, action):
    view = SimpleNamespace(seat=0, stack=1000, bets=[20, 100], can_raise=True, max_raise_to=400)
    assert action_of(answer, view, 100, 200) == action


def test_the_win_rate_is_that_of_the_hand():
    substitute_if_missing()
    from pypokerengine.utils.card_utils import estimate_hole_card_win_rate, gen_cards

    nuts = gen_cards(["SA", "SK"]), gen_cards(["SQ", "SJ", "ST"])
    assert estimate_hole_card_win_rate(50, 3, *nuts) == 1
    assert 0.75 < estimate_hole_card_win_rate(2000, 2, gen_cards(["SA", "HA"])) < 0.95


@pytest.mark.parametrize(
    "more",
    [
        "class Other(Ours): pass\ndef setup_ai(): return Other()\n",
        "class Other(Ours):\n    def __init__(self): self.model = Ours()\n",
    ],
)
def test_of_several_players_that_of_setup_ai_plays_or_the_one_that_uses_the_rest(more):
    path = Path(write("ours.py", PLAYER.format("pass")))
    path.write_text(path.read_text() + more)
    assert type(load_player("ours.py").new_agent().player).__name__ == "Other"
