"""`arena.leaks`: where a player's money goes, and what its habits cost beside a yardstick's."""
