"""What counts as one value, and ranges of it."""

import operator
from array import array
from collections.abc import Iterable, Mapping
from typing import Any

from ._types import Value


def is_char_array(src: object) -> bool:
    return isinstance(src, array) and src.typecode in "uw"


def byte_view(src: Any) -> memoryview | None:
    """A view of a one-dimensional buffer of single bytes, or None for anything else."""
    if isinstance(src, str | list):
        return None
    try:
        view = memoryview(src)
    except TypeError:
        return None
    except ValueError:
        if hasattr(src, "dtype"):  # NumPy, for a type that the buffer protocol lacks
            return None
        raise
    return view if view.ndim == 1 and view.format.lstrip("@=<>!") in ("B", "b", "c") else None


def whole_value(src: Any) -> Value | None:
    """A str or a byte buffer as a plain str or bytes, and None for anything else."""
    if isinstance(src, str):
        return str.__str__(src)
    view = byte_view(src)
    return None if view is None else view.tobytes()


def read_range(src: Any, offset: int, length: int | None) -> Value:
    """`length` items of `src` from `offset` on, as a plain str or bytes."""
    if type(src) is str or type(src) is bytes:
        return src[_checked_range(len(src), offset, length)]
    if isinstance(src, str):
        return read_range(str.__str__(src), offset, length)
    if is_char_array(src):
        return str(src[_checked_range(len(src), offset, length)].tounicode())
    if isinstance(src, list) and all(isinstance(item, str) and len(item) == 1 for item in src):
        return "".join(src[_checked_range(len(src), offset, length)])
    view = byte_view(src)
    if view is None:
        many = isinstance(src, Iterable) and not isinstance(src, Mapping | array | memoryview)
        raise TypeError(
            f"expected text or bytes, not {type(src).__name__}"
            + ("; for a collection of strings, use encode_many or decode_many" if many else "")
        )
    with view:
        return view[_checked_range(len(view), offset, length)].tobytes()


def _checked_range(size: int, offset: int, length: int | None) -> slice:
    start = operator.index(offset)
    end = size if length is None else start + operator.index(length)
    if not 0 <= start <= end <= size:
        asked = f"offset {offset}" if length is None else f"offset {offset} with length {length}"
        raise IndexError(f"{asked} is outside a source of {size} items")
    return slice(start, end)
