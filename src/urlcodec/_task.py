"""What to do to each row of a list or column, and the rows that the backend leaves to Python."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ._backend import native
from ._errors import DecodeError, name_row
from ._inputs import whole_value


class Task(NamedTuple):
    """csrc/task.c reads the fields in this order."""

    convert: Callable[[Any], Any]  # for one str or bytes
    codec: object = None  # a Codec whose kernels may stand in for `convert`
    decodes: bool = False
    nulls_errors: bool = False
    param_name: bytes | None = None  # to decode only this query parameter
    bare_query: bool = False

    def run(self, values: Iterable[Any]) -> list[Any]:
        if native:
            results: list[Any] = native.convert_list(self, values)
            return results
        return [self.rescue(value, row) for row, value in enumerate(list(values))]

    def forgiving(self) -> "Task":
        """The same task, with a null for each bad row."""
        return self._replace(nulls_errors=True)

    def rescue(self, item: Any, row: int) -> Any:
        if type(item) is not str and is_null(item):
            return item
        value = whole_value(item)
        if value is None:
            raise TypeError(f"row {row}: expected str, bytes or a null, not {type(item).__name__}")
        try:
            return self.convert(value)
        except (DecodeError, UnicodeError) as error:
            return self.fail(error, row)

    def rescue_cell(self, cell: bytes, is_text: bool, row: int) -> Any:
        """The same for a row of Arrow, whose text is UTF-8 on the way in and out."""
        try:
            result = self.convert(cell.decode() if is_text else cell)
            return result.encode() if is_text and result is not None else result
        except (DecodeError, UnicodeError) as error:
            return self.fail(error, row)

    def fail(self, error: ValueError, row: int) -> Any:
        """Give a null for the row, or raise."""
        if self.nulls_errors:
            return None
        name_row(error, row)
        raise error


def is_null(item: Any) -> bool:
    if item is None or isinstance(item, float):
        return item is None or item != item
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    return bool(
        (pandas and item is pandas.NA)
        or (numpy and isinstance(item, numpy.floating) and item != item)
    )
