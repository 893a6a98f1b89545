"""Arrow columns on their way into a backend, and out of it."""

from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Protocol, TypeAlias, TypeVar

from .types import Result

Column_co = TypeVar("Column_co", covariant=True)

# Takes rows as bytes, whether they are text, and the number of the first, and gives their results.
CellConverter: TypeAlias = Callable[[Iterable[bytes | None], bool, int], list[Result]]


class Capsules(Protocol):
    """Each method gives a new capsule."""

    def schema(self) -> object: ...
    def first_array(self) -> object: ...
    def stream(self) -> object: ...


class ArrowStream:
    """A result that any Arrow library can import, any number of times."""

    def __init__(self, column: Capsules) -> None:
        self._column = column

    def __arrow_c_schema__(self) -> object:
        return self._column.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if pyarrow := _to_cast_with(requested_schema):
            return pyarrow.chunked_array(self).__arrow_c_stream__(requested_schema)
        return self._column.stream()


class ArrowArray(ArrowStream):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        if pyarrow := _to_cast_with(requested_schema):
            schema, array = pyarrow.array(self).__arrow_c_array__(requested_schema)
            return schema, array
        return self._column.schema(), self._column.first_array()


def _to_cast_with(requested_schema: object) -> ModuleType | None:
    """With no pyarrow, the result keeps its own schema, as the interface allows."""
    return import_module("pyarrow") if requested_schema and find_spec("pyarrow") else None


class ArrowColumn(Protocol[Column_co]):
    """A column that is held in Arrow, and the two ways through it. Each gives the library's own."""

    def export(self) -> object:
        """The capsule of a stream, or a tuple of those of a schema and an array."""

    def import_result(self, result: ArrowStream) -> Column_co: ...

    def convert_cells(self, convert: CellConverter) -> Column_co: ...
