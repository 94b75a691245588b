"""`Action.fold()` and the rest in compiled code, where an action is just its integer."""

from typing import Any

from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, register_model, typeof_impl

from arena.bot import action
from arena.jit.decorator import kernel


@kernel
def fold() -> int:
    return action.FOLD


@kernel
def call() -> int:
    return action.CALL


@kernel
def all_in() -> int:
    return action.ALL_IN


@kernel
def raise_to(total: float) -> int:
    chips = int(max(-action.HUGE, min(total, action.HUGE)))
    if chips != total and not abs(total) > action.HUGE:
        raise ValueError("raise_to needs a whole number of chips: use int(), or helpers.bet")
    return action.RAISE_TO | chips & action.PAYLOAD


@kernel
def discard(cards: int = 0) -> int:
    return action.DISCARD | cards & action.PAYLOAD


MAKERS = {maker.__name__: maker for maker in (fold, call, all_in, raise_to, discard)}


class ActionClass(types.Dummy):  # type: ignore[misc]
    pass


class ActionAttributes(AttributeTemplate):  # type: ignore[misc]
    key = ActionClass

    def generic_resolve(self, kind: Any, name: str) -> Any:
        return self.context.resolve_value_type(MAKERS[name]) if name in MAKERS else None


register_model(ActionClass)(models.OpaqueModel)
typeof_impl.register(action.ActionType)(lambda value, context: ActionClass("Action"))
infer_getattr(ActionAttributes)
lower_getattr_generic(ActionClass)(lambda context, *_: context.get_dummy_value())
