"""`decisions.parquet` holds what each bot saw, what it did, and what came of it."""

import json
import re
from pathlib import Path

import gymnasium
import numpy as np
import pyarrow.parquet as pq
import pytest
from witness import SHORT, Witness

import arena
from arena.envs import Layout

QUICK = {"settings": SHORT, "seed": 2, "workers": 1}


class Diarist(Witness):
    """Notes each of its views with its action, and takes half of all offers."""

    diary = []  # noqa: RUF012

    def act(self, view):
        self.diary.append((view, action := super().act(view)))
        return action

    def buy(self, view):
        return bool(view.rng.random() < 0.5)


def exported(result, **options):
    table = pq.read_table(arena.export(result, "decisions", **options))
    columns = {name: table[name].to_numpy() for name in table.column_names}
    return columns | {key: np.stack(columns[key]) for key in ("observation", "action_mask")}


@pytest.mark.parametrize(
    ("config", "settings", "changes"),
    [
        ("sng6", {}, {}),
        ("horse", {"hands_per_game": 1}, {"hand_strength": True}),
        ("triple-draw", {}, {"version": 2}),
        ("draw-jacks", {"hand_limit": 12}, {}),
        ("pko", {"entrants": 30}, {"version": 2, "rival_stats": True}),
        ("rebuy", {"entrants": 14}, {"version": 2}),
        ("rebuy", {"entrants": 14, "add_on_cost": 0}, {}),
        ("zoom", {"entrants": 18, "hands": 8}, {}),
    ],
)
def test_each_row_is_what_the_bot_saw_and_did(config, settings, changes):
    settings = settings if config == "zoom" else SHORT | settings
    Diarist.diary.clear()
    result = arena.run(Diarist, config, settings=settings, tournaments=1, seed=3, workers=1)
    layout = Layout.of(config, settings, **changes)
    rows = exported(result, layout=layout)
    diary = sorted(Diarist.diary, key=lambda noted: noted[0].players[noted[0].seat])
    assert len(diary) == len(rows["action"]) > 40
    for i, (view, action) in enumerate(diary):
        np.testing.assert_equal(
            layout.observe(view), {key: rows[key][i] for key in ("observation", "action_mask")}
        )
        assert rows["action"][i] == layout.number(view, action)
        assert rows["action_mask"][i, rows["action"][i]]
        ids = view.players[view.seat], view.hand_number, view.street, view.seat
        assert ids == tuple(rows[key][i] for key in ("player", "hand", "street", "seat"))


@pytest.mark.parametrize("config", ["hyper6", "bounty", "cash6"])
def test_an_environment_that_repeats_the_actions_gives_the_same_rows(config):
    settings = {"hands": 10} if config == "cash6" else SHORT | {"entrants": 6}
    bots = ["call", "tag", "rock", "maniac", "random", "station"]
    result = arena.run(bots, config, settings=settings, tournaments=3, seed=5, workers=1)
    rows = exported(result, player="call")
    env = gymnasium.make(
        "arena.envs:Tournament-v0", config=config, settings=settings, opponents=bots[1:]
    )
    seen, _ = env.reset(seed=5)
    for i, action in enumerate(rows["action"]):
        np.testing.assert_equal(seen["observation"], rows["observation"][i])
        seen, reward, done, _, _ = env.step(action)
        assert (reward, done) == (pytest.approx(rows["reward"][i], abs=1e-6), rows["done"][i])
        if done:
            seen, _ = env.reset()
    assert rows["done"].sum() == 3 and set(rows["agent"]) == {"call"}


@pytest.mark.parametrize(
    "play",
    [
        lambda **options: arena.run(["tag,stream=4", "random"], "razz", tournaments=4, **options),
        lambda **options: arena.league(["tag", "random"], "heads-up", tournaments=6, **options),
    ],
    ids=["run", "league"],
)
def test_tournaments_that_are_played_again_give_the_same_rows(play):
    result = play(keep="all", out="all", **QUICK)
    kept = exported(result, layout={"hand_strength": True})
    assert len(kept["action"]) == pq.read_table("all/entries")["decisions"].to_numpy().sum()
    for file in sorted(Path("all/hands").iterdir())[1::2]:
        file.unlink()
    np.testing.assert_equal(exported(result, layout={"hand_strength": True}), kept)
    some, chosen = exported(result, tournaments=["1-2"]), np.isin(kept["tournament"], [1, 2])
    np.testing.assert_equal(some["reward"], kept["reward"][chosen])


def test_a_comparison_is_played_again_on_its_paired_deals():
    arena.compare("tag", "rock", config="spin", tournaments=64, out="paired", **QUICK)
    entries = pq.read_table("paired/entries").to_pylist()
    decisions = sum(entry["decisions"] for entry in entries if entry["agent"] == "rock")
    assert len(exported("paired", player="rock")["action"]) == decisions > 0


def test_a_bots_own_stream_reaches_the_sampled_strength():
    seen = []

    class Sampler(arena.BatchedAgent):
        layout = Layout.of("razz", hand_strength=True)

        def act_batch(self, observations, masks):
            seen.extend(observations)
            return np.ones(len(masks), int)

    Path("sampler.py").write_text("import arena\nbot = arena.Sampler")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arena, "Sampler", Sampler, raising=False)
        bots = ["sampler.py:bot,stream=7,name=x", *["random"] * 7]
        result = arena.run(bots, "razz", tournaments=1, **QUICK)
    np.testing.assert_equal(
        exported(result, player="x", layout=Sampler.layout)["observation"], seen
    )


def test_chips_and_exact_raises_are_kept():
    options = {"settings": {"hand_limit": 1}, "tournaments": 20, "seed": 1, "workers": 1}
    result = arena.run(["allin", "call"], "heads-up", **options)
    rows, stack = exported(result), 1500
    assert set(rows["raise_to"][rows["agent"] == "allin"]) == {stack}
    assert set(rows["raise_to"][rows["agent"] == "call"]) == {0}
    assert {-stack, stack} <= set(rows["hand_chips"]) <= {-stack, 0, stack}
    np.testing.assert_equal(np.sign(rows["hand_chips"] * rows["done"]), np.sign(rows["reward"]))


@pytest.mark.parametrize("given", [2, "2", '{"version": 2}', Layout.of("sng6", version=2)])
def test_the_file_names_its_version_and_layout(given):
    result = arena.run(tournaments=1, **QUICK)
    metadata = pq.read_schema(arena.export(result, out="d.parquet", layout=given)).metadata
    assert metadata[b"poker_arena_decisions"] == b"1"
    assert Layout.from_dict(json.loads(metadata[b"poker_arena_layout"])) == Layout.of(version=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"layout": "two"}, "must be a version"),
        ({"layout": 9}, "has version 9"),
        ({"layout": Layout.of("heads-up")}, "this game needs 6"),
        ({"layout": 2, "format": "csv"}, "only for the format decisions"),
        ({"player": "tga"}, "tag"),
        ({"tournaments": "0-999999999"}, "has no tournament"),
        ({"tournaments": "2-1"}, "lower number"),
        ({}, "not given as a file.*--tournament 0-1 exports those that were kept"),
    ],
)
def test_refusals_leave_no_file(arguments, message):
    arena.run([Witness, "tag"], tournaments=3, keep=2, out="run", **QUICK)
    before = set(Path().rglob("*"))
    with pytest.raises(arena.InputError, match=message):
        arena.export("run", **{"format": "decisions"} | arguments)
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize("change", [(r" cbr \d+", " cbr 1"), (r"(p\d) f\b", r"\1 cc")])
def test_hands_that_were_changed_are_refused(change):
    arena.run(tournaments=2, out="run", **QUICK)
    file = sorted(Path("run/hands").iterdir())[1]
    file.write_text(re.sub(*change, file.read_text(), count=1))
    with pytest.raises(arena.InputError, match=f"{file.name} is damaged"):
        arena.export("run", "decisions")
