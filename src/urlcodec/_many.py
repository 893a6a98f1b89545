"""Picks the way through a collection by what kind of thing it is."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from mmap import mmap
from typing import Any

from ._task import Task

# By name, so that no library is imported just to ask.
_COLUMN_CLASSES = {
    "pyarrow": ("Array", "ChunkedArray"),
    "polars": ("Series", "Expr"),
    "pandas": ("Series", "Index"),
    "numpy": ("ndarray",),
}


def convert_many(task: Task, values: Any) -> Any:
    if type(values) in (list, tuple):
        return task.run(values)
    if adapter := _library_of(type(values)) or _other_adapter(values):
        name = f"{__package__}._columns.from_{adapter}"
        return import_module(name).convert(task, values)
    return task.run(values)


def _library_of(kind: type) -> str | None:
    for base in kind.__mro__:
        library = base.__module__.partition(".")[0]
        if base.__name__ in _COLUMN_CLASSES.get(library, ()):
            return library
    return None


def _other_adapter(values: Any) -> str | None:
    kind = type(values).__name__
    if isinstance(values, str | bytes | bytearray | memoryview | mmap):
        raise TypeError(f"expected many values, not one {kind}; use the function without _many")
    if isinstance(values, Mapping):
        raise TypeError(f"expected many values, not a mapping ({kind}); pass its keys or values")
    if hasattr(type(values), "columns"):
        raise TypeError(f"expected one column, not a whole table ({kind})")
    if hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__"):
        return "capsules"
    if not isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
        raise TypeError(f"expected a list, a column or another iterable, not {kind}")
    return None
