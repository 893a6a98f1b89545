"""Picks the way through a collection by what kind of thing it is."""

import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from mmap import mmap
from typing import Any

from ._task import Task

# A library that made the values has been imported, so none is imported just to ask.
_COLUMN_CLASSES = {
    "pyarrow": ("Array", "ChunkedArray"),
    "polars": ("Series", "Expr"),
    "pandas": ("Series", "Index"),
    "numpy": ("ndarray",),
}


def convert_many(task: Task, values: Any) -> Any:
    if type(values) is list:
        return task.run(values)
    if adapter := _adapter_for(values):
        name = f"{__package__}._columns.{adapter}"
        return (sys.modules.get(name) or import_module(name)).convert(task, values)
    return task.run(values)


def _adapter_for(values: Any) -> str | None:
    for library, classes in _COLUMN_CLASSES.items():
        module = sys.modules.get(library)
        if any(isinstance(values, getattr(module, name, ())) for name in classes):
            return f"from_{library}"
    kind = type(values).__name__
    if isinstance(values, str | bytes | bytearray | memoryview | mmap):
        raise TypeError(f"expected many values, not one {kind}; use the function without _many")
    if isinstance(values, Mapping):
        raise TypeError(f"expected many values, not a mapping ({kind}); pass its keys or values")
    if hasattr(type(values), "columns"):
        raise TypeError(f"expected one column, not a whole table ({kind})")
    if hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__"):
        return "from_capsules"
    if not isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
        raise TypeError(f"expected a list, a column or another iterable, not {kind}")
    return None
