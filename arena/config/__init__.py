"""Validated settings, and the kernel records that they turn into."""
