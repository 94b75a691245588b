"""Bots in processes of their own: sandboxes, limits, clocks and restarts."""
