"""Encoder: Java's call forms and the batch methods, around two methods for one whole value."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, overload

from ._errors import DecodeError, move
from ._inputs import read_range
from ._many import convert_many
from ._task import Task
from ._types import Binary, Text, Value, Writer
from ._writers import FixedCharArrayWriter, write_all


class Encoder(ABC):
    """A reversible text encoding. A subclass supplies `_encode` and `_decode`."""

    __slots__ = ()

    FixedCharArrayWriter = FixedCharArrayWriter

    @abstractmethod
    def _encode(self, src: Any, /) -> Any:
        """Encode one whole value: a str to a str, or bytes to bytes."""

    @abstractmethod
    def _decode(self, src: Any, /) -> Any:
        """Decode one whole value: a str to a str, or bytes to bytes."""

    @overload
    def encode(
        self, src: Text, offset: int = 0, length: int | None = None, dst: None = None
    ) -> str: ...
    @overload
    def encode(
        self, src: Binary, offset: int = 0, length: int | None = None, dst: None = None
    ) -> bytes: ...
    @overload
    def encode(self, src: Text | Binary, offset: int, length: int | None, dst: Writer) -> int: ...
    @overload
    def encode(
        self, src: Text | Binary, offset: int = 0, length: int | None = None, *, dst: Writer
    ) -> int: ...
    def encode(
        self,
        src: Text | Binary,
        offset: int = 0,
        length: int | None = None,
        dst: Writer | None = None,
    ) -> Value | int:
        """Encode `length` items of `src` from `offset` on.

        Text gives str, and bytes give bytes. With `dst`, the result is written there, and its
        length is returned.
        """
        return _convert(self._encode, src, offset, length, dst)

    @overload
    def decode(
        self, src: Text, offset: int = 0, length: int | None = None, dst: None = None
    ) -> str: ...
    @overload
    def decode(
        self, src: Binary, offset: int = 0, length: int | None = None, dst: None = None
    ) -> bytes: ...
    @overload
    def decode(self, src: Text | Binary, offset: int, length: int | None, dst: Writer) -> int: ...
    @overload
    def decode(
        self, src: Text | Binary, offset: int = 0, length: int | None = None, *, dst: Writer
    ) -> int: ...
    def decode(
        self,
        src: Text | Binary,
        offset: int = 0,
        length: int | None = None,
        dst: Writer | None = None,
    ) -> Value | int:
        """Decode `length` items of `src` from `offset` on. The arguments are those of `encode`."""
        return _convert(self._decode, src, offset, length, dst)

    def encode_many(self, values: Any) -> Any:
        """Encode each row of a list or column, and give back the same kind of thing."""
        return convert_many(self._task(decodes=False), values)

    def decode_many(self, values: Any) -> Any:
        """Decode each row of a list or column, and give back the same kind of thing."""
        return convert_many(self._task(decodes=True), values)

    def _task(self, decodes: bool) -> Task:
        return Task(self.decode if decodes else self.encode)


def _convert(
    convert: Callable[[Value], Value], src: Any, offset: int, length: int | None, dst: Writer | None
) -> Value | int:
    if dst is not None and not hasattr(dst, "write"):
        raise TypeError(
            f"dst needs a write() method, which {type(dst).__name__} lacks; "
            "to fill a buffer, pass Encoder.FixedCharArrayWriter(buffer)"
        )
    try:
        result = convert(read_range(src, offset, length))
    except (DecodeError, UnicodeEncodeError) as error:
        move(error, offset)
        raise
    return result if dst is None else write_all(dst, result)
