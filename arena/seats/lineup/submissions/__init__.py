"""Submissions: bots as teams hand them in. docs/submissions.md has the rules."""
