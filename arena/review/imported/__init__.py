"""A folder of hands that were imported from poker sites: writing it, and reading it back."""
