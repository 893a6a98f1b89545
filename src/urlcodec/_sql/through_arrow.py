"""A SQL function from pyarrow columns to a pyarrow column, for any engine."""

from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from .._backend import backend
from .._base.call import Call
from .._base.errors import FAULTS, note_batch, place_error
from .._columns.from_pyarrow import Column, convert
from .functions import SqlFunction


def arrow_function(function: SqlFunction) -> Callable[..., pa.Array]:
    """Engines count its parameters, and Spark pickles it."""

    def of_rows(rows: pa.Array) -> pa.Array:
        return _call(function, rows, None)

    def of_rows_and_names(rows: pa.Array, names: pa.Array) -> pa.Array:
        return _call(function, rows, _one_array(names))

    return of_rows_and_names if function.takes_names else of_rows


def _call(function: SqlFunction, rows: Column, names: pa.Array | None) -> pa.Array:
    rows = _one_array(rows)
    if pa.types.is_null(rows.type):
        rows = rows.cast(pa.string())
    try:
        if names is None:
            return convert(Call(function.recipe), rows)
        if len(names) and not names.null_count and names[1:].equals(names[:-1]):
            return convert(Call(function.recipe, _as_names(names[0].as_py())), rows)
        return _convert_row_by_row(Call(function.recipe), rows, names)
    except FAULTS as error:
        note_batch(error, function.name)
        raise


def _convert_row_by_row(call: Call, urls: pa.Array, names: pa.Array) -> pa.Array:
    results = []
    for row, (url, given) in enumerate(zip(_as_list(urls), _as_list(names), strict=True)):
        result = None
        try:
            if url is not None and given is not None:
                found = backend.prepare(call._replace(names=_as_names(given))).convert(url)
                result = found.encode() if isinstance(found, str) else found
        except FAULTS as error:
            if not call.recipe.nulls_faults:
                place_error(error, row=row)
                raise
        results.append(result)
    return pa.array(results, urls.type)


def _as_list(column: pa.Array) -> list[Any]:
    """By way of NumPy, which is many times quicker than to_pylist."""
    return list(column.to_numpy(zero_copy_only=False).tolist())


def _as_names(given: str | Iterable[str | None]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(name for name in given if name is not None)


def _one_array(column: Column) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
