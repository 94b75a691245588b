"""Intervals, sequential tests, luck adjustment and rankings. Nothing here plays."""
