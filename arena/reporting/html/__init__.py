"""Results as web pages, and the hand replayer."""
