"""polars' Series and Expr."""

from functools import partial

import polars as pl

from .._backend import native
from .._task import Task
from . import from_capsules


def convert(task: Task, values: pl.Series | pl.Expr) -> pl.Series | pl.Expr:
    if isinstance(values, pl.Expr):
        return values.map_batches(partial(_convert_batch, task), pl.String, is_elementwise=True)
    if values.dtype == pl.Null:
        return values.clone()
    if values.dtype in (pl.Categorical, pl.Enum):
        # An Enum's categories are fixed, and the results are not among them.
        return _convert_rows(task, values.cast(pl.String)).cast(pl.Categorical)
    return _convert_rows(task, values)


def _convert_batch(task: Task, values: pl.Series) -> pl.Series:
    if values.dtype == pl.Binary:
        raise TypeError("an expression must give strings; pass a Binary column as a Series")
    if values.dtype in (pl.Null, pl.Categorical, pl.Enum):
        values = values.cast(pl.String)
    try:
        return _convert_rows(task, values)
    except (UnicodeEncodeError, UnicodeDecodeError) as error:
        # polars makes each error anew from its message, which these two classes cannot do.
        raise UnicodeError(str(error)) from error


def _convert_rows(task: Task, values: pl.Series) -> pl.Series:
    if values.dtype not in (pl.String, pl.Binary):
        raise TypeError(f"expected a column of strings or bytes, not {values.dtype}")
    if native:
        return pl.Series(from_capsules.convert(task, values)).alias(values.name)
    cells = from_capsules.convert_cells(task, values.cast(pl.Binary), values.dtype == pl.String)
    return pl.Series(values.name, cells, pl.Binary).cast(values.dtype)
