"""Looking back at a result folder: replays, exports, bankrolls and trends."""
