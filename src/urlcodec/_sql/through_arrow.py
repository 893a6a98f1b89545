"""A SQL function from pyarrow columns to a pyarrow column, for any engine."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from .._base.call import Call, checked_names
from .._base.errors import FAULTS, name_row, note_batch, row_of
from .._base.types import Value
from .._columns.from_pyarrow import Column, convert
from .functions import SqlFunction

_AS_TEXT = {pa.binary(): pa.string(), pa.large_binary(): pa.large_string()}


def arrow_function(function: SqlFunction) -> Callable[..., pa.Array]:
    """Engines count its parameters, and Spark pickles it."""

    def of_rows(rows: pa.Array) -> pa.Array:
        return _run(function, rows)

    def of_rows_and_names(rows: pa.Array, names: pa.Array) -> pa.Array:
        return _run(function, rows, names)

    return of_rows if len(function.parameters) == 1 else of_rows_and_names


def pandas_function(function: SqlFunction) -> Callable[..., object]:
    """The same on pandas' Series."""

    def of_series(*columns):  # type: ignore[no-untyped-def]  # Spark would read the annotations
        return _run(function, *map(pa.array, columns)).to_pandas()

    return of_series


def _run(function: SqlFunction, rows: Column, names: Column | None = None) -> pa.Array:
    rows = _one_array(rows)
    if rows.null_count == len(rows):  # which may be of any type
        rows = pa.nulls(len(rows), pa.string())
    if rows.type in _AS_TEXT:
        rows = rows.view(_AS_TEXT[rows.type])
    try:
        if names is None:
            return convert(function.call, rows)
        return _convert_by_names(function.call, rows, _one_array(names))
    except FAULTS as error:
        note_batch(error, function.name)
        raise


def _convert_by_names(call: Call, urls: pa.Array, names: pa.Array) -> pa.Array:
    """The rows that have the same names go together."""
    if len(names) and not names.null_count and names[1:].equals(names[:-1]):
        return convert(call._replace(names=_as_names(names[0].as_py())), urls)
    groups = defaultdict(list)
    for row, given in enumerate(_as_list(names)):
        if given is not None:
            groups[_as_names(given)].append(row)
    results = [urls[:0]]
    places: list[int | None] = [None] * len(urls)  # of each row among the results
    errors = []
    done = 0
    for its_names, rows in groups.items():
        try:
            results.append(convert(call._replace(names=its_names), urls.take(rows)))
        except FAULTS as error:
            name_row(error, rows[row_of(error)])
            errors.append(error)
        for place, row in enumerate(rows, done):
            places[row] = place
        done += len(rows)
    if errors:
        raise min(errors, key=row_of)
    return pa.concat_arrays(results).take(pa.array(places, pa.int64()))


def _as_list(column: pa.Array) -> list[Any]:
    """By way of NumPy, which is many times quicker than to_pylist."""
    if column.null_count == len(column):
        return [None] * len(column)
    return list(column.to_numpy(zero_copy_only=False).tolist())


def _as_names(given: Any) -> tuple[Value, ...]:
    """Less any null."""
    names = [given] if isinstance(given, str | bytes) or not isinstance(given, Iterable) else given
    return checked_names([name for name in names if name is not None], "names")


def _one_array(column: Column) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
