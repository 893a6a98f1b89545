"""The types in signatures."""

from array import array
from collections.abc import Callable, Iterable
from mmap import mmap
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    CharArray: TypeAlias = array[str]
    ByteArray: TypeAlias = array[int]
else:  # array takes a subscript only from Python 3.12
    CharArray = ByteArray = array

Value: TypeAlias = str | bytes
Text: TypeAlias = str | list[str] | CharArray
Binary: TypeAlias = bytes | bytearray | memoryview | mmap | ByteArray

Operation: TypeAlias = Literal["encode", "decode", "param", "params", "pairs", "remove", "sort"]
Part: TypeAlias = Literal["row", "value", "name"]  # as in csrc/core/host.h
Patterns: TypeAlias = Value | Iterable[Value]
Function = TypeVar("Function", bound=Callable[..., object])

# What a call gives for a row depends on its operation and on the row's type, so only the public
# functions can say.
Result: TypeAlias = Any


class Writer(Protocol):
    def write(self, data: Any, /) -> object: ...


class Reader(Protocol):
    def read(self, size: int, /) -> str | Binary | None: ...
