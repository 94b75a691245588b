"""What a bot is written with. Plain Python: nothing here loads Numba."""
