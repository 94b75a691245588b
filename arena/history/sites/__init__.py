"""Reading the hand histories of PokerStars and GGPoker into hand records."""
