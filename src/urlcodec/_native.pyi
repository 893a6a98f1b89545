from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeAlias, TypeVar

from ._base.arrow import Capsules
from ._base.call import PreparedCall
from ._base.errors import DecodeError
from ._base.types import Part, Result, Value, Writer

_Function = TypeVar("_Function")

def available_kernels() -> tuple[str, ...]: ...

# All the Python that the binding calls, but for users' code, codecs and each call's slow path.
def bind(
    *,
    kernel: str,
    decode_error: type[DecodeError],
    word_fault: Callable[[str, str, str, int, int | None], ValueError],
    place_error: Callable[[ValueError, int, int | None], None],
    read_row: Callable[[object, int], Value | None],
    finish_write: Callable[[Writer, Value, object], int],
) -> None: ...

class _SlowPath(Protocol):
    def convert_part(self, part: Part, value: Value, among_many: bool, /) -> Result: ...
    def convert_cell(self, part: Part, cell: bytes, is_text: bool, /) -> bytes | None: ...

# `spellings` are the packed names and `keep` for bytes, and then those for text.
def prepare(
    *,
    recipe: bytes,
    is_override: bool,
    encoding: str,
    table: bytes,
    names: tuple[Value, ...],
    spellings: tuple[bytes, ...],
    slow_path: _SlowPath,
) -> PreparedCall: ...
def convert_lines(
    block: bytes,
    *,
    call: PreparedCall,
    other: PreparedCall | None,
    is_text: bool,
    fields: bytes,
    delimiter: bytes,
    is_whole: bool,
    starts_quoted: bool,
) -> tuple[bytes, int, bool, bool]: ...

# The base of URLEncoder. To be quicker, it stands in for Encoder's public methods too.
class Codec:
    # `direct` says that no method is overridden. A second call is a TypeError.
    def _configure(
        self, *, encoding: PreparedCall, decoding: PreparedCall, direct: bool
    ) -> None: ...
    def _encode(self, src: Any, /) -> Result: ...
    def _decode(self, src: Any, /) -> Result: ...

# Readies a subclass of Codec, whose unusual calls go to the methods of `general`.
def adopt_methods(subclass: type, general: type, /) -> None: ...
def bind_shortcut(
    name: str, doc: str, general: _Function, prepare: Callable[..., PreparedCall], /
) -> _Function: ...

# `source` is the capsule of a stream, or those of a schema and an array.
class ColumnJob:
    def __init__(
        self, *, call: PreparedCall, labels: tuple[bytes, ...], source: object
    ) -> None: ...
    def size(self) -> int: ...
    def run(self, thread_count: int, /) -> Capsules: ...

_AnyFunction: TypeAlias = Callable[..., object]

# This adds the nine functions of urlcodec.parse to the module.
def bind_urllib(
    for_unusual_calls: Mapping[str, _AnyFunction],
    quote: object,
    quote_plus: object,
    unreserved: str,
    /,
) -> None: ...

# The result calls `ours` while `namespace` holds `watched` unchanged, and otherwise `old`.
def guarded(
    ours: _AnyFunction,
    old: _AnyFunction,
    namespace: dict[str, object],
    watched: dict[str, object],
    /,
) -> _AnyFunction | None: ...

class DropIn:
    def __init__(self, function: Callable[..., object], /) -> None: ...
    def __call__(self, *args: object, **kwargs: object) -> object: ...
