"""Dealing streams, rankings, equity and ranges."""
