"""How a bot takes a seat: specs, and compiled and Python bots."""
