import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from entrants import PLAYS_BY_CHANCE, SHORT, bot, started, wait_for, write

import arena

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed", reason="Dask is not installed")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler's address, and its two workers, which run in a folder with no bots in it."""
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*words):
            line = (*words, *LOOPBACK, "--scheduler-file", file)
            environment = {**os.environ, "TMPDIR": str(folder)}
            return stack.enter_context(started(*line, module="dask", cwd=folder, env=environment))

        start("scheduler", "--port", 0)
        workers = [start("worker", "--nthreads", 1, "--no-nanny") for _ in range(2)]
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_reuses_a_league_from_a_folder_that_its_workers_cannot_see(cluster):
    bots = [bot("bots/a.py", PLAYS_BY_CHANCE), "tag", "rock"]
    options = SHORT | {"tournaments": 60, "seed": 1, "trusted": True, "workers": 1}
    arena.league(bots, out="first", **options)
    bots[2] = "call"
    remote = arena.league(bots, reuse="first", scheduler=cluster[0], **options)
    assert (remote.fingerprint, remote.reused) == (arena.league(bots, **options).fingerprint, 20)


def test_a_cluster_that_loses_a_worker_gives_the_local_result(cluster):
    address, workers = cluster
    by_pid, busy = {worker.pid: worker for worker in workers}, Path("busy").absolute()
    # Dask chooses who plays. The first worker to act leaves its id, and never ends its batch.
    act = f"""
        if os.getpid() in {list(by_pid)}:
            with suppress(FileExistsError):
                os.symlink(str(os.getpid()), {str(busy)!r})
                time.sleep(600)
        if view.rng.random() < NERVE:
            return Action.all_in()
    """
    write("bots/nerve.py", "NERVE = 0.2")
    imports = "from contextlib import suppress; from nerve import NERVE"
    bots = [bot("bots/a.py", act, imports), "tag", "rock"]
    options = SHORT | {"tournaments": 600, "seed": 1, "trusted": True}
    local = arena.league(bots, workers=1, **options)
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(arena.league, bots, scheduler=address, **options)
        try:
            wait_for(lambda: busy.is_symlink() or playing.done())
            shutil.rmtree("bots")  # from here on, only what was shipped can play
        finally:
            by_pid[int(os.readlink(busy))].kill()
        remote = playing.result(120)
    assert (remote.fingerprint, remote.agents) == (local.fingerprint, local.agents)

    bots, options = [bot("b.py", PLAYS_BY_CHANCE), "tag"], SHORT | {"tournaments": 6, "seed": 2}
    isolated = arena.run(bots, isolate=True, scheduler=address, **options)
    assert isolated.fingerprint == arena.run(bots, workers=1, **options).fingerprint
    with pytest.raises(arena.BotError, match="ZeroDivisionError"):
        arena.run([bot("c.py", "1 / 0"), "tag"], scheduler=address, **options)


def test_a_wrong_address_is_bad_input():
    with pytest.raises(arena.InputError, match="must be the address that `dask scheduler` prints"):
        arena.run(["tag"], scheduler="carrier-pigeon://127.0.0.1")
    assert not Path("results").exists()


def test_an_adaptive_cluster_grows():
    local = distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with local, ThreadPoolExecutor(1) as pool:
        local.adapt(minimum=1, maximum=3, interval="200ms")
        # It is slow, without using the processor, until the cluster has grown.
        slow = bot("slow.py", "os.path.exists('grown') or time.sleep(0.02)")
        options = SHORT | {"tournaments": 1500, "out": False, "scheduler": local}
        playing = pool.submit(arena.run, [slow, "call"], **options)
        try:
            wait_for(lambda: len(local.scheduler.workers) == 3 or playing.done())
            assert not playing.done()
        finally:
            Path("grown").touch()
        assert playing.result(120).status == "finished"
