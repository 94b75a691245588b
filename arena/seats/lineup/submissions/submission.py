"""Opening a submission: its team's name, its files, and how to build and run it."""

import codecs
import hashlib
import os
import posixpath
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from arena.charts.chart_file import ChartFile
from arena.errors import InputError
from arena.seats.lineup.bot_files import (
    MAX_SCANNED,
    BotFiles,
    find_bot_files,
    from_utf_16,
    path_under,
    read_bot_file,
    relative_path,
)
from arena.seats.lineup.chart_bot import Chart, ChartSpec
from arena.seats.lineup.program import PYTHON
from arena.seats.lineup.registry import FILE, NPZ, installed, is_house, policy_file
from arena.seats.lineup.spec import COMMAND_PREFIXES
from arena.seats.lineup.submissions.bot_toml import (
    BOT_TOML,
    BotToml,
    read_bot_toml,
    requirements_of,
    text_of,
)
from arena.seats.lineup.submissions.main_file import (
    CPP,
    JAVA,
    PROGRAMS,
    C,
    is_aside,
    is_python_program,
    main_file,
    narrowed,
    suffix_of,
)
from arena.seats.lineup.submissions.recipe import (
    HEADERS,
    MAKE,
    MAKEFILES,
    PROGRAM,
    Recipe,
    command_words,
    recipe_for_file,
    recipe_for_spec,
)
from arena.seats.lineup.submissions.unpack import ARCHIVES, Files, read_archive, read_folder
from arena.text_files import decode_text

MAX_CHOSEN_NAME = 60  # characters
ELF, MACH_O = b"\x7fELF", b"\xcf\xfa\xed\xfe"  # how programs for Linux and for macOS start
_QUOTED = re.compile(rb"""["']([^"'\n\0]{1,200})["']""")
_PUBLIC_CLASS = re.compile(rb"^public (?:final )?class (\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    """A submission that has been read into memory. None of its code has been run."""

    chosen_name: str  # from its bot.toml, or ""
    import_folder: str  # from which its own packages and modules can be imported
    bot_files: BotFiles
    recipe: Recipe
    chart: Chart | None  # rules that decide before the recipe's bot is asked
    requirements: tuple[str, ...]

    @property
    def has_own_code(self) -> bool:
        """Whether it is anything but a house bot or a `.npz` policy, with or without a chart."""
        if self.recipe.protocol != PYTHON or self.recipe.build:
            return True
        return not is_house(self.recipe.words[0]) and policy_file(self.recipe.words[0]) != NPZ

    def python_source(self, root: str = "") -> str:
        """Return the spec's source for a Python bot or a policy, with its files under `root`."""
        (source,) = self.recipe.words
        file = FILE.fullmatch(source)
        is_file = self.bot_files.holds(file[1] if file else source)
        path = posixpath.normpath(posixpath.join(self.bot_files.working_folder, source))
        return path_under(root, path) if is_file else source


def is_submission(source: object) -> bool:
    """Return whether a spec's source is a folder, an archive, or a program's source file."""
    if not isinstance(source, str) or source.startswith(COMMAND_PREFIXES):
        return False
    if source.lower().endswith((*ARCHIVES, *PROGRAMS, ".jar")) or _is_bot_toml(source):
        return True
    if os.path.isdir(source):
        return source not in installed() and source.lower() not in installed()
    try:
        is_python = suffix_of(source) == ".py"
        return is_python and is_python_program(from_utf_16(read_bot_file(Path(source))))
    except InputError:
        return False


def _is_bot_toml(path: str) -> bool:
    return os.path.basename(path).lower() in (BOT_TOML, f"{BOT_TOML}.txt")  # as Notepad saves it


def submission_path(source: str) -> Path:
    """Return the absolute path of what was handed in. A `bot.toml` stands for its folder."""
    path = Path(os.path.abspath(source))
    return path.parent if _is_bot_toml(source) and path.is_file() else path


def team_name(path: Path) -> str:
    """Return the name of a folder, or that of an archive or a file without its suffix."""
    name = path.name if path.is_dir() else re.sub(r"(?i)\.tar$", "", path.stem)
    return unicodedata.normalize("NFC", name.strip() or path.name.strip() or "unnamed")


def _usable_name(name: str) -> str:
    """Return a team's own choice of name, without the marks that paths and specs use."""
    plain = "".join(c if c.isprintable() and c not in "/\\," else " " for c in name)
    return unicodedata.normalize("NFC", " ".join(plain.split()))[:MAX_CHOSEN_NAME].strip()


def _inside(files: Files, folder: str) -> Files:
    prefix = posixpath.join(folder, "")
    return {name[len(prefix) :]: data for name, data in files.items() if name.startswith(prefix)}


def _read(path: Path, all_mains: set[Path]) -> tuple[Path, Files]:
    """Return the folder that a submission's files lie under, and those files."""
    if path.is_dir():
        files = read_folder(path)
    elif path.name.lower().endswith(ARCHIVES):
        files = read_archive(path.name, read_bot_file(path))
    else:
        main = {path.name: read_bot_file(path)}
        contents = find_bot_files([path], all_mains).loaded().contents
        named = {Path(name).relative_to(path.parent).as_posix(): d for name, d in contents.items()}
        return path.parent, main | named
    # A course's website puts each team's archive in a folder, or in an archive of its own.
    archives = [name for name in files if name.lower().endswith(ARCHIVES)]
    has_code = any(suffix_of(name) in (".py", *PROGRAMS) or _is_bot_toml(name) for name in files)
    if len(archives) == 1 and not has_code:
        return path / archives[0], read_archive(archives[0], files[archives[0]])
    return path, files


def _for_compilers(name: str, data: bytes) -> bytes:
    """Return a source file in UTF-8, if its encoding is one that only Windows compiles."""
    if suffix_of(name) in JAVA:
        with suppress(InputError):  # the compiler will say what is wrong
            return decode_text(Path(name), data).encode()
    return from_utf_16(data) if suffix_of(name) in (".py", *PROGRAMS, *HEADERS) else data


def _for_this_system(files: Files) -> Files:
    """Return the files with the repairs that `sh`, `make` and the compilers need."""
    repaired = {}
    for name, data in files.items():
        data = _for_compilers(name, data)
        text = data.removeprefix(codecs.BOM_UTF8)
        is_makefile = posixpath.basename(name) in MAKEFILES
        if is_makefile or suffix_of(name) in (".sh", ".mk") or text.startswith(b"#!"):
            data = data if b"\0" in data else text.replace(b"\r\n", b"\n")
        elif suffix_of(name) in JAVA and (public := _PUBLIC_CLASS.search(data)):
            # Java wants the file named after its class, and the organiser after its team.
            proper = posixpath.join(posixpath.dirname(name), f"{public[1].decode()[:200]}.java")
            name = name if proper in files or proper in repaired or is_aside(name) else proper
        repaired[name] = data
    return repaired


def _outermost_bot_toml(files: Files) -> str | None:
    """Return the path of the outermost `bot.toml`, or None if there is none."""
    names = narrowed(list(filter(_is_bot_toml, files)), lambda name: not is_aside(name))
    names.sort(key=lambda name: name.count("/"))
    if len(names) > 1 and names[0].count("/") == names[1].count("/"):
        raise InputError(f"it holds both {names[0]} and {names[1]}; hand in one bot")
    return names[0] if names else None


def _starting_folder(main: str, files: Files) -> str:
    """Return the folder that a bot's authors ran it from, which is its own or one above it.

    It is the one with the Makefile, or else the one from which most of the paths in its code exist.
    """
    parts = main.split("/")[:-1]
    folders = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    if any(suffix_of(name) in C + CPP for name in files):
        for folder in reversed(folders):
            if any(posixpath.join(folder, name) in files for name in MAKEFILES):
                return folder
    code = [data for name, data in files.items() if suffix_of(name) == suffix_of(main)]
    texts = {os.fsdecode(text) for data in code for text in _QUOTED.findall(data, 0, MAX_SCANNED)}
    paths = {*files, *map(posixpath.dirname, files)} - set(folders)

    def paths_found(folder: str) -> int:
        return sum(posixpath.normpath(posixpath.join(folder, text)) in paths for text in texts)

    return max(folders, key=paths_found)


def _seen_from(folder: str, name: str) -> str:
    return posixpath.relpath(f"/{name}", f"/{folder}")


def _recipe(toml: BotToml, files: Files, main: str) -> Recipe:
    recipe = recipe_for_spec(toml.run, files) if toml.run else recipe_for_file(main, files)
    if toml.build is not None:
        build = command_words("build", toml.build)
        if recipe.words in ((), (PROGRAM,)):  # C or C++, whose program the team's build names
            if not build:
                raise InputError(f'{BOT_TOML} has no build, so it needs a run, such as "./bot"')
            recipe = replace(recipe, words=())
        return replace(recipe, build=MAKE if build == ("make",) else build)
    runs_binary = recipe.words[:1] and recipe.words[0].startswith("./")
    if toml.run and runs_binary and not recipe.build and any(name in files for name in MAKEFILES):
        return replace(recipe, build=MAKE)
    return recipe


def runnable_files(contents: dict[str, bytes]) -> frozenset[str]:
    """Return the paths of programs and scripts. Archives often lose the mark that says so."""
    return frozenset(
        path
        for path, data in contents.items()
        if data.startswith((b"#!", ELF, MACH_O)) or path.endswith(".sh")
    )


def _with_chart(recipe: Recipe, files: Files, folder: Path) -> tuple[Recipe, Chart | None]:
    """If the bot is a chart, return the recipe of its base, and its rules."""
    if recipe.protocol != PYTHON or suffix_of(name := recipe.words[0]) != ".csv":
        return recipe, None
    file = ChartFile(relative_path(str(folder / name)), text_of(name, files[name]))
    read = ChartSpec.read(file, recipe.params)
    params = dict(read.base)
    base = recipe_for_spec(params.pop("bot"), files)
    return replace(base, params=base.params | params), read.chart


def _digests(files: Files, main: str) -> dict[str, str]:
    """Return each file's hash. A single file is named after its team, so that name is left out."""
    return {
        f"bot{suffix_of(name)}" if name == main else name: hashlib.sha256(data).hexdigest()
        for name, data in files.items()
    }


def open_submission(path: Path, all_mains: set[Path]) -> Submission:
    """Read a submission, or raise an InputError that says what is wrong with it.

    `all_mains` are the paths of the whole line-up's bots, which a single file may not take along.
    """
    root, files = _read(path, all_mains)
    files, is_one_file = _for_this_system(files), root == path.parent
    toml_file = None if is_one_file else _outermost_bot_toml(files)
    toml = read_bot_toml(files[toml_file]) if toml_file else BotToml()
    main = (
        "" if toml.run else next(iter(files)) if is_one_file else main_file(files, team_name(path))
    )
    folder = posixpath.dirname(toml_file) if toml_file else _starting_folder(main, files)
    nearby = {_seen_from(folder, name): data for name, data in files.items()}
    recipe = _recipe(toml, nearby, _seen_from(folder, main))
    recipe, chart = _with_chart(recipe, nearby, root / folder)
    if recipe.protocol != PYTHON and set(recipe.params) - {"stream"}:
        raise InputError(f"{BOT_TOML}: a program takes no parameters; give them in its command")
    top = posixpath.commonpath([posixpath.dirname(name) for name in files])  # inside any wrapping
    contents = {posixpath.join(root.as_posix(), name): data for name, data in files.items()}
    bot_files = BotFiles(
        paths=tuple(contents),
        working_folder=(root / folder).as_posix(),
        contents=contents,
        runnable=runnable_files(contents),
        is_submission=True,
        handed_in=_digests(_inside(files, top), main if is_one_file else ""),
    )
    requirements = requirements_of(toml, _inside(files, top) | nearby)
    name = _usable_name(toml.name)
    imports = (root / (folder if toml_file else top)).as_posix()
    return Submission(name, imports, bot_files, recipe, chart, requirements)
