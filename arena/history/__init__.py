"""Hand histories: recording hands, and writing them for other programs."""
