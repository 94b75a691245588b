"""What teams and the public are given: searched for cards and output that should not be there."""

import json
import re
import shutil
import tomllib
from collections import defaultdict
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pyarrow.parquet as pq
import pytest
from entrants import bot, write
from witness import SHORT, witnessed

import arena
from arena.reporting.html.page import page_html
from arena.reporting.html.replayer import replay_page
from arena.reporting.teams import archive_names

SEED = 314159265358979323846264338327
CARD = r"(?:[2-9TJQKA][cdhs]|X[cd])"
TEAMS = ("ann", "bob", "cy", "broken", "tag")
# It prints its cards, and now and then raises an exception that holds them.
GOSSIP = """
    print("SAID-BY-{name}", view.hole, file=sys.stderr)
    luck = view.rng.random()
    if luck < 0.03: raise ValueError(f"SAID-BY-{name} {{view.hole}}")
    if luck < 0.2 and view.can_raise: return Action.raise_to(view.min_raise_to)
    if luck < 0.5 and view.to_call: return Action.fold()
"""


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("league"))
        bots = [bot(f"{name}.py", GOSSIP.format(name=name)) for name in TEAMS[:3]]
        bots += [write("broken.py", "raise ValueError('SAID-BY-' + 'broken')"), "tag"]
        settings = {"seats": 3, "entrants": 3, "payouts": [100], "hand_limit": 12}
        settings["agents"] = ["cmd:./bot --password SAID-BY-config"]
        options = {"tournaments": 30, "keep": 18, "seed": SEED, "workers": 1, "progress": False}
        result = arena.league(bots, settings=settings, max_faults=100, out="league", **options)
        summary = json.loads(Path("league/run.json").read_text())
        summary["build_logs"] = {name: f"SAID-BY-{name} in its build" for name in TEAMS[:3]}
        Path("league/run.json").write_text(json.dumps(summary))
        return Path(result.out).resolve()


def hands_in_phh(text):
    """Return each hand's bots and actions, by tournament, hand and table."""
    return {
        (hand["_tournament"], hand["hand"], hand["table"]): (hand["players"], hand["actions"])
        for hand in tomllib.loads(text).values()
    }


def cards_seen(folder, *names):
    """Work out, from the stored text alone, the cards of each hand that some players saw."""
    seen = {}
    for file in [*Path(folder).glob("hands/*"), *Path(folder).glob("faults.phhs")]:
        for key, (players, actions) in hands_in_phh(file.read_text()).items():
            own = [f"p{i}" for i, p in enumerate(players, 1) if {p, p.split(" #")[0]} & {*names}]
            words = [action.split() for action in actions]
            open_ = [w for w in words if w[1] in ("db", "sm") or (w[1] == "dh" and w[2] in own)]
            seen[key] = {card for w in open_ for card in re.findall(CARD, w[-1])}
    return seen


def cards_in(value):
    return set(re.findall(CARD, " ".join(re.findall(rf"\b(?:{CARD})+\b", json.dumps(value)))))


def cards_in_phh(text):
    return {key: cards_in(actions) for key, (_, actions) in hands_in_phh(text).items()}


def cards_in_replay(tournament, hands):
    return {(tournament, hand["number"], hand["table"]): cards_in(hand) for hand in hands}


def cards_in_page(html):
    found = {}
    for script in re.findall(r'<script type="application/json"[^>]*>(.*?)</script>', html, re.S):
        data = json.loads(script)
        for told in data.get("tournaments", ()) if isinstance(data, dict) else ():
            found |= cards_in_replay(told["number"], told["hands"])
    return found


def leaked(found, seen):
    """Return the cards that were found but should not have been. All the others must be there."""
    assert found and all(cards >= seen[key] for key, cards in found.items())
    return [card for key, cards in found.items() for card in cards - seen[key]]


def speakers(text):
    return set(re.findall(r"SAID-BY-(\w+)", text))


def has_seed(text, folder):
    return str(SEED) in text or json.loads((folder / "run.json").read_text())["salt"] in text


def unzipped(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_search_finds_the_secrets_in_a_private_page_and_export(league):
    page = arena.report(league, "page.html").read_text()
    hands = arena.export(league, "phh", out="hands.phhs").read_text()
    for viewers in (), ("ann",):
        assert len(leaked(cards_in_page(page), cards_seen(league, *viewers))) > 100
        assert len(leaked(cards_in_phh(hands), cards_seen(league, *viewers))) > 100
    assert speakers(page) == {*TEAMS[:4], "config"} and has_seed(page, league)
    assert "hole=" in page and "Opening ranges" in page


def test_the_public_page_has_no_hidden_card_no_seed_and_no_output(league, command):
    command("report", league, "--public", "--out", "page.html")
    page = Path("page.html").read_text()
    found = cards_in_page(page)
    assert not leaked(found, cards_seen(league))
    assert not speakers(page) and not has_seed(page, league)
    assert "hole=" not in page and "Opening ranges" not in page
    assert all(name in page for name in TEAMS) and "exception" in page
    tournaments = {key[0] for key in found}  # another playing of a deal would show other cards
    assert len({number // 3 for number in tournaments}) == len(tournaments) >= 6


def test_each_teams_archive_has_its_own_secrets_and_nobody_elses(league, command):
    command("export", league, "--format", "teams", "--out", "teams")
    assert sorted(path.stem for path in Path("teams").iterdir()) == sorted(TEAMS)
    summary = json.loads((league / "run.json").read_text())
    stored = {k: v for f in league.glob("hands/*") for k, v in hands_in_phh(f.read_text()).items()}
    for standing in summary["agents"]:
        name = standing["name"]
        files, seen = unzipped(f"teams/{name}.zip"), cards_seen(league, name)
        in_page, in_phh = cards_in_page(files["replay.html"]), cards_in_phh(files["hands.phhs"])
        assert not leaked(in_page, seen) and not leaked(in_phh, seen)
        own = {key for key, (players, _) in stored.items() if f"{name} #" in " ".join(players)}
        own = {key for key in own if key[0] % 3 == 0}
        faults = [json.loads(line) for line in files["faults.jsonl"].splitlines()]
        own |= {(fault["tournament"], fault["hand"], 1) for fault in faults if fault["hand"]}
        assert set(in_page) == own <= set(in_phh)  # which may have a hand of a rival's fault
        assert files["hands.phhs"].count(f'"{name} #') == len(in_phh)
        everything = "".join(files.values())
        assert speakers(everything) == {name} - {"tag"} and not has_seed(everything, league)
        assert json.loads(files["result.json"]).items() >= standing.items()
        assert [fault["bot"] for fault in faults] == [name] * standing["faults"]
        if name in TEAMS[:3]:
            assert speakers(files["build.log"]) == speakers(files["prints.txt"]) == {name}
    assert "ValueError" in json.loads(unzipped("teams/broken.zip")["result.json"])["cannot_play"]


def pieced_together(text, folder):
    """Return the hands, by deal, in which a file's other playings give away a hidden card."""
    stored, found = {}, cards_in_phh(text)
    for file in [*folder.glob("hands/*"), folder / "faults.phhs"]:
        stored |= hands_in_phh(file.read_text())
    known = defaultdict(set)
    for (tournament, hand, _), cards in found.items():
        known[tournament // 3, hand] |= cards
    return {
        (key[0] // 3, key[1])
        for key, cards in found.items()
        if known[key[0] // 3, key[1]] & cards_in(stored[key][1]) - cards
    }


def test_a_team_cannot_piece_its_rivals_cards_together_from_the_rotations(league, capsys):
    for name in "ann", "tag":
        files = unzipped(arena.export(league, "teams", out="teams", player=name) / f"{name}.zip")
        faults = map(json.loads, files["faults.jsonl"].splitlines())
        needed = {(fault["tournament"] // 3, fault["hand"]) for fault in faults}
        assert pieced_together(files["hands.phhs"], league) <= needed
    assert not needed and "pieced together" not in capsys.readouterr().err
    every_playing = arena.export(league, "phh", out="tag.phhs", player="tag").read_text()
    assert len(pieced_together(every_playing, league)) > 10
    assert "pieced together" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"secret_seed": True}, ""),
        ({}, "is in its standings.json"),
        ({"secret_seed": True, "seed": 20261229}, "small enough to guess"),
    ],
)
def test_sharing_warns_of_a_seed_that_would_give_the_cards_away(options, warning, capsys):
    options = {"tournaments": 2, "workers": 1, "progress": False, **options}
    result = arena.league(["tag", "call"], "heads-up", settings={"hand_limit": 2}, **options)
    assert ("can be guessed" in capsys.readouterr().err) == ("seed" in options)
    for share in partial(arena.report, public=True), partial(arena.export, format="teams"):
        share(result)
        said = capsys.readouterr().err
        assert warning in said and bool(said) == bool(warning) and str(result.seed) not in said


def test_one_players_files_have_no_other_cards(league, command):
    seen = cards_seen(league, "ann")
    hands = arena.export(league, "phh", out="ann.phhs", player="ann").read_text()
    assert not leaked(cards_in_phh(hands), seen)
    checked = arena.verify("ann.phhs")
    assert checked.passed == checked.hands == len(cards_in_phh(hands))
    stars = arena.export(league, out="ann.txt", player="ann").read_text().split("\n" * 4)[:-1]
    in_stars = [cards_in(re.findall(r"\[.*?\]", hand)) for hand in stars]
    assert not leaked(dict(zip(cards_in_phh(hands), in_stars, strict=True)), seen)
    rows = arena.export(league, out="ann.csv", player="ann").read_text().splitlines()[1:]
    assert len(rows) == 18 and all('"ann"' in row for row in rows)
    decisions = arena.export(league, out="ann.parquet", player="ann", tournaments="0-17")
    assert set(pq.read_table(decisions)["agent"].to_pylist()) == {"ann"}

    number = next(iter(cards_in_phh(hands)))[0]
    words = ["replay", league, "--tournament", number, "--player", "ann"]
    command(*words, "--out", "ann.html")
    page, document = Path("ann.html").read_text(), command(*words, "--json").stdout
    assert not leaked(cards_in_page(page), seen)
    assert not leaked(cards_in_replay(number, json.loads(document)["hands"]), seen)
    assert not speakers(page + document) and not has_seed(page + document + hands, league)


def with_other_secrets(folder, copy, viewer):
    """Copy a folder, changing each unshown card of others, what they said, and the seed."""
    shutil.copytree(folder, copy)
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]

    def redeal(hand):
        spare = iter(card for card in deck if card not in hand[0])
        players = re.findall(r'"(\S+) #\d+"', hand[0])
        folded = [i for i, p in enumerate(players, 1) if p != viewer and f'"p{i} f"' in hand[0]]
        dealt = rf"(d dh p[0{''.join(map(str, folded))}]) ...."
        return re.sub(dealt, lambda deal: f"{deal[1]} {next(spare)}{next(spare)}", hand[0])

    for file in [*copy.glob("hands/*"), copy / "faults.phhs"]:
        file.write_text(
            re.sub(r"actions = .*?players = .*?\n", redeal, file.read_text(), flags=re.S)
        )
    for file in (copy / name for name in ("faults.jsonl", "prints.json", "run.json")):
        text = re.sub(rf"SAID-BY-(?!{viewer})", "CHANGED-", file.read_text())
        file.write_text(text.replace(str(SEED), "7"))
    return copy


@pytest.mark.parametrize("viewer", [None, "ann"])
def test_what_is_shared_is_the_same_whatever_the_secrets_were(league, viewer):
    """This finds a leak in any form, such as a chart that is counted from hidden cards."""

    def shared(folder):
        if viewer is None:
            return arena.report(folder, "page.html", public=True).read_text()
        archive = arena.export(folder, "teams", out="teams", player=viewer) / "ann.zip"
        files = [arena.export(folder, out=out, player=viewer) for out in ("ann.phhs", "ann.csv")]
        number = next(iter(hands_in_phh(files[0].read_text())))[0]
        page = page_html(replay_page(arena.replay(folder, number, player=viewer)))
        return unzipped(archive), [file.read_text() for file in files], page

    other = with_other_secrets(league, Path("other"), viewer)
    assert shared(league) == shared(other)
    private = [arena.report(each, "page.html").read_text() for each in (league, other)]
    assert cards_in_page(private[0]) != cards_in_page(private[1])


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("stud8", {}),
        ("triple-draw", {}),
        ("draw-wild", {}),
        ("sng6", {"entrants": 14, "payouts": [100]}),
    ],
)
def test_a_player_is_shown_exactly_the_cards_that_it_could_see(config, settings):
    result, views = witnessed(config, "run", **SHORT, **settings)
    whole = {(hand.number, hand.table): hand for hand in arena.replay(result).hands}
    told = arena.replay(result, player=2)
    in_page = cards_in_page(page_html(replay_page(told)))
    for hand in told.hands:
        steps, own = whole[hand.number, hand.table].steps, hand.players.index(2)
        seen = {card for s in steps for card in (*s.up, *s.cards * (s.player == own))}
        assert in_page[0, hand.number, hand.table] == seen
        assert [len(step.cards) for step in hand.steps] == [len(step.cards) for step in steps]
        assert {card for s in hand.steps if s.player != own for card in s.cards} <= {"??"}
    for view in (view for view in views if view.players[view.seat] == 2):
        cards = next(found for key, found in in_page.items() if key[1] == view.hand_number)
        assert set(map(repr, (*view.hole, *view.board))) <= cards


@pytest.mark.parametrize("config", ["stud8", "triple-draw"])
def test_one_players_hands_still_verify(config):
    bots = ["random", "call", "maniac"]
    result = arena.run(bots, config, settings=SHORT, tournaments=3, seed=1, workers=1)
    path = arena.export(result, "phh", player="call")
    checked = arena.verify(path)
    assert checked.passed == checked.hands > 10 and "??" in path.read_text()


def test_an_archive_is_named_after_its_team_and_stays_in_its_folder():
    names = ["a/bot", "a_bot", "A_BOT", "../up", "..", "Zoë's (2)", "é" * 200, "é" * 199]
    files = archive_names(names)
    assert [files[name] for name in names[:6]] == [
        *("a_bot-3.zip", "a_bot.zip", "A_BOT-2.zip", "_._up.zip", "_..zip", "Zoë's (2).zip")
    ]
    assert len(set(files.values())) == len(names) and len(files[names[-1]].encode()) < 255


def test_teams_with_no_kept_hands_still_get_their_results_and_the_organiser_is_warned(capsys):
    bots = ["tag", "call", "rock"]
    result = arena.league(bots, "heads-up", tournaments=6, keep=2, workers=1, progress=False)
    archives = list(map(unzipped, arena.export(result, "teams").iterdir()))
    assert sorted(bool(files["hands.phhs"]) for files in archives) == [False, True, True]
    assert sorted(json.loads(files["result.json"])["rank"] for files in archives) == [1, 2, 3]
    assert "no kept tournament has 1 of the 3 teams" in capsys.readouterr().err


def test_an_archive_never_replaces_a_submission(league):
    Path("handed-in").mkdir()
    with ZipFile("handed-in/bob.zip", "w") as archive:
        archive.writestr("bot.py", "mine")
    with pytest.raises(arena.InputError, match="is not an archive of feedback"):
        arena.export(league, "teams", out="handed-in")
    assert [path.name for path in Path("handed-in").iterdir()] == ["bob.zip"]


@pytest.mark.parametrize("folder", ["league", "run", "compare", "sweep"])
def test_a_folder_of_the_first_release_can_be_shared(folder):
    shutil.copytree(Path(__file__).parents[1] / "releases" / "0.1.0" / folder, folder)
    assert "--seed" not in arena.report(folder, public=True).read_text()
    if folder in ("league", "run"):
        archives = list(map(unzipped, arena.export(folder, "teams").iterdir()))
        assert any("??" in files["hands.phhs"] for files in archives)
