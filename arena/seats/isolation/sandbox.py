"""A bubblewrap sandbox: no network, no other processes, and no files but the system's, Python's
and the bot's own."""

import glob
import importlib.util
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.errors import InputError
from arena.wording import printable

ROOT = "/bot"  # where the copy of the bot's files is
PACKAGES = "/packages"  # and where its own installed requirements are
SCRATCH = "/tmp"
IN_MEMORY = (SCRATCH, "/dev/shm")
PAGE = 2**16  # the most that a file is rounded up to in those
USER = "bot"
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# PyTorch and ONNX Runtime read these to choose their code, and warn or fail without them.
PROCESSORS = ("/sys/devices/system/cpu", "/sys/devices/system/node")
# Not all of /etc, which holds secrets.
SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "mono", "R", "perl", "python3*")
OPTIONS = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
READ_ONLY_SYSTEM = ("bwrap", *OPTIONS, "--ro-bind", "/", "/", "--proc", "/proc")
NOT_INSTALLED = "bubblewrap is not installed"


def _error(*options: str) -> str:
    """Try to make a sandbox with these options, and return bubblewrap's error if it fails."""
    line = [*READ_ONLY_SYSTEM, *options, "true"]
    try:
        done = subprocess.run(line, capture_output=True, timeout=30, text=True, errors="replace")
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.returncode == 0:
        return ""
    return printable(" ".join(done.stderr.split())) or f"exit status {done.returncode}"


@cache
def why_missing() -> str:
    """Return why no sandbox can be made, or "" if one can."""
    if not shutil.which("bwrap"):
        return NOT_INSTALLED
    error = _error()
    return error and f"bubblewrap is installed, but cannot make a sandbox ({error})"


def _remedy(reason: str) -> str:
    if reason == NOT_INSTALLED:
        return "On Linux, install it, as with `sudo apt install bubblewrap`."
    return (
        "It needs user namespaces. On Ubuntu 24.04 and later, allow them with "
        "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap an AppArmor "
        "profile; docs/isolation.md has one, and the remedies for containers and other systems."
    )


def require(isolate: bool = True, sandbox: bool = True) -> None:
    """Raise an InputError unless bots will be sandboxed, given these options and this machine."""
    if not (isolate and sandbox):
        other = "--no-sandbox" if isolate else "--trusted"
        raise InputError(f"--require-sandbox cannot be combined with {other}")
    if reason := why_missing():
        raise InputError(f"a sandbox is required, and {reason}. {_remedy(reason)}")


@cache
def warn_once(reason: str) -> None:
    """Warn that bots are not sandboxed, once for each reason."""
    if reason:
        print(
            f"Warning: {reason}, so bots can use the network and read any file that you can, "
            f"the seed and each other's code among them. {_remedy(reason)} "
            "With --require-sandbox, a league refuses to play like this.",
            file=sys.stderr,
        )


@cache
def _supports(*options: str) -> bool:
    return not _error(*options)


def tmpfs(path: str, size: int) -> list[str]:
    """Return the options that make a folder in memory, capped if bubblewrap can (since 0.7)."""
    capped = _supports("--size", str(PAGE), "--tmpfs", SCRATCH)
    return [*(("--size", str(size)) if capped else ()), "--tmpfs", path]


def account_files() -> list[tuple[str, str]]:
    """Return the path and text of the files that name the bot's user, which PyTorch looks up."""
    user, group = os.getuid(), os.getgid()
    return [
        ("/etc/passwd", f"{USER}:x:{user}:{group}::{SCRATCH}:/bin/sh\n"),
        ("/etc/group", f"{USER}:x:{group}:\n"),
    ]


@cache
def python_folders() -> list[str]:
    """Return the folders of the interpreter, its packages and our own packages."""
    folders = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    folders += [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    for package in ("arena", "arena_agents", "arena_configs"):
        spec = importlib.util.find_spec(package)
        folders += (spec and spec.submodule_search_locations) or []
    # Each link on the way to the real interpreter.
    link = sys.executable
    while os.path.islink(link):
        link = os.path.normpath(os.path.join(os.path.dirname(link), os.readlink(link)))
        folders.append(link)
    return [os.path.abspath(folder) for folder in folders]


def is_system(path: Path) -> bool:
    """Return whether every sandbox shows a path. /usr/src, where containers work, is left out."""
    places = (*SYSTEM, *python_folders())
    return any(map(path.is_relative_to, places)) and not path.is_relative_to("/usr/src")


def _holds_any(folder: str, paths: Iterable[str]) -> bool:
    return any(Path(path).is_relative_to(os.path.realpath(folder)) for path in paths)


def import_path(private: Iterable[str]) -> list[str]:
    """Return the folders of PYTHONPATH that hold no private path."""
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return [os.path.abspath(folder) for folder in folders if not _holds_any(folder, private)]


def _installs(programs: Iterable[str], private: Iterable[str]) -> list[str]:
    """Return the paths that the programs need, including the folder above a `bin`."""
    folders = []
    for found in filter(None, map(shutil.which, programs)):
        for path in {Path(found).absolute(), Path(found).resolve()}:
            above = str(path.parent.parent)
            whole = path.parent.name in ("bin", "shims")
            too_much = _holds_any(above, [*private, os.path.expanduser("~/.local/share")])
            folders.append(above if whole and not too_much else str(path))
    return folders


def _mounts(shown: Iterable[str], private: Iterable[str]) -> list[str]:
    """Return the bubblewrap arguments that show some paths and hide the private ones.

    Outer paths come first, so that a private folder inside a shown one is covered, and a shown one
    inside that is shown again.
    """
    shown = {path for path in shown if os.path.exists(path) and path != "/"}
    mounts = {path: ["--ro-bind", path, path] for path in shown}
    for folder in shown:
        real = os.path.realpath(folder)
        for path in private:
            if path.startswith(real + "/"):
                inside = folder + path.removeprefix(real)
                cover = ["--ro-bind", os.devnull, inside]
                if os.path.isdir(path):
                    cover = ["--tmpfs", inside]
                mounts.setdefault(inside, cover)
    words: list[str] = []
    sealed: list[str] = []
    for path in sorted(mounts):
        outer = [other for other in mounts if path.startswith(other + "/")]
        if not outer or (path in shown) != (max(outer, key=len) in shown):
            words += mounts[path]
            if mounts[path][0] == "--tmpfs":  # or it would hold files that no limit counts
                sealed += ["--remount-ro", path]
    return words + sealed


@cache
def _system_mounts(
    programs: tuple[str, ...], private: tuple[str, ...], present: tuple[str, ...]
) -> list[str]:
    """Return the mounts that all sandboxes for these programs share.

    `present` are the private paths that exist: the result folder does not at first.
    """
    settings = [path for name in SETTINGS for path in glob.glob(f"/etc/{name}")]
    shown = [*SYSTEM, *PROCESSORS, *settings, *python_folders(), *import_path(private)]
    return _mounts([*shown, *_installs(programs, private)], present)


def command_prefix(
    programs: tuple[str, ...],
    private: tuple[str, ...],
    memory: int,
    own_mounts: Iterable[str],
    working_folder: str,
) -> list[str]:
    """Return the words that run a command in a sandbox which has these programs.

    Each of its folders in memory can hold `memory` bytes.
    """
    # In a user namespace of its own, a bot could mount a folder that no limit counts (since 0.8).
    no_nesting = ("--unshare-user", "--disable-userns")
    return [
        *("bwrap", *OPTIONS, *(no_nesting if _supports(*no_nesting) else ())),
        *("--proc", "/proc", "--dev", "/dev"),
        *(word for folder in IN_MEMORY for word in tmpfs(folder, memory)),
        *_system_mounts(programs, private, tuple(filter(os.path.exists, private))),
        *own_mounts,
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", working_folder, "--"),
    ]
