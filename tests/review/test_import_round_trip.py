"""Our own PokerStars export imports back to the same hands, places and statistics."""

import tomllib
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import arena
from arena.config.structure import load_structure
from arena.history.phh.read import read_hands
from arena.history.pokerstars import why_not
from arena.history.steps import site_steps, steps_of
from arena.review.imported.folder import ImportedFolder

QUICK = ("sng6", "rebuy", "pko", "cash6", "horse", "triple-draw", "short-deck")


def is_supported(config):
    structure = load_structure(config)
    games = [(variant.plan.name, variant.plan.betting) for variant in structure.variants]
    return not why_not(structure.settings, games)


PRESETS = [
    pytest.param(path.stem, marks=[] if path.stem in QUICK else [pytest.mark.slow])
    for path in sorted((Path(__file__).parents[2] / "configs").glob("*.toml"))
    if "version" in tomllib.loads(path.read_text()) and is_supported(path.stem)
]


def shortened(config):
    settings = load_structure(config).settings
    changes = {"hands": 15} if settings.is_cash else {"hands_per_level": 2}
    return changes | ({"entrants": 20} if settings.field_size > 20 else {})


def told(hand):
    """Return all that happened in a hand, by seat. Text has its own order for a showdown."""
    seats, steps, dealt = hand.seats, [], Counter()
    for step in hand.steps:
        seat = seats[step.player] if step.player >= 0 else None
        if step.kind in ("deal", "ante"):
            dealt.update((seat, item) for item in (step.chips, *step.cards, *step.up))
        elif step.kind not in ("show", "muck", "has", "win"):
            steps.append((step.kind, seat, step.chips, sorted(step.cards), step.up))
    stacks = zip(seats, hand.stacks, hand.finishing_stacks, hand.winnings, strict=True)
    return hand._variant.plan, sorted(stacks), dealt, steps


def in_cents(hand):
    plan, stacks, dealt, steps = told(hand)
    return (
        plan,
        [(seat, *(100 * chips for chips in amounts)) for seat, *amounts in stacks],
        dealt,
        [(kind, seat, 100 * chips, *cards) for kind, seat, chips, *cards in steps],
    )


@pytest.mark.parametrize("config", PRESETS)
def test_every_preset_comes_back(config):
    options = {"settings": shortened(config), "tournaments": 2, "seed": 5, "workers": 1}
    run = arena.run(["station", "random", "maniac"], config, out="run", **options)
    result = arena.import_hands(arena.export(run, "pokerstars"), "back")
    assert (result.skipped, result.imported) == ([], run.hands)
    folder, structure = ImportedFolder("back"), load_structure(config, options["settings"])
    entries = pq.read_table("run/entries").to_pylist()
    for session, file in zip(folder.sessions, sorted(Path("run/hands").iterdir()), strict=True):
        ids, places, spent = {}, {}, Counter()
        for ours, theirs in zip(read_hands(file), folder.hands(session), strict=True):
            expected = (told if theirs.scale == 1 else in_cents)(steps_of(ours, structure))
            assert told(site_steps(theirs)) == expected
            by_seat, site = dict(zip(ours.seats, ours.players, strict=True)), theirs.site
            for index, (name, seat) in enumerate(zip(theirs.names, theirs.seats, strict=True)):
                assert ids.setdefault(name, by_seat[seat]) == by_seat[seat]
                spent[ids[name]] += site.spent[index] if site.spent else 0
                if site.places and site.places[index]:
                    places[ids[name]] = site.places[index], site.prizes[index] if site.prizes else 0
        own = [row for row in entries if row["tournament"] == session.number]
        if not structure.settings.is_cash:
            results = [(x["place"], round(100 * (x["prize"] - x["bounties"]))) for x in own]
            assert places == dict(enumerate(results))
            extra = [round(100 * row["paid"]) - structure.cost for row in own]
            assert [spent[player] for player in range(len(own))] == extra
    assert arena.verify("back").passed == run.hands


@pytest.mark.parametrize("config", ["stud8", "draw", "sng6"])
def test_a_heros_view_comes_back_with_the_runs_statistics(config):
    bots = [{"bot": bot, "name": f"{bot}{i}"} for i, bot in enumerate(["random", "station"] * 3)]
    settings = {"seats": 6, "hands_per_level": 3}
    run = arena.run(bots, config, settings=settings, tournaments=4, seed=1, workers=1, stats=True)
    text = arena.export(run, "pokerstars", player="station1")
    result = arena.import_hands(text, "back", stats=True)
    assert (result.skipped, result.hero) == ([], "station1")
    assert result.stats["station1"] == next(x for x in run.agents if x.name == "station1").stats
