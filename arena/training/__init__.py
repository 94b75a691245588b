"""Training a policy with PPO. Only `network` and `ppo` need PyTorch."""
