"""Reading a folder or an archive into memory.

Nothing is extracted to disk here. Every name is checked first, and links become copies or are left
out, so the files that come back can safely be written anywhere.
"""

import gzip
import io
import os
import posixpath
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, brief
from arena.seats.lineup.bot_files import MAX_BYTES, MAX_FILES

Files = dict[str, bytes]  # by path inside the submission, with forward slashes

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
# What operating systems, editors and tools leave behind.
CLUTTER: tuple[str, ...] = ("__MACOSX", "__pycache__", ".DS_Store", "Thumbs.db", "desktop.ini")
CLUTTER += (".git", ".idea")
CLUTTER += (".vs", ".vscode", ".ipynb_checkpoints", ".mypy_cache", ".pytest_cache", ".ruff_cache")
KEEP = ".keep"  # an empty file that stands for an empty folder, such as one for a bot's logs
MAX_LISTED = 10 * MAX_FILES  # names, with those that are left out
MAX_PATH_BYTES, MAX_NAME_BYTES, MAX_DEPTH = 700, 255, 50
MAX_LINK_BYTES = 4096
DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile)


class Member(NamedTuple):
    """A file or a link that a folder or an archive lists."""

    name: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    link: str | None = None  # its target, relative to the folder that the link is in


def is_clutter(name: str) -> bool:
    """Return whether a file or folder of this name is never part of a bot."""
    return name in CLUTTER or name.startswith("._")


def _too_large() -> InputError:
    return InputError(
        f"it is too large; the limit is {MAX_FILES:,} files and {MAX_BYTES // 2**20} MB, unpacked"
    )


def _escapes(name: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:/", name)) or posixpath.normpath(name).split("/")[0] == ".."


def _checked_name(name: str) -> str:
    """Return a name with forward slashes, and with accents composed as editors write them."""
    name = unicodedata.normalize("NFC", name.replace("\\", "/"))
    if _escapes(name):
        raise InputError(f"the name {brief(name)} escapes its folder")
    path = posixpath.normpath(name).encode(errors="surrogateescape")
    parts = path.split(b"/")
    too_long = len(path) > MAX_PATH_BYTES or max(map(len, parts)) > MAX_NAME_BYTES
    if too_long or len(parts) > MAX_DEPTH or b"\0" in path or path == b".":
        raise InputError(f"{brief(name)} cannot be a file's name")
    return posixpath.normpath(name)


def _is_foreign(names: Iterable[str]) -> bool:
    """Return whether a folder with these names in it is a Python environment or a result folder."""
    names = set(names)
    return bool(names & {"pyvenv.cfg", "conda-meta"}) or names >= {"run.json", "entries"}


def _without_clutter(members: dict[str, Member]) -> dict[str, Member]:
    children: dict[tuple[str, ...], set[str]] = {}
    paths = {name: tuple(name.split("/")) for name in members}
    for parts in paths.values():
        for depth, part in enumerate(parts):
            children.setdefault(parts[:depth], set()).add(part)
    if both := [name for name, parts in paths.items() if parts in children]:
        raise InputError(f"{brief(both[0])} is both a file and a folder")
    foreign = {folder for folder, names in children.items() if folder and _is_foreign(names)}
    return {
        name: members[name]
        for name, parts in paths.items()
        if not any(is_clutter(part) or parts[:depth] in foreign for depth, part in enumerate(parts))
    }


def _read_members(listing: Iterable[Member]) -> Files:
    """Check a listing's names and sizes, and only then read its files."""
    members: dict[str, Member] = {}
    for count, member in enumerate(listing):
        if count >= MAX_LISTED:
            raise _too_large()
        members[_checked_name(member.name)] = member
    members = _without_clutter(members)
    files: dict[str, Member] = {}
    for name, member in sorted(members.items()):
        if member.link is not None:
            target = posixpath.join(posixpath.dirname(name), member.link)
            if _escapes(target):
                raise InputError(f"the link {brief(name)} escapes its folder")
            member = members.get(posixpath.normpath(target), member)
        if member.link is None:
            files[name] = member
    if len(files) > MAX_FILES or sum(member.size for member in files.values()) > MAX_BYTES:
        raise _too_large()
    return {name: member.read() for name, member in files.items()}


def _with_empty_folders(files: list[Member], folders: list[str]) -> list[Member]:
    """Add a placeholder for each of an archive's folders that holds nothing."""
    folders = [name.replace("\\", "/").rstrip("/") for name in folders]
    names = [*folders, *(member.name.replace("\\", "/") for member in files)]
    parents = set(map(posixpath.dirname, names))
    return files + [Member(f"{name}/{KEEP}") for name in folders if name not in parents]


def _read_file(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _raise(error: OSError) -> None:
    raise error


def _folder_members(folder: Path) -> Iterator[Member]:
    """List a folder. Links to anything but its own files are left out, and so are devices."""
    root = folder.resolve()
    for parent, subfolders, names in os.walk(root, onerror=_raise):
        inside = Path(parent).relative_to(root)
        if inside.parts and _is_foreign([*subfolders, *names]):
            subfolders.clear()
            continue
        if inside.parts and not subfolders and not names:
            yield Member((inside / KEEP).as_posix())
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        for name in names:
            path = Path(os.path.realpath(os.path.join(parent, name)))
            if path.is_relative_to(root) and os.path.isfile(path):
                size = path.stat().st_size
                yield Member((inside / name).as_posix(), size, partial(_read_file, path, size))


def read_folder(folder: Path) -> Files:
    """Return a folder's files, or raise an InputError that names the cause."""
    try:
        return _read_members(_folder_members(folder))
    except OSError as error:
        name = os.path.basename(error.filename or folder)
        raise InputError(f"cannot read {brief(name)}: {error.strerror}") from None


def _read_zip(data: bytes) -> Files:
    try:  # macOS writes names in UTF-8 without saying so
        archive = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(data))

    def read(info: zipfile.ZipInfo, size: int) -> bytes:
        if info.flag_bits & 1:
            raise InputError("it has a password; zip it again without one")
        # Python can bound what these two methods unpack to, whatever size the archive claims.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is compressed in an unusual way; zip it again with Deflate")
        with archive.open(info) as file:
            return file.read(size)

    files, folders = [], []
    for info in archive.infolist():
        if info.filename.endswith(("/", "\\")):
            folders.append(info.filename)
        elif stat.S_ISLNK(info.external_attr >> 16):
            files.append(Member(info.filename, link=os.fsdecode(read(info, MAX_LINK_BYTES))))
        else:
            files.append(Member(info.filename, info.file_size, partial(read, info, info.file_size)))
        if len(files) + len(folders) > MAX_LISTED:
            raise _too_large()
    return _read_members(_with_empty_folders(files, folders))


def _read_tar(data: bytes) -> Files:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large()

    def read(info: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(info)
        return file.read() if file else b""

    files, folders = [], []
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for info in archive:
            if info.isdir():
                folders.append(info.name)
            elif info.issym():
                files.append(Member(info.name, link=info.linkname))
            elif info.islnk():  # a hard link's target is relative to the top of the archive
                up = "../" * _checked_name(info.name).count("/")
                files.append(Member(info.name, link=posixpath.join(up, info.linkname)))
            elif info.isfile():
                files.append(Member(info.name, max(info.size, 0), partial(read, info)))
            if len(files) + len(folders) > MAX_LISTED:
                raise _too_large()
        return _read_members(_with_empty_folders(files, folders))


def read_archive(name: str, data: bytes) -> Files:
    """Return the files of a zip or tar archive, or raise an InputError that names the cause."""
    is_zip = name.lower().endswith(".zip")
    try:
        return _read_zip(data) if is_zip else _read_tar(data)
    except InputError:
        raise
    except (*DAMAGE, tarfile.TarError, RecursionError, OverflowError) as error:
        kind = "zip" if is_zip else "tar"
        raise InputError(f"it is damaged, or is not a {kind} archive ({error})") from None
