"""Tallying results, and writing and reading result folders."""
