"""`arena.solve`: push/fold equilibria, their game tree and their table of all-ins."""
