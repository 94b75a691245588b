"""What a trainer needs: the ends of hands, expected all-ins, drawn starts and bots beside it."""

import pickle
from collections import Counter

import numpy as np
import pytest

import arena
import arena.envs
from arena.envs import SelfPlay

CALL, ALL_IN = 1, 6
SMALL_FIELD = {"entrants": 20, "seats": 6, "stack": 300}


class Caller(arena.Agent):
    def act(self, view):
        return arena.Action.call()


def at_random(rng, masks):
    return (rng.random(masks.shape) * masks).argmax(axis=1)


def shove(rng, masks):
    return np.where(masks[:, ALL_IN], ALL_IN, masks[:, 1:].argmax(axis=1) + 1)


def steps_of(env, count, policy=at_random, seed=1):
    rng, step = np.random.default_rng(seed), env.reset(seed=seed)
    return [step := env.step(policy(rng, step.action_mask)) for _ in range(count)]


def views_of(env):
    episodes = env._episodes
    waiting = [i for i in range(env.num_envs) if episodes.is_seated(i, episodes.players[i])]
    return [episodes.view(i, int(episodes.players[i])) for i in waiting]


def test_hand_over_marks_each_new_hand_and_every_reward():
    env, rng = SelfPlay("sng6", 8), np.random.default_rng(0)
    step = env.reset(seed=1)
    assert not step.hand_over.any()
    for _ in range(150):
        before = [view.hand_number for view in views_of(env)]
        step = env.step(at_random(rng, step.action_mask))
        moved_on = np.not_equal(before, [view.hand_number for view in views_of(env)])
        assert (step.hand_over == moved_on | step.done).all()
        assert not step.rewards[~step.hand_over].any()
    assert len(step) == 8
    assert (pickle.loads(pickle.dumps(step)).hand_over == step.hand_over).all()


def test_self_play_counts_decisions_as_the_loop_does():
    env, rng = SelfPlay("sng6", 1, settings={"stack": 10**6}), np.random.default_rng(0)
    exact = arena.envs.SelfPlay("sng6", 1, settings={"stack": 10**6})._episodes
    exact.alone = True  # which sends every action through the tournament's own loop
    step, observations = env.reset(seed=1), exact.reset(1, None)
    for _ in range(200):
        actions = at_random(rng, step.action_mask * [1, 1, 1, 0, 0, 0, 0])
        step = env.step(actions)
        exact.play(actions, observations)
    entries = env._episodes.entries(0)
    assert entries["later_raises"].any() and entries["vpip_hands"].all()
    assert (entries == exact.entries(0)).all()


@pytest.mark.parametrize(
    ("config", "settings", "reward", "variance_left"),
    [
        ("sng6", {}, "icm", 0.1),
        ("sng6", {}, "prize", 0.1),
        ("sng6", {}, "chips", 0.1),
        ("cash6", {}, "icm", 0.1),
        ("pko", {"entrants": 6, "seats": 6}, "icm", 0.1),
        ("freezeout", SMALL_FIELD, "icm", 0.2),
        pytest.param(
            "sng6", {"game": "stud", "betting": "no-limit"}, "icm", 0.1, marks=pytest.mark.slow
        ),
        pytest.param(
            "sng6", {"game": "omaha8", "betting": "no-limit"}, "icm", 0.1, marks=pytest.mark.slow
        ),
    ],
)
def test_expected_all_ins_keep_the_mean_and_lose_the_noise(config, settings, reward, variance_left):
    """Every table gets the same stacks and hole cards, and so the same expectation."""
    rewards = {}
    for all_ins in ("dealt", "expected"):
        options = {"settings": settings, "reward": reward, "all_ins": all_ins, "episode": "hand"}
        env = arena.envs.env(config, end_together=True, **options)
        env.reset(seed=3, options={"stacks": [200 + 70 * i for i in range(env.max_num_agents)]})
        rows = []
        for seed in range(400):
            world = env.clone()
            for number, table in enumerate(world._episodes.driver.slots["tables"][0]):
                shuffle_what_is_to_come(table["hand"], np.random.default_rng([seed, number]))
            while not any(world.terminations.values()):
                mask = world.last()[0]["action_mask"]
                world.step(shove(None, mask[None])[0])
            rows.append(list(world._cumulative_rewards.values()))
        rewards[all_ins] = np.array(rows)
    luck = rewards["dealt"] - rewards["expected"]
    assert (np.abs(luck.mean(axis=0)) < 4 * luck.std(axis=0) / np.sqrt(len(luck))).all()
    assert (
        rewards["expected"].var(axis=0).sum() < variance_left * rewards["dealt"].var(axis=0).sum()
    )


def shuffle_what_is_to_come(hand, rng):
    deck, board = hand["deck"], hand["rules"]["board_cards"]
    cards = rng.permutation([*deck["cards"][: deck["left"]], *deck["board"][:board]])
    deck["board"][:board], deck["cards"][: deck["left"]] = cards[:board], cards[board:]
    deck["key"] = tuple(rng.integers(2**63, size=2))


def test_an_all_in_on_the_turn_is_paid_exactly():
    env = arena.envs.env("heads-up", reward="chips", all_ins="expected", episode="hand")
    for seed in range(5):
        env.reset(seed=seed)
        while len(env.view().board) < 4:
            env.step(CALL)
        holes, board = [env.view(agent).hole for agent in env.agents], env.view().board
        share = arena.equity(["".join(map(str, hole)) for hole in holes], "".join(map(str, board)))
        env.step(ALL_IN)
        env.step(CALL)
        assert env.rewards["player_0"] == pytest.approx(2 * share.equities[0] - 1)


def test_expected_all_ins_change_nothing_but_the_rewards():
    dealt, expected = (
        steps_of(SelfPlay("sng6", 16, all_ins=a), 100) for a in ("dealt", "expected")
    )
    for one, other in zip(dealt, expected, strict=True):
        assert (one.observation == other.observation).all() and (one.prizes == other.prizes).all()
        assert other.rewards.sum(axis=1) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("config", "settings", "most"),
    [("sng6", {}, 6), ("cash6", {}, 6), ("freezeout", SMALL_FIELD, 20)],
)
def test_drawn_starts_cover_their_ranges(config, settings, most):
    env = SelfPlay(
        config, 1000, settings=settings, episode="hand", players=(2, most), depth=(2, 200)
    )
    env.reset(seed=1)
    views = views_of(env)
    assert {view.players_left for view in views} == set(range(2, most + 1))
    depths = np.array([view.average_stack / view.big_blind for view in views])
    assert np.quantile(np.log10(depths / 2), [0, 0.25, 0.5, 1]) == pytest.approx(
        [0, 0.5, 1, 2], abs=0.12
    )
    stacks = [[chips for chips in view.starting_stacks if chips] for view in views]
    spreads = [max(each) / min(each) for each in stacks if len(each) > 3]
    assert min(spreads) < 1.2 and max(spreads) > 100
    assert len({view.level for view in views}) > (0 if config == "cash6" else 5)
    steps = steps_of(env, 30)
    assert sum(step.done.sum() for step in steps) > 200
    assert max(np.abs(step.rewards.sum(axis=1)).max() for step in steps) < 1e-6


def test_drawn_players_share_the_tournaments_chips_at_a_drawn_level():
    env = SelfPlay("sng6", 200, players=3, level=(2, 4))
    env.reset(seed=1)
    views = [view for view in views_of(env) if view.hand_number == 1]
    assert {(view.players_left, sum(view.starting_stacks)) for view in views} == {(3, 9000)}
    assert {view.level for view in views} == {2, 3, 4}


def test_a_lone_learner_is_always_among_the_drawn_players():
    envs = arena.envs.TournamentVectorEnv(64, opponents=["call"], players=2, depth=50)
    envs.reset(seed=1)
    assert not envs._episodes.block["accounts"]["gone"].any()


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1},
        {"players": (4, 3)},
        {"depth": (0, 10)},
        {"depth": float("nan")},
        {"depth": 10, "stacks": [1, 2]},
        {"level": (0, 1, 2)},
        {"all_ins": True},
        {"opponents": ["call"] * 6},
        {"pool": ["call"]},
        {"pool": {"call": -1}, "learners": 2},
        {"learners": 2},
        {"opponents": ["call"] * 4, "stacks": [0, 0, 5, 5]},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(arena.InputError):
        SelfPlay("sng6", 1, **options)


def test_bots_take_the_last_ids_in_any_seat():
    env = SelfPlay("sng6", 64, opponents=["call", "call"])
    steps = steps_of(env, 100)
    assert {seat for step in steps for seat in step.seat.tolist()} == {0, 1, 2, 3}
    assert max(np.abs(step.rewards.sum(axis=1)).max() for step in steps) < 1e-9
    assert Counter(view.players.index(5) for view in views_of(env) if 5 in view.players).keys() == {
        *range(6)
    }
    finished = sum((step.places[:, :4] > 0).sum() for step in steps)
    assert 0 <= finished - 4 * sum(step.done.sum() for step in steps) < 4 * 64


@pytest.mark.parametrize(("config", "settings"), [("sng6", {}), ("freezeout", SMALL_FIELD)])
def test_a_python_bot_beside_learners_plays_as_a_compiled_one(config, settings):
    envs = [
        SelfPlay(config, 4, settings=settings, opponents=[bot], learners=3)
        for bot in ("call", Caller)
    ]
    compiled, python = (steps_of(env, 120, shove) for env in envs)
    assert sum(step.done.sum() for step in compiled) > 4
    for one, other in zip(compiled, python, strict=True):  # tables may take turns in another order
        for a, b in zip([*one[3:], one.hand_over], [*other[3:], other.hand_over], strict=True):
            assert (a == b).all()
