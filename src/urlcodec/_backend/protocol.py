"""What the rest of the package may ask of a backend. Only type checkers need this module."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol, TypeAlias, TypeVar

from .._columns.capsules import ArrowStream
from .._recipe import Recipe
from .._task import Task
from .._types import Names, Result, Value

Function = TypeVar("Function", bound=Callable[..., object])
Column_co = TypeVar("Column_co", covariant=True)
Functions: TypeAlias = Mapping[str, Callable[..., object]]

# Takes rows as bytes, whether they are text, and the number of the first, and gives their results.
CellConverter: TypeAlias = Callable[[Iterable[bytes | None], bool, int], list[Result]]


class Plan(Protocol):
    """Carries out one recipe. `names` and `keep` are for the query functions that have them."""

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
    ) -> tuple[bytes, int, int]:
        """The output for the lines before the first with a fault, and their bytes and line ends."""

    def unsettled(self, data: bytes, is_text: bool, /) -> int:
        """How many bytes at the end of `data`, all ASCII, more input could change."""


class Codec:
    """The base of URLEncoder. To be quicker, it may stand in for Encoder's public methods."""

    __slots__ = ()

    def _configure(self, *, encoding: Plan, decoding: Plan, direct: bool) -> None:
        """`direct` says that no method is overridden. A second call is a TypeError."""

    def _encode(self, src: Any, /) -> Result: ...

    def _decode(self, src: Any, /) -> Result: ...


class ArrowColumn(Protocol[Column_co]):
    """A column that is held in Arrow, and the two ways through it. Each gives the library's own."""

    def export(self) -> object:
        """The capsule of a stream, or a tuple of those of a schema and an array."""

    def import_result(self, result: ArrowStream) -> Column_co: ...

    def convert_cells(self, convert: CellConverter) -> Column_co: ...


class Backend(Protocol):
    @property
    def codec_class(self) -> type: ...

    def adopt_methods(self, subclass: type, general: type) -> None:
        """Ready a subclass of `codec_class`, whose unusual calls go to the methods of `general`."""

    def make_plan(self, recipe: Recipe) -> Plan: ...

    def shortcut(self, general: Function, plan_for: Callable[..., Plan]) -> Function:
        """The quickest form of a public function, given how its options come to a plan."""

    def convert_arrow(self, task: Task, column: ArrowColumn[Column_co]) -> Column_co: ...

    def urllib_functions(self, originals: Functions) -> Functions:
        """The functions of urlcodec.parse, given urllib's own."""

    def duckdb_settings(self, recipe: Recipe) -> Mapping[str, object] | None:
        """How the DuckDB extension is to carry out a recipe, or None if it cannot."""
