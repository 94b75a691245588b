"""The disk cache of compiled code.

Numba's own cache looks only at a function's own file, and so runs stale code when a callee
changes. Here a file's name holds a hash of all that is built into it (see `dependencies`), and
files appear atomically, so any number of processes and installs can share the folder.
"""

import contextlib
import hashlib
import os
import pickle
import re
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

PACKAGE = Path(__file__).parents[1]
KEEP_SECONDS = 30 * 24 * 3600


@cache
def compiler_key() -> bytes:
    """Return a hash of what all compiled code depends on: the processor, the libraries' versions,
    and the source of this package and of `arena.bot`, the only one that it imports."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    settings = (versions, processor, numba.config.BOUNDSCHECK, int(numba.config.OPT))
    sources = sorted([*PACKAGE.glob("jit/*.py"), *PACKAGE.glob("bot/*.py")])
    return hashlib.sha256(
        b"".join([repr(settings).encode(), *map(Path.read_bytes, sources)])
    ).digest()


@cache
def folder() -> Path | None:
    """Return the first that is writable of ARENA_CACHE, the user's cache and a temporary folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    user = os.getuid() if hasattr(os, "getuid") else None
    choices = (
        os.environ.get("ARENA_CACHE"),
        os.path.join(home, "poker-arena"),
        os.path.join(tempfile.gettempdir(), f"poker-arena-{user}"),
    )
    for choice in filter(None, choices):
        with contextlib.suppress(OSError, RuntimeError):
            path = Path(choice).expanduser()
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
            # These files are code: in a shared folder, somebody else could have planted them.
            if choice is not choices[-1] or user in (None, path.stat().st_uid):
                return path
    return None


def file_for(name: str, key: str) -> Path | None:
    place = folder()
    return place and place / f"{re.sub(r'[^A-Za-z0-9_.]', '_', name)[-80:]}-{key[:32]}.kernel"


def load(name: str, key: str) -> Any:
    """Return the compiled function, or None if its file is missing or damaged."""
    path = file_for(name, key)
    try:
        stored = path.read_bytes() if path else b""
    except OSError:
        return None
    checksum, body = stored[:32], stored[32:]
    if hashlib.sha256(body).digest() != checksum:
        return None
    rtsys.initialize(cpu_target.target_context)
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(body))


def save(name: str, key: str, compiled: Any) -> None:
    """Store a compiled function, and delete the files that have long gone unused."""
    path = file_for(name, key)
    if path is None or compiled.library.has_dynamic_globals:  # those are addresses in this process
        return
    body = serialize.dumps(compiled._reduce())
    with contextlib.suppress(OSError):  # a full disk only costs the next run its head start
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".kernel", delete=False) as file:
            file.write(hashlib.sha256(body).digest() + body)
        os.replace(file.name, path)
        for old in path.parent.glob("*.kernel"):
            if time.time() - max(old.stat().st_atime, old.stat().st_mtime) > KEEP_SECONDS:
                old.unlink()


@cache
def announce_compiling() -> None:
    print("Compiling for this machine. Later runs skip this wait.", file=sys.stderr, flush=True)
