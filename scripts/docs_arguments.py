"""A Griffe extension that shows a docstring's `name: meaning` lines as a list in the reference."""

import re
from typing import Any

import griffe

ARGUMENT = re.compile(r"^(\w+(?:, \w+)*): ", re.MULTILINE)


def bullet(found: re.Match[str]) -> str:
    return "\n- " + ", ".join(f"`{name}`" for name in found[1].split(", ")) + ": "


class ArgumentLists(griffe.Extension):  # type: ignore[misc]
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            summary, blank, rest = obj.docstring.value.partition("\n\n")
            obj.docstring.value = summary + blank + ARGUMENT.sub(bullet, rest)
