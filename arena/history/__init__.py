"""Hand histories: the kernel's events as hands, PHH out, and PHH in."""
