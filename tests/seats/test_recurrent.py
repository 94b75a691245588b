"""Batched bots and ONNX policies that remember each entry's earlier decisions."""

import json
import pickle

import gymnasium
import numpy as np
import pytest
from entrants import write

import arena
import arena.envs
from arena.envs import Layout

LAYOUT = Layout.of("horse")
OPTIONS = {"settings": {"stack": 300, "hands_per_game": 1}, "seed": 1, "out": False}


def choose(totals, masks):
    """Pick an allowed action in a way that any slip in a running total would change."""
    return np.where(masks, (totals[:, None] + np.arange(masks.shape[1])) % 5, -1).argmax(1)


def steps(observations):
    return 1 + (observations > 0).sum(1)


class Plain(arena.Agent):
    """The reference, which has an instance for each entry."""

    total = 0

    def act(self, view):
        seen = LAYOUT.observe(view)
        self.total += steps(seen["observation"][None])
        return LAYOUT.action(view, self.pick(self.total, seen["action_mask"][None])[0])

    pick = staticmethod(choose)


class WithMemory(arena.BatchedAgent):
    layout, memory_size, pick = LAYOUT, 1, staticmethod(choose)

    def act_batch(self, observations, masks, memory):
        memory[:, 0] += steps(observations)
        return self.pick(memory[:, 0], masks)


class WithEntries(arena.BatchedAgent):
    layout, pick = LAYOUT, staticmethod(choose)

    def __init__(self):
        self.totals = np.full(64 * 8, 77)

    def act_batch(self, observations, masks, entries, new):
        assert len(set(entries)) == len(entries)
        self.totals[entries[new]] = 0
        self.totals[entries] += steps(observations)
        return self.pick(self.totals[entries], masks)


def save_onnx(name="recurrent.onnx", next_name="next_total", kind="FLOAT", mixes_rows=False):
    """Save the same bot as a network, with a second state that is shaped as an LSTM's."""
    onnx = pytest.importorskip("onnx", reason="the extra onnx is not installed")
    from onnx import parser

    size, actions = LAYOUT.size, LAYOUT.actions
    # The largest over the whole batch is a row's own count only if the row is alone.
    reduce = "ReduceMax<keepdims = 0" + ("" if mixes_rows else ", axes = [0, 2]") + ">"
    model = parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        policy (float[2, N, 3] other, float[N, {size}] seen, {kind.lower()}[N, 1] total)
            => (float[N, {actions}] logits, float[N, 1] {next_name}, float[2, N, 3] next_other)
        <float one = {{1}}, float five = {{5}}, int64[1] axis = {{1}},
         int64[2] column = {{-1, 1}},
         float[{actions}] offsets = {{{", ".join(map(str, range(actions)))}}}>
        {{
            signs = Sign(seen)
            count = ReduceSum(signs, axis)
            before = Cast<to = 1>(total)
            {next_name} = Add(before, count)
            next_other = Add(other, one)
            most = {reduce}(next_other)
            turns = Reshape(most, column)
            shifted = Sum({next_name}, turns, offsets)
            logits = Mod<fmod = 1>(shifted, five)
        }}""")
    onnx.helper.set_model_props(model, {"poker_arena_layout": json.dumps(LAYOUT.to_dict())})
    onnx.save(model, name)
    return f"{name},temperature=0"


def played(bot, config="sng6", **options):
    options = OPTIONS | {"tournaments": 70, "workers": 1} | options
    return arena.run([{"bot": bot, "name": "x"}, "random"], config, **options)


@pytest.mark.parametrize(("config", "tournaments"), [("sng6", 70), ("horse", 6)])
def test_each_entry_remembers_its_own_decisions(config, tournaments):
    bots = Plain, WithMemory, WithEntries, save_onnx(), save_onnx("mixes.onnx", mixes_rows=True)
    assert len({played(bot, config, tournaments=tournaments).fingerprint for bot in bots}) == 1


@pytest.mark.parametrize("kind", [WithMemory, WithEntries])
def test_a_bad_row_does_not_move_the_other_rows_on(kind):
    def sometimes_wrong(totals, masks):
        return np.where(totals % 23 == 0, 99, choose(totals, masks))

    faulty = [type("x", (bot,), {"pick": staticmethod(sometimes_wrong)}) for bot in (Plain, kind)]
    alone, together = (played(bot, tournaments=10, on_fault="continue") for bot in faulty)
    assert alone.fingerprint == together.fingerprint
    assert alone["x"].faults == together["x"].faults > 0


def test_a_call_that_raises_changes_no_memory():
    class OnlyAlone(WithMemory):
        def act_batch(self, observations, masks, memory):
            answer = super().act_batch(observations, masks, memory)
            assert len(answer) == 1
            return answer

    assert len({played(bot, tournaments=5).fingerprint for bot in (Plain, OnlyAlone)}) == 1


def rewards_of(env, count):
    return [env.step(np.ones(env.num_envs, int))[1].tolist() for _ in range(count)]


def test_opponents_remember_through_resets_clones_and_pickles():
    found = []
    for bot in (Plain, WithMemory, WithEntries, save_onnx()):
        env = gymnasium.make_vec(
            "arena.envs:Tournament-v0", 4, opponents=[bot], settings={"stack": 300}
        )
        for _ in range(2):
            env.reset(seed=1)
            found.append(rewards_of(env, 12))
        copies = (
            [env.clone(), pickle.loads(pickle.dumps(env))]
            if isinstance(bot, type)
            else [env.clone()]
        )
        later = [rewards_of(each, 20) for each in (*copies, env)]
        assert all(each == later[0] for each in later) and np.any(later[0])
    assert all(each == found[0] for each in found)


@pytest.mark.parametrize("kind", [WithMemory, WithEntries])
def test_act_keeps_a_state_for_each_player_until_the_next_tournament(kind):
    bot, env = kind(), arena.envs.env("sng6", settings={"stack": 300})
    for seed in (1, 2):
        env.reset(seed=seed)
        bot.on_tournament_start(arena.TournamentStart(0, 6, 300, ()))
        references = {agent: Plain() for agent in env.agents}
        for agent in env.agent_iter(40):
            action = None
            if not env.last()[2]:
                action = references[agent].act(env.view())
                assert bot.strategy(env.view()) == {action: 1} and bot.act(env.view()) == action
            env.step(action)


@pytest.mark.parametrize(("mixes_rows", "way"), [(False, "run_blocks"), (True, "run_rows")])
def test_rows_share_a_call_only_if_they_do_not_affect_each_other(mixes_rows, way):
    assert arena.load_agent(save_onnx(mixes_rows=mixes_rows))._run.__name__ == way


def test_a_third_argument_of_another_name_keeps_its_default():
    class Caller(arena.BatchedAgent):
        def act_batch(self, observations, masks, action=1, memory=None):
            assert memory is None
            return np.full(len(masks), action)

    assert len({played(bot, tournaments=3).fingerprint for bot in (Caller, "call")}) == 1


def test_a_memory_needs_a_size():
    with pytest.raises(arena.BotError, match="memory_size = 0"):
        played(type("x", (WithMemory,), {"memory_size": 0}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"next_name": "total_out"}, "output called 'next_hidden'"), ({"kind": "INT64"}, "float32")],
)
def test_a_state_that_cannot_be_carried_is_refused(changes, message):
    with pytest.raises(arena.InputError, match=message):
        played(save_onnx(**changes))


@pytest.mark.slow
def test_workers_and_isolation_change_nothing():
    with open(__file__) as file:
        source = file.read().partition("def save_onnx")[0]
    imports = ("import gymnasium\n", "import pytest\n", "from entrants import write\n")
    bots = write(
        "bots.py", "".join(line for line in source.splitlines(True) if line not in imports)
    )
    expected = played(Plain).fingerprint
    assert played(f"{bots}:WithEntries", workers=2).fingerprint == expected
    assert played(f"{bots}:WithEntries", "heads-up", isolate=True).fingerprint == (
        played(Plain, "heads-up").fingerprint
    )
    isolated = played(save_onnx(), "heads-up", tournaments=4, isolate=True)
    assert isolated.fingerprint == played(Plain, "heads-up", tournaments=4).fingerprint
