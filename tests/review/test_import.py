"""`arena import`, and what can be done with its folder."""

import gc
import json
import tomllib
import zipfile
from pathlib import Path

import pytest
from site_hands import (
    ACES_WIN,
    ALL_IN,
    CASH_OUT,
    DRAW,
    KNOCKOUT,
    RUNOUT,
    SOUND,
    STUD,
    THREE_RUNS,
    table_hand,
)
from site_quirks import QUIRKS

import arena
from arena.review.imported.folder import ImportedFolder

ACES = 907 / 990  # their chance against the kings, on the flop of `ALL_IN`


def saved(text, name="hands.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def bubble(table="8 1"):
    """Write a hand in which Ann's aces put Bo out on the flop, with Cy left and two paid."""
    header = (
        "PokerStars Hand #12: Tournament #8, $10+$1 USD Hold'em No Limit - Level IV (50/100) - "
        "2020/03/04 5:06:07 ET"
    )
    play = ALL_IN.replace("Di: folds;", "").replace("$0.50", "50").replace("$1", "100")
    return table_hand(
        f"{play.replace('$99', '900')}; {RUNOUT}; Ann collected 2000 from pot;"
        "Bo finished the tournament in 3rd place",
        "2000 | Rake 0",
        ACES_WIN | {"Ann": "showed [As Ad] and won (2000)"},
        header,
        (1000, 1000, 1000),
        "",
    ).replace("Vega", table)


def test_files_folders_and_zips_are_put_in_order_without_repeats():
    later = [KNOCKOUT.replace("#501", f"#{n}") for n in (1000, 999)]
    later[0] = later[0].replace("[2020/03/04 5:06", "[2020/03/04 4:10")  # the clocks went back
    Path("mine/old").mkdir(parents=True)
    saved("".join(later), "mine/old/HH one.TXT")
    saved("not hands", "mine/notes.md")
    with zipfile.ZipFile("mine/more.zip", "w") as archive:
        archive.writestr("../a.txt", KNOCKOUT + STUD[:200])
        archive.writestr("__MACOSX/._a.txt", b"\0\5")
    result = arena.import_hands(["mine", saved(DRAW.replace("03/04", "03/01") + KNOCKOUT)], "out")
    assert (result.hands, result.imported, result.repeats, result.hero) == (6, 4, 1, "Ann")
    ((file, line, message),) = [vars(each).values() for each in result.skipped]
    assert ("more.zip" in file, line) == (True, KNOCKOUT.count("\n") + 1)
    assert message == "hand #502: it is cut off before its summary"
    folder = ImportedFolder("out")
    numbers = [[hand.site.hand for hand in folder.hands(each)] for each in folder.sessions]
    assert numbers == [["503"], ["501", "999", "1000"]]
    assert not Path("a.txt").exists()


def test_another_hand_with_the_same_number_is_not_dropped_in_silence():
    result = arena.import_hands(saved(DRAW + DRAW.replace("€50", "€60")), "out")
    assert "another hand has its number, in hands.txt, line 1" in result.skipped[0].message


@pytest.mark.parametrize(("text", "won", "rake"), [(CASH_OUT, 78, 3), (THREE_RUNS, 30.67, 4)])
def test_a_cash_all_in_is_adjusted_to_its_share_of_the_raked_pot(text, won, rake):
    (row,) = arena.import_hands(saved(text), "out").winnings
    assert (row.player, row.unit, row.all_ins, row.won) == ("Ann", "$", 1, won)
    assert row.adjusted == pytest.approx(ACES * (200 - rake) - 100)
    assert row.adjusted_bb_per_100 == pytest.approx(100 * row.adjusted)


def test_one_table_with_payouts_is_valued_by_icm():
    result = arena.import_hands(saved(bubble()), "out", payouts="65,35")
    (row,), winner = result.winnings, 65 * 2 / 3 + 35 / 3
    assert (row.unit, result.sessions[0].field) == ("ICM", 3)
    assert (row.won, row.adjusted) == pytest.approx((winner - 100 / 3, ACES * winner - 100 / 3))
    assert "ICM" in result.notes[0]


def test_by_icm_an_all_in_between_others_is_adjusted_too():
    (row,) = arena.import_hands(saved(bubble()), "out", payouts=[65, 35], hero="Cy").winnings
    assert (row.won, row.adjusted, row.all_ins) == pytest.approx((45 - 100 / 3, 45 - 100 / 3, 1))


@pytest.mark.parametrize(
    ("text", "payouts", "note"),
    [
        (bubble(), None, "With --payouts"),
        (bubble().replace("3rd", "30th"), "65,35", "counted in chips, not by ICM"),
        (bubble(), "40,30,20,10", "counted in chips, not by ICM"),
    ],
)
def test_otherwise_it_is_counted_in_chips_and_says_so(text, payouts, note):
    result = arena.import_hands(saved(text), "out", payouts=payouts)
    (row,) = result.winnings
    assert (row.unit, row.won) == ("chips", 1000)
    assert row.adjusted == pytest.approx(2000 * ACES - 1000)
    assert note in result.notes[0]


def test_an_all_in_before_the_flop_is_sampled():
    (row,) = arena.import_hands(saved(KNOCKOUT), "out").winnings
    # As Ad has 82.6% against Ks Kd, and a little less with the third hand's cards gone.
    assert (row.adjusted + 900) / 1804 == pytest.approx(0.82, abs=0.015)


def test_a_session_has_its_place_and_money():
    (session,) = arena.import_hands(saved(KNOCKOUT), "out", hero="Bo: b").sessions
    assert (session.tournament, session.place, session.prize, session.won) == ("77", 3, 6.5, -900)
    assert arena.import_hands("hands.txt", "again").sessions[0].bounties == 5.25


def test_the_folder_is_replayed_exported_and_verified():
    arena.import_hands(saved(KNOCKOUT + STUD + DRAW + CASH_OUT + THREE_RUNS), "out")
    (hand,) = arena.replay("out", 77, hand=501).hands
    assert hand.finishing_stacks == [0, 0, 2904]
    exported = arena.export("out", "phh")
    documents = {each["hand"]: each for each in tomllib.loads(exported.read_text()).values()}
    assert (documents[503]["winnings"], documents[503]["players"]) == ([11.5, 0], ["Ann", "Bo"])
    for path in (exported, "hands.txt"):
        checked = arena.verify(path)
        assert (checked.hands, checked.passed, checked.rake) == (5, 5, 7.75)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Winamax Poker - CashGame", {}, "hands.txt, line 1: it is from another site, Winamax"),
        (DRAW, {"hero": "Anne"}, "did you mean .?Ann"),
        (DRAW, {"payouts": "35,65"}, "payouts"),
    ],
)
def test_a_refused_import_leaves_no_folder(text, options, message):
    with pytest.raises(arena.InputError, match=f"(?i){message}"):
        arena.import_hands(saved(text), "out", **options)
    assert not Path("out").exists()


def test_a_folder_in_use_is_left_alone():
    with pytest.raises(arena.InputError, match="not an empty folder"):
        arena.import_hands(saved(DRAW), ".")
    assert Path("hands.txt").read_text(encoding="utf-8") == DRAW


def test_the_garbage_collector_is_left_as_it_was():
    before = gc.get_threshold()
    with pytest.raises(arena.InputError):
        arena.import_hands(saved("Dear diary"), "out")
    assert gc.get_threshold() == before


def test_a_newer_folder_is_named():
    arena.import_hands(saved(DRAW), "out")
    file = Path("out/import.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 2}))
    with pytest.raises(arena.InputError, match="upgrade"):
        arena.replay("out")


@pytest.mark.slow
def test_every_kind_of_hand_goes_into_a_report(shared):
    seen = "CARDS ***\nDealt to Ann [As Ad]\nCy"
    hands = [
        x if "Bo: shows [As" in x else x.replace("CARDS ***\nCy", seen) for x, _ in SOUND.values()
    ]
    hands += [text for text, _ in QUIRKS.values()]
    own = "".join(text.replace(":", f"{n:02}:", 1) for n, text in enumerate(hands))
    for name, paths, hero in (("own", saved(own), "Ann"), ("samples", shared / "sites", None)):
        result = arena.import_hands(paths, name, hero=hero, payouts="65,35", stats=True)
        assert f"{result.hero}: " in arena.report(name).read_text(encoding="utf-8")
        assert arena.verify(arena.export(name, "phh")).passed == result.imported >= len(hands)


@pytest.mark.slow
def test_two_commands_make_a_report_with_leaks_in_which_names_stay_text(command):
    arena.run(["station", "tag"], "sng6", tournaments=2, seed=1, workers=1, out="run")
    name = "</script><b>[red]\x1b[2J=1"
    text = arena.export("run", "pokerstars", player="station").read_text()
    saved(text.replace("station", name) + KNOCKOUT[:300])
    printed = command("import", "hands.txt", "--out", "mine", "--payouts", "65,35").stdout
    assert "cut off" in printed
    assert ("\x1b" in printed, "[red]" in printed) == (False, True)
    command("report", "mine")
    page = Path("mine/report.html").read_text(encoding="utf-8")
    assert "</script><b>" not in page
    (leaks,) = [json.loads(file.read_text()) for file in Path("mine/leaks").glob("*.json")]
    assert leaks["player"] == name
    assert f"{leaks['decisions']:,} decisions" in page
    assert "\x1b" not in command("replay", "mine", "--hand", 1).stdout
    failures = json.loads(command("verify", "hands.txt", "--json", status=1).stdout)["failures"]
    assert [failure["line"] for failure in failures] == [text.count("\n") + 1]
