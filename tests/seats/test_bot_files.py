"""A bot's files: on Windows' drives, and as release 0.1.0 listed them."""

import hashlib
import json
import ntpath
from pathlib import Path

import pytest

import arena
from arena.seats.lineup.bot_files import BotFiles
from arena.seats.lineup.program import PYTHON, Program

BOT = """
import arena
# The idea is from "notes.txt".
class Mine(arena.Agent):
    def act(self, view):
        return arena.Action.all_in()
"""


def test_a_bot_on_another_drive_has_digests(monkeypatch):
    contents = {r"D:\bots\mine.py": b"1", r"C:\work\bots\other.py": b"2"}
    files = BotFiles(tuple(contents), working_folder=r"C:\work", contents=contents)
    with monkeypatch.context() as patch:
        patch.setattr("os.path.relpath", ntpath.relpath)
        assert list(files.digests()) == [r"D:\bots\mine.py", r"bots\other.py"]


@pytest.mark.parametrize("folder", [r"D:\bots", r"\\server\share\bots"])
def test_a_cluster_unpacks_files_from_windows(folder, tmp_path):
    contents = {rf"{folder}\mine.py": b"bot", rf"{folder}\data\ranges.txt": b"AA"}
    root = tmp_path / "job"
    BotFiles(tuple(contents), working_folder=r"C:\work", contents=contents).unpack(str(root))
    source = Program(PYTHON, (rf"{folder}\mine.py:Mine",)).source_under(str(root))
    main = Path(source.removesuffix(":Mine"))
    assert list(tmp_path.iterdir()) == [root] and main.read_bytes() == b"bot"
    assert (main.parent / "data" / "ranges.txt").read_bytes() == b"AA"


def test_a_file_that_the_first_release_found_in_a_comment_is_no_change():
    Path("mine.py").write_text(BOT)
    Path("notes.txt").write_text("shove")
    options = {"tournaments": 3, "keep": 0, "out": "out", "workers": 1, "progress": False}
    first = arena.run(["mine.py", "call"], "heads-up", seed=1, **options)
    summary = json.loads(Path("out/run.json").read_text())
    summary["bot_files"]["mine"]["notes.txt"] = hashlib.sha256(b"shove").hexdigest()

    def resume():
        Path("out/run.json").write_text(json.dumps(summary))
        return arena.run(["mine.py", "call"], "heads-up", resume=True, **options)

    assert resume().fingerprint == first.fingerprint
    Path("out/run.json").write_text(json.dumps(summary))
    again = arena.replay("out", 2)
    assert again.matches and not again.changes
    Path("notes.txt").unlink()
    with pytest.raises(arena.InputError, match=r"notes\.txt of the bot 'mine' changed"):
        resume()
