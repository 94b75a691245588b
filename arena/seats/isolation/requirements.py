"""Installing a submission's requirements into a folder of their own.

pip needs the network, so it runs outside the sandbox. That is safe only because it is given
nothing but names and versions, and may take nothing but wheels, which it merely unpacks.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from arena.errors import brief
from arena.seats.lineup.program import BuildError

INSTALL_SECONDS = 600
# A bot shares these with the arena's side of its process, so their versions cannot be chosen.
PROVIDED = ("poker-arena", "numpy", "numba", "llvmlite", "pypokerengine")
PIP_OPTIONS = ("--only-binary=:all:", "--no-input", "--disable-pip-version-check")
_INDEX_OPTION = re.compile(r"-[if]\b|--(?:(?:extra-)?index-url|find-links|trusted-host|no-index)")


def _wanted(lines: Iterable[str]) -> tuple[list[str], str]:
    """Return the requirements to give to pip, and notes on the lines that were left out."""
    wanted, notes = [], ""
    for line in lines:
        if _INDEX_OPTION.match(line):
            notes += f"Left out {line}: the organiser chooses where packages come from.\n"
            continue
        try:
            requirement = Requirement(re.sub(r"\s--hash[= ]\S+", "", line))
        except InvalidRequirement:
            requirement = None
        name = canonicalize_name(requirement.name) if requirement else ""
        if name in PROVIDED or (not name and re.search(r"poker[-_]arena", line)):
            notes += f"Left out {line}: the arena provides it.\n"
        elif requirement is None or requirement.url:
            raise BuildError(f"{brief(line)} is not a package's name and version")
        else:
            wanted.append(str(requirement))
    return wanted, notes


def _pip_install(folder: str, *words: str) -> str:
    """Run pip in an empty folder, where no name can be taken for a file, and return its output."""
    try:
        done = subprocess.run(
            [sys.executable, "-m", "pip", "install", *PIP_OPTIONS, *words],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BuildError(f"pip took more than {INSTALL_SECONDS} s") from None
    # The organiser's index may have a token in its address.
    log = re.sub(r"\w+://\S+", "...", done.stdout)
    if done.returncode:
        errors = re.findall(r"^ERROR: (.*)", log, re.MULTILINE) or log.splitlines() or [""]
        conflicts = [error for error in errors if error.startswith("Cannot install")]
        raise BuildError((conflicts or errors)[-1].strip(), log)
    return log


def install_requirements(lines: Iterable[str], target: Path) -> str:
    """Install into `target` the requirements that this Python does not meet, and return a log."""
    wanted, log = _wanted(lines)
    if not wanted:
        return log
    with tempfile.TemporaryDirectory() as folder:
        # With --target alone, pip would also copy what is installed here, such as PyTorch.
        _pip_install(folder, "--dry-run", "--report", "report.json", "--", *wanted)
        report = json.loads(Path(folder, "report.json").read_bytes())
        missing = [
            f"{package['name']}=={package['version']}"
            for package in (item["metadata"] for item in report["install"])
            if canonicalize_name(package["name"]) not in PROVIDED
        ]
        if not missing:
            return f"{log}Its requirements were all installed already.\n"
        _pip_install(folder, "--no-deps", "--target", str(target), "--", *missing)
    return f"{log}Installed {', '.join(missing)}.\n"
