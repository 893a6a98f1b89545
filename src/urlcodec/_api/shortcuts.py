"""Marks the functions that have a twin in C."""

from collections.abc import Callable
from functools import partial

from .._backend import backend
from .._base.call import Call
from .._base.types import Function


def with_c_twin(make_call: Callable[..., Call]) -> Callable[[Function], Function]:
    """On a plain str or bytes, csrc/python/shortcuts.c runs in place of the function's body.

    It gets the same call from `make_call`, and so needs no Python frame.
    """
    return partial(backend.with_shortcut, make_call=make_call)
