"""Run-time stand-ins for parts of `typing`, which takes longer to import than this package."""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import NamedTuple, overload

    from ._many_types import (
        gives_pairs,
        gives_params,
        gives_same_kind,
        gives_values,
        method_on_many,
    )
else:
    from collections import namedtuple

    def overload(function):
        return function

    gives_pairs = gives_params = gives_same_kind = gives_values = method_on_many = overload

    class _TupleMaker(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            base = namedtuple(name, fields, defaults=defaults)
            return type(name, (base,), {**body, "__slots__": ()})

    class NamedTuple(metaclass=_TupleMaker):
        """For modules that have `from __future__ import annotations`."""


__all__ = [
    "TYPE_CHECKING",
    "NamedTuple",
    "gives_pairs",
    "gives_params",
    "gives_same_kind",
    "gives_values",
    "method_on_many",
    "overload",
]
