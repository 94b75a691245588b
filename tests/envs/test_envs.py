"""The environments play what `arena.run` plays, and their rewards add up."""

import copy
import pickle
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import gymnasium
import numpy as np
import pyarrow.parquet as pq
import pytest

import arena
import arena.envs
from arena import Action
from arena.envs import Layout, SelfPlay

ID = "arena.envs:Tournament-v0"
SMALL_FIELD = {"entrants": 20, "seats": 6, "stack": 300}
# A config of each kind, made short.
FORMATS = {
    "sng6": {},
    "draw-jacks": {},
    "horse": {"hands_per_level": 2},
    "freezeout": SMALL_FIELD,
    "rebuy": SMALL_FIELD | {"hands_per_level": 2},
    "pko": SMALL_FIELD,
    "satellite": SMALL_FIELD,
    "spin": {},
    "cash6": {"hands": 8},
    "zoom": {"entrants": 12, "hands": 5},
}


def policy(observations, masks):
    """An allowed action that depends on every bit of the observation."""
    observations, masks = np.atleast_2d(observations, masks)
    uniforms = observations.view(np.uint32).sum(axis=1, dtype=np.int64) % 10007 % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > uniforms[:, None]).argmax(axis=1)


def choose(observation):
    return int(policy(observation["observation"], observation["action_mask"])[0])


def policy_bot(config, settings):
    class Policy(arena.BatchedAgent):
        layout = Layout.of(config, settings)
        act_batch = staticmethod(policy)

    return Policy


class Moody(arena.Agent):
    """Its play depends on all that its hooks are told, and on its random stream."""

    def on_tournament_start(self, start):
        self.mood = start.player

    def on_hand_end(self, hand):
        self.mood += max(hand.won) + len(hand.history)

    def act(self, view):
        return Action.all_in() if (self.mood + view.rng.integers(2)) % 5 == 0 else Action.call()

    def buy(self, view):
        return self.mood % 2 == 0


def run_entries(bots, config, settings, tournaments):
    options = {"seed": 7, "workers": 1, "keep": 0, "progress": False}
    result = arena.run(bots, config, settings=settings, tournaments=tournaments, **options)
    return pq.read_table(Path(result.out) / "entries").to_pylist()


def play_aec(env, decide=lambda env, observation: choose(observation)):
    """Each agent's place and prize, and its total reward."""
    results, totals = {}, defaultdict(float)
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        totals[agent] += reward
        if terminated:
            results[agent] = (info["place"], info["prize"])
        env.step(None if terminated else decide(env, observation))
    return results, totals


def play_learner(env, observation):
    total, over = 0.0, False
    while not over:
        observation, reward, over, _, info = env.step(choose(observation))
        total += reward
    return (info["place"], info["prize"]), total


@pytest.mark.parametrize("config", FORMATS)
def test_every_seat_environments_match_arena_run(config):
    settings = FORMATS[config]
    rows = run_entries([policy_bot(config, settings)], config, settings, 4)
    expected = {(row["tournament"], row["seat"]): (row["place"], row["prize"]) for row in rows}

    env, found = arena.envs.env(config, settings=settings), {}
    for number in range(2):
        env.reset(seed=None if number else 7)
        for agent, result in play_aec(env)[0].items():
            found[number, env.possible_agents.index(agent)] = result
    assert found == {key: result for key, result in expected.items() if key[0] < 2}

    env, found, numbers = SelfPlay(config, 2, settings=settings), {}, np.arange(2)
    step = env.reset(seed=7)
    while numbers.min() < 4:
        step = env.step(policy(step.observation, step.action_mask))
        for i, player in zip(*step.places.nonzero(), strict=True):
            found[numbers[i], player] = (step.places[i, player], step.prizes[i, player])
        numbers += 2 * step.done
    assert {key: result for key, result in found.items() if key[0] < 4} == expected


@pytest.mark.parametrize("config", FORMATS)
def test_learner_environments_match_arena_run(config):
    settings = FORMATS[config]
    rival = {"bot": policy_bot(config, settings), "name": "rival"}
    opponents = ["random", Moody, rival]
    entrants = len(arena.envs.env(config, settings=settings).possible_agents)
    line_up = [policy_bot(config, settings), *(opponents * entrants)[: entrants - 1]]
    rows = run_entries(line_up, config, settings, 4)
    expected = [(row["place"], row["prize"]) for row in rows if row["agent"] == "Policy"]
    options = {"config": config, "settings": settings, "opponents": line_up[1:4]}

    env = gymnasium.make(ID, **options)
    assert [play_learner(env, env.reset(seed=s)[0])[0] for s in (7, None, None, None)] == expected

    envs, found, numbers = gymnasium.make_vec(ID, 2, **options), {}, np.arange(2)
    observations, _ = envs.reset(seed=7)
    while numbers.min() < 4:
        actions = policy(observations["observation"], observations["action_mask"])
        observations, _, over, _, info = envs.step(actions)
        for i in np.flatnonzero(over):
            found[numbers[i]] = (info["place"][i], info["prize"][i])
        numbers += 2 * over
    assert [found[number] for number in range(4)] == expected


def test_a_python_bot_plays_the_same_through_exact_actions():
    class Sizer(arena.Agent):
        def act(self, view):
            if view.can_raise and view.rng.random() < 0.3:
                return Action.raise_to(view.rng.integers(view.min_raise_to, view.max_raise_to + 1))
            return Action.call()

    env = arena.envs.env(strict=True)
    env.reset(seed=7)
    results, _ = play_aec(env, lambda env, _: Sizer().act(env.view()))
    rows = run_entries([Sizer], "sng6", {}, 1)
    assert results == {f"player_{row['seat']}": (row["place"], row["prize"]) for row in rows}


def transcript(env, steps=10**6):
    lines = []
    for agent in env.agent_iter(steps):
        observation, reward, terminated, _, info = env.last()
        lines.append((agent, observation["observation"].tobytes(), reward, dict(info)))
        env.step(None if terminated else choose(observation))
    return lines


def test_a_seeded_tournament_repeats_exactly():
    env, other = arena.envs.env(), arena.envs.env()
    env.reset(seed=3)
    first = transcript(env)
    other.reset(seed=4)
    assert transcript(other, 5) != first[:5]
    other.reset(seed=3)
    assert transcript(other) == first and not other.agents


@pytest.mark.parametrize("config", FORMATS)
def test_icm_rewards_sum_to_the_prize_reward(config):
    totals, singles = {}, {}
    for reward in ("icm", "prize", "chips"):
        options = {"config": config, "settings": FORMATS[config], "reward": reward}
        env = arena.envs.env(**options)
        env.reset(seed=2)
        totals[reward] = play_aec(env)[1]
        env = gymnasium.make(ID, opponents="random", **options)
        singles[reward] = [play_learner(env, env.reset(seed=seed)[0])[1] for seed in range(3)]
    assert totals["icm"] == pytest.approx(totals["prize"], abs=1e-9)
    assert singles["icm"] == pytest.approx(singles["prize"], abs=1e-9)
    assert any(totals["prize"].values()) and any(totals["chips"].values())
    assert sum(totals["chips"].values()) == pytest.approx(0, abs=1e-9)  # rebuys are not winnings


def test_the_prize_reward_comes_at_the_finish():
    env = arena.envs.env(reward="prize", settings={"fee": 1})
    env.reset(seed=1)
    for _ in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        assert reward == pytest.approx((info["prize"] - 10) / 10 if terminated else 0)
        env.step(None if terminated else choose(observation))


def test_rebuys_are_paid_for():
    options = {"config": "rebuy", "settings": FORMATS["rebuy"], "opponents": "allin"}
    for buy, stacks_lost in ((False, 1), (True, 4)):
        env = gymnasium.make(ID, buy=buy, reward="prize", **options)
        totals = [play_learner(env, env.reset(seed=seed)[0])[1] for seed in range(10)]
        assert min(totals) <= -stacks_lost + 1e-9 and (buy or min(totals) == pytest.approx(-1))


@pytest.mark.parametrize("episode", ["hand", "tournament"])
def test_a_hands_rewards_on_the_bubble(episode):
    """The button folds, and so does the small blind, at 75/150."""
    start = {"stacks": [5000, 0, 3000, 1000], "level": 4, "button": 0}
    before, after = arena.icm([5000, 3000, 1000], [39, 21]), arena.icm([5000, 2925, 1075], [39, 21])
    changes = {"icm": np.subtract(after, before) / 10, "chips": np.array([0, -75, 75]) / 1500}
    for reward, expected in changes.items():
        env = arena.envs.env(reward=reward, episode=episode)
        env.reset(seed=0, options=start)
        assert env.agents == ["player_0", "player_2", "player_3"]
        assert (env.view().big_blind, env.view().players_left) == (150, 3)
        env.step(0)
        env.step(0)
        assert list(env.rewards.values()) == pytest.approx(expected, abs=1e-3)  # a deal has cents
        assert all(env.terminations.values()) == (episode == "hand")


def test_given_stacks_in_a_large_field():
    stacks = [100 * (player + 1) for player in range(28)]
    envs = gymnasium.make(ID, config="freezeout", opponents="random", stacks=stacks, level=2)
    observation, _ = envs.reset(seed=0)
    view = envs.unwrapped.view()
    assert (view.players_left, view.tables_left, view.places_to_pay_jump) == (28, 4, 1)
    assert (view.starting_stacks[view.seat], view.level) == (100, 2)
    assert play_learner(envs, observation)[0][0] <= 28


def test_one_hand_episodes_move_the_button():
    step = SelfPlay(num_envs=100, episode="hand").reset(seed=0)
    assert set(step.seat) == set(range(6))


def test_ending_together_changes_no_result():
    env, together = arena.envs.env(), arena.envs.env(end_together=True)
    env.reset(seed=5)
    together.reset(seed=5)

    def decide(env, observation):
        assert len(env.agents) == 6 and not any(env.terminations.values())
        return choose(observation)

    (results, totals), expected = play_aec(together, decide), play_aec(env)
    assert results == expected[0] and totals == pytest.approx(expected[1])


def test_a_tournament_without_a_decision_takes_one_step():
    env = gymnasium.make(ID, opponents="call", settings={"betting": "none"})
    observation, _ = env.reset(seed=0)
    assert observation["action_mask"].tolist() == [0, 1, 0, 0, 0, 0, 0]
    _, reward, over, _, info = env.step(1)
    assert over and reward == pytest.approx(info["prize"] / 10 - 1)


class Announcer(arena.Agent):
    heard = Counter()  # noqa: RUF012 (shared on purpose)

    def __init__(self, label="a"):
        self.label = label

    def on_tournament_start(self, start):
        self.heard[self.label] += 1

    def on_tournament_end(self, end):
        self.heard["end"] += end.place > 0

    def act(self, view):
        return Action.all_in()


def test_opponents_are_fixed_or_drawn_and_hear_the_end():
    fixed, *pool = [{"bot": Announcer, "label": label} for label in "fabb"]
    env = gymnasium.make(ID, opponents=[fixed], pool=pool)
    line_ups = []
    for number in range(60):
        Announcer.heard.clear()
        play_learner(env, env.reset(seed=None if number else 0)[0])
        assert (Announcer.heard["f"], Announcer.heard["end"]) == (1, 5)
        line_ups.append(Announcer.heard["b"])
    assert len(set(line_ups)) > 2 and np.mean(line_ups) == pytest.approx(4 * 2 / 3, abs=0.4)


@pytest.mark.parametrize(
    "duplicate",
    [lambda env: env.clone(), copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))],
)
def test_a_copy_plays_on_alike_and_alone(duplicate):
    env = arena.envs.env("horse", settings=FORMATS["horse"])
    env.reset(seed=1)
    transcript(env, 30)
    twin = duplicate(env)
    assert transcript(twin) == transcript(env) != []

    env = gymnasium.make(ID, config="deep9", opponents=[Moody, "random"]).unwrapped
    observation, _ = env.reset(seed=1)
    twin = duplicate(env)
    for _ in range(3):
        assert play_learner(twin, observation) == play_learner(env, observation)
        observation, _ = env.reset()
        twin.reset()

    env = SelfPlay(num_envs=5)
    env.reset(seed=1)
    twin = duplicate(env)
    steps = [twin.step([1] * 5) for _ in range(30)]
    np.testing.assert_equal([env.step([1] * 5) for _ in range(30)], steps)


def test_a_pickle_plays_on_in_another_process():
    Path("bots.py").write_text(
        "import arena\n"
        "class Net(arena.BatchedAgent):\n"
        "    def act_batch(self, observations, masks): return masks\n"
    )
    env = gymnasium.make_vec(ID, 3, opponents=["random", "bots.py"])
    env.reset(seed=1)
    Path("env.pickle").write_bytes(pickle.dumps(env))
    play = "[env.step([1, 1, 1])[1].tolist() for _ in range(20)]"
    code = f"import pickle; env = pickle.load(open('env.pickle', 'rb')); print({play})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(eval(play, {"env": env}))


def test_an_observation_that_is_kept_in_any_form_is_never_overwritten():
    env, kept = arena.envs.SelfPlay("sng6", 64), []
    env.reset(seed=1)
    for turn in range(12):
        observation = env.step(np.ones(64, int)).observation
        if turn % 3 == 1:
            kept.append((np.asarray(memoryview(observation[5:])), observation[5:].copy()))
        del observation
    for held, copied in kept:
        np.testing.assert_equal(held, copied)


@pytest.mark.parametrize("config", ["sng6", "rebuy"])
def test_steps_that_return_to_python_on_the_way_are_the_same(config, monkeypatch):
    def steps():
        env = SelfPlay(config, 16, settings=FORMATS[config])
        kept = [env.reset(seed=3)]
        for _ in range(400):
            kept.append(env.step(policy(kept[-1].observation, kept[-1].action_mask)))
        return kept

    whole = steps()
    monkeypatch.setattr("arena.envs.episodes.STEPS", 1)
    np.testing.assert_equal(steps(), whole)
    # Each step's arrays are its own: none was overwritten by a later one.
    ends, finishes = sum(step.done for step in whole), sum(step.places > 0 for step in whole)
    assert ends.any() and (finishes.min(axis=1) >= ends).all()
    assert (finishes.max(axis=1) <= ends + 1).all()
