"""No bot carries anything from one playing of a deal to the next, although bots are forked."""

import json
import os
import sys
from pathlib import Path

import pytest
from entrants import SHORT, bot, needs_sandbox, program, write

import arena
from arena.jobs.results.store import read_prints
from arena.seats.isolation.fork_server import ForkServer

pytestmark = [pytest.mark.slow, needs_sandbox]

# It notes each board that it sees in every place that it can think of. Before that, it prints
# which places already hold this board, and which hold the board that it saw last.
NOTES = """
    import builtins, ctypes, json, mmap, os, sys
    import numpy

    SHARED = mmap.mmap(-1, 2**16)
    libc = ctypes.CDLL(None)
    libc.shmat.restype = ctypes.c_void_p
    SEGMENT = libc.shmat(libc.shmget(77, 2**16, 0o1600), None, 0)
    FILES = {
        "working folder": "notes",
        "own folder": os.path.join(os.path.dirname(__file__), "more-notes"),
        "own source": __file__,
        "tmp": "/tmp/notes",
        "shm": "/dev/shm/notes",
    }
    NOTES = []

    def recall():
        files = {key: open(path).read() for key, path in FILES.items() if os.path.exists(path)}
        return files | {
            "global": str(NOTES),
            "builtins": getattr(builtins, "notes", ""),
            "library": getattr(numpy, "notes", ""),
            "environment": os.environ.get("NOTES", ""),
            "mapping": SHARED[:].decode(),
            "segment": ctypes.string_at(SEGMENT).decode(),
        }

    def see(cards):
        board, found = "".join(map(str, cards)), recall()
        holding = lambda text: sorted(place for place in found if text in found[place])
        last = holding(NOTES[-1]) if NOTES else None
        print(json.dumps([board, holding(board), last]), file=sys.stderr)
        NOTES.append(board)
        for path in FILES.values():
            with open(path, "a") as file:
                print("#", board, file=file)
        builtins.notes = numpy.notes = os.environ["NOTES"] = str(NOTES)
        SHARED.write(board.encode())
        ctypes.memmove(SEGMENT, str(NOTES).encode(), len(str(NOTES)))
"""
PLACES = 11
SPEAKS_JSON = """
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"protocol": 1}), flush=True)
        elif message["type"] == "act":
            if message["view"]["street"] == 3:
                see(message["view"]["board"])
            print(json.dumps({"id": message["id"], "action": "call"}), flush=True)
"""


@pytest.mark.parametrize("form", ["file", "folder", "program"])
def test_a_bot_cannot_remember_a_deal_in_memory_or_in_files(form):
    file = "spy/bot.py" if form == "folder" else "spy.py"
    if form == "program":
        spy = program(file, NOTES + SPEAKS_JSON)
    else:
        spy = bot(file, "if view.street == 3: see(view.board)", NOTES).removesuffix("/bot.py")
    source = Path(file).read_text()
    options = {"settings": {"seats": 3, "hand_limit": 1}, "seed": 4, "progress": False}
    bots = [spy, "call", "call,name=other"]
    result = arena.league(bots, tournaments=9, workers=1, move_time=30, **options)
    assert result["spy"].faults == 0
    boards, remembered, last = zip(
        *map(json.loads, read_prints(Path(result.out))["spy"].splitlines()), strict=True
    )
    assert (len(boards), len(set(boards))) == (9, 3)  # it saw each deal three times
    assert not any(remembered)
    # Each place does work as a memory, for as long as the process lasts.
    assert {len(places) for places in last if places is not None} == {PLACES}
    assert Path(file).read_text() == source and not list(Path().rglob("*notes"))


@pytest.mark.parametrize(("workers", "batches"), [(1, 2), (2, 3)])
def test_quick_bots_are_started_for_one_trial_batch_and_then_once_for_each_worker(
    workers, batches, monkeypatch
):
    monkeypatch.setattr("arena.jobs.workers.batches._next_size", lambda *_: 1000)  # it is timed
    starter = bot("a.py", "return Action.fold()", top="print('started')")
    options = SHORT | {"settings": {"hand_limit": 1}, "tournaments": 1200, "seed": 1}
    result = arena.league([starter, "allin"], workers=workers, **options)
    assert read_prints(Path(result.out))["a"].count("started") == 2 * batches  # two rotations


SURROUNDINGS = """
    import json, os, sys

    status = dict(line.split(":") for line in open("/proc/self/status"))
    links = {name: f"/proc/self/fd/{name}" for name in os.listdir("/proc/self/fd")}
    print(json.dumps({
        "forked": "serve()" in open("/proc/self/cmdline").read(),
        "privileges": {key: status[key] for key in status if key.startswith(("Cap", "NoNew"))},
        "ids": [os.getuid(), os.getgid()],
        "apart": [
            kind for kind in sorted(os.listdir("/proc/self/ns"))
            if os.readlink(f"/proc/self/ns/{kind}") != os.readlink(f"/proc/2/ns/{kind}")
        ],
        "files": sorted(
            {os.readlink(link).partition(":")[0] for link in links.values() if os.path.exists(link)}
            - {"/dev/null"}
        ),
        "root": sorted(os.listdir("/")),
        "interpreter is writable": not os.statvfs("/proc/self/exe").f_flag & os.ST_RDONLY,
    }), file=sys.stderr)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks bots")
def test_a_forked_bot_is_confined_like_a_program_that_bubblewrap_starts():
    bots = [
        bot("a.py", top=SURROUNDINGS),
        program("b.py", SURROUNDINGS + SPEAKS_JSON.replace("see(", "len(")),
    ]
    result = arena.league(bots, tournaments=2, workers=1, **SHORT)
    prints = read_prints(Path(result.out))
    forked, started = (json.loads(prints[name].splitlines()[0]) for name in "ab")
    assert forked.pop("forked") and not started.pop("forked")
    assert forked == started
    assert forked["files"] == ["pipe"] and not forked["apart"]
    assert not forked["interpreter is writable"]


def test_forks_do_not_share_the_state_of_global_random_generators():
    top = "import random, numpy\nprint(random.random(), numpy.random.random())"
    result = arena.league([bot("a.py", top=top), "call"], tournaments=2, workers=1, **SHORT)
    numbers = read_prints(Path(result.out))["a"].split()
    assert len(set(numbers)) == len(numbers) == 4


@pytest.mark.parametrize(
    "source",
    [
        "import mmap; NOTES = mmap.mmap(-1, 4096)",
        "NOTES = open(__file__)",
        "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()",
        "",
    ],
)
def test_no_bot_is_forked_from_a_process_that_would_share_state_with_it(source):
    write("library.py", source)
    server = ForkServer(["library"], {"PYTHONPATH": os.getcwd()}, ())
    server.close()
    assert server.ready == (not source)
