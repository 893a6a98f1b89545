"""Picks the way through a collection by what kind of thing it is."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from importlib import import_module
from mmap import mmap
from typing import Any

from .._backend import backend
from .._base.call import Call

# By name, so that no library is imported just to ask.
_COLUMN_CLASSES = {
    "pyarrow": ("Array", "ChunkedArray"),
    "polars": ("Series", "Expr"),
    "pandas": ("Series", "Index"),
    "numpy": ("ndarray",),
}


def convert_many(call: Call, values: Any) -> object:
    if type(values) in (list, tuple):
        return backend.prepare(call).convert_list(values)
    kind: Any = type(values)
    if adapter := _library_adapter(kind):
        return adapter(call, values)
    _refuse_what_is_no_column(values)
    if hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__"):
        return _adapter_for("exporter")(call, values)
    return backend.prepare(call).convert_list(values)


@lru_cache(maxsize=64)
def _library_adapter(kind: type) -> Callable[[Call, object], object] | None:
    for base in kind.__mro__:
        library = base.__module__.partition(".")[0]
        if base.__name__ in _COLUMN_CLASSES.get(library, ()):
            return _adapter_for(library)
    return None


def _adapter_for(source: str) -> Callable[[Call, object], object]:
    adapter: Callable[[Call, object], object] = import_module(
        f"{__package__}.from_{source}"
    ).convert
    return adapter


def _refuse_what_is_no_column(values: object) -> None:
    kind = type(values)
    name = kind.__name__
    if isinstance(values, str | bytes | bytearray | memoryview | mmap):
        raise TypeError(f"expected many values, not one {name}; use the function without _many")
    if isinstance(values, Mapping):
        raise TypeError(f"expected many values, not a mapping ({name}); pass its keys or values")
    if hasattr(kind, "map_partitions"):
        raise TypeError(
            f"expected a column in memory, not a Dask {name}; "
            "pass the function to a Series' map_partitions"
        )
    if hasattr(values, "_no_column_has_this_attribute"):  # as pandas.col() claims to
        raise TypeError(f"expected a column in memory, not an expression ({name})")
    if hasattr(kind, "columns"):
        raise TypeError(f"expected one column, not a whole table ({name})")
    ways_in = ("__getitem__", "__arrow_c_array__", "__arrow_c_stream__")
    if not isinstance(values, Iterable) and not any(hasattr(values, way) for way in ways_in):
        raise TypeError(f"expected a list, a column or another iterable, not {name}")
