"""What counts as one value, ranges of it, and what counts as a row."""

import operator
import re
import sys
from array import array
from typing import Any, TypeGuard

from .errors import name_row
from .types import CharArray, Value

RAW_BYTE = re.compile("[\udc80-\udcff]")


def _is_a(item: object, module: str, name: str) -> bool:
    """Like isinstance, with no import: what has not been imported has no instances."""
    return isinstance(item, getattr(sys.modules.get(module), name, ()))


def is_char_array(src: object) -> TypeGuard[CharArray]:
    return isinstance(src, array) and src.typecode in ("u", "w")


def is_char_sequence(src: object) -> TypeGuard[list[str] | CharArray]:
    """Whether it is to be read as Java's char[] is."""
    return isinstance(src, list) or is_char_array(src)


def byte_view(src: Any) -> memoryview | None:
    """A view of a one-dimensional buffer of single bytes, or None for anything else."""
    if isinstance(src, str | list):
        return None
    if _is_a(src, "numpy", "generic") and not isinstance(src, bytes):
        return None  # a date, for one, shows its insides as bytes
    try:
        view = memoryview(src)
    except TypeError:
        return memoryview(bytes(src)) if isinstance(src, bytes) else None  # a proxy
    except ValueError:
        if hasattr(src, "dtype"):  # NumPy, for a type that the buffer protocol lacks
            return None
        raise
    return view if view.ndim == 1 and view.format.lstrip("@=<>!") in ("B", "b", "c") else None


def _as_str(src: str) -> str:
    """A proxy only claims to be a str."""
    return src if issubclass(type(src), str) else str(src)


def whole_value(src: object) -> Value | None:
    """A str or a byte buffer as a plain str or bytes, and None for anything else."""
    if isinstance(src, str):
        return str.__str__(_as_str(src))
    if type(src) is bytes:
        return src
    view = byte_view(src)
    return None if view is None else view.tobytes()


def read_range(src: object, offset: int, length: int | None) -> Value:
    """`length` items of `src` from `offset` on, as a plain str or bytes."""
    if isinstance(src, str):
        text = _as_str(src)
        return str.__str__(str.__getitem__(text, _checked_range(str.__len__(text), offset, length)))
    if type(src) is bytes:
        return src[_checked_range(len(src), offset, length)]
    if is_char_sequence(src):
        items = src[_checked_range(len(src), offset, length)]
        # An array's own tounicode() refuses surrogates in Python 3.13.
        if not isinstance(items, list) or all(map(_is_character, items)):
            return join_pairs("".join(items))
    view = byte_view(src)
    if view is None:
        raise _not_a_value(src)
    with view:
        return view[_checked_range(len(view), offset, length)].tobytes()


def _is_character(item: object) -> bool:
    return isinstance(item, str) and len(item) == 1


def join_pairs(text: str) -> str:
    """Java's char[] holds a character above U+FFFF as two surrogates."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def index_in_source(src: object, offset: int, position: int) -> int:
    """Where in `src` a position of the range from `offset` on is."""
    if not is_char_sequence(src):
        return offset + position
    index = offset
    for _ in range(position):
        is_pair = index + 1 < len(src) and len(join_pairs(src[index] + src[index + 1])) == 1
        index += 2 if is_pair else 1
    return index


def _not_a_value(src: object) -> TypeError:
    is_other = hasattr(src, "keys") or isinstance(src, array | memoryview)
    is_many = hasattr(src, "__iter__") and (hasattr(src, "dtype") or not is_other)
    hint = "; for a collection of strings, use encode_many or decode_many" if is_many else ""
    return TypeError(f"expected text or bytes, not {type(src).__name__}{hint}")


def _checked_range(size: int, offset: int, length: int | None) -> slice:
    if hasattr(offset, "write") or hasattr(length, "write"):
        raise TypeError("offset and length are numbers; pass a writer as dst=")
    start = operator.index(offset)
    end = size if length is None else start + operator.index(length)
    if not 0 <= start <= end <= size:
        asked = f"offset {offset}" if length is None else f"offset {offset} with length {length}"
        raise IndexError(f"{asked} is outside a source of {size} items")
    return slice(start, end)


def is_null(item: object) -> bool:
    if isinstance(item, float) or _is_a(item, "numpy", "floating"):
        return item != item
    pandas_null = getattr(sys.modules.get("pandas"), "NA", None)
    numpy_null = getattr(sys.modules.get("numpy.ma"), "masked", None)
    return item is None or item is pandas_null or item is numpy_null


def read_row(item: object, row: int) -> Value | None:
    """An item of a list as a plain str or bytes, or None if it is a null."""
    value = whole_value(item)
    if value is None and not is_null(item):
        error = TypeError(f"expected str, bytes or a null, not {type(item).__name__}")
        name_row(error, row)
        raise error
    return value


def escape_raw_bytes(text: str) -> str:
    """For text that was read under surrogateescape."""
    return RAW_BYTE.sub(lambda raw: f"%{ord(raw[0]) & 0xFF:02X}", text)


def as_characters(value: Value | None) -> str:
    """Each byte becomes one character, and a null none."""
    return value.decode("latin-1") if isinstance(value, bytes) else value or ""
