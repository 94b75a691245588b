"""A bot's own files: what its sandbox holds, what a cluster is sent, and what resuming checks.

They are found without running the bot. They are its main files, and then whatever those name, in
their own folder or below it: modules, data files and folders.
"""

import ast
import codecs
import hashlib
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from textwrap import dedent

from arena.errors import InputError, brief, did_you_mean

MAX_BYTES, MAX_FILES = 512 * 2**20, 20_000
MAX_SCANNED = 2**20  # bytes of a file in which to look for names
MAX_NAME = 200  # characters in a string that could name a file
SOURCES: tuple[str, ...] = (
    "",
    ".py",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".sh",
    ".rb",
    ".pl",
    ".lua",
    ".r",
    ".jl",
)
SOURCES += (".c", ".cpp", ".cc", ".cxx", ".h", ".hpp", ".java")
FOREIGN_FOLDER_MARKS = ("run.json", "pyvenv.cfg")  # mark a result folder and a virtual environment

_QUOTED = re.compile(r"""(?=["'`]([^"'`\n\0]{1,200})["'`])""")
_WORD = re.compile(r"[\w./-]{1,200}")


def relative_path(path: str, folder: str = os.curdir) -> str:
    """Return a path relative to a folder, or as it is if Windows has it on another drive."""
    try:
        return os.path.relpath(path, folder)
    except ValueError:
        return path


def path_under(root: str, path: str) -> str:
    """Return where an absolute path is unpacked under `root`. Other text is returned as it is.

    The path may be from another system, in which case a Windows drive becomes a folder.
    """
    windows = PureWindowsPath(path)
    if path.startswith("/"):
        return root + path
    if root and windows.is_absolute():
        return "/".join([root, re.sub(r"\W", "_", windows.drive), *windows.parts[1:]])
    return path


@dataclass(frozen=True)
class BotFiles:
    """The paths of a bot's files and, once they are loaded, their contents."""

    paths: tuple[str, ...] = ()  # absolute
    source: str = ""  # of a bot that was given as an object
    working_folder: str = ""
    contents: dict[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    runnable: frozenset[str] = frozenset()
    named_from: str = ""  # where its spec's path starts, if that is not its working folder
    # A submission's files are always loaded, and their paths need not exist on any disk.
    is_submission: bool = False
    # A submission's digests, taken before it was built.
    handed_in: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    def loaded(self) -> "BotFiles":
        """Return a copy with the files read, so that editing them later does not change a run."""
        if self.contents or not self.paths:
            return self
        try:
            if len(self.paths) > MAX_FILES or sum(map(os.path.getsize, self.paths)) > MAX_BYTES:
                raise InputError(
                    f"{relative_path(self.paths[0])} and the files that it names are too large; "
                    f"the limit is {MAX_FILES:,} files and {MAX_BYTES // 2**20} MB"
                )
            contents = {path: Path(path).read_bytes() for path in self.paths}
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
        runnable = frozenset(path for path in self.paths if os.access(path, os.X_OK))
        return replace(self, contents=contents, runnable=runnable)

    def unpack(self, root: str) -> None:
        """Write each file to `root` plus its original path, so that relative paths still work."""
        os.makedirs(path_under(root, self.working_folder) or root, exist_ok=True)
        for path, data in self.contents.items():
            copy = Path(path_under(root, path))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            copy.chmod(0o755 if path in self.runnable else 0o644)

    def holds(self, name: str) -> bool:
        """Return whether a path, relative to the working folder, is one of the files."""
        return os.path.normpath(os.path.join(self.working_folder, name)) in self.paths

    def python_sources(self) -> list[str | bytes]:
        code = [data for path, data in self.contents.items() if path.endswith(".py")]
        if any(b"estimate_hole_card_win_rate" in data for data in code):  # of PyPokerEngine
            code.append(b"from arena import equity")
        network = any(path.lower().endswith(".onnx") for path in self.paths)  # it plays as one
        return ["BatchedAgent" * network, dedent(self.source), *code]

    def digests(self) -> dict[str, str]:
        """Return each file's hash by relative path, to tell on resuming whether it has changed."""
        if self.is_submission:
            return self.handed_in
        digests = {"the source": _digest(self.source.encode())} if self.source else {}
        bytes_left = MAX_BYTES  # a trusted bot may name more data than is worth reading
        for path in self.paths:
            try:
                if path in self.contents:
                    digest = _digest(self.contents[path])
                elif (size := os.path.getsize(path)) > bytes_left:
                    digest = f"{size} bytes"
                else:
                    bytes_left -= size
                    digest = _digest(Path(path).read_bytes())
            except OSError:
                continue
            digests[relative_path(path, self.named_from or self.working_folder)] = digest
        return digests


def read_bot_file(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """Return a bot's file as bytes, or raise an InputError that names the cause."""
    try:
        with path.open("rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, max_bytes) + 1)
    except ValueError:
        raise InputError(f"the bot {brief(str(path))} is not a file's name") from None
    except OSError as error:
        nearby = [str(path.with_name(file.name)) for file in path.parent.glob(f"*{path.suffix}")]
        nearby = list(filter(os.path.exists, nearby))  # the path itself may be a broken link
        hint = did_you_mean(str(path), nearby) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"cannot read the bot {path}: {error.strerror}{hint}") from None
    if len(data) > max_bytes:
        raise InputError(f"the bot {path} is too large; the limit is {max_bytes // 2**20} MB")
    return data


def from_utf_16(source: bytes) -> bytes:
    """Return code in UTF-8 if it is in UTF-16, which only Windows tools write and read."""
    is_utf_16 = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return source.decode("utf-16", "replace").encode() if is_utf_16 else source


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def still_has_digest(name: str, digest: str) -> bool:
    """Return whether a file that a result folder lists is still there, unchanged.

    Release 0.1.0 also listed files that a Python bot named only in a comment.
    """
    files = BotFiles((os.path.abspath(name),), working_folder=os.getcwd())
    return os.path.isfile(name) and digest in files.digests().values()


def _names_in_python(source: bytes) -> Iterator[str]:
    """Yield the strings in Python source, and the files and folders that its imports could be."""
    modules: list[str] = []
    try:
        with warnings.catch_warnings(action="ignore"):  # they are shown when the bot is loaded
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Loading the bot reports a real error. But the file may only be longer than we read, or
        # be meant for another version of Python, so any word in it could be a file or a module.
        modules = _WORD.findall(source.decode(errors="replace"))
        yield from modules
    else:
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module:
                modules.append(node.module)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                yield os.fsdecode(node.value)
    for top in {module.strip(".").partition(".")[0] for module in modules}:
        yield from (top, f"{top}.py")


def _names_in(path: Path) -> Iterator[str]:
    """Yield the names in a file that could refer to other files or folders."""
    if path.suffix.lower() not in SOURCES or not path.is_file():
        return
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SCANNED)
    except OSError:
        return
    text = (data := from_utf_16(data)).decode(errors="replace")
    if "\0" in text:  # a compiled program: only a word with a suffix is likely to be a file
        yield from (word for word in set(_WORD.findall(text)) if "." in word.strip("."))
    elif path.suffix == ".py":
        yield from _names_in_python(data)
    else:
        for name in _QUOTED.findall(text):
            yield from (name, name + path.suffix)
        yield from (word.lstrip("/") for word in _WORD.findall(text) if "." in word)
        for header in re.findall(r'#\s*include\s*"([^"\n]+)\.h(?:pp)?"', text):
            yield from (f"{header}.c", f"{header}.cpp")
        if path.suffix.endswith("js"):
            yield from ("package.json", "node_modules")


class _Search:
    def __init__(self, mains: list[Path], rivals: set[Path]) -> None:
        self.homes = [main if main.is_dir() else main.parent for main in mains]
        self.real_homes = [home.resolve() for home in self.homes]
        self.rivals = rivals - set(mains)
        self.rival_homes = {rival.parent for rival in self.rivals}
        self.stems = {main.stem for main in mains}
        self.found: dict[Path, None] = {}

    def _belongs_to_rival(self, path: Path) -> bool:
        """Return whether a path is another bot's, or is named after one, as `alice.npz` is."""
        if path in self.rivals or path in self.rival_homes:
            return True
        beside = {rival.stem for rival in self.rivals if rival.parent == path.parent}
        named = [s for s in beside | self.stems if re.match(rf"{re.escape(s)}($|[._-])", path.name)]
        return bool(named) and max(named, key=len) not in self.stems

    def _is_barred(self, path: Path) -> bool:
        if path.name.startswith(".") or path.name == "__pycache__" or path.suffix == ".log":
            return True
        return any(
            os.path.exists(path / mark) for mark in FOREIGN_FOLDER_MARKS
        ) or self._belongs_to_rival(path)

    def may_have(self, path: Path) -> bool:
        """Return whether the bot may be given a path. A link's target must be allowed too."""
        for place, homes in ((path, self.homes), (path.resolve(), self.real_homes)):
            home = next((home for home in homes if home in place.parents), None)
            if home is None or any(
                self._is_barred(step) for step in (place, *place.parents) if home in step.parents
            ):
                return False
        return True

    def add(self, main: Path) -> None:
        """Add a main file or folder, and everything that it names, recursively."""
        waiting = [main]
        while waiting and len(self.found) <= MAX_FILES:
            path = waiting.pop()
            if path in self.found:
                continue
            self.found[path] = None
            if path.is_dir():
                named = sorted(path.iterdir()) if os.access(path, os.R_OK) else []
            else:
                names = sorted({name for name in _names_in(path) if 0 < len(name) <= MAX_NAME})
                places = {path.parent, Path.cwd()}
                named = [Path(os.path.normpath(p / name)) for name in names for p in sorted(places)]
            waiting += [p for p in named if os.path.exists(p) and self.may_have(p)]


def beside_main_file(files: BotFiles) -> BotFiles:
    """Move the working folder to that of the main file, where the bot's author ran it.

    It stays where it is if the bot's code has a path that leads from there to its own folder.
    """
    home = os.path.dirname(files.paths[0])
    first_step = Path(relative_path(home, files.working_folder), "file").parts[0]
    for path in files.paths:
        if any(Path(name).parts[:1] == (first_step,) for name in _names_in(Path(path))):
            return files
    return replace(files, working_folder=home, named_from=files.working_folder)


def find_bot_files(mains: Iterable[Path], all_mains: set[Path]) -> BotFiles:
    """Find a bot's files from its main files or folders. `all_mains` are the whole line-up's."""
    mains = list(mains)
    search = _Search(mains, all_mains)
    for main in mains:
        search.add(main)
    paths = tuple(str(path) for path in search.found if path.is_file())
    return BotFiles(paths, working_folder=os.getcwd())
