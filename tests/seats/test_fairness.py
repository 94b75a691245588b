"""A bot is held to the time and the memory that it uses itself, and to no more."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from entrants import SHORT, SHORT_WORDS, bot, needs_proc, needs_sandbox, write

import arena
from arena.jobs.results.store import read_prints
from arena.seats.fault_log import FaultLog
from arena.seats.isolation.run_command import run_command

pytestmark = [pytest.mark.slow, needs_proc]

CASH = {"config": "cash6", "settings": {"seats": 2, "hands": 3}, "progress": False}
ONE_HAND = SHORT | {"settings": {"hand_limit": 1}, "tournaments": 2, "workers": 1}
THINKS = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@contextmanager
def busy_programs(count):
    line = ["sh", "-c", "while :; do :; done"]
    programs = [subprocess.Popen(line, start_new_session=True) for _ in range(count)]
    try:
        yield [program.pid for program in programs]
    finally:
        for program in programs:
            program.kill()
            program.wait()


def test_a_bot_is_not_faulted_for_its_rivals_pondering(shared, command, one_core):
    bots = [shutil.copy(shared / "failing" / name, ".") for name in ("honest.py", "ponder.py")]
    words = "--config cash6 --set seats=2 --set hands=3 --tournaments 2 --workers 1 --json"
    agents = json.loads(command("league", *bots, *words.split()).stdout)["agents"]
    assert [agent["faults"] for agent in agents if agent["name"] == "honest"] == [0]


def test_a_bot_is_not_faulted_for_other_programs_on_its_core():
    core = min(os.sched_getaffinity(0))
    act = f"os.sched_setaffinity(0, [{core}])\nbegan = time.time()\n{THINKS.format(0.1)}"
    honest = bot("a.py", f"{act}\nprint(time.time() - began)\nreturn Action.fold()")
    with busy_programs(6) as pids:
        for pid in pids:
            os.sched_setaffinity(pid, [core])
        result = arena.league([honest, "allin"], move_time=0.25, time_bank=0, **ONE_HAND)
    assert result["a"].faults == 0
    assert max(map(float, read_prints(Path(result.out))["a"].split())) > 0.25


@pytest.mark.parametrize(
    "act",
    [
        "while True: pass",
        "os.fork(); os.fork()\nwhile True: pass",
        "while True: os.waitpid(os.fork() or os._exit(sum(range(10**5)) % 2), 0)",
    ],
)
def test_a_bot_that_computes_for_too_long_still_times_out(act):
    limits = {"move_time": 0.1, "time_bank": 0, "max_faults": 1}
    result = arena.league([bot("a.py", act), "allin"], **limits, **ONE_HAND)
    assert result["a"].faults_by_kind == {"timeout": 1}


def test_a_bot_cannot_think_in_its_rivals_turn():
    top = """
        import threading
        def ponder():
            while True: pass
        threading.Thread(target=ponder, daemon=True).start()
    """
    ponderer = bot("a.py", "print(time.time(), time.process_time())", top)
    options = ONE_HAND | {"tournaments": 1, "isolate": True, "move_time": 30, "seed": 1}
    result = arena.run([ponderer, bot("b.py", "time.sleep(0.5)")], **options)
    first, *_, last = (line.split() for line in read_prints(Path(result.out))["a"].splitlines())
    passed, used = (float(b) - float(a) for a, b in zip(first, last, strict=True))
    assert passed > 1 and used < passed / 4


def test_pages_that_a_bots_processes_share_count_once(shared):
    forker = shutil.copy(shared / "failing/forker.py", ".")
    options = {"tournaments": 8, "memory": 256, "workers": 1, "progress": False}
    assert arena.league([forker, "allin"], "heads-up", **options)["forker"].faults == 0


def test_address_space_is_not_memory():
    top = "import mmap\nRESERVED = mmap.mmap(-1, 2**30, mmap.MAP_PRIVATE)"
    reserver = bot("a.py", "time.sleep(0.3); return Action.fold()", top)
    assert arena.league([reserver, "allin"], memory=64, **ONE_HAND)["a"].faults == 0


@needs_sandbox
@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm", "."])
def test_files_count_as_memory(folder):
    act = f"""
        with open("{folder}/hoard", "wb") as file:
            file.writelines([b"x" * 2**20] * 45)
        hoard = b"x" * 45 * 2**20
        time.sleep(600)
    """
    limits = {"memory": 80, "move_time": 10, "max_faults": 1}
    result = arena.league([bot("a.py", act), "allin"], **limits, **ONE_HAND)
    assert result["a"].faults_by_kind == {"memory": 1}


@needs_sandbox
def test_a_file_that_is_also_mapped_counts_once():
    top = """
        import numpy
        TABLE = numpy.memmap("/tmp/table", mode="w+", shape=50 * 2**20)
        TABLE[:] = 1
    """
    mapper = bot("a.py", "time.sleep(0.4); return Action.fold()", top)
    assert arena.league([mapper, "allin"], memory=90, **ONE_HAND)["a"].faults == 0


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_collects_its_garbage_within_the_limit():
    source = """
        public class Litter {
            static byte[] last;
            public static void main(String[] words) throws Exception {
                for (int i = 0; i < 8000; i++) last = new byte[100_000];
                Thread.sleep(500);
                System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            }
        }
    """
    folder = Path(write("work/Litter.java", source)).parent
    done = run_command(["java", "Litter.java"], folder, seconds=120, memory=256)
    assert not done.failure and 128 < int(done.output) < 256


def test_the_default_fault_limit_grows_with_a_bots_decisions():
    rare = bot("rare.py", "self.n = getattr(self, 'n', 0) + 1\nif self.n == 150: 1 / 0")
    bots = [rare, bot("broken.py", "1 / 0"), "call"]
    options = CASH | {"settings": {"seats": 3, "hands": 40}, "tournaments": 30, "workers": 1}
    result = arena.league(bots, seed=1, **options)
    assert result["rare"].faults == 30 and result["rare"].sat_out_from is None
    assert result["broken"].faults <= 21 and result["broken"].sat_out_from is not None
    assert arena.league(bots, seed=1, max_faults=20, **options)["rare"].sat_out_from is not None


def test_decisions_still_count_after_a_resume():
    log = FaultLog()
    log.decisions["a"] = 500
    log.add(FaultLog.from_dict(log.without_log().to_dict()))
    assert log.decisions == {"a": 1000}


def league_with_open_files(limit, *words):
    line = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", sys.executable, "-m", "arena"]
    words = ("league", *words, "--workers", 1, "--seed", 1, "--json")
    return subprocess.run([*line, *map(str, words)], capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("limit", ["-Sn 80", "-n 100"])
def test_a_league_plays_under_a_low_limit_on_open_files(limit):
    bots = [bot(f"bot{i}.py") for i in range(26)]
    done = league_with_open_files(limit, *bots, *SHORT_WORDS, "--tournaments", 26)
    assert done.returncode == 0, done.stderr
    assert [agent["faults"] for agent in json.loads(done.stdout)["agents"]] == [0] * 26


def test_a_limit_on_open_files_that_cannot_be_raised_is_refused_before_play():
    done = league_with_open_files("-n 80", bot("a.py"), bot("b.py"), "--out", "out")
    assert done.returncode == 2 and "ulimit -Hn" in done.stderr and not Path("out").exists()
