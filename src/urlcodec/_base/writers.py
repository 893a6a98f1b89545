"""Writing results out."""

import errno
import io
import operator
from typing import Any

from .inputs import byte_view, is_char_sequence
from .types import Binary, CharArray, Value, Writer


def write_all(dst: Writer, data: Value) -> int:
    """Write `data`, finishing short writes, and give its length."""
    return finish_write(dst, data, dst.write(data)) if data else 0


def finish_write(dst: Writer, data: Value, count: object) -> int:
    """The same, once the first write has returned `count`."""
    done = 0
    while type(count) is int and 0 < count < len(data) - done:
        done += count
        count = dst.write(data[done:] if isinstance(data, str) else memoryview(data)[done:])
    if count == 0 or (count is None and isinstance(dst, io.RawIOBase)):
        raise BlockingIOError(errno.EAGAIN, "the writer took nothing", done)
    return len(data)


class FixedCharArrayWriter:
    """Fills a buffer that the caller owns, from `offset` on, and never resizes it.

    A list or array of characters takes text. A writable byte buffer takes bytes and ASCII text.
    `position` is where the next write goes.
    """

    def __init__(self, buffer: list[str] | CharArray | Binary, offset: int = 0) -> None:
        self._takes_text = is_char_sequence(buffer)
        self.buffer = buffer
        self.position = operator.index(offset)
        if self._takes_text:
            size = len(buffer)
        else:
            with self._writable_bytes() as view:
                size = len(view)
        if not 0 <= self.position <= size:
            raise IndexError(f"offset {offset} is outside a buffer of {size} items")

    def write(self, data: Value, /) -> int:
        if self._takes_text:
            if not isinstance(data, str):
                raise TypeError(f"a buffer of characters takes str, not {type(data).__name__}")
            items: Any = self.buffer[:0]  # a list or an array, as the buffer is
            items.extend(data)
            return self._fill(self.buffer, items)
        if isinstance(data, str):
            if not data.isascii():
                raise ValueError("a byte buffer takes only ASCII text; pass bytes as the source")
            data = data.encode()
        with self._writable_bytes() as view, memoryview(data) as given:
            items = given if view.format == "B" else given.cast(view.format)  # type: ignore[call-overload]
            return self._fill(view, items)

    def _fill(self, buffer: Any, items: Any) -> int:
        room = len(buffer) - self.position
        if self.position < 0 or len(items) > room:
            raise ValueError(f"the result needs {len(items)} items, but the buffer has {room} left")
        buffer[self.position : self.position + len(items)] = items
        self.position += len(items)
        return len(items)

    def _writable_bytes(self) -> memoryview:
        view = byte_view(self.buffer)
        if view is None or view.readonly:
            raise TypeError(
                "expected a list or array of characters or a writable byte buffer, "
                f"not {type(self.buffer).__name__}"
            )
        return view.cast("B") if view.contiguous and len(view) else view
