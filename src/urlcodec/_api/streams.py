"""Input that comes in chunks, and copying between files."""

import errno
import io
from collections.abc import Callable, Iterable, Iterator
from typing import overload

from .._backend import backend
from .._base.call import Call
from .._base.charsets import charset_named
from .._base.errors import DecodeError, place_error, position_of
from .._base.inputs import is_char_sequence, join_pairs, read_range
from .._base.recipe import Recipe
from .._base.transcoding import CharsetDecoder, CharsetEncoder
from .._base.types import Binary, Reader, Result, Text, Value, Writer
from .._base.writers import write_all

CHUNK_LENGTH = 128 << 10

# Enough to hold the escapes of any unfinished character of UTF-8.
_TAIL_LENGTH = 16


class Incremental:
    """Holds back the end of a chunk that the next could change, and converts the rest."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._call = backend.prepare(Call(recipe._replace(override=None)))
        self._convert: Callable[[Value], Result] = recipe.override or self._call.convert
        self._charset = charset_named(recipe.options.encoding)
        self.reset()

    def reset(self) -> None:
        """Forget what is held, and count positions from 0 again."""
        self._held: Result = None
        self._position = 0  # of what is held

    def convert(self, chunk: Text | Binary, final: bool) -> Result:
        """On an error nothing is consumed."""
        data = self._after_held(chunk)
        # The next chunk of a char[] may have the other half of a pair.
        holds_half = not final and is_char_sequence(chunk) and "\ud800" <= data[-1:] <= "\udbff"
        try:
            result, used = self._convert_start(data[:-1] if holds_half else data, final)
        except (DecodeError, UnicodeEncodeError) as error:
            place_error(error, self._position)
            raise
        if final:
            self.reset()
        elif data:
            self._held = data[used:]
            self._position += used
        return result

    def convert_chunks(self, chunks: Iterable[Text | Binary]) -> Iterator[Result]:
        """The results in turn. Before an error, it yields what came before the error."""
        for chunk in chunks:
            yield from self._up_to_error(chunk, False)
        if self._held is not None:
            yield from self._up_to_error(self._held[:0], True)

    def copy(self, src: Reader, dst: Writer) -> int:
        """Convert all of one file into another, and give the amount written."""
        return sum(write_all(dst, result) for result in self.convert_chunks(read_chunks(src)))

    def _after_held(self, chunk: Text | Binary) -> Result:
        data: Result = read_range(chunk, 0, None)
        if self._held is None:
            return data
        if type(data) is not type(self._held):
            if data:
                raise TypeError("a stream is all text or all bytes; call reset() between streams")
            return self._held
        return join_pairs(self._held + data) if is_char_sequence(chunk) else self._held + data

    def _up_to_error(self, chunk: Text | Binary, final: bool) -> Iterator[Result]:
        try:
            result = self.convert(chunk, final)
        except (DecodeError, UnicodeEncodeError) as error:
            before = self._after_held(chunk)[: max(position_of(error) - self._position, 0)]
            self._held = None
            yield self.convert(before, True)
            raise
        yield result

    def _convert_start(self, data: Value, final: bool) -> tuple[Value, int]:
        """The result for as much of `data` as is settled, and how much that is."""
        used = len(data) if final else self._settled(data)
        return self._convert_piece(data[:used]), used

    def _convert_piece(self, piece: Value) -> Result:
        return self._convert(piece) if piece else piece

    def _settled(self, data: Value) -> int:
        if isinstance(data, bytes):
            return len(data) - self._call.unsettled(data[-_TAIL_LENGTH:], False)
        # Where leads and trails look alike, the end alone does not tell.
        tail = data if self._charset.leads else data[-_TAIL_LENGTH:]
        return len(data) - self._call.unsettled(tail.encode("utf-8", "surrogatepass"), True)


class IncrementalEncoder(Incremental):
    def reset(self) -> None:
        super().reset()
        # Some character sets have shift states, or pairs of characters that make one.
        has_state = self._charset.route == "codec" and not self._recipe.override
        self._stateful = CharsetEncoder(self._recipe.options) if has_state else None

    @overload
    def encode(self, chunk: Text, final: bool = False) -> str: ...
    @overload
    def encode(self, chunk: Binary, final: bool = False) -> bytes: ...
    def encode(self, chunk: Text | Binary, final: bool = False) -> Result:
        """Encode the next chunk. Pass `final` with the last, to get what is held."""
        return self.convert(chunk, final)

    def _convert_start(self, data: Value, final: bool) -> tuple[Value, int]:
        if not self._stateful or isinstance(data, bytes):
            return super()._convert_start(data, final)
        used = len(data) if final else self._settled(data)
        return self._call.convert(self._stateful.encode(data[:used], final)).decode(), used


class IncrementalDecoder(Incremental):
    def reset(self) -> None:
        super().reset()
        recipe = self._recipe
        self._stateful = None
        if self._charset.route == "codec":
            self._stateful = CharsetDecoder(recipe.options, self._call.convert)

    @overload
    def decode(self, chunk: Text, final: bool = False) -> str: ...
    @overload
    def decode(self, chunk: Binary, final: bool = False) -> bytes: ...
    def decode(self, chunk: Text | Binary, final: bool = False) -> Result:
        """Decode the next chunk. Pass `final` with the last, to get what is held."""
        return self.convert(chunk, final)

    def _convert_start(self, data: Value, final: bool) -> tuple[Value, int]:
        if not self._stateful or isinstance(data, bytes):
            return super()._convert_start(data, final)
        text, used = self._stateful.decode(data, final)
        return self._convert_piece(data[:used]) if self._recipe.override else text, used


def read_chunks(src: Reader) -> Iterator[Text | Binary]:
    # read1 does not wait for a pipe to fill the chunk. Any other class may do work in its read().
    read = src.read1 if type(src) is io.BufferedReader else src.read
    while chunk := read(CHUNK_LENGTH):
        yield chunk
    if chunk is None:
        raise BlockingIOError(errno.EAGAIN, "the source is non-blocking and has no data yet")
