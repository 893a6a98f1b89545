"""Encoder: Java's call forms and the batch methods, around two methods for one whole value."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, overload

from .._base import writers
from .._base.call import Call
from .._base.errors import DecodeError, place_error, position_of
from .._base.inputs import index_in_source, read_range
from .._base.recipe import Recipe
from .._base.types import Binary, Text, Value, Writer
from .._columns.dispatch import convert_many
from .many_types import method_on_many


class Encoder(ABC):
    """A reversible text encoding. A subclass supplies `_encode` and `_decode`."""

    __slots__ = ()

    FixedCharArrayWriter: TypeAlias = writers.FixedCharArrayWriter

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

    @method_on_many
    def encode_many(self, values: object) -> object:
        """Encode each row of a list or column, and give back the same kind of thing."""
        return convert_many(Call(self._recipe("encode")), values)

    @method_on_many
    def decode_many(self, values: object) -> object:
        """Decode each row of a list or column, and give back the same kind of thing."""
        return convert_many(Call(self._recipe("decode")), values)

    def _recipe(self, operation: Literal["encode", "decode"]) -> Recipe:
        return Recipe(operation, override=getattr(self, operation))


def _convert(
    convert: Callable[[Value], Value],
    src: object,
    offset: int,
    length: int | None,
    dst: Writer | None,
) -> Value | int:
    if dst is not None and not hasattr(dst, "write"):
        raise TypeError(
            f"dst needs a write() method, which {type(dst).__name__} lacks; "
            "to fill a buffer, pass Encoder.FixedCharArrayWriter(buffer)"
        )
    try:
        result = convert(read_range(src, offset, length))
    except (DecodeError, UnicodeEncodeError) as error:
        position = position_of(error)
        place_error(error, index_in_source(src, offset, position) - position)
        raise
    return result if dst is None else writers.write_all(dst, result)
