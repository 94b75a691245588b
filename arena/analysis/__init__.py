"""Calculators and statistics."""
