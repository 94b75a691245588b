"""From specs to a line-up: finding, loading and naming each kind of bot."""
