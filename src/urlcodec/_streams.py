"""Input that comes in chunks: where it is safe to cut, and copying between files."""

import errno
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, overload

from ._charsets import CharsetDecoder, CharsetEncoder, unfinished_escape
from ._errors import DecodeError, move, position_of
from ._inputs import read_range
from ._types import Binary, Reader, Text, Value, Writer
from ._writers import write_all

if TYPE_CHECKING:
    from ._urlencoder import URLEncoder

CHUNK_LENGTH = 128 << 10

# A UTF-8 sequence that lacks its last escape or more, then an escape that lacks digits.
_UNFINISHED_UTF8 = re.compile(
    r"(?:%[CD]{x}|%E{x}(?:%[89AB]{x})?|%F{x}(?:%[89AB]{x}){{0,2}})?(?:%{x}?)?\Z".format(
        x="[0-9A-F]"
    ),
    re.IGNORECASE | re.ASCII,
)
_UNFINISHED_UTF8_LENGTH = len("%F0%9F%98%8")


class Incremental(ABC):
    """Holds back the end of a chunk that the next could change, and converts the rest."""

    def __init__(self, encoder: "URLEncoder") -> None:
        self._encoder = encoder
        self._settings = encoder._settings
        self.reset()

    def reset(self) -> None:
        """Forget what is held, and count positions from 0 again."""
        self._held: Any = None
        self._position = 0  # of what is held

    def convert(self, chunk: Any, final: bool) -> Any:
        """On an error nothing is consumed."""
        data: Any = chunk if type(chunk) in (str, bytes) else read_range(chunk, 0, None)
        if self._held is not None and type(data) is not type(self._held):
            if data:
                raise TypeError("a stream is all text or all bytes; call reset() between streams")
            data = self._held[:0]
        if self._held:
            data = self._held + data
        try:
            result, used = self._convert_start(data, final)
        except (DecodeError, UnicodeEncodeError) as error:
            move(error, self._position)
            raise
        if final:
            self.reset()
        elif data:
            self._held, self._position = data[used:], self._position + used
        return result

    def convert_chunks(self, chunks: Iterable[Value]) -> Iterator[Any]:
        """The results in turn. Before an error, it yields what came before the error."""
        for chunk in chunks:
            yield from self._up_to_error(chunk, False)
        if self._held is not None:
            yield from self._up_to_error(self._held[:0], True)

    def _up_to_error(self, chunk: Any, final: bool) -> Iterator[Any]:
        try:
            result = self.convert(chunk, final)
        except (DecodeError, UnicodeEncodeError) as error:
            data, self._held = (self._held or chunk[:0]) + chunk, None
            yield self.convert(data[: max(position_of(error) - self._position, 0)], True)
            raise
        yield result

    @abstractmethod
    def _convert_start(self, data: Any, final: bool) -> tuple[Value, int]:
        """The result for as much of `data` as is settled, and how much that is."""


class IncrementalEncoder(Incremental):
    def reset(self) -> None:
        super().reset()
        # Other character sets have shift states, and pairs of characters that make one.
        plain = self._settings.encoding == "utf-8" or self._encoder._is_overridden()
        self._charset = None if plain else CharsetEncoder(self._settings)

    @overload
    def encode(self, chunk: Text, final: bool = False) -> str: ...
    @overload
    def encode(self, chunk: Binary, final: bool = False) -> bytes: ...
    def encode(self, chunk: Text | Binary, final: bool = False) -> Any:
        """Encode the next chunk. Pass `final` with the last, to get what is held."""
        return self.convert(chunk, final)

    def _convert_start(self, data: Any, final: bool) -> tuple[Value, int]:
        used = _before_escape(data) if self._settings.keep_escapes and not final else len(data)
        if self._charset and isinstance(data, str):
            return self._encoder._escape_bytes(self._charset.encode(data[:used], final)), used
        return self._encoder.encode(data[:used]), used


class IncrementalDecoder(Incremental):
    def reset(self) -> None:
        super().reset()
        # In other character sets, only reading from the start shows where a character ends.
        plain = self._settings.encoding == "utf-8"
        self._charset = (
            None if plain else CharsetDecoder(self._settings, self._encoder._unescape_bytes)
        )

    @overload
    def decode(self, chunk: Text, final: bool = False) -> str: ...
    @overload
    def decode(self, chunk: Binary, final: bool = False) -> bytes: ...
    def decode(self, chunk: Text | Binary, final: bool = False) -> Any:
        """Decode the next chunk. Pass `final` with the last, to get what is held."""
        return self.convert(chunk, final)

    def _convert_start(self, data: Any, final: bool) -> tuple[Value, int]:
        if self._charset and isinstance(data, str):
            text, used = self._charset.decode(data, final)
            if not self._encoder._is_overridden():
                return text, used
        elif final:
            used = len(data)
        else:
            used = _before_character(data) if isinstance(data, str) else _before_escape(data)
        return self._encoder.decode(data[:used]), used


def _before_escape(data: Value) -> int:
    tail = data[-2:]
    text = tail if isinstance(tail, str) else tail.decode("latin-1")
    return len(data) - len(text) + unfinished_escape(text)


def _before_character(text: str) -> int:
    start = text.find("%", -_UNFINISHED_UTF8_LENGTH)
    found = start >= 0 and _UNFINISHED_UTF8.search(text, start)
    return found.start() if found else len(text)


def read_chunks(src: Reader) -> Iterator[Any]:
    read = getattr(src, "read1", src.read)  # read1 does not wait for a pipe to fill the chunk
    while chunk := read(CHUNK_LENGTH):
        yield chunk
    if chunk is None:
        raise BlockingIOError(errno.EAGAIN, "the source is non-blocking and has no data yet")


def copy_stream(converter: Incremental, src: Reader, dst: Writer) -> int:
    written = 0
    for result in converter.convert_chunks(read_chunks(src)):
        written += write_all(dst, result)
    return written
