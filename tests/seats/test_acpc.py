import re
from collections import defaultdict
from fractions import Fraction

import pytest
from entrants import bot, program

import arena
from arena.bot.card import split_cards
from arena.bot.view import Move
from arena.bot.view_record import KINDS
from arena.config.structure import load_structure
from arena.engine.state import BETTING
from arena.history.acpc import AcpcHand, game_file
from arena.history.phh.fields import PhhFields, read_action
from arena.history.referee import Referee

pytestmark = pytest.mark.slow

STACK = 20_000
GAMES = {
    "2p.limit": "holdem.limit.2p.reverse_blinds",
    "3p.limit": "holdem.limit.3p",
    "2p.nolimit": "holdem.nolimit.2p.reverse_blinds",
    "3p.nolimit": "holdem.nolimit.3p",
}


def blinds_of(name):
    return [50, 100] if "nolimit" in name else [5, 10]


def replayed(name, number, betting, cards):
    """A logged hand through the kernel, which says whose turn it is and what is legal."""
    holes, *boards = cards.split("/")
    holes, fixed, blinds = holes.split("|"), "nolimit" not in name, blinds_of(name)
    seats = len(holes)
    fields = PhhFields(
        {
            "variant": "FT" if fixed else "NT",
            "starting_stacks": [STACK] * seats,
            "antes": [0] * seats,
            "blinds_or_straddles": [*blinds, 0][:seats],
            **dict.fromkeys(("min_bet", "small_bet"), blinds[1]),
            "big_bet": 2 * blinds[1],
            "_raise_cap": 3 * fixed,
            "actions": [],
        }
    )
    replay = Referee(fields.before_actions())
    hand = replay.hand

    def play(action):
        replay.record.actions.append(read_action(action))
        replay.step()

    for seat, hole in enumerate(holes, 1):
        play(f"d dh p{seat} {hole}")
    for board, street in zip(["", *boards], betting.split("/"), strict=True):
        play(board and f"d db {board}")
        for verb, total in re.findall(r"([fcr])(\d*)", street):
            assert hand.phase == BETTING
            earlier = hand.committed[hand.seat] - hand.bets[hand.seat]
            size = int(total) - earlier if total else hand.min_raise_to
            play(f"p{hand.seat + 1} " + {"f": "f", "c": "cc", "r": f"cbr {size}"}[verb])
    moves = [
        Move(int(move["street"]), int(move["seat"]), KINDS[move["kind"]], int(move["amount"]))
        for move in hand.history[: hand.history_length]
    ]
    board = split_cards("".join(boards))
    return replay.finish(), AcpcHand(int(number), holes, board, moves, blinds[1], fixed, over=True)


@pytest.mark.parametrize("name", GAMES)
def test_logged_hands_replay_to_their_results_and_messages(shared, name):
    logs = shared / "acpc" / "logs"
    lines = (logs / f"{name}.h1000.r0.log").read_text().splitlines()
    states = [line.split(":")[1:] for line in lines if line.startswith("STATE:")]
    assert len(states) == 1000
    sent = defaultdict(list)
    for number, betting, cards, winnings, players in states:
        stacks, hand = replayed(name, number, betting, cards)
        assert sum(stacks) == STACK * len(stacks)
        for stack, won in zip(stacks, winnings.split("|"), strict=True):
            assert abs(stack - STACK - Fraction(won)) <= Fraction(1, 2)
        for position, player in enumerate(players.split("|")):
            sent[player] += [hand.state(position, n) for n in range(len(hand.moves) + 1)]
    if name != "3p.limit":  # whose messages were not recorded
        recorded = defaultdict(list)
        text = (logs / f"{name}.h1000.r0.actions.log").read_text()
        for seat, message in re.findall(r"^TO (\d) at \S+ (\S+)", text, re.MULTILINE):
            recorded[f"p{seat}"].append(message)
        assert sent == recorded


def cash(name, **more):
    betting = "no-limit" if "nolimit" in name else "fixed-limit"
    table = {"format": "cash", "seats": int(name[0]), "stack": STACK, "betting": betting}
    return table | {"levels": [blinds_of(name)], **more}


@pytest.mark.parametrize("name", GAMES)
def test_our_game_files_are_the_competitions(shared, name):
    theirs = (shared / "acpc" / "games" / f"{GAMES[name]}.game").read_text()
    assert sorted(game_file(load_structure(cash(name))).splitlines()) == sorted(theirs.splitlines())


# Heads-up. It checks that it hears every state, folds the river to a bet, and raises the flop once.
CLIENT = r"""
    import re, socket, sys
    game, host, port = sys.argv[1:]
    limit = "nolimit" not in open(game).read()
    link = socket.create_connection((host, int(port))).makefile("rw", newline="")
    link.write("VERSION:2.0.0\n")
    link.flush()
    hand, heard = -1, 0
    for line in link:
        assert line.endswith("\r\n")
        _, position, number, betting, cards = line.strip().split(":")
        hand, heard = hand + (not betting), heard + 1 if betting else 0
        assert (int(number), len(re.findall("[fcr]", betting))) == (hand, heard)
        *earlier, street = [re.findall(r"[fcr]\d*", part) for part in betting.split("/")]
        over = "f" in betting or "" not in cards.split("/")[0].split("|")
        if over or (len(street) + (not earlier)) % 2 != int(position):
            continue
        action = "f" if len(earlier) == 3 else "c"
        if len(earlier) == 1 and not any(move[0] == "r" for move in street):
            most = max(map(int, re.findall(r"\d+", betting)), default=100)
            action = "r" if limit else f"r{most + 250}"
        link.write(f"# a comment\r\nMATCHSTATE:0:999::|:f\r\n{line.strip()}:{action}\r\n")
        link.flush()
"""
THE_SAME = """
    if view.street == 3 and view.to_call:
        return Action.fold()
    if view.street == 1 and not view.to_call:
        return Action.raise_to(250 if view.betting == "no-limit" else view.min_raise_to)
"""
RAISER = """
    if view.can_raise and view.rng.random() < 0.3:
        return Action.raise_to(view.min_raise_to)
"""


@pytest.mark.parametrize("name", ["2p.limit", "2p.nolimit"])
def test_an_acpc_client_plays_as_its_twin_in_python(name):
    client = program("twin", CLIENT, "acpc", "{game} {host} {port}")
    rival = bot("rival.py", RAISER)
    options = {"tournaments": 4, "seed": 1, "workers": 1, "out": False, "progress": False}
    theirs = arena.league([client, rival], cash(name, hands=30), **options)
    twins = [bot("twin.py", THE_SAME), rival]
    ours = arena.league(twins, cash(name, hands=30), trusted=True, **options)
    assert theirs.agents == ours.agents and theirs["twin"].aggression > 0
