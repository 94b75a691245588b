"""Whatever a parser is given, it gives a sound result or its own kind of error.

These searches are short and seeded. `FUZZ=100 pytest tests/test_fuzz.py` makes a new one, a hundred
times as long. Keep what one finds as a test.
"""

import json
import os
import time
import tomllib
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table import Table

import arena
from arena.bot.card import FULL_DECK, JOKERS
from arena.calculators.icm import typed_amounts
from arena.cards.ranges import parse_range
from arena.config.load import parse_changes, presets
from arena.config.numerals import exact_number
from arena.config.settings import Settings
from arena.config.structure import load_structure
from arena.engine.hand import act
from arena.history.phh.write import toml
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.protocols.acpc import AcpcProtocol
from arena.seats.isolation.protocols.json_lines import JsonProtocol
from arena.seats.lineup.player import load_player
from arena.seats.lineup.program import BotFailure, Program
from arena.seats.lineup.spec import parse_spec, spec_text

LONGER = int(os.environ.get("FUZZ", "0"))
CASES = sorted((Path(__file__).parents[1] / "rule-cases").glob("*/*.phh"))
HANDS = [tomllib.loads(path.read_text()) for path in CASES]


def search(examples):
    return settings(max_examples=examples * (LONGER or 1), derandomize=not LONGER)


def texts(words, most=7):
    """A format's own words, separated here by `|`, in any order and with a little noise."""
    pieces = st.sampled_from(words.split("|"))
    return st.lists(pieces | pieces | pieces | st.text(max_size=2), max_size=most).map("".join)


NUMBERS = f"0|1|2|5|10|50|100|500|000|,|.| |-|/|;|%|$|k|e|e99|nan|inf|²|٣|\0|{10**15}|{'9' * 5000}"
numbers = texts(NUMBERS)
values = st.recursive(
    st.booleans() | st.integers(-1, 12) | st.integers() | st.floats() | numbers,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(numbers, inner, max_size=2),
    max_leaves=4,
)


def taken(read, *arguments):
    """The result, or None after a refusal."""
    with suppress(arena.InputError):
        return read(*arguments)


@search(60)
@given(st.integers(0, 10**17), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_money_in_any_countrys_style(cents, marks):
    text = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", marks))
    assert exact_number(text) == Fraction(cents, 100)


@search(150)
@given(
    st.sampled_from(list(Settings.model_fields)),
    texts(NUMBERS + '|[|]|{|}|=|"|a|(|)|true|NL|holdem|PLO|auto|ante|.csv|~|\n'),
)
def test_a_change_of_setting(key, text):
    structure = taken(lambda: load_structure({}, parse_changes([f"{key}={text}"])))
    if structure:
        saved = json.loads(json.dumps(structure.settings.model_dump(), allow_nan=False))
        assert load_structure(saved).settings == structure.settings


@search(80)
@given(
    st.sampled_from(sorted(presets())),
    st.integers(0, 999),
    st.integers(0, 9),
    numbers,
    st.binary(max_size=2),
)
def test_a_damaged_config_file(preset, start, length, text, noise):
    data = presets()[preset].read_bytes()
    start %= len(data)
    Path("a.toml").write_bytes(data[:start] + text.encode() + noise + data[start + length :])
    structure = taken(load_structure, "a.toml")
    assert structure is None or 2 <= structure.settings.seats <= 10


EDGES = {
    "seats": [2, 3, 6, 8, 10],
    "entrants": [2, 3, 11, 21, 41],
    "stack": [1, 2, 25, 10**13],
    "levels": [[[1, 1]], [[1, 2, 10**15]], [[10**15, 10**15]], [{"ante": 1}]],
    "betting": ["pot-limit", "fixed-limit", "spread-limit", "none"],
    "blinds": ["none", "button", "blind-opening"],
    "pot_cap": [1, 50],
    "deck": [36],
    "jokers": [2],
    "wild": ["A,K,Q,J"],
    "draws": [7],
    "max_discards": [1, 8],
    "all_check": ["carry"],
    "openers": ["progressive"],
    "reentries": [100],
    "add_on_chips": [1, 10**12],
    "bounty": [0.01, 10],
    "buy_in": [0.01, 10**6],
    "payouts": ["auto", [50, 50]],
    "deal": ["chips", "none"],
    "button": ["moving"],
    "straddle": [True],
    "big_blind_ante": [True],
}
edges = st.sampled_from([(key, value) for key, values in EDGES.items() for value in values])


@search(25)
@given(
    st.sampled_from(sorted(presets())), st.lists(edges, min_size=2, max_size=6), st.integers(0, 99)
)
def test_settings_that_are_accepted_can_be_played(preset, changes, seed):
    """A change that is refused is left out, so that every example is played."""
    cash = load_structure(preset).settings.is_cash
    kept = {"hands": 5} if cash else {"hand_limit": 25, "hands_per_level": 2}
    for key, value in changes:
        kept |= {key: value} if taken(load_structure, preset, kept | {key: value}) else {}
    options = {"tournaments": 2, "seed": seed, "workers": 1, "out": False, "progress": False}
    result = arena.run(["random", "call", "random", "tag"], preset, settings=kept, **options)
    game = load_structure(preset, kept).settings
    fees = game.fee * sum(a.entries if game.rebuys else a.buy_ins for a in result.agents)
    paid = sum(agent.paid for agent in result.agents)
    assert game.multipliers or result.prize_pool == pytest.approx(paid - fees, rel=1e-12)


@search(100)
@given(
    st.sampled_from(["levels", "payouts", "prizes"]),
    st.sampled_from(["", "SB,BB\n", "Level;Blinds;Ante\n", "Place,Prize\n", "Share\n"]),
    texts(NUMBERS + '|\n|\n|\n|10/20|10,20|1,100|1-3|"|\t|Break|#', 12),
)
def test_a_sheet(key, headings, text):
    Path("a.csv").write_text(headings + text, "utf-8")
    structure = taken(load_structure, {key: "a.csv", "entrants": 20})
    assert structure is None or getattr(structure.settings, key)


@search(80)
@given(numbers, numbers)
def test_icm_arguments(stacks, payouts):
    def read():
        return arena.icm(typed_amounts("stacks", stacks), typed_amounts("payouts", payouts))

    assert all(0 <= equity < 1e100 for equity in taken(read) or ())


@search(100)
@given(texts(NUMBERS + "|tag|pushfold|,open=|,name=|,stream=|=|:|cmd:|acpc:|.py|.npz|AA|x=1,"))
def test_a_spec(text):
    if spec := taken(parse_spec, text):
        assert parse_spec(spec_text(spec.source, spec.params)) == spec
    for source in (text, f"tag,open={text}"):
        # Anything with a point or a colon in its first part may be imported.
        if not set(".:") & set(source.partition(",")[0]) or source.endswith((".py", ".npz")):
            player = taken(load_player, source)
            assert player is None or player.name.isprintable()


RANGES = "A|K|T|10|2|5|X|s|o|h|c|♠|AA|76s|AsKd|+|-|,| |;|%|.|random|[|]|nan|e9"


@search(150)
@given(texts(RANGES))
def test_a_range(text):
    hands = taken(parse_range, text)
    assert hands is None or (hands and not any(m & ~(FULL_DECK | sum(JOKERS)) for m in hands))


cards = texts("As|Ah|Ks|Kd|2c|3c|4d|5h|6s|7s|9h|Xc|??|??", 8)


@search(40)
@given(
    st.lists(cards | texts(RANGES, 2) | st.just("random"), min_size=2, max_size=10),
    cards,
    st.sampled_from(["holdem", "short-deck", "omaha8", "stud", "badugi"]),
)
def test_equity(hands, board, game):
    result = taken(lambda: arena.equity(hands, board, game=game, samples=20))
    assert result is None or sum(result.equities) == pytest.approx(1)


actions = st.builds(
    "{} {}".format,
    st.sampled_from(["p1", "p2", "p3", "p10"]),
    st.sampled_from(["f", "cc", "pb", "sm", "sd", "sm -", "cbr 20", "cbr 1000"])
    | numbers.map("cbr {}".format)
    | cards.map("sm {}".format)
    | cards.map("sd {}".format),
) | st.builds("d {} {}".format, st.sampled_from(["db", "dh p1", "dh p2", "dh p3"]), cards)
FIELDS = "variant antes blinds_or_straddles starting_stacks finishing_stacks min_bet small_bet \
    big_bet bring_in actions _settings _raise_cap _openers _carried _dues _max_bet".split()


@search(150)
@given(
    st.sampled_from(HANDS),
    st.lists(
        st.tuples(st.integers(0, 99), st.integers(0, 2), st.lists(actions, max_size=2)), max_size=2
    ),
    st.just({})
    | st.dictionaries(st.sampled_from(FIELDS), values, max_size=1)
    | st.fixed_dictionaries({"variant": st.sampled_from(["NT", "PO", "FR", "F2L3D", "FB"])}),
)
def test_a_damaged_hand(hand, edits, fields):
    moves = list(hand["actions"])
    for start, length, new in edits:
        start %= len(moves) + 1
        moves[start : start + length] = new
    document = {"min_bet": 2, "small_bet": 2, "big_bet": 4, **hand, "actions": moves, **fields}
    lines = [f"{key} = {toml(value)}" for key, value in document.items()]
    Path("a.phh").write_text("\n".join(lines), "utf-8")
    result = arena.verify(".")
    assert result.hands == 1 == result.passed + len(result.failures)


class Said:
    """Lines that a bot has sent, and then silence."""

    clock = SimpleNamespace(now=time.monotonic)

    def __init__(self, *lines):
        self.lines = list(lines)

    def send(self, data):
        pass

    def read_line(self, deadline):
        if not self.lines:
            raise BotFailure("timeout", "it did not answer in time.")
        return self.lines.pop(0)


def speaker(protocol):
    return protocol(SimpleNamespace(bot=Program("cmd")), load_structure("cash6"), Limits())


def play_answer(protocol, table, line):
    """Any answer that gets past the parser must be safe for the kernel."""
    chips = sum(table.stacks) + table.hand.pot
    with suppress(BotFailure):
        act(table.hand, protocol.read_action(Said(line), time.monotonic() + 60, table.view))
    assert min(table.stacks) >= 0 and sum(table.stacks) + table.hand.pot == chips


replies = st.fixed_dictionaries(
    {"id": st.just(1) | values, "protocol": st.just(1) | values},
    optional={
        "action": st.sampled_from(["raise", "discard", "check", "buy"]) | values,
        "to": values,
        "cards": st.lists(cards, max_size=3) | values,
        "wants": values,
    },
).map(lambda reply: json.dumps(reply).encode())


@search(80)
@given(replies | st.binary(max_size=20), st.booleans())
def test_a_json_bots_line(line, drawing):
    with suppress(BotFailure):
        assert speaker(JsonProtocol).handshake(Said(line), 0, True).hooks <= {"buy", "on_hand_end"}
    table = Table(stacks=[100, 100], game="draw")
    table.play("1:call 0:call" if drawing else "")
    play_answer(speaker(JsonProtocol), table, line)


@search(60)
@given(st.booleans(), texts(NUMBERS + "|r|r|b|f|c|R|:|\r|#|MATCHSTATE:", 3), st.binary(max_size=1))
def test_an_acpc_bots_line(repeats_the_state, text, noise):
    protocol, table = speaker(AcpcProtocol), Table(stacks=[100, 100])
    state = protocol.ask(0, table.view).strip() + b":"
    play_answer(protocol, table, state * repeats_the_state + text.encode() + noise)
