from typing import Any

import arena
from arena import Action
from arena.helpers import CompiledView


@arena.compiled(memory=0)
def call(view: CompiledView, params: Any, memory: Any) -> Action:
    """Always checks or calls."""
    return Action.call()
