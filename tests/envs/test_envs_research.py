"""What the environments offer beyond observations: hand results, states, spots and threads."""

import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, seed_test
from pettingzoo.test.state_test import test_state as check_states
from pettingzoo.test.state_test import test_state_space as check_state_space

import arena
import arena.envs
from arena.envs import SelfPlay, TournamentEnv, TournamentVectorEnv

ID = "arena.envs:Tournament-v0"
FOLD, CALL, LEAST_RAISE = range(3)
SMALL_FIELD = {"entrants": 14, "seats": 6, "stack": 300}
EVERYTHING = {"hand_results": True, "state": True, "skip_empty": True, "all_ins": "expected"}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def at_random(rng, masks):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def number(card):
    return 13 * "cdhs".index(str(card)[1]) + "23456789TJQKA".index(str(card)[0])


def numbers_in(row):
    return [each for each in row.tolist() if each >= 0]


class CoinFlipper(arena.Agent):
    """It keeps its generator from the first view, as a bot may."""

    rng = None

    def act(self, view):
        self.rng = self.rng or view.rng
        flip = self.rng.random() < 0.5
        return arena.Action.fold() if flip and view.raises > 1 else arena.Action.call()


@pytest.mark.parametrize("opponent", ["random", CoinFlipper])
def test_a_redeal_renews_the_opponents_random_numbers(opponent):
    env, spots = TournamentEnv("heads-up", opponents=[opponent], episode="hand"), 0
    for seed in range(8):
        if env.reset(seed=seed)[0]["action_mask"][LEAST_RAISE]:
            folds = []
            for redeal in [*range(30), 0]:
                world = env.clone()
                world.redeal(seed=redeal)
                folds.append(world.step(LEAST_RAISE)[2])
            assert set(folds) == {True, False} and folds[0] == folds[-1]
            spots += 1
    assert spots >= 4


def test_a_redeal_keeps_your_discards_and_swaps_the_others():
    env = arena.envs.env("draw", settings={"seats": 2, "entrants": 2})
    env.reset(seed=1)
    while not env.view().drawing:
        env.step(CALL)
    for _ in range(2):
        env.step(arena.Action.discard(env.view().hole[:3]))
    mine, other = env.agent_selection, next(a for a in env.agents if a != env.agent_selection)
    before = {agent: env.view(agent).discarded for agent in env.agents}
    env.redeal(seed=1)
    assert env.view(mine).discarded == before[mine] and env.view(other).discarded != before[other]
    cards = [card for a in env.agents for card in env.view(a).hole + env.view(a).discarded]
    assert len(set(cards)) == 16


@pytest.mark.parametrize("make", [arena.envs.env, TournamentEnv, TournamentVectorEnv, SelfPlay])
def test_a_reset_refuses_unknown_options(make):
    with pytest.raises(arena.InputError, match="blinds"):
        make().reset(options={"blinds": 3})


def test_sb3_gives_each_environment_its_options_and_logs_returns():
    pytest.importorskip("stable_baselines3")
    envs = arena.envs.sb3_env("sng6", 3, opponents=["allin"])
    envs.seed(1)
    envs.set_options([{"level": 0}, {"level": 2}, {"level": 1}])
    levels = envs.reset()[:, envs.layout.slices["level"]][:, 0]
    assert levels == pytest.approx([0, 2 / 12, 1 / 11])
    lengths, episodes = np.zeros(3), 0
    for _ in range(20):
        _, _, done, infos = envs.step(np.ones(3, int))
        lengths += 1
        for env in np.flatnonzero(done):
            assert infos[env]["episode"]["r"] == pytest.approx(infos[env]["prize"] / 10 - 1)
            assert infos[env]["episode"]["l"] == lengths[env]
            lengths[env], episodes = 0, episodes + 1
    assert episodes > 5


@pytest.mark.parametrize(
    ("config", "settings"), [("sng6", {}), ("stud", {}), ("freezeout", SMALL_FIELD)]
)
def test_hand_results_are_what_a_bot_at_the_table_is_told(config, settings):
    told = {}

    class Watcher(arena.Agent):
        def act(self, view):
            return arena.Action.call()

        def on_hand_end(self, end):
            told[end.hand_number, end.players] = end

    # The hands of the second are not recorded, so it has to work out who shows.
    watched, env = (
        TournamentEnv(config, settings=settings, opponents=[bot], hand_results=True)
        for bot in (Watcher, "call")
    )
    rng, showdowns, over = np.random.default_rng(0), 0, True
    for seed in range(150):
        if over:
            observation, _ = env.reset(seed=seed)
            watched.reset(seed=seed)
        view, action = (
            env.view(),
            at_random(rng, observation["action_mask"] * [1, 9, 1, 1, 1, 1, 1]),
        )
        observation, _, over, _, info = env.step(action)
        np.testing.assert_equal(watched.step(action)[4], info)
        if not info["hand_over"]:
            assert not info["won"].any() and (info["shown"] == -1).all()
            continue
        end = next(
            e
            for (n, players), e in reversed(told.items())
            if n == view.hand_number and players == view.players
        )
        seats = [s % view.seats for s in range(view.seat, view.seat + view.seats)]
        for row, seat in enumerate(seat for seat in seats if view.players[seat] >= 0):
            assert info["won"][row] == end.won[seat]
            assert set(numbers_in(info["shown"][row])) == set(map(number, end.shown[seat]))
        assert numbers_in(info["board"][0]) == list(map(number, end.board))
        showdowns += (info["shown"] >= 0).any()
    assert showdowns > 10


def test_self_play_and_aec_report_the_same_hands():
    batched, aec = (
        SelfPlay("sng6", 1, hand_results=True),
        arena.envs.env(hand_results=True, end_together=True),
    )
    step, rng, hands = batched.reset(seed=4), np.random.default_rng(0), 0
    aec.reset(seed=4)
    while not step.done[0]:
        agent, actions = aec.agent_selection, at_random(rng, step.action_mask)
        step = batched.step(actions)
        aec.step(actions[0])
        for key in ("hand_over", "won", "shown", "board"):
            np.testing.assert_equal(aec.infos[agent][key], getattr(step, key)[0])
        assert step.won.any() == step.hand_over[0]
        hands += step.hand_over[0]
    assert hands > 1 and len(numbers_in(step.shown[0, step.won[0].argmax()])) == 2


def test_a_pool_has_weights_and_says_who_was_drawn():
    envs = TournamentVectorEnv(400, pool={"call": 3, "random": 0, "allin": 1})
    drawn = envs.reset(seed=1)[1]["opponents"]
    assert ((drawn == -1).sum(axis=1) == 1).all()
    counts = Counter(envs.opponent_names[bot] for bot in drawn[drawn >= 0])
    assert counts.keys() == {"call", "allin"} and counts["call"] / 2000 == pytest.approx(
        0.75, abs=0.04
    )
    step = SelfPlay("sng6", 4, opponents=["allin"], pool=["call"], learners=3).reset(seed=1)
    assert (step.opponents == [-1, -1, -1, 0, 1, 1]).all()


def test_the_state_is_the_observation_and_everybodys_cards():
    env, batched = arena.envs.env("sng6"), SelfPlay("sng6", 2, state=True)
    env.reset(seed=1)
    step = batched.reset(seed=1)
    for _ in range(7):
        env.step(CALL)
        step = batched.step([CALL, CALL])
    view, state = env.view(), env.state()
    observation, cards = np.split(state, [env.layout.size])
    assert (observation == env.last()[0]["observation"]).all() and (step.state[0] == state).all()
    holes = [env.view(f"player_{(view.seat + i) % 6}").hole for i in range(6)]
    for row, held in zip(cards.reshape(7, 54), [view.board, *holes], strict=True):
        assert held and set(np.flatnonzero(row)) == set(map(number, held))
    check_state_space(env)
    check_states(env, 20)


@pytest.mark.parametrize(
    "options",
    [
        {"observation": "flat"},
        {"observation": "flat", "end_together": True, **EVERYTHING},
        {"opponents": ["call", "random"]},
        {"pool": ["call", CoinFlipper], "learners": 2, "episode": "hand", "players": (2, 6)},
        {"hole": ["AsKs"], "board": "2c", "depth": (1, 50)},
    ],
    ids=range(5),
)
def test_pettingzoo_checks_with_options(options):
    api_test(arena.envs.env(**options), num_cycles=100)
    seed_test(lambda: arena.envs.env(**options), num_cycles=5)


@pytest.mark.filterwarnings("error")
def test_a_flat_observation_has_its_mask_in_the_info():
    check_env(gymnasium.make(ID, observation="flat", pool=["call"], **EVERYTHING).unwrapped)
    plain, flat = arena.envs.env(), arena.envs.env(observation="flat")
    plain.reset(seed=1)
    flat.reset(seed=1)
    rng = np.random.default_rng(0)
    for _ in plain.agent_iter():
        for agent in plain.agents:
            seen = {
                "observation": flat.observe(agent),
                "action_mask": flat.infos[agent]["action_mask"],
            }
            np.testing.assert_equal(seen, plain.observe(agent))
        observation, _, over, *_ = plain.last()
        action = None if over else at_random(rng, observation["action_mask"])
        plain.step(action)
        flat.step(action)


def test_given_cards_are_dealt_and_the_rest_stay_fair():
    env = arena.envs.env("sng6", hole=["AsKs", None, "Qh"], board="2c3d4h")
    kickers, others = Counter(), Counter()
    for seed in range(700):
        env.reset(seed=seed)
        holes = [set(map(str, env.view(agent).hole)) for agent in env.agents]
        assert holes[0] == {"As", "Ks"} and "Qh" in holes[2] and len(set.union(*holes)) == 12
        kickers.update(holes[2] - {"Qh"})
        others.update(holes[1])
    for counts, mean in ((kickers, 700 / 46), (others, 1400 / 46)):
        assert len(counts) == 46
        assert sum((count - mean) ** 2 / mean for count in counts.values()) < 85  # chi-squared
    while len(env.view().board) < 4:
        env.step(CALL)
    assert list(map(str, env.view().board[:3])) == ["2c", "3d", "4h"]


def test_bots_get_their_given_cards_too():
    env = TournamentEnv("heads-up", opponents=["call"], reward="chips", episode="hand")
    for seed in range(4):
        env.reset(seed=seed, options={"hole": ["7c2d", "AsAh"], "board": "Ad Kc 9h 4s 3s"})
        assert env.step(6)[1] == -1


@pytest.mark.parametrize(
    "options",
    [
        {"hole": "AsKs"},
        {"hole": ["AsKsQs"]},
        {"hole": ["As", "As"]},
        {"hole": ["As"], "board": "As"},
        {"hole": [7]},
        {"hole": ["Zz"]},
        {"hole": ["As"], "players": 3},
        {"hole": [None, "As"], "stacks": [5, 0, 5]},
        {"board": "2c3c4c5c6c7c"},
        {"board": "2c", "all_ins": "expected"},
        {"board": "2c", "settings": {"game": "short-deck"}},
        {"board": "2c", "settings": {"entrants": 12}},
        {"threads": 0},
        {"observation": "plain"},
    ],
    ids=str,
)
def test_bad_cards_and_options_are_refused(options):
    with pytest.raises(arena.InputError):
        SelfPlay("sng6", 1, **options)


def test_skipping_empty_episodes_keeps_the_total_and_the_count():
    options = {"opponents": ["random"], "episode": "hand", "reward": "chips"}
    env, rewards, empty = TournamentEnv("heads-up", **options), [], 0
    for episode in range(300):
        observation, _ = env.reset(seed=None if episode else 1)
        empty += not observation["observation"].any()
        while not (step := env.step(CALL))[2]:
            pass
        rewards.append(step[1])
    env, total, count, skipped = TournamentEnv("heads-up", skip_empty=True, **options), 0, 0, 0
    while count < 250:
        observation, info = env.reset(seed=None if count else 1)
        assert observation["observation"].any()
        while not (step := env.step(CALL))[2]:
            pass
        total += step[1] + info["skipped_reward"]
        count, skipped = count + 1 + info["skipped"], skipped + info["skipped"]
    assert total == pytest.approx(sum(rewards[:count])) and 10 < skipped <= empty
    with pytest.raises(arena.InputError, match="no learner had a decision"):
        TournamentEnv(settings={"betting": "none"}, episode="hand", skip_empty=True).reset()


@pytest.mark.parametrize("opponent", ["random", CoinFlipper])
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "extra", [{}, {"observation": "flat", "episode": "hand", **EVERYTHING}], ids=["plain", "all"]
)
def test_limits_infos_and_partial_resets_match_gymnasiums_own(mode, opponent, extra):
    options = {"config": "hyper6", "pool": [opponent, "call"], "max_episode_steps": 3, **extra}
    ours = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert_same(ours.reset(seed=[5, 6, 7, 8]), theirs.reset(seed=[5, 6, 7, 8]))
    rng, truncations = np.random.default_rng(0), 0
    for turn in range(30):
        actions = rng.choice([FOLD, CALL, CALL, 6], 4)
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        truncations += step[3].sum()
        chosen = (step[2] | step[3]) & (mode == AutoresetMode.DISABLED) | (rng.random(4) < 0.1)
        if chosen.any():
            seed = [None, turn, [1, None, 3, None]][turn % 3]
            assert_same(
                *(e.reset(seed=seed, options={"reset_mask": chosen}) for e in (ours, theirs))
            )
    assert truncations > 2


def assert_same(ours, theirs):
    np.testing.assert_equal(ours[:-1], theirs[:-1])
    assert_same_info(ours[-1], theirs[-1])


def assert_same_info(ours, theirs):
    present = {key[1:] for key in ours if key.startswith("_") and ours[key].any()}
    assert present == {key for key in theirs if not key.startswith("_")}
    for key in present:
        rows = theirs[f"_{key}"]
        np.testing.assert_equal(ours[f"_{key}"], rows)
        if key == "final_info":
            assert_same_info(ours[key], theirs[key])
        else:
            np.testing.assert_equal(list(ours[key][rows]), list(theirs[key][rows]))


@pytest.mark.parametrize(
    "options", [{}, {"opponents": ["random"], "depth": (1, 50), **EVERYTHING}], ids=["plain", "all"]
)
def test_self_play_is_the_same_on_any_number_of_threads(options):
    played = []
    for threads in (1, 2, 5, 64):
        env, rng, steps = (
            SelfPlay("sng6", 23, threads=threads, **options),
            np.random.default_rng(0),
            [],
        )
        step = env.reset(seed=1)
        for turn in range(60):
            env = pickle.loads(pickle.dumps(env)) if turn == 30 and threads == 2 else env
            step = env.step(at_random(rng, step.action_mask))
            steps.append([*step, vars(step)])
        played.append(steps)
    for other in played[1:]:
        np.testing.assert_equal(other, played[0])


def test_the_vector_env_is_the_same_on_any_number_of_threads():
    one, three = (TournamentVectorEnv(20, opponents=["random"], threads=n) for n in (1, 3))
    np.testing.assert_equal(one.reset(seed=1), three.reset(seed=1))
    for actions in np.random.default_rng(0).integers(7, size=(60, 20)):
        np.testing.assert_equal(one.step(actions), three.step(actions))
