"""Settings, hands and arguments as people type and save them: the same result, or the cause."""

import json
from pathlib import Path

import pytest

import arena
from arena.calculators.icm import typed_amounts
from arena.cards.ranges import parse_range
from arena.config.load import load_settings, parse_changes
from arena.seats.isolation.limits import read_limits
from arena.seats.lineup.spec import convert, parse_spec

HAND = (Path(__file__).parents[1] / "rule-cases/legal/nt-odd-chip-board-plays.phh").read_text()
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def typed(*assignments, config="sng6"):
    return load_settings(config, parse_changes(assignments))


def saved(text, name="ma partie é.toml", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


TYPED = [
    ("betting", ["No Limit", "NL", "no_limit", "NO-LIMIT"], "no-limit"),
    ("game", ["Texas Hold'em", "Texas Hold\u2019Em", "HOLDEM"], "holdem"),
    ("game", ["Omaha Hi/Lo", "Omaha 8 or better", "O8"], "omaha8"),
    ("stack", ["2,500", "2 500", "2\u00a0500", "2'500", "2.5k", "2500,00", "$2,500"], 2500),
    ("stack", ["1,000,000", "1.000.000", "1e6", "1M"], 10**6),
    ("buy_in", ["1,5", "1,50 €", "$1.50", "EUR 1.5"], 1.5),
    ("buy_in", ["1,500", "1.500,00", "$1,500.00"], 1500),
    ("paid_percent", ["12%", "12 %"], 12),
    ("payouts", ["70%, 30%", "70% 30%", "70/30", "70-30", "0.7,0.3", "0,7;0,3"], [70, 30]),
    ("payouts", ["62,5; 37,5", "62,5%,37,5%", "5/8, 3/8"], [62.5, 37.5]),
    ("prizes", ["1,500; 900", "$1,500, $900", "1500,900", "1,500 900"], [1500, 900]),
    ("prizes", ["1,500;"], [1500]),
    ("levels", ["10/20", "10 / 20", "10-20", "$10/$20", "[10/20]"], [[10, 20]]),
    ("levels", ["25/50/5", "25/50 a5", "25/50 ante 5", "25/50 (5)"], [[25, 50, 5]]),
    ("levels", ["750/1,500", "750/1.5k"], [[750, 1500]]),
    ("levels", ["25/50,100/200", "25/50 100/200", "25/50; 100/200"], [[25, 50], [100, 200]]),
    ("levels", ["25/50,100/200, 500/1,000"], [[25, 50], [100, 200], [500, 1000]]),
    ("wild", ["10", "t"], ["T"]),
]


@pytest.mark.parametrize(
    ("key", "text", "clean"), [(key, text, clean) for key, texts, clean in TYPED for text in texts]
)
def test_typed_values(key, text, clean):
    expected = getattr(load_settings({key: clean}), key)
    assert getattr(typed(f"{key.upper()}={text}"), key) == expected
    assert getattr(load_settings(saved(f'{key.title()} = "{text}"')), key) == expected


@pytest.mark.parametrize(
    ("name", "game", "betting"),
    [
        ("No Limit Texas Hold'em", "holdem", "no-limit"),
        ("Hold'em Pot Limit", "holdem", "pot-limit"),
        ("NLHE", "holdem", "no-limit"),
        ("PLO8", "omaha8", "pot-limit"),
        ("Limit HORSE", "horse", "fixed-limit"),
        ("NLHE, NLO", ["holdem", "omaha"], "no-limit"),
        ("NLHE, PLO, razz", ["holdem", "omaha", "razz"], None),
    ],
)
def test_a_games_name_may_give_its_betting(name, game, betting):
    settings = typed(f"game={name}", config="limit-holdem")
    assert (settings.game, settings.betting) == (game, betting)


def test_a_change_of_betting_beats_the_name_in_a_config():
    assert typed("betting=FL", config={"game": "NLHE"}).betting == "fixed-limit"
    with pytest.raises(arena.InputError, match="does not go with betting"):
        load_settings({"game": "NLHE", "betting": "FL"})


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("stack=1,5", "whole number"),
        ("stack=10.000", "stack = 10.000: could be read in two ways"),
        ("stack=[1,500]", "whole number"),
        ("stack=1000,000", "whole number"),
        ("buy_in=1.000", "two ways"),
        ("prizes=1,500", "two ways"),
        ("prizes=1,500,900", "two ways"),
        ("prizes=[1,500, 900]", "write 1,500 as 1500"),
        ("prizes=[5.000, 3.000]", "two ways"),
        ("prizes=65%,35%", "an amount"),
        ("payouts=[62,5, 37,5]", "add up to"),
        ("payouts=$65,$35", "money goes in prizes"),
        ("payouts=0.65%,0.35%", "add up to"),
        ("levels=[[1,200, 2,400]]", "write 1,500 as 1500"),
        ("levels=[[1.000, 2.000]]", "two ways"),
        ("levels=0.5/1", "whole number"),
        ("blinds=10/20", "go in levels"),
        ("game=NLHE, NL razz, PLO", "one kind of betting"),
    ],
)
def test_what_could_be_misread_is_refused(assignment, cause):
    with pytest.raises(arena.InputError, match=cause):
        typed(assignment)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no settings in it"),
        ("\ufeff\r\n# seats = 9\r\n", "no settings in it"),
        ("stack = 1,500", "write numbers as 1500"),
        ("stack = 10.000", "two ways"),
        ("betting = No Limit", "put text in quotes"),
        ("payouts = [65%, 35%]", "put text in quotes"),
        ("levels = [10/20]", "put text in quotes"),
        ("game = \u201cstud\u201d", "straight quotes"),
        ("straddle = True", "lower case"),
        ("seats\u00a0= 4", "invisible character"),
        ('levels = "C:\\Users\\me.csv"', "single quotes"),
        ("seats = 4\nSeats = 5", "set twice"),
        ("PK\x03\x04", "not plain text"),
    ],
)
def test_a_bad_config_file_names_the_cause(text, cause):
    with pytest.raises(arena.InputError, match=cause):
        load_settings(saved(text))


LEVELS = [[25, 50], [500, 1000, 100], [1500, 3000, 300]]


@pytest.mark.parametrize(
    "text",
    [
        "Level,Small Blind,Big Blind,Ante\n1,25,50,\n2,500,1000,100\n3,1500,3000,300",
        'SB,BB,Ante\n25,50,-\n500,"1,000",100\n"1,500","3,000",300\n',
        "sep=;\nCafé, 2024;;\n;;\nANTE;Big blind;Small blind\n;50;25\n\n100;1.000;500\n"
        "Pause;;\n300;3.000;1.500\n;;\n",
        "Blinds\nLevel\tBlinds\tAnte\n1\t25/50\t\n2\t500/1,000\t100\n\t15 min break\t\n"
        "3\t1.5k/3k\t300\nLate entry closes here",
        ";#;SB;BB;Ante\n;1;25,00;50,00;\n;2;500,00;1 000,00;100,00\n;3;1 500,00;3 000,00;300,00",
        "25,50\n500,1000,100\n1500,3000,300",
        "Friday\n25/50\n500/1000/100\n1500/3000 a300",
    ],
)
def test_blind_schedules(text):
    for encoding in ENCODINGS:
        name = saved(text.replace("\n", "\r\n"), "les blindes é.CSV", encoding)
        assert typed(f"levels={name}") == load_settings("sng6", {"levels": LEVELS})


@pytest.mark.parametrize(
    ("key", "text", "clean"),
    [
        ("payouts", "Place,Percent\n1,62.5\n2,37.5", [62.5, 37.5]),
        ("payouts", "Gains;\n;\nPlace;Payout\n1.;62,5 %\n2.;37,5 %\nTotal;100 %", [62.5, 37.5]),
        ("payouts", "Share\n0,625\n0,375", [62.5, 37.5]),
        ("payouts", "Place,Prize,% of pool\n1st,$30,50\n2nd-3rd,$15,25", [50, 25, 25]),
        ("prizes", "Place,Prize,% of pool\n1st,$30,50\n2nd-3rd,$15,25", [30, 15, 15]),
        ("prizes", "Place;Prize (€)\n1;1.500\n2;900,50", [1500, 900.5]),
        ("prizes", '1,"$1,500"\n2,$900', [1500, 900]),
        ("prizes", "900\n22,5", [900, 22.5]),
    ],
)
def test_payout_tables(key, text, clean):
    assert getattr(typed(f"{key}={saved(text, 'a.csv')}"), key) == clean


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("levels", "", "needs a row of headings"),
        ("levels", "SB,BB", "no rows"),
        ("levels", "1,10,20\n2,15,30", "needs a row of headings"),
        ("levels", "Niveau;Mise\n5;20\n6;30", "needs a row of headings"),
        ("levels", "SB,BB\n10,20\n1,000,2,000", "line 3: has more cells"),
        ("levels", "SB,BB,Ante\n10,20,\n600,1,200", "line 3: the small blind is above"),
        ("levels", "SB;BB\n10;20\n12,5;25", "line 3: small_blind = '12,5'"),
        ("levels", "SB;BB\n1.000;2.000", "line 2: .*two ways"),
        ("levels", "SB,BB\n10,20\n15,", "line 3: has one blind"),
        ("levels", "SB,BB\n10,20\nl5,30", "line 3: small_blind = 'l5'"),
        ("levels", "Level,SB,BB\n2,15,30\n1,10,20", "line 3: level 1 comes after level 2"),
        ("levels", "Level,Blinds\n1,20-Oct", "line 2: blinds = '20-Oct': looks like a date"),
        ("levels", "SB,BB,BB\n10,20,20", "two columns"),
        ("payouts", "Place,Share\n1,65\n3,35", "line 3: place = '3': must be 2"),
        ("payouts", "Place,Share\n1,62,5\n2,37,5", "line 2: has more cells"),
        ("payouts", "Place,Share\n1,65\n2,30", "add up to 100"),
        ("payouts", "Place,Prize\n1,$65\n2,$35", "a table of prizes"),
        ("prizes", "Place\n1", "needs a row of headings"),
        ("prizes", "Place,Prize\n1,N/A", "line 2: has no prize"),
        ("prizes", "Place,%\n1,65\n2,35", "give it as payouts"),
        ("prizes", "Place,Prize\n1-99999,5", "the limit is 10,000"),
    ],
)
def test_a_bad_sheet_names_the_cause(key, text, cause):
    with pytest.raises(arena.InputError, match=cause):
        typed(f"{key}={saved(text, 'a.csv')}")


def test_a_sheet_lies_beside_its_config_and_is_saved_with_the_result(caplog):
    sheet = saved("SB,BB,BB Ante,Hands,Minutes\n10,20,20,5,15", "mon club/blinds.csv")
    config = saved('levels = "blinds.csv"', "mon club/é.toml")
    settings = load_settings(config)
    level = {"small_blind": 10, "big_blind": 20, "ante": 20, "hands": 5}
    assert settings == load_settings({"levels": [level], "big_blind_ante": True})
    assert "not using 'Minutes'" in caplog.text
    result = arena.run(["TAG,name=Zoé B", "call"], config, tournaments=1, out="ma série", workers=1)
    Path(sheet).unlink()
    assert load_settings(json.loads(Path("ma série/run.json").read_text())["settings"]) == settings
    assert result.agents[0].name == "Zoé B"
    assert arena.verify("ma série").passed == result.hands


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"NT"', '"No Limit Texas Hold\'em"'),
        ('"NT"', '"nlhe"'),
        ("[1000, 1000, 1000]", '["1,000", "$1000", "1k"]'),
        ("finishing_stacks", "Finishing-Stacks"),
        ("d db Td", "D DB 10♦"),
        ("AsAh", "[As, Ah]"),
    ],
)
def test_typed_hands(old, new):
    assert old in HAND
    for encoding in ENCODINGS[:-1]:
        assert arena.verify(saved(HAND.replace(old, new), "é 1.phh", encoding)).passed == 1
    assert arena.verify(saved(HAND.replace(old, new).replace("995", "990"), "é 1.phh")).failures


@pytest.mark.parametrize(("bet", "stack"), [("1,500", 3500), ("1 500", 3500), ("20,5", 4979.5)])
def test_a_typed_bet(bet, stack):
    actions = ["d dh p1 AsAh", "d dh p2 KsKh", f"p2 cbr {bet}", "p1 cbr 5,000", "p2 f"]
    text = f"""variant = "NT"\nantes = [0, 0]\nblinds_or_straddles = [5, 10]\nmin_bet = 10
        starting_stacks = [5000, 5000]\nactions = {actions}
        finishing_stacks = [{10_000 - stack}, {stack}]"""
    assert arena.verify(saved(text, "a.phh")).passed == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[1000, 1000, 1000]", "[1,500, 1,500, 1,500]", "write 1,500 as 1500"),
        ("finishing_stacks", "finishing_stack", "did you mean 'finishing_stacks'"),
        ("min_bet", "Variant = 'FT'\nmin_bet", "given twice"),
        ('"NT"', '"NL"', "unknown variant"),
        ('"NT"', '"X"\n_settings = {levels = "a.csv"}', r"levels\[1\]"),
        ("1002]", "1002]\n[2]\nactions = []", "each needs a heading"),
    ],
)
def test_a_bad_hand_names_the_cause(old, new, cause):
    assert old in HAND
    saved("10,20", "a.csv")
    saved(HAND.replace(old, new), "a.phh")
    with pytest.raises(arena.InputError, match=cause):
        raise arena.InputError(arena.verify(".").failures[0].message)


@pytest.mark.parametrize(
    ("name", "text", "clean"),
    [
        ("stacks", "5,000, 3,000", [5000, 3000]),
        ("stacks", "1,500 900", [1500, 900]),
        ("stacks", "5k,3k", [5000, 3000]),
        ("stacks", "12,5; 8", [12.5, 8]),
        ("stacks", "20,500,480", [20, 500, 480]),
        ("stacks", "1,500", [1, 500]),  # one stack would be no question
        ("payouts", "65%,35%", [65, 35]),
        ("payouts", "$50/$30/$20", [50, 30, 20]),
        ("payouts", "50,33.333,16.667", [50, 33.333, 16.667]),
        ("stacks", "1,500,2,500", None),
        ("stacks", "12,500,10,250", None),
        ("stacks", "1,500,900", None),
        ("stacks", "1.500,900", None),
        ("stacks", "12,5 8,5", None),
        ("payouts", "1,500", None),
    ],
)
def test_icm_arguments(name, text, clean):
    if clean is None:
        with pytest.raises(arena.InputError, match="two ways"):
            typed_amounts(name, text)
    else:
        assert typed_amounts(name, text) == clean


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("10h 9h", "Th9h"),
        ("A♠\ufe0fK♦", "AsKd"),
        ("aa kk", "AA,KK"),
        ("22 \u2013 44; a10s+", "22-44,ATs+"),
        ("KQs+, AKs", "KQs,AKs"),
        ("22,5%", "22, 5%"),
    ],
)
def test_typed_ranges(text, clean):
    assert parse_range(text) == parse_range(clean)


@pytest.mark.parametrize("text", ["76s+", "12,5%", "32,5%"])
def test_ranges_with_two_readings(text):
    with pytest.raises(arena.InputError, match="two ways"):
        parse_range(text)


def test_typed_parameters_and_limits():
    params = parse_spec("tag, open = 0,3, cbet=30%").params
    assert [convert(key, value, float) for key, value in params.items()] == [0.3, 0.3]
    assert convert("depth", "1,500", int) == 1500
    assert read_limits({"move_time": "1,5", "memory": "1,500"}).time_bank == 3
    with pytest.raises(arena.InputError, match=r"write 1500 or 1\.5"):
        convert("size", "1,500", float)
    for limit in ({"move_time": "1,500"}, {"output": "64k"}):
        with pytest.raises(arena.InputError, match=r"two ways|without a unit"):
            read_limits(limit)


def test_the_manuals_sheet():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text("utf-8")
    sheet = saved(manual.split("```csv\n")[1].split("```")[0], "blinds.csv")
    assert typed(f"levels={sheet}") == load_settings("sng6", {"levels": LEVELS[:2]})
