"""A View as an array of numbers, and numbered actions with their mask."""
