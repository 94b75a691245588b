"""Reading submissions: archives, bot.toml, and telling what to build and run. No bot is run."""

import os
import stat
import sys
import tarfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
from handing_in import MAC_CLUTTER, crlf, folder, python_bot, starter, tarred, zipped

import arena
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.player import load_player
from arena.seats.lineup.submissions import unpack
from arena.seats.lineup.submissions.submission import open_submission

BOT, C, JS = python_bot(), starter("bot.c"), starter("bot.js")


def opened(path):
    return open_submission(Path(path).absolute(), set())


def entered(*specs):
    return load_entrants(specs, True, True, Path("results"), forgive=True).players


def zip_link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def test_a_folder_and_its_archives_are_the_same_bot():
    files = {"bot.py": BOT, "data/données.json": "{}", "README.md": "Ours"}
    from_mac = {unicodedata.normalize("NFD", name): data for name, data in files.items()}
    zipped("d/inner.zip", files)
    specs = [
        folder("a", files | {".git/HEAD": "", "venv/pyvenv.cfg": "", "venv/lib/bot.py": BOT}),
        zipped("b.ZIP", from_mac | MAC_CLUTTER, "final/My Bot/"),
        zipped("c.zip", {name.replace("/", "\\"): data for name, data in files.items()}),
        "d/",
        tarred("e.tar.gz", {f"./{name}": data for name, data in files.items()}),
    ]
    players = entered(*specs)
    assert [player.name for player in players] == list("abcde")
    assert all(sorted(player.bot_files.digests()) == sorted(files) for player in players)
    assert len({player.digest() for player in players}) == 1
    Path("a/README.md").write_text("Changed")
    assert entered("a")[0].digest() != players[0].digest()


def test_a_zip_from_a_mac_has_utf_8_names_without_saying_so():
    data = Path(zipped("a.zip", {"bot.py": BOT, "caf__.txt": ""})).read_bytes()
    files = unpack.read_archive("a.zip", data.replace(b"caf__", "café".encode()))
    assert "café.txt" in files


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../evil.py": ""}, "escapes its folder"),
        ({"a/../../evil.py": ""}, "escapes its folder"),
        ({"..\\evil.py": ""}, "escapes its folder"),
        ({"/evil.py": ""}, "escapes its folder"),
        ({"C:\\evil.py": ""}, "escapes its folder"),
        ({"__MACOSX/../../evil.py": ""}, "escapes its folder"),
        ({zip_link("data"): "../rival"}, "the link 'data' escapes"),
        ({"data": "", "data/x": ""}, "both a file and a folder"),
        ({"x" * 300: ""}, "cannot be a file's name"),
        ({"zeros": bytes(2**20)}, "too large"),
        ({"half": bytes(2**19), zip_link("copy"): "half"}, "too large"),
        ({f"{number}": "" for number in range(50)}, "too large"),
    ],
)
def test_an_archive_that_escapes_or_is_too_large_is_refused(files, words, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 2**20)
    monkeypatch.setattr(unpack, "MAX_FILES", 50)
    with pytest.raises(arena.InputError, match=words):
        opened(zipped("in/team.zip", {"bot.py": BOT} | files))
    assert [str(path) for path in Path().rglob("*")] == ["in", "in/team.zip"]


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_tar_files_links_stay_inside_it(kind):
    inside = opened(tarred("a.tgz", {"bot.py": BOT, "copy.txt": (kind, "bot.py")}))
    assert len(set(inside.bot_files.digests().values())) == 1 < len(inside.bot_files.paths)
    with pytest.raises(arena.InputError, match="escapes its folder"):
        opened(tarred("b.tgz", {"bot.py": BOT, "copy.txt": (kind, "../a.tgz")}))


def test_a_folders_links_bring_nothing_from_outside_it():
    folder("rival", {"bot.py": BOT})
    folder("team", {"bot.py": BOT})
    os.symlink("../rival/bot.py", "team/theirs.py")
    os.symlink("../rival", "team/their folder")
    os.mkfifo("team/pipe")
    os.mkdir("team/logs")
    assert sorted(opened("team").bot_files.digests()) == ["bot.py", "logs/.keep"]


def test_any_damage_to_an_archive_gets_a_message():
    for name in (zipped("a.zip", {"bot.py": BOT}), tarred("a.tgz", {"bot.py": BOT})):
        data, refused = Path(name).read_bytes(), 0
        for at in range(len(data)):
            for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]):
                try:
                    unpack.read_archive(name, damaged)
                except arena.InputError:
                    refused += 1
        assert refused > len(data)


@pytest.mark.parametrize(
    ("files", "start", "last_word"),
    [
        ({"ours.py": BOT, "util.py": "", "test_bot.py": BOT, "old/bot.py": BOT}, "", "ours.py"),
        ({"bot.py": BOT, "sparring.py": BOT}, "", "bot.py"),
        ({"base.py": BOT, "final.py": f"import base\n{BOT}"}, "", "final.py"),
        ({"README": "", "src/bot.py": BOT, "src/odds.csv": ""}, "src", "bot.py"),
        ({"src/bot.py": f"{BOT}open('data/odds.csv')", "data/odds.csv": ""}, "", "src/bot.py"),
        ({"typo.py": "def ("}, "", "typo.py"),
        ({"play.js": JS, "cards.js": "", "node_modules/x/index.js": JS}, "", "play.js"),
        ({"main.c": C, "plot.py": "import sys"}, "", "./bot.out"),
        ({"src/Ours.java": "package a.b;\npublic class Rats {void main() {}}"}, "src", "a.b.Rats"),
        ({"policy.npz": "", "checkpoints/1.npz": ""}, "", "policy.npz"),
        ({"bot.toml": 'run = "python src\\\\a.py"', "src/a.py": BOT}, "", "src/a.py"),
        ({"bot.toml": 'run = "a.py:Other,size=2"', "a.py": BOT}, "", "a.py:Other"),
        ({"x/Bot.toml.txt": '[bot]\nRun = "ruby bot.rb --fast"', "README": ""}, "x", "--fast"),
        ({"bot.toml": 'run = "cmd:start"', "start": "#!/bin/sh"}, "", "./start"),
    ],
)
def test_the_bot_is_found_among_its_files(files, start, last_word):
    submission = opened(folder("team", files))
    assert Path(submission.bot_files.working_folder) == Path("team", start).absolute()
    assert submission.recipe.words[-1] == last_word


def test_a_c_bot_is_compiled_with_its_helpers_but_not_its_tests():
    files = {
        "bot.c": f'#include "table.c"\n{C}',
        "table.c": "",
        "odds.c": "",
        "tool.c": "int main(",
    }
    build = opened(folder("team", files | {"tests/check.c": ""})).recipe.build
    assert [word for word in build if word.endswith(".c")] == ["bot.c", "odds.c"]


def test_a_python_program_is_run_and_not_imported():
    Path("alice.py").write_text(starter("bot.py"))
    assert entered("alice.py")[0].bot.words == (sys.executable, "-u", "alice.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_bot_toml_and_requirements_are_read_however_they_were_saved(encoding):
    files = {"bot.toml": 'name = "Équipe 7"\n', "requirements.txt": "# ours\ntreys==0.1  # fast\n"}
    files = {name: crlf(text).encode(encoding) for name, text in files.items()}
    submission = opened(folder("team", files | {"bot.py": BOT}))
    assert (submission.chosen_name, submission.requirements) == ("Équipe 7", ("treys==0.1",))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"report.pdf": ""}, "it holds report.pdf, and no bot"),
        ({"a.py": BOT, "b.py": BOT}, "any of a.py, b.py could be the bot"),
        ({"bot.toml": "name = \u201cRats\u201d"}, "use straight quotes"),
        ({"bot.toml": 'biuld = "make"'}, "did you mean 'build'"),
        ({"bot.toml": "run = 3"}, "write it as"),
        ({"bot.toml": 'run = "Bot.py"', "bot.py": BOT}, "did you mean 'bot.py'"),
        ({"bot.toml": 'run = "../rival/bot.py"'}, "not among its files"),
        ({"bot.toml": 'run = "a.csv,base=../rival/bot.py"', "a.csv": "action\nfold"}, "not among"),
        ({"bot.toml": 'requirements = "needs.txt"', "bot.py": BOT}, "not among its files"),
        ({"policy.npz": "not a policy"}, "policy.npz"),
    ],
)
def test_a_submission_that_cannot_be_read_has_a_reason(files, words):
    folder("rival", {"bot.py": BOT})
    assert words in entered(folder("team", files))[0].why_it_cannot_play
    with pytest.raises(arena.InputError, match=words):
        arena.run(["team", "tag"])


def test_a_team_cannot_take_a_rivals_name():
    names = {"a": "Rats", "b": "Same", "c": "same", "d": "a", "e": "tag", "f": "x/y,z=1"}
    for team, name in names.items():
        folder(team, {"bot.toml": f'name = "{name}"', "bot.py": BOT})
    expected = ["Rats", "b", "c", "d", "e", "x y z=1", "tag"]
    assert [player.name for player in entered(*names, "tag")] == expected


@pytest.mark.parametrize("name", ["rats,v=2", "rats ", "r\x1b[2Jts", "r" * 240, "r\udce9ts", " "])
def test_no_name_of_a_folder_stops_a_league(name):
    good, empty = folder(f"a/{name}", {"bot.py": BOT}), folder(f"b/{name}", {"notes": ""})
    for path, can_play in ((good, True), (empty, False)):
        (player,) = entered(path)
        assert player.name.isprintable() and (player.why_it_cannot_play is None) == can_play


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Bot.java", "cp1252"),
        ("Bot.java", "utf-8-sig"),
        ("bot.cpp", "utf-16"),
        ("bot.js", "utf-16"),
    ],
)
def test_a_source_from_windows_reaches_the_compiler_as_utf_8(name, encoding):
    text = f"// Équipe numéro 7\n{starter(name)}"
    submission = opened(folder("team", {name: text.encode(encoding)}))
    assert list(submission.bot_files.contents.values()) == [text.encode()]


@pytest.mark.parametrize("name", ["rats.py", "RATS.PY"])
def test_a_python_file_from_windows_loads_alone_and_in_a_folder(name):
    folder("team", {name: BOT.encode("utf-16")})
    assert load_player(f"team/{name}").bot.__name__ == load_player("team").bot.__name__ == "Bot"


@pytest.mark.parametrize("name", ["rats ", "rats,v=2", " "])
def test_a_folder_is_not_mistaken_for_a_rival_or_for_all_the_entries(name):
    folder("in", {"rats/bot.py": BOT, f"{name}/ours.py": BOT})
    (player,) = entered(f"in/{name}")
    assert player.bot_files.paths == (os.path.abspath(f"in/{name}/ours.py"),)


def test_what_is_no_entrant_is_left_out(capsys):
    files = {
        "alice.py": f"{BOT}open('odds.json')",
        "odds.json": "{}",
        "README.md": "",
        "bob.rar": "",
    }
    folder("in", files | {"carol.js": JS} | {"__MACOSX/._alice.py": ""})
    players = entered(*sorted(Path("in").iterdir()))
    assert [player.name for player in players] == ["alice", "bob", "carol"]
    assert "not a kind of bot" in players[1].why_it_cannot_play
    assert capsys.readouterr().err.count("is left out") == 3


def test_of_several_classes_the_one_called_bot_plays():
    Path("two.py").write_text(f"{BOT}\nclass Sparring(Bot): pass")
    assert load_player("two.py").bot.__name__ == "Bot"
    Path("two.py").write_text(f"{BOT.replace('Bot', 'One')}\nclass Sparring(One): pass")
    with pytest.raises(arena.InputError, match="call one Bot"):
        load_player("two.py")


def test_a_python_submission_can_be_asked_in_this_process():
    act = "return Action.raise_to(int(open('size.txt').read()) * self.times)"
    code = python_bot(act, "from .sizes import TIMES") + "    times = TIMES\n"
    zipped("team.zip", {"bot.py": code, "size.txt": "100", "sizes.py": "TIMES = 3"}, "team/")
    assert arena.load_agent("team.zip").act(None) == arena.Action.raise_to(300)
    with pytest.raises(arena.InputError, match="can play in a run or a league"):
        arena.load_agent(folder("other", {"bot.js": JS}))
