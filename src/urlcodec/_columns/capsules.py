"""Results that any Arrow library can import, any number of times."""

from typing import Protocol


class _Column(Protocol):
    def schema(self) -> object: ...
    def first_array(self) -> object: ...
    def stream(self) -> object: ...


class ArrowStream:
    def __init__(self, column: _Column) -> None:
        self._column = column

    def __arrow_c_schema__(self) -> object:
        return self._column.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._column.stream()


class ArrowArray(ArrowStream):
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._column.schema(), self._column.first_array()
