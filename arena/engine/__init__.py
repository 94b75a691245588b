"""One hand of poker: forced bets, dealing, betting, drawing, showdown and pots."""
