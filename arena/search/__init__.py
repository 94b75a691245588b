"""Search: a hand as a game tree, rollouts from a view, and exact solutions of small games."""
