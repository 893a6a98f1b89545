"""pandas' Series and Index, with or without pyarrow."""

from typing import Any

import numpy as np
import pandas as pd

from .._task import Task
from .from_numpy import object_array


def convert(task: Task, values: Any) -> Any:
    if isinstance(values, pd.MultiIndex):
        raise TypeError("expected one column, not a MultiIndex; pass one of its levels")
    result = _convert_array(task, values.array)
    if isinstance(values, pd.Index):
        return pd.Index(
            result, dtype=result.dtype, name=values.name, copy=False, tupleize_cols=False
        )
    series = type(values)(
        result, index=values.index, dtype=result.dtype, name=values.name, copy=False
    )
    return series.__finalize__(values)


def _convert_array(task: Task, values: Any) -> Any:
    if isinstance(values, pd.Categorical):
        return _convert_categorical(task, values)
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return _convert_arrow(task, values)
    rows = task.run(np.asarray(values, dtype=object).tolist())
    if isinstance(values.dtype, pd.StringDtype):
        return pd.array(object_array(rows), dtype=values.dtype, copy=False)
    if not isinstance(values, pd.arrays.NumpyExtensionArray):
        return pd.array(rows, dtype=values.dtype)
    # A column of nothing but NaN is float64, and stays so.
    return object_array(rows).astype(
        values.dtype.numpy_dtype if values.dtype.kind == "f" else object, copy=False
    )


def _convert_arrow(task: Task, values: Any) -> Any:
    from . import from_pyarrow

    column = values.__arrow_array__()
    if column.null_count == len(column):  # of any type
        return values.copy()
    result = from_pyarrow.convert(task, column)
    if isinstance(values.dtype, pd.ArrowDtype):
        return pd.arrays.ArrowExtensionArray(result)
    return values.dtype.__from_arrow__(result)


def _convert_categorical(task: Task, values: Any) -> Any:
    """Convert each category once, and merge those that become equal."""
    try:
        categories = _convert_array(task, values.categories.array)
    except (TypeError, ValueError):
        # This raises, with the row, if one uses a bad category.
        _convert_array(task, values.categories.array.take(values.codes, allow_fill=True))
        values = values.remove_unused_categories()
        categories = _convert_array(task, values.categories.array)
    codes, merged = pd.Index(categories, dtype=categories.dtype).factorize()
    codes = np.append(codes, -1)  # a null's code, -1, picks this
    return pd.Categorical.from_codes(codes[values.codes], merged, ordered=values.ordered)
