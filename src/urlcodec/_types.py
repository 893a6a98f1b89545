"""The types in public signatures."""

from array import array
from mmap import mmap
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypedDict

Value: TypeAlias = str | bytes

if TYPE_CHECKING:
    Text: TypeAlias = str | list[str] | array[str]
    Binary: TypeAlias = bytes | bytearray | memoryview | mmap | array[int]
else:  # array takes no subscript before Python 3.12
    Text = str | list[str] | array
    Binary = bytes | bytearray | memoryview | mmap | array


class Writer(Protocol):
    def write(self, data: Any, /) -> object: ...


class Reader(Protocol):
    def read(self, size: int, /) -> Any: ...


class OptionArguments(TypedDict, total=False):
    safe: str
    unsafe: str
    plus: bool
    keep_escapes: bool
    protect: str
    encoding: str
    errors: str
