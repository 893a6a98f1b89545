"""polars' Series and Expr."""

from functools import partial
from typing import NamedTuple

import polars as pl

from .._backend import backend
from .._base.arrow import ArrowStream, CellConverter
from .._base.call import Call
from .._base.errors import FAULTS, DecodeError, name_row, note_batch, row_of
from .._base.versions import require_recent

require_recent(pl)

_SLICE_LENGTH = 1 << 14
_FUNCTIONS = {
    "encode": "encode_many",
    "decode": "decode_many",
    "param": "query_param_many",
    "params": "query_params_many",
    "pairs": "query_pairs_many",
    "remove": "remove_params_many",
    "sort": "sort_params_many",
}


def convert(call: Call, values: pl.Series | pl.Expr) -> pl.Series | pl.Expr:
    if isinstance(values, pl.Expr):
        return _expression(call, values)
    if values.dtype == pl.Null and not call.field_names:
        return values.clone()
    if isinstance(values.dtype, pl.Categorical):
        return _convert_series(call, values, values.dtype)
    # An Enum's categories are fixed, and the results are not among them.
    return _convert_series(call, values, pl.Categorical())


def _result_type(call: Call, kind: pl.DataType) -> pl.DataType:
    if not call.field_names:
        return kind
    struct = pl.Struct(dict.fromkeys(call.labels, kind))
    return pl.List(struct) if call.recipe.operation == "pairs" else struct


def _expression(call: Call, values: pl.Expr) -> pl.Expr:
    as_text = _result_type(call, pl.String())
    result = values.map_batches(partial(_convert_batch, call), as_text, is_elementwise=True)
    if not call.recipe.can_fail:
        return result
    # polars runs an expression ahead of filters and joins unless it knows that it can fail, as it
    # does of a strict cast.
    return result.cast(_result_type(call, pl.Binary())).cast(as_text)


def _convert_batch(call: Call, values: pl.Series) -> pl.Series:
    if values.dtype == pl.Binary:
        raise TypeError("an expression must give strings; pass a Binary column as a Series")
    try:
        return _convert_series(call, values, pl.String())
    except FAULTS as error:
        note_batch(error, _FUNCTIONS[call.recipe.operation])
        if isinstance(error, DecodeError):
            raise
        # polars makes each error anew from its message, which Unicode errors cannot do.
        raise UnicodeError(str(error)) from error


def _convert_series(call: Call, values: pl.Series, for_categories: pl.DataType) -> pl.Series:
    if isinstance(values.dtype, pl.Categorical | pl.Enum):
        return _convert_categorical(call, values, for_categories)
    if values.dtype == pl.Null:
        values = values.cast(pl.String)
    if values.dtype not in (pl.String, pl.Binary):
        raise TypeError(f"expected a column of strings or bytes, not {values.dtype}")
    return backend.convert_arrow(call, _Rows(call, values))


def _convert_categorical(call: Call, values: pl.Series, kind: pl.DataType) -> pl.Series:
    """Convert each category that is in use once."""
    codes = values.to_physical()
    first_rows = codes.arg_unique()
    try:
        results = _convert_series(call, values.gather(first_rows).cast(pl.String), kind)
    except FAULTS as error:
        name_row(error, first_rows[row_of(error)])
        raise
    if call.recipe.operation != "pairs":
        results = results.cast(_result_type(call, kind))
    if values.is_empty():
        return results
    places = pl.int_range(len(first_rows), dtype=pl.get_index_type(), eager=True)
    return results.gather(codes.replace_strict(codes.gather(first_rows), places))


class _Rows(NamedTuple):
    call: Call
    values: pl.Series

    def export(self) -> object:
        return self.values.__arrow_c_stream__()

    def import_result(self, result: ArrowStream) -> pl.Series:
        return pl.Series(result).alias(self.values.name)

    def convert_cells(self, convert: CellConverter) -> pl.Series:
        call, values = self
        as_bytes = _result_type(call, pl.Binary())
        parts = [pl.Series([], dtype=as_bytes)]
        for start in range(0, len(values), _SLICE_LENGTH):
            cells = values.slice(start, _SLICE_LENGTH).cast(pl.Binary)
            results = convert(cells, values.dtype == pl.String, start)
            parts.append(pl.Series(results, dtype=as_bytes))
        return pl.concat(parts).cast(_result_type(call, values.dtype)).alias(values.name)
