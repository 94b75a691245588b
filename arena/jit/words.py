"""The fields that a Python bot reads as words, such as `view.game`, in compiled code.

A record holds each as a number, which Numba would find never equal to a string. So a compiled bot
reads it as a `Word`: a number that knows its spelling, wherever the bot passes it.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, overload, overload_method, register_model

STRINGS = (types.UnicodeType, types.StringLiteral)


class Word(types.Integer):  # type: ignore[misc]
    """The type of a position in `words`. It passes for that number, and for the word."""

    def __init__(self, field: str, words: tuple[str, ...]) -> None:
        super().__init__(f"word_for_{field}", bitwidth=64, signed=True)
        self.words = words

    def __str__(self) -> str:
        return "int64"  # Numba finds a number's NumPy type by this

    def cast_python_value(self, value: int) -> Any:
        return types.int64.cast_python_value(value)

    def number(self, word: str) -> int:
        return self.words.index(word) if word in self.words else -1

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        if other == types.unicode_type:
            return Conversion.safe
        conversion = typing.can_convert(types.int64, other)
        return conversion and max(conversion, Conversion.promote)

    def unify(self, typing: Any, other: Any) -> Any:
        if isinstance(other, (Word, *STRINGS)):
            return types.unicode_type
        return typing.unify_pairs(types.int64, other)


register_model(Word)(models.IntegerModel)


@lower_cast(Word, types.UnicodeType)  # type: ignore[untyped-decorator]
def _spell(context: Any, builder: Any, word: Word, string: Any, number: Any) -> Any:
    spelling = context.get_constant_generic(builder, string, "")
    for position, text in enumerate(word.words):
        is_it = builder.icmp_signed("==", number, number.type(position))
        constant = context.get_constant_generic(builder, string, text)
        spelling = builder.select(is_it, constant, spelling)
    return spelling


@overload_method(Word, "__str__", strict=False)  # type: ignore[untyped-decorator]
def _str(word: Any) -> Callable[..., Any]:
    words = word.words
    return lambda word: words[word]


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    def choose(a: Any, b: Any) -> Callable[..., Any] | None:
        if isinstance(a, STRINGS) and isinstance(b, Word):
            word, text, swapped = b, a, True
        elif isinstance(a, Word) and isinstance(b, STRINGS):
            word, text, swapped = a, b, False
        else:
            return None
        if not isinstance(text, types.StringLiteral):
            return lambda a, b: compare(str(a), str(b))
        number = word.number(text.literal_value)
        return (lambda a, b: compare(b, number)) if swapped else (lambda a, b: compare(a, number))

    return choose


for _compare in (operator.eq, operator.ne):
    overload(_compare, prefer_literal=True, strict=False)(_comparison(_compare))
