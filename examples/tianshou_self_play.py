"""Self-play with Tianshou: two DQN agents learn heads-up hands from each other.

pip install tianshou
python examples/tianshou_self_play.py [--steps N] [--hands N]
"""

import argparse
import logging

import numpy as np
import torch
from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import arena
import arena.envs

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--steps", type=int, default=30_000, help="to train for")
parser.add_argument("--hands", type=int, default=100_000, help="to measure over")
arguments = parser.parse_args()
torch.set_num_threads(1)
torch.manual_seed(1)
np.random.seed(1)
logging.getLogger("tianshou").setLevel(logging.ERROR)  # it warns of every reward with two agents

TABLES = 16
SETTINGS = {"stack": 200}  # ten big blinds
LAYOUT = arena.envs.Layout.of("heads-up", hand_strength=True)


def make_env():
    # Tianshou ends an episode when any agent terminates, so they must all end together.
    options = {"episode": "hand", "reward": "chips", "settings": SETTINGS, "layout": LAYOUT}
    return PettingZooEnv(arena.envs.env("heads-up", end_together=True, **options))


def make_dqn(action_space):
    net = Net(state_shape=LAYOUT.size, action_shape=LAYOUT.actions, hidden_sizes=[64, 64])
    policy = DiscreteQLearningPolicy(model=net, action_space=action_space, eps_training=0.2)
    # Tianshou would bootstrap from the next observation, which is the opponent's. A horizon as
    # long as the hand makes each target the hand's real result instead.
    return DQN(policy=policy, optim=AdamOptimizerFactory(), gamma=1, n_step_return_horizon=16)


env = make_env()
agents = [make_dqn(env.action_space) for _ in env.agents]
algorithm = MultiAgentOffPolicyAlgorithm(algorithms=agents, env=env)
tables = DummyVectorEnv([make_env] * TABLES)
tables.seed(1)
collector = Collector(algorithm, tables, VectorReplayBuffer(50_000, TABLES), exploration_noise=True)
algorithm.run_training(
    OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=arguments.steps,
        collection_step_num_env_steps=512,
        batch_size=256,
        update_step_num_gradient_steps_per_sample=0.02,
        verbose=False,
        show_progress=False,
    )
)


class Trained(arena.BatchedAgent):
    layout = LAYOUT

    def act_batch(self, observations, masks):
        with torch.no_grad():
            values = agents[0].policy.model(observations)[0].numpy()
        return np.where(masks, values, -np.inf).argmax(axis=1)


one_hand = {**SETTINGS, "hand_limit": 1}
options = {"tournaments": arguments.hands, "seed": 2, "workers": 1, "out": False}
for agent in arena.run([Trained, "random"], "heads-up", settings=one_hand, **options).agents:
    print(f"{agent.name}: ROI {agent.roi:+.1%} ({agent.roi_low:+.1%} to {agent.roi_high:+.1%})")
