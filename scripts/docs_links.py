"""MkDocs hooks that make links to files outside `docs/` work on the site.

Pages link to `../examples/mccfr.py` and the like, which works in the repository. For the site, each
such file or folder becomes a page under `repository/`, and the README becomes the home page.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
# A code block, which is left alone, or the path in a relative link.
CODE_OR_LINK = re.compile(r"```.*?```|(?<=\]\()(?!\w+:)(?P<path>[^)#\s]+)", re.DOTALL)


def address(path: Path) -> str:
    """Return where a file or a folder of the repository stands on the site."""
    if path == ROOT / "README.md":
        return "index.md"
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"repository/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def listing(path: Path) -> str:
    """Write a page that shows a file, or each file of a folder."""
    parts = [f"# {path.relative_to(ROOT).as_posix()}"]
    for file in sorted(path.glob("[!._]*")) if path.is_dir() else [path]:
        if file.is_file():
            code = file.read_text("utf-8")
            parts.append(f'````{file.suffix[1:]} title="{file.name}"\n{code}````')
    return "\n\n".join(parts)


def relink(page: Path) -> tuple[str, list[Path]]:
    """Return a page's text with the site's links, and the paths that it links to."""
    targets = []

    def replace(found: re.Match[str]) -> str:
        if not found["path"]:
            return found[0]
        target = (page.parent / found["path"]).resolve()
        if not (target.exists() and target.is_relative_to(ROOT)):
            return found[0]  # MkDocs reports it
        targets.append(target)
        return posixpath.relpath(address(target), posixpath.dirname(address(page)) or ".")

    return CODE_OR_LINK.sub(replace, page.read_text("utf-8")), targets


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Rewrite every page's links, and add a page for whatever they lead to outside `docs/`."""
    paths = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
    for path in paths:
        text, targets = relink(path) if path.suffix == ".md" else (listing(path), [])
        paths += {target for target in targets if not target.is_relative_to(DOCS)} - set(paths)
        if page := files.get_file_from_path(address(path)):
            page.content_string = text
        else:
            unlisted = InclusionLevel.NOT_IN_NAV
            files.append(File.generated(config, address(path), content=text, inclusion=unlisted))
    return files
