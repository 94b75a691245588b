"""Reading the text of PokerStars and GGPoker. The site's own amounts are the oracle."""

import random
import re
from collections import Counter

import pytest
from site_hands import (
    CASH,
    DRAW,
    GG_CASH,
    KNOCKOUT,
    SOUND,
    STUD,
    THREE_RUNS,
    WALK,
    nets,
    read,
)
from site_quirks import ALL_IN_FOLDS, QUIRKS

from arena.history.sites.files import FoundHand, SkippedHand, files_in, hands_in
from arena.history.steps import site_steps

HANDS = SOUND | QUIRKS


@pytest.mark.parametrize("name", HANDS)
def test_a_sound_hand_comes_to_the_sites_amounts(name):
    text, expected = HANDS[name]
    (record,) = read(text)
    assert not isinstance(record, SkippedHand), record
    assert nets(record) == expected
    assert site_steps(record).finishing_stacks == record.finishing_stacks


@pytest.mark.parametrize("name", ALL_IN_FOLDS)
def test_the_fold_of_a_player_who_is_all_in_is_shown(name):
    text = ALL_IN_FOLDS[name][0]
    (record,) = read(text)
    folds = [record.names[x.player] for x in site_steps(record).steps if x.kind == "fold"]
    assert folds == re.findall(r"(?m)^(.+): folds", text)


@pytest.mark.parametrize(
    ("header", "currency"),
    [
        ("PokerStars Game #1:  Hold'em No Limit ($0.50/$1) - 2008/08/17 - 01:14:43 (ET)", "$"),
        ("POKERSTARS GAME #1: HOLD'EM NO LIMIT ($0.50/$1.00) - 2008/08/17 1:14 ET", "$"),
        ("PokerStars Zoom Hand #1:  Hold'em Pot Limit (£0.50/£1) - 2020/03/04 5:06:07 ET", "£"),
        ("PokerStars Hand #1:  Hold'em Limit (¥1/¥2 CNY) - 2020/03/04 5:06:07 GMT+8", "¥"),
        ("PokerStars Hand #1:  Hold'em No Limit ($0.50/$1 CAD) - 2020/03/04 5:06:07 ET", "CAD"),
        (CASH.replace("Hand #11:", "Home Game Hand #1: {Club #3}"), "$"),
        (CASH.replace("Hold'em No Limit (", "8-Game (Hold'em No Limit, "), "$"),
        (CASH.replace(" USD)", " EUR) [ADM ID: M1A2]").replace("$", "€"), "€"),
    ],
)
def test_headers(header, currency):
    (record,) = read(WALK.replace(CASH, header))
    assert (nets(record), record.site.currency) == (SOUND["walk"][1], currency)


def test_places_and_bounties():
    (record,) = read(KNOCKOUT)
    site = record.site
    assert record.names == ["Bo: b", "Cy", "Ann"]
    assert (record.antes, record.blinds, record.level) == ([10, 10, 10], [50, 100, 0], 4)
    assert (site.places, site.prizes) == ([3, 4, 0], [650, 0, 0])
    assert (site.bounties, site.bounties_won) == ([650, 400, 400], [0, 0, 525])
    assert (site.seen, site.time, site.zone) == ([2], "2020-03-04 05:06:07", "ET")
    shared = "Ann, Bo: b split the $4.01 bounty for eliminating Cy"
    (record,) = read(re.sub(r"Ann wins \$3.*\n.*", shared, KNOCKOUT))
    assert record.site.bounties_won == [200, 0, 201]


@pytest.mark.parametrize(
    "name", ["123", "a: folds", "x (1 in chips)", "[b]/é'", "Ann collected", "Seat 1", "<b>=1"]
)
def test_any_name_is_only_a_name(name):
    (record,) = read(KNOCKOUT.replace("Cy", name))
    assert nets(record) == {"Ann": 904, "Bo: b": -900, name: -4}


@pytest.mark.parametrize(
    ("text", "old", "new", "reason"),
    [
        (KNOCKOUT, "calls 590", "calls 500", "line 17, 'Ann: calls 500': this is not the amount"),
        (KNOCKOUT, "Ann: calls 590", "Ann: checks", "not the amount to call"),
        (KNOCKOUT, "(900 in", "(950 in", "does not fit the player's stack"),
        (WALK, "Di: folds", "Di: raises $0.50 to $1.50", "must be to between 2 and 100"),
        (KNOCKOUT, "Ks Kd", "Jc Jd", "wins 1804, but is paid 0"),
        (KNOCKOUT, "Ks Kd", "Ks As", "As has already been dealt"),
        (KNOCKOUT, "Total pot 1804", "Total pot 1805", "do not add up to the total"),
        (KNOCKOUT, "| Rake 0", "| Rake 5", "the pot is 1804, but 1804 is won and 5 is raked"),
        (KNOCKOUT, "won (1804)", "won (1800)", "other winnings"),
        (KNOCKOUT, "Board [2c", "Board [2d", "not the board that was dealt"),
        (KNOCKOUT, "(50/100)", "(60/120)", "does not fit the stakes"),
        (KNOCKOUT, "Cy finished", "Zed finished", "somebody with no seat finishes"),
        (KNOCKOUT, "Hold'em No", "5 Card Omaha Pot", "is not a game that poker-arena plays"),
        (KNOCKOUT, "Hold'em", "Split Hold'em", "is not a game that poker-arena plays"),
        (KNOCKOUT, "*** HOLE CARDS ***", "Hand cancelled", "it was cancelled"),
        (KNOCKOUT, "[2020/03/04", "[2020/02/30", "an impossible time"),
        (KNOCKOUT, "Seat ", "Platz ", "another language, German"),
        (WALK, "$0.50\n", "$0,50\n", "is not an amount"),
        (WALK, "Cy: folds\nDi: folds", "Di: folds\nCy: folds", "it is Cy's turn"),
        (WALK, "Ann: folds", "Ann: pay premium of all-in insurance ($4)", "not understood"),
        (STUD, "[9h] [9c]", "[9h] [8c]", "must be to 1"),
        (THREE_RUNS, "5h", "Kh", "already dealt"),
    ],
)
def test_a_bad_hand_is_skipped_with_its_reason_and_the_rest_are_kept(text, old, new, reason):
    assert old in text
    skipped, after = read(text.replace(old, new) + DRAW)
    assert (skipped.line, nets(after)) == (1, SOUND["draw"][1])
    assert reason in skipped.message


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Full Tilt Poker Game #1: Table A - $1/$2\nSeat 1: a ($5)", "another site, Full Tilt"),
        ("***** 888poker Hand History for Game 1 *****", "another site, 888poker"),
        (GG_CASH.replace("Poker Hand #HD", "CoinPoker Hand #"), "another site, CoinPoker"),
        (GG_CASH.replace("Poker Hand #HD", "Hive Poker Hand #"), "another site, Hive Poker"),
        ("Winamax Poker - CashGame - HandId: #1-2-3", "another site, Winamax"),
        ("Main PokerStars n°123456789 : Hold'em\nSiège 1 : a (5 en jetons)", "language, French"),
        ("Раздача PokerStars №123456789: Холдем", "another language"),
        ("PokerStars Tournament #5, No Limit Hold'em\nBuy-In: $1", "a tournament's summary"),
        ("Dear diary", "not a hand history"),
    ],
)
def test_other_text_is_named_even_after_a_hand(text, reason):
    (alone,), (_, after) = read(text), read(f"{WALK}\n{text}")
    assert reason in alone.message
    assert (after.message, after.line) == (alone.message, WALK.count("\n") + 2)


@pytest.mark.parametrize(
    "saved",
    [
        lambda a, b: (a + b).replace("\n", " \r\n").encode("utf-8-sig"),
        lambda a, b: (a + b).replace("\n", "\r").encode("cp1252"),
        lambda a, b: (a + b).encode("utf-16"),
        lambda a, b: a.strip().encode("utf-8-sig") + b.encode("utf-8-sig"),
        lambda a, b: a.strip() + b,
        lambda a, b: a.encode("utf-8-sig") + b.encode("cp1252"),
        lambda a, b: a + "\0" * 500 + b + "\x1a",
        lambda a, b: f"*********** # 1 **************\n{a}\n*********** # 2 **************\n{b}",
    ],
)
def test_a_file_as_it_was_saved_or_joined_reads_the_same(saved):
    assert read(saved(KNOCKOUT, DRAW)) == read(KNOCKOUT) + read(DRAW)


def test_lines_are_counted_across_blocks_and_past_a_long_run_of_other_text():
    text = DRAW * 500 + "Dear diary\n" * 80_000 + "\n" + STUD.replace("calls $0.50", "calls $5")
    *hands, diary, stud = read(text)
    assert [nets(hand) for hand in hands] == [SOUND["draw"][1]] * 500
    assert diary.line == 500 * DRAW.count("\n") + 1
    assert stud.line == diary.line + 80_001
    assert f"line {stud.line + 15}, 'Ann: calls $5'" in stud.message


def test_each_part_of_a_joined_file_keeps_its_own_encoding(caplog):
    first, second = (text.replace("Ann", "Zoë") for text in (STUD, DRAW))
    found = read(first.encode("cp1252") + second.encode("utf-8-sig"))
    assert [nets(record)["Zoë"] for record in found] == [295, 550]
    assert "read as Windows-1252" in caplog.text


@pytest.mark.parametrize("name", ["knockout", "cash-out", "stud"])
def test_a_hand_cut_off_anywhere_is_skipped_or_whole(name):
    text, expected = SOUND[name]
    last_line = text.rindex("\n", 0, -1)
    for end in range(1, len(text), 3):
        (found,) = read(text[:end])
        assert isinstance(found, SkippedHand) or (end > last_line and nets(found) == expected)


def mutated(text, rng):
    lines = text.splitlines()
    at, other = rng.randrange(len(lines)), rng.randrange(len(lines))
    line, cut = lines[at], rng.randrange(len(lines[at]))
    tokens = list(re.finditer(r"[0-9]+|\b[2-9TJQKA][cdhs]\b", line))
    match rng.randrange(7):
        case 0:
            del lines[at]
        case 1:
            lines.insert(other, line)
        case 2:
            lines[at], lines[other] = lines[other], line
        case 3:
            lines[at] = line[:cut] + rng.choice("0919:[]() .,$p#é٣\x7f\x1b") + line[cut + 1 :]
        case 4:
            lines[at] = line[:cut] + lines[other][cut:]
        case _ if tokens:
            token = rng.choice(tokens)
            new = rng.choice(["0", "1", "7", "11", "250", "9" * 14, "9" * 30, "As", "Kh", "2c 3c"])
            lines[at] = line[: token.start()] + new + line[token.end() :]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", HANDS)
def test_a_damaged_hand_never_crashes_or_changes_the_money_in_silence(name):
    (text, expected), rng, outcomes = HANDS[name], random.Random(name), Counter()
    for _ in range(120):
        damaged = mutated(text, rng)
        *found, after = read(damaged + DRAW)
        assert nets(after) == SOUND["draw"][1]
        for record in found:
            outcomes[type(record)] += 1
            if not isinstance(record, SkippedHand):
                assert site_steps(record).finishing_stacks == record.finishing_stacks
                # A cash-out's price stands only on its own line, so nothing can contradict it.
                assert re.search("cashed out|Cashout", text) or nets(record) == expected, damaged
    assert 60 < outcomes[SkippedHand] < outcomes.total()


NOT_SOUND = {
    "BlindActionTests/Ante.txt": "a part of a hand",
    "BlindActionTests/Ignore.txt": "a part of a hand",
    "Limits/AnteTable.txt": "the pot is 0.9, but the summary has 0.5",
    "PlayerTests/WithSittingOut.txt": "has no seat",
    "Seats/4 Max.txt": "empty",
    "ShowDownActionTests/AllinFlop.txt": "a part of a hand",
    "ShowDownActionTests/Ignore.txt": "a part of a hand",
    "ShowDownActionTests/RunItTwice.txt": "a part of a hand",
    "ShowDownActionTests/Wins.txt": "a part of a hand",
    "StreetTests/River.txt": "5d has already been dealt",
    "ValidHandTests/CancelledHand.txt": "cancelled",
    "ValidHandTests/InValidHand.txt": "cut off",
}


def test_every_sound_sample_has_the_sites_amounts_and_the_others_their_reasons(shared):
    reasons, count = {}, 0
    for path in files_in(shared / "sites"):
        text = path.read_text("utf-8", errors="replace")
        for found in hands_in([path]):
            if not isinstance(found, FoundHand):
                reasons[f"{path.parent.name}/{path.name}"] = found.message
                continue
            record, count = found.record, count + 1
            own = text.partition(f"#{record.site.hand}:")[2].partition("*** SUMMARY ***")
            paid = Counter()
            for name, amount in re.findall(r"(?m)^(.+) collected \D?([\d.]+) from", own[0]):
                paid[name] += round(float(amount) * record.scale)
            pot = round(float(re.search(r"Total pot \D?([\d.]+)", own[2])[1]) * record.scale)
            assert +Counter(dict(zip(record.names, record.site.awards, strict=True))) == paid
            assert sum(record.starting_stacks) - sum(record.finishing_stacks) == pot - paid.total()
    assert count == 240
    assert reasons.keys() == NOT_SOUND.keys()
    assert all(NOT_SOUND[file] in reason for file, reason in reasons.items())
