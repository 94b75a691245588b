"""Exports, as other programs read them."""

import csv
import re
import tomllib
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from pokerkit import HandHistory
from pokerkit.notation import PokerStarsParser
from witness import SHORT, witnessed

import arena

QUICK = {"settings": SHORT, "seed": 2, "workers": 1}
AWKWARD = ["=cmd|' /C calc'!A0", 'a,"b"', "x: raises 9 to 99", "Seat 1: y (5 in chips)", "Seat"]


class WithAntes(PokerStarsParser):
    """pokerkit's own pattern for the antes of this site matches nothing."""

    ANTE_POSTING = re.compile(r"(?P<player>.+): posts the ante (?P<ante>\d+)")


def kept_hands(folder):
    files = sorted(Path(folder, "hands").iterdir())
    return [hand for file in files for hand in tomllib.loads(file.read_text()).values()]


def stars_hands(result, **options):
    text = arena.export(result, "pokerstars", **options).read_text()
    return [hand + "\n" for hand in text.split("\n\n\n\n")[:-1]]


def pokerkit_differs(hand):
    """It has other rules for a blind or ante that cannot be paid in full."""
    due = [a + b for a, b in zip(hand["antes"], hand["blinds_or_straddles"], strict=True)]
    return min(hand["starting_stacks"]) < max(due)


@pytest.mark.parametrize("config", ["sng6", "hyper6", "cash6"])
def test_pokerkit_reads_our_stars_hands_to_the_right_stacks(config):
    bots = [{"bot": "tag", "name": name} for name in AWKWARD[2:]] + ["maniac", "random", "station"]
    settings = {"hands": 30} if config == "cash6" else SHORT
    result = arena.run(bots, config, settings=settings, tournaments=2, seed=1, workers=1)
    pairs = zip(stars_hands(result), kept_hands(result.out), strict=True)
    pairs = [(text, hand) for text, hand in pairs if not pokerkit_differs(hand)]
    assert len(pairs) > 0.6 * result.hands
    for text, hand in pairs:
        with warnings.catch_warnings(action="ignore"):
            (history,) = (WithAntes if "ante" in text else PokerStarsParser)()(
                text, error_status=True
            )
            *_, state = history
        assert not state.status
        assert dict(zip(history.seats, state.stacks, strict=True)) == dict(
            zip(hand["seats"], hand["finishing_stacks"], strict=True)
        ), text


def stacks_by_adding_up(text):
    """As a tracker does it: from the amounts alone, with no rules."""
    seats = re.findall(r"Seat (\d+): (\S+) \((\d+) in chips", text)
    stacks, bets = Counter({name: int(chips) for _, name, chips in seats}), Counter()
    for line in text.partition("*** SUMMARY")[0].splitlines():
        if re.match(r"\*\*\* (?!HOLE|3rd|DEALING)|\S+ (discards|stands pat)", line):
            bets.clear()
        elif paid := re.match(r"(\S+): (?:posts|calls|bets|brings|raises \d+ to)\D*(\d+)", line):
            chips = int(paid[2]) - bets[paid[1]] * ("raises" in line)
            stacks[paid[1]] -= chips
            bets[paid[1]] += chips * ("ante" not in line)
        elif back := re.match(r"Uncalled bet \((\d+)\) returned to (\S+)", line):
            stacks[back[2]] += int(back[1])
        elif won := re.match(r"(\S+) collected (\d+)", line):
            stacks[won[1]] += int(won[2])
    return {int(seat): stacks[name] for seat, name, _ in seats}


@pytest.mark.parametrize("config", ["horse", "draw", "triple-draw", "hyper6"])
def test_the_amounts_of_every_hand_add_up(config):
    result, _ = witnessed(config, "run", tournaments=2, hands_per_game=1, **SHORT)
    texts = stars_hands(result)
    for text, hand in zip(texts, kept_hands("run"), strict=True):
        assert stacks_by_adding_up(text) == dict(
            zip(hand["seats"], hand["finishing_stacks"], strict=True)
        ), text
    assert len({text.split()[2] for text in texts}) == len(texts)


def test_a_hero_sees_only_its_own_cards():
    result = arena.run(config="triple-draw", tournaments=1, **QUICK)
    text = "".join(stars_hands(result, player="rock"))
    assert set(re.findall(r"Dealt to (\S+)", text)) == {"rock"}
    assert set(re.findall(r"(\S+): (?:discards|stands pat).*\[", text)) == {"rock"}


def test_csv_has_every_entry_and_no_formula():
    bots = [{"bot": "tag", "name": name} for name in AWKWARD]
    result = arena.run(bots, tournaments=20, **QUICK)
    with arena.export(result).open(newline="") as file:
        rows = list(csv.DictReader(file))
    stored = pq.read_table(Path(result.out, "entries")).to_pylist()
    assert {row.pop("agent") for row in rows} == {"'" + AWKWARD[0], *AWKWARD[1:]}
    assert [{key: float(text) for key, text in row.items()} for row in rows] == [
        {key: value for key, value in row.items() if key != "agent"} for row in stored
    ]
    assert len(arena.export(result, tournaments=[3, 7]).read_text().splitlines()) == 13
    for given, lines in ((np.array([3, 7]), 13), (np.array([0]), 7), (np.int64(3), 7), (3.0, 7)):
        assert len(arena.export(result, tournaments=given).read_text().splitlines()) == lines


def test_phh_is_one_file_even_of_hands_that_were_not_kept():
    result = arena.run(tournaments=3, keep=1, **QUICK)
    path = arena.export(result, out="all.phhs", tournaments=[0, 1, 2])
    assert arena.verify(path).passed == result.hands
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        assert len(list(HandHistory.load_all(file))) == result.hands


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"format": "xml"}, "must be one of csv, phh, pokerstars"),
        ({"format": "pokerstars"}, "no way to write wild cards"),
        ({"format": "phh"}, "kept no hands"),
        ({"player": "tog"}, "unknown player"),
        ({"format": "teams", "tournaments": 0}, "takes no --tournament"),
        ({"format": "teams", "out": "mine.py"}, "needs a folder"),
        ({"tournaments": 9}, "has no tournament 9"),
        ({"out": "run/run.json"}, "would replace another file"),
        ({"out": "mine.py"}, "would replace another file"),
        ({"out": "mine.py/entries.csv"}, "cannot write"),
    ],
)
def test_refusals_lose_nothing(arguments, message):
    arena.run(config="draw-wild", tournaments=1, keep=0, out="run", **QUICK)
    Path("mine.py").write_text("my bot")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    with pytest.raises(arena.InputError, match=message):
        arena.export("run", **arguments)
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_stud_hands_are_shown_in_the_order_dealt():
    settings = {**SHORT, "game": "stud"}
    result = arena.run(["station"], settings=settings, tournaments=1, seed=2, workers=1)
    checked = 0
    for text in stars_hands(result):
        dealt = {}
        for name, cards in re.findall(r"Dealt to (\S+) (.*)", text):
            dealt[name] = re.findall(r"\w\w", cards)
        shows = re.findall(r"(\S+): shows \[(.*?)\]", text)
        shows += re.findall(r"Seat \d+: (\S+) (?:showed|mucked) \[(.*?)\]", text)
        for name, cards in shows:
            assert cards.split() == dealt[name]
        checked += len(shows)
    assert checked > 30


def cents_in(money):
    return round(100 * float(money or 0))


@pytest.mark.parametrize(
    "extra",
    [
        {"entrants": 23},
        {"entrants": 23, "bounty": 2.51},
        {"entrants": 23, "bounty": 4.99, "progressive": True, "rebuys": 1},
        {"entrants": 12, "bounty": 4.99, "progressive": True, "hand_limit": 2},
    ],
)
def test_places_prizes_and_bounties_are_the_results(extra):
    settings = {**SHORT, "payouts": [50, 30, 20], **extra}
    result = arena.run(["station", "maniac"], settings=settings, tournaments=3, seed=3, workers=1)
    entries = pq.read_table(Path(result.out, "entries")).to_pylist()
    for number in range(3):
        text = "".join(stars_hands(result, tournaments=number))
        ends = re.findall(
            r"^(\S+) (?:finished the tournament in (\d+)(?:st|nd|rd|th) place|wins the tournament)"
            r"(?: and receive[ds] \$(\d+\.\d\d))?(?:\.| - congratulations!)?$",
            text,
            re.MULTILINE,
        )
        won, own = Counter(), {}
        for line in text.splitlines():
            if seat := re.fullmatch(r"Seat \d+: (\S+) \(\d+ in chips, \$(\S+) bounty\)", line):
                own[seat[1]] = cents_in(seat[2])
            elif plain := re.fullmatch(
                r"(.+) (?:wins|split) the \$(\S+) bounty for \w+ (\S+)", line
            ):
                names = plain[1].split(", ")
                each, odd = divmod(cents_in(plain[2]), len(names))
                won.update({name: each + (index < odd) for index, name in enumerate(names)})
                own[plain[3]] = 0
            elif pko := re.fullmatch(r"(\S+) wins \$(\S+) for .* (\S+) and their .* \$(\S+)", line):
                won[pko[1]] += cents_in(pko[2])
                own[pko[1]], own[pko[3]] = cents_in(pko[4]), 0
        ours = [
            (int(place or 1), cents_in(prize), won[name] + own.get(name, 0))
            for name, place, prize in ends
        ]
        stored = [
            (row["place"], cents_in(row["prize"] - row["bounties"]), cents_in(row["bounties"]))
            for row in entries
            if row["tournament"] == number
        ]
        assert sorted(ours) == sorted(stored)
        assert not re.search(r"in (11st|12nd|13rd|21th|22th|23th) ", text)


def test_a_hero_is_told_of_bounties_won_at_other_tables():
    settings = {**SHORT, "entrants": 18, "bounty": 5, "progressive": True}
    result = arena.run(["rock", "maniac"], settings=settings, tournaments=1, seed=3, workers=1)
    everything, heros = (
        {
            text.split()[2]: re.findall(r".*bounty.*", text)
            for text in stars_hands(result, **options)
        }
        for options in ({}, {"player": "rock"})
    )
    assert heros
    assert heros.items() <= everything.items()
