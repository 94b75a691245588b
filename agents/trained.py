"""Policies from `arena train`. docs/training.md has the commands that made them."""

from pathlib import Path

import arena

HERE = Path(__file__).parent

champion = arena.load_policy(
    HERE / "champion.npz", "Learnt no-limit hold'em by self-play: 2 to 9 seats, at any depth."
)
champion_draw = arena.load_policy(
    HERE / "champion-draw.npz", "Learnt no-limit five-card draw by self-play."
)
ppo = arena.load_policy(
    HERE / "ppo.npz", "A network trained with PPO for hold'em, up to six seats."
)
ppo_draw = arena.load_policy(
    HERE / "ppo-draw.npz", "A network trained with PPO for five-card draw, up to six seats."
)
