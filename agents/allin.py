from typing import Any

import arena
from arena import Action
from arena.helpers import CompiledView


@arena.compiled(memory=0)
def allin(view: CompiledView, params: Any, memory: Any) -> Action:
    """Always bets the most that it may."""
    return Action.all_in()
