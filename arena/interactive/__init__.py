"""`arena.play`: a person's seat in the terminal."""
