"""Any exporter of the Arrow PyCapsule interface."""

from collections.abc import Iterable
from typing import Any

from .._backend import native
from .._task import Task


class ArrowStream:
    """A result that any Arrow library can import, any number of times."""

    def __init__(self, column: object) -> None:
        self._column = column

    def __arrow_c_schema__(self) -> object:
        assert native
        return native.export_schema(self._column)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        assert native
        return native.export_stream(self._column)


class ArrowArray(ArrowStream):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        assert native
        return self.__arrow_c_schema__(), native.export_array(self._column)


def convert(task: Task, values: Any) -> ArrowStream:
    if not native:
        raise TypeError(
            f"reading {type(values).__name__} through the Arrow C interface needs urlcodec's "
            "C extension; pass a pyarrow, polars or pandas column instead"
        )
    if hasattr(values, "__arrow_c_array__"):
        return ArrowArray(native.convert_column(task, *values.__arrow_c_array__()))
    return ArrowStream(native.convert_column(task, values.__arrow_c_stream__()))


def convert_cells(task: Task, cells: Iterable[bytes | None], is_text: bool) -> list[Any]:
    """The fallback's way through an Arrow column, whose rows are given and returned as bytes."""
    return [
        None if cell is None else task.rescue_cell(cell, is_text, row)
        for row, cell in enumerate(cells)
    ]
