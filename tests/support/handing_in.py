"""Submissions as teams hand them in, for the tests of reading and playing them."""

import base64
import hashlib
import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

import arena.seats.lineup

TEMPLATES = Path(arena.seats.lineup.__file__).parent / "templates"
MAC_CLUTTER = {"__MACOSX/._bot.py": b"\0\5\26\7 class Bot(Agent): arena", ".DS_Store": b"\0"}


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"{', '.join(missing)} is not installed")


def starter(name):
    return (TEMPLATES / name).read_text()


def python_bot(act="pass", top=""):
    """The text of a bot that does `act`, and then calls."""
    return (
        f"from arena import Action, Agent\n{top}\n\nclass Bot(Agent):\n"
        f"    def act(self, view):\n        {act}\n        return Action.call()\n"
    )


def crlf(text):
    return text.replace("\n", "\r\n")


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def folder(path, files):
    for name, data in files.items():
        Path(path, name).parent.mkdir(parents=True, exist_ok=True)
        Path(path, name).write_bytes(_bytes(data))
    return str(path)


def zipped(path, files, wrapper="", method=zipfile.ZIP_DEFLATED):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name if isinstance(name, zipfile.ZipInfo) else wrapper + name, data)
    return str(path)


def tarred(path, files):
    """Write a tar.gz. A value may be a link's type and target, in place of a file's contents."""
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, tuple):
                (info.type, info.linkname), data = data, b""
            info.size = len(_bytes(data))
            archive.addfile(info, io.BytesIO(_bytes(data)))
    return str(path)


def wheel(wheels, name, version, code, requires=()):
    """Write a wheel of one module."""
    info = f"{name}-{version}.dist-info"
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"]
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": "".join(metadata + [f"Requires-Dist: {each}\n" for each in requires]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = ""
    for path, text in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=")
        record += f"{path},sha256={digest.decode()},{len(text)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n"
    zipped(Path(wheels, f"{name}-{version}-py3-none-any.whl"), files)


def only_these_wheels(monkeypatch, wheels):
    """Make pip take packages from a local folder, and from nowhere else."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(Path(wheels).absolute()))
