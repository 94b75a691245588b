"""Counting during play: tracker statistics, and where equity was won and lost."""
