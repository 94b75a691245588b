"""What the arena and a bot's process say to each other."""
