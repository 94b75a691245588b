"""Running the parts of a step on several threads. The kernel releases the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

MAX_THREADS = 256


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Return a process's pool. A forked child has none of its parent's threads, so gets its own."""
    return ThreadPoolExecutor(MAX_THREADS, "arena-envs")


def run_together(jobs: Sequence[Callable[[], None]]) -> None:
    """Run each job on a thread, the first on this one. All end before an error is raised."""
    others = [_pool(os.getpid()).submit(job) for job in jobs[1:]]
    try:
        jobs[0]()
        for other in others:
            other.result()
    except BaseException:
        wait(others)
        raise
