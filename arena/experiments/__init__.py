"""The commands that play: run, league, compare, sweep and check-bot."""
