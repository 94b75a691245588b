"""The Poker Hand History format: writing, reading and verifying it."""
