"""Every kind of job, and the environments, give bots the limits that were asked for."""

import pickle
import sys
from pathlib import Path

import pytest
from entrants import SHORT, bot, write

import arena
from arena.envs.gymnasium_env import TournamentEnv

pytestmark = pytest.mark.slow

SLOW_AT_FIRST = "if not SLEPT: SLEPT.append(time.sleep(0.3))"
TIGHT = {"move_time": 0.05, "time_bank": 0}
ISOLATED = {"isolate": True, "sandbox": False}


def test_a_slow_bot_is_compared_if_it_is_given_time():
    slow = bot("slow.py", SLOW_AT_FIRST, "SLEPT = []")
    options = SHORT | ISOLATED | {"tournaments": 64, "adjust": False, "workers": 1}
    with pytest.raises(arena.BotError, match="slow"):
        arena.compare(slow, "call", **options, **TIGHT)
    result = arena.compare(slow, "call", **options, move_time=30)
    assert result.comparisons[0].identical
    page = Path(arena.report(result)).read_text()
    assert "--isolate --no-sandbox --move-time 30.0" in page


def test_an_isolated_sweep_finds_what_a_trusted_one_does():
    text = """
        from arena import Action, Agent

        class Bot(Agent):
            def __init__(self, shove: float = 0.2):
                self.shove = shove

            def act(self, view):
                return Action.all_in() if view.rng.random() < self.shove else Action.call()
    """
    options = SHORT | {"tournaments": 160, "adjust": False, "workers": 1, "seed": 1, "out": False}
    sweep = (write("a.py", text), {"shove": "0.1,0.5"})
    assert arena.sweep(*sweep, **options, **ISOLATED) == arena.sweep(*sweep, **options)


def play_episodes(env):
    """Leave one episode in the middle, and then call down three."""
    env.reset(seed=1)
    env.step(1)
    rewards = []
    for _ in range(3):
        env.reset()
        over = False
        while not over:
            _, reward, over, *_ = env.step(1)
            rewards.append(reward)
    return rewards


def short_env(opponent, **options):
    settings = SHORT["settings"]
    return TournamentEnv("heads-up", opponents=[opponent], settings=settings, **options)


def test_an_isolated_opponent_is_started_afresh_in_each_episode():
    counts_moves = (
        "self.moves = getattr(self, 'moves', 0) + 1\nif self.moves == 3: return Action.all_in()"
    )
    opponent = bot("a.py", counts_moves)
    with short_env(opponent, **ISOLATED) as env:
        assert play_episodes(env) == play_episodes(short_env(opponent))
        for copy in (pickle.dumps, type(env).clone):
            with pytest.raises(arena.InputError, match="process of its own"):
                copy(env)


def test_an_opponent_may_be_a_program():
    example = Path(__file__).parents[2] / "examples/protocol/bot.py"
    with short_env(f"cmd:{sys.executable} {example}", move_time=30) as env:
        assert play_episodes(env) == play_episodes(env)


def test_an_opponent_in_an_environment_has_limits():
    slow = bot("slow.py", SLOW_AT_FIRST, "SLEPT = []")
    with short_env(slow, **ISOLATED, **TIGHT) as env, pytest.raises(arena.BotError, match="slow"):
        play_episodes(env)


def test_training_stops_for_a_slow_opponent_and_resumes_with_more_time():
    pytest.importorskip("torch")
    slow = bot("slow.py", SLOW_AT_FIRST, "SLEPT = []")
    options = SHORT | {"steps": 64, "envs": 2, "workers": 1, "evaluate": "call", "out": "out"}
    with pytest.raises(arena.BotError, match="slow"):
        arena.train([slow], **options, **ISOLATED, **TIGHT)
    result = arena.train(out="out", resume=True, progress=False, sandbox=False, move_time=30)
    assert (result.status, result.options["isolate"]) == ("finished", True)
