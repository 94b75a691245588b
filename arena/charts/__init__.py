"""Charts: tables of rules that say what to do, and the words that describe a decision."""
