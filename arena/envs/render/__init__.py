"""Rendering an environment as text or as an image."""
