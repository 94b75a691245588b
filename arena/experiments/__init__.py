"""Jobs of many tournaments: how they are shared out, tallied and stored."""
