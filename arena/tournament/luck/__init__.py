"""Measuring the luck of the cards during play, for `--adjust`."""
