import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.history.phh.fields import PhhFields
from arena.history.phh.read import read_hands
from arena.history.phh.write import phh_text
from arena.history.record import UNKNOWN_CARD, HandAction
from arena.history.referee import Illegal, Referee
from arena.jobs.results.reader import ResultFolder
from arena.review.rerun import Rerun

RAKED = """
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [0.5, 1]
min_bet = 1
starting_stacks = [50, 50]
actions = ["d dh p1 ????", "d dh p2 AsKd", "p2 cbr 2.5", "# thinks", "p1 f"]
finishing_stacks = [49, 50.9]
players = ["Ann #1", "Bob"]
"""


def read(text):
    return PhhFields(tomllib.loads(text)).record()


def settled(hand):
    referee = Referee(hand)
    for _ in hand.actions:
        referee.step()
    return referee.finish()


@pytest.mark.parametrize(
    "settings",
    [
        {"entrants": 14, "game": "omaha", "betting": "pot-limit"},
        {"game": "horse"},
        {"game": "draw", "betting": "fixed-limit", "openers": "jacks"},
    ],
)
def test_the_kernel_and_the_file_give_the_same_records(settings):
    bots = ["random", {"bot": "tag", "name": 'a "b" #2'}]
    folder = ResultFolder(arena.run(bots, settings=settings, tournaments=2, seed=1, workers=1))
    played = Rerun(folder).play(1, folder.entries([1])[1]).hands
    kept = list(read_hands(folder.kept_file(1)))
    assert len(played) == len(kept) > 5
    for ours, theirs in zip(played, kept, strict=True):
        assert ours.game.variant.plan == theirs.game.variant.plan
        assert replace(ours, game=None) == replace(theirs, game=None)
        assert settled(ours) == ours.finishing_stacks
    assert set(kept[0].names) == set(folder.names)


def test_a_record_holds_unknown_cards_and_rake():
    hand = read(RAKED)
    assert hand.actions[0] == HandAction("deal", 0, cards=(UNKNOWN_CARD, UNKNOWN_CARD))
    assert hand.actions[2] == HandAction("raise", 1, 250)
    assert (hand.blinds, hand.rake, hand.amount_text(hand.rake)) == ([100, 50], 10, "0.1")
    assert (hand.names, hand.players) == (["Ann #1", "Bob"], [0, 1])
    assert settled(hand) == [4900, 5100]
    assert replace(read(phh_text(hand)), scale=100) == hand


def test_the_referee_refuses_a_player_who_is_not_there():
    with pytest.raises(Illegal, match="no player"):
        settled(replace(read(RAKED), actions=[HandAction("fold", -1)]))


def test_an_illegal_action_is_reported_before_a_later_unreadable_one():
    Path("hand.phh").write_text(RAKED.replace("p2 cbr 2.5", "p1 cc").replace("p1 f", "p1 dances"))
    (failure,) = arena.verify("hand.phh").failures
    assert (failure.action, "out of turn" in failure.message) == (3, True)
