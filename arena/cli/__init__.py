"""The `arena` command: one file each, which parses, calls the library and prints.

A command imports the library inside its function, so that `arena --help` is quick.
"""
