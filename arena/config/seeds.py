"""Reading a seed, or drawing one."""

import secrets
from typing import Any

from arena.errors import InputError, brief

SEED_BITS = 128
GUESSABLE_BITS = 64


def read_seed(seed: Any) -> int:
    """Read a seed from a whole number or its digits, or draw a random one for None."""
    if seed is None:
        return secrets.randbits(SEED_BITS)
    text = "" if isinstance(seed, int) and seed >> SEED_BITS else str(seed)
    if not (text.isascii() and text.isdigit() and len(text) < 50) or int(text) >> SEED_BITS:
        raise InputError(f"seed = {brief(seed)}: must be a whole number from 0 to 2**128 - 1")
    return int(text)


def is_guessable(seed: int) -> bool:
    """Return whether a seed is small enough to be found by trying each one against known cards."""
    return not seed >> GUESSABLE_BITS
