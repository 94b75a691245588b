"""Showing results, in the terminal and as web pages."""
