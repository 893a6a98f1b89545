"""urlcodec.encode and its kin, which find the plan for their options."""

from __future__ import annotations

from functools import lru_cache, partial

from .._backend import backend
from .._columns.dispatch import convert_many
from .._recipe import Recipe
from .._task import Task, plan_for
from .._typing import TYPE_CHECKING, gives_same_kind, overload
from .options import DEFAULTS, Options
from .presets import COMPONENT
from .urlencoder import URLEncoder

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Unpack

    from .._backend.protocol import Function, Plan
    from .._types import Binary, Operation, OptionArguments, Text, Value


def _shortcut(operation: Operation) -> Callable[[Function], Function]:
    def plan_for_options(**options: Unpack[OptionArguments]) -> Plan:
        return plan_for(Recipe(operation, DEFAULTS.changed(options)))

    return partial(backend.shortcut, plan_for=lru_cache(maxsize=256)(plan_for_options))


@lru_cache(maxsize=256)
def _encoder_with(options: Options) -> URLEncoder:
    return URLEncoder(**options._asdict())


def _encoder_for(options: OptionArguments) -> URLEncoder:
    return _encoder_with(DEFAULTS.changed(options))


@overload
def encode(src: Text, **options: Unpack[OptionArguments]) -> str: ...
@overload
def encode(src: Binary, **options: Unpack[OptionArguments]) -> bytes: ...
@_shortcut("encode")
def encode(src: Text | Binary, **options: Unpack[OptionArguments]) -> Value:
    """The same as URLEncoder(**options).encode(src)."""
    return (_encoder_for(options) if options else COMPONENT).encode(src)


@overload
def decode(src: Text, **options: Unpack[OptionArguments]) -> str: ...
@overload
def decode(src: Binary, **options: Unpack[OptionArguments]) -> bytes: ...
@_shortcut("decode")
def decode(src: Text | Binary, **options: Unpack[OptionArguments]) -> Value:
    """The same as URLEncoder(**options).decode(src)."""
    return (_encoder_for(options) if options else COMPONENT).decode(src)


@gives_same_kind
@_shortcut("encode")
def encode_many(values: object, **options: Unpack[OptionArguments]) -> object:
    """The same as URLEncoder(**options).encode_many(values)."""
    return convert_many(Task(Recipe("encode", DEFAULTS.changed(options))), values)


@gives_same_kind
@_shortcut("decode")
def decode_many(values: object, **options: Unpack[OptionArguments]) -> object:
    """The same as URLEncoder(**options).decode_many(values)."""
    return convert_many(Task(Recipe("decode", DEFAULTS.changed(options))), values)
