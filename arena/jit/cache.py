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


def _is_writable(path: Path) -> bool:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError:
        return False
    return True


@cache
def folders() -> tuple[list[Path], Path | None]:
    """Return the folders to read, and the one to write.

    That is the first writable one of ARENA_CACHE, the user's cache and a temporary folder. Those
    before it are still read, since a container's image may hold a cache that is read-only.
    """
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    user = os.getuid() if hasattr(os, "getuid") else None
    read_only: list[Path] = []
    for choice in filter(None, (os.environ.get("ARENA_CACHE"), os.path.join(home, "poker-arena"))):
        with contextlib.suppress(RuntimeError):  # there is no home folder
            path = Path(choice).expanduser()
            if _is_writable(path):
                return [path, *read_only], path
            read_only.append(path)
    with contextlib.suppress(OSError):  # there is no temporary folder
        path = Path(tempfile.gettempdir(), f"poker-arena-{user}")
        # These files are code: in a shared folder, somebody else could have planted them.
        if _is_writable(path) and user in (None, path.stat().st_uid):
            return [path, *read_only], path
    return read_only, None


def _file_name(name: str, key: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_.]', '_', name)[-80:]}-{key[:32]}.kernel"


def find(name: str, key: str) -> Path | None:
    """Return a compiled function's file, or None if there is none that can be read."""
    paths = (folder / _file_name(name, key) for folder in folders()[0])
    return next((path for path in paths if os.access(path, os.R_OK)), None)


def load(name: str, key: str) -> Any:
    """Return the compiled function, or None if its file is missing or damaged."""
    path = find(name, key)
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
    folder = folders()[1]
    if folder is None or compiled.library.has_dynamic_globals:  # addresses in this process
        return
    body = serialize.dumps(compiled._reduce())
    with contextlib.suppress(OSError):  # a full disk only costs the next run its head start
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".kernel", delete=False) as file:
            file.write(hashlib.sha256(body).digest() + body)
        # Whoever may enter the folder may read the file: an image is often run by another user.
        os.chmod(file.name, 0o644)
        os.replace(file.name, folder / _file_name(name, key))
        for old in folder.glob("*.kernel"):
            if time.time() - max(old.stat().st_atime, old.stat().st_mtime) > KEEP_SECONDS:
                old.unlink()
