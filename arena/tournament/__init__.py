"""Levels, seating, eliminations, prizes, ICM, and the loop that plays batches of tournaments."""
