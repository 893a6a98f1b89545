"""The types in signatures. `import urlcodec` does not load this module."""

from array import array
from collections.abc import Iterable
from mmap import mmap
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

Value: TypeAlias = str | bytes
Text: TypeAlias = "str | list[str] | array[str]"
Binary: TypeAlias = "bytes | bytearray | memoryview | mmap | array[int]"

Operation: TypeAlias = Literal["encode", "decode", "param", "params", "pairs", "remove"]
Part: TypeAlias = Literal["row", "value", "name"]
Names: TypeAlias = Value | tuple[Value, ...] | None  # as a plan takes them
Patterns: TypeAlias = Value | Iterable[Value]

# What a plan gives for a row depends on its operation and on the row's type, so only the public
# functions can say.
Result: TypeAlias = Any


class Writer(Protocol):
    def write(self, data: Any, /) -> object: ...


class Reader(Protocol):
    def read(self, size: int, /) -> "str | Binary | None": ...


class _CommonOptions(TypedDict, total=False):
    plus: bool
    protect: str
    encoding: str
    errors: str


class OptionArguments(_CommonOptions, total=False):
    safe: str
    unsafe: str
    keep_escapes: bool
    normalize: bool


class LookupArguments(_CommonOptions, total=False):
    bare_query: bool
    ignore_case: bool
    fragment: bool


class SqlArguments(OptionArguments, total=False):
    ignore_case: bool
    fragment: bool
