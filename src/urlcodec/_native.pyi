from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

from ._backend import protocol
from ._errors import DecodeError
from ._types import Names, Operation, Part, Result, Value, Writer

_Function = TypeVar("_Function")

def available_kernels() -> tuple[str, ...]: ...

# All the Python that the binding calls, but for users' code, codecs and each plan's slow path.
def bind(
    *,
    kernel: str,
    decode_error: type[DecodeError],
    word_fault: Callable[[str, str, str, int, int | None], ValueError],
    place_error: Callable[[ValueError, int, int | None], None],
    read_row: Callable[[object, int], Value | None],
    spell_name: Callable[[Value, str, bool], bytes | None],
    finish_write: Callable[[Writer, Value, object], int],
) -> None: ...

class Plan:
    def __init__(
        self,
        *,
        operation: Operation,
        policy: Literal["strict", "keep", "replace", "handler"],
        route: Literal["utf-8", "table", "codec", "override"],
        safe: bytes,
        protect: bytes,
        plain: bytes,
        plus: bool,
        keep_escapes: bool,
        normalize: bool,
        hides_controls: bool,
        bare_query: bool,
        fragment: bool,
        ignore_case: bool,
        nulls_faults: bool,
        encoding: str,
        table: bytes,
        slow_path: Callable[[Part, Value, Names, Names, bool], Result],
    ) -> None: ...
    def convert(self, value: Value, names: Names = None, keep: Names = None, /) -> Result: ...
    def convert_list(
        self, values: Iterable[object], names: Names = None, keep: Names = None, /
    ) -> list[Result]: ...
    def convert_lines(
        self,
        block: memoryview,
        names: Names,
        keep: Names,
        /,
        *,
        is_text: bool,
        fields: tuple[int, ...],
        delimiter: bytes,
    ) -> tuple[bytes, int, int]: ...
    def unsettled(self, data: bytes, is_text: bool, /) -> int: ...

class Codec(protocol.Codec): ...

def adopt_methods(subclass: type, general: type, /) -> None: ...
def bind_shortcut(
    name: str, general: _Function, plan_for: Callable[..., protocol.Plan], /
) -> _Function: ...

# `source` is the capsule of a stream, or those of a schema and an array.
class ColumnJob:
    def __init__(
        self,
        *,
        plan: protocol.Plan,
        names: Names,
        keep: Names,
        labels: tuple[bytes, ...],
        source: object,
    ) -> None: ...
    def size(self) -> int: ...
    def work(self, hears_signals: bool, /) -> None: ...
    def stop(self) -> None: ...
    def finish(self) -> ColumnResult: ...

# Each method gives a new capsule.
class ColumnResult:
    def schema(self) -> object: ...
    def first_array(self) -> object: ...
    def stream(self) -> object: ...

# This adds the nine functions of urlcodec.parse to the module.
def bind_urllib(originals: Mapping[str, Callable[..., object]], unreserved: str, /) -> None: ...

class DropIn:
    def __init__(self, function: Callable[..., object], /) -> None: ...
    def __call__(self, *args: object, **kwargs: object) -> object: ...
