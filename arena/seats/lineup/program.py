"""A bot that runs in a process of its own, and the ways in which that can go wrong."""

from dataclasses import dataclass, field

from arena.errors import InputError
from arena.seats.lineup.bot_files import BotFiles, path_under

PYTHON, JSON_LINES, ACPC = "python", "cmd", "acpc"


@dataclass(frozen=True)
class Program:
    """Everything needed to start a bot in a process of its own."""

    protocol: str
    words: tuple[str, ...] = ()  # the command; or a Python bot's spec, without its parameters
    pickled: bytes = field(default=b"", repr=False)  # a Python bot that was given as an object
    bot_files: BotFiles = field(default=BotFiles(), compare=False)
    import_folder: str = ""  # where its module is, if that is not installed
    packages: str = ""  # a folder of installed requirements: read-only, and first on PYTHONPATH
    sandbox: bool = False
    private: tuple[str, ...] = ()  # paths that the sandbox must hide, wherever they are
    in_place: bool = False  # trusted: it runs among its own files, with our environment
    submission: str = ""  # the path of the folder, archive or file that was handed in
    build: tuple[str, ...] = ()  # its command. If there are no `words`, it makes the program.
    requirements: tuple[str, ...] = ()
    installs_requirements: bool = False
    build_log: str = field(default="", compare=False, repr=False)
    # `probe_bots` fills in the rest, by starting the bot once before play.
    hooks: frozenset[str] = frozenset()  # which of `buy` and `on_hand_end` it wants
    libraries: tuple[str, ...] = ()  # slow imports of its own, which a fork server does for it
    kernels: dict[str, bytes] = field(default_factory=dict, repr=False)  # its cache of code
    failure: tuple[str, str] | None = None  # why it cannot start, and its standard error

    def source_under(self, root: str) -> str:
        """Return a Python bot's spec, for files that have been unpacked under `root`."""
        return "".join(path_under(root, word) for word in self.words)


class BuildError(InputError):
    """A submission could not be built, or its requirements installed. `log` is what was printed."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


class BotFailure(Exception):
    """A bot's fault. After a `fatal` one its process is out of step, and must be restarted."""

    def __init__(self, kind: str, detail: str, fatal: bool = True) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.fatal = kind, detail, fatal


class Stopped(Exception):
    """The run is being stopped, so the batch is abandoned."""
