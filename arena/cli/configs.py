from typing import Annotated

import typer

from arena.cli import options
from arena.errors import unknown


def configs(
    name: Annotated[str | None, typer.Argument(help="Print this preset, to copy and edit.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the presets, or print one."""
    from arena.config.load import list_configs, load_settings, presets
    from arena.reporting.terminal.output import print_table

    if name is not None and name not in presets():
        raise unknown("config", name, presets())
    if as_json:
        options.print_json(
            load_settings(name).model_dump(exclude_none=True) if name else list_configs()
        )
    elif name:
        print(presets()[name].read_text(encoding="utf-8"), end="")
    else:
        print_table(["Preset", "Description"], [[*row.values()] for row in list_configs()], left=2)
