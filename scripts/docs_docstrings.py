"""A Griffe extension that lays out our docstrings and comments for the API reference."""

import re
from typing import Any

import griffe

ARGUMENT = re.compile(r"^(\w+(?:, \w+)*): ", re.MULTILINE)


def bullet(found: re.Match[str]) -> str:
    return "\n- " + ", ".join(f"`{name}`" for name in found[1].split(", ")) + ": "


class Layout(griffe.Extension):  # type: ignore[misc]
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        """Show `name: meaning` lines as a list, and a field's comment as its description."""
        if obj.docstring:
            summary, blank, rest = obj.docstring.value.partition("\n\n")
            obj.docstring.value = summary + blank + ARGUMENT.sub(bullet, rest)
        elif obj.is_attribute and (comment := obj.source.partition("  # ")[2]):
            obj.docstring = griffe.Docstring(comment.splitlines()[0], parent=obj)
