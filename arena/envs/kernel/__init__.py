"""The compiled side of the environments: resetting, stepping and rewards."""
