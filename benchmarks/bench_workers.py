"""A long run on one worker and on two. It is timed by the clock, so it needs a quiet machine."""

from collections.abc import Iterator

from harness import Figure, arena_command


def figures() -> Iterator[Figure]:
    tenth = arena_command("run", "--tournaments", 10**5, "--workers", 2)
    one, two = (arena_command("run", "--tournaments", 10**6, "--workers", n) for n in (1, 2))
    detail = f"a million of the default line-up: {one.seconds:.1f} s, then {two.seconds:.1f} s"
    yield Figure("Two workers against one", one.seconds / two.seconds, "x", detail, at_least=1.7)
    megabytes, detail = two.peak_bytes / 1e6, f"{tenth.peak_bytes / 1e6:.0f} MB for a tenth as many"
    yield Figure("Memory for a million tournaments", megabytes, "MB", detail, at_most=1000)
