"""pandas' Series and Index, with or without pyarrow."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from .._backend import backend
from .._base.call import Call
from .._base.errors import FAULTS, name_row, row_of
from .._base.inputs import whole_value
from .._base.versions import require_recent
from .from_numpy import object_array, read_rows, slices

require_recent(pd)

Array = Any  # an ExtensionArray, or a NumPy array of objects


def convert(call: Call, values: pd.Series[Any] | pd.Index[Any]) -> object:
    if isinstance(values, pd.MultiIndex):
        raise TypeError("expected one column, not a MultiIndex; pass one of its levels")
    index = values if isinstance(values, pd.Index) else values.index
    if call.recipe.operation == "pairs":
        pairs = object_array(backend.prepare(call).convert_list(_objects(values.array)))
        return pd.Series(pairs, index=index, name=values.name, copy=False)
    results = _convert_array(call, values.array)
    if call.recipe.operation == "params":
        # Aligning on an index with repeats would fail, so the frame gets it afterwards.
        columns = [pd.Series(result, dtype=result.dtype, copy=False) for result in results]
        frame = pd.DataFrame(dict(zip(call.field_names, columns, strict=True)), copy=False)
        frame.index = index
        return frame
    (result,) = results
    if isinstance(values, pd.Index):
        return pd.Index(
            result, dtype=result.dtype, name=values.name, copy=False, tupleize_cols=False
        )
    series = type(values)(result, index=index, dtype=result.dtype, name=values.name, copy=False)
    return series.__finalize__(values)


def _objects(values: Array) -> list[object]:
    rows = []
    for part in slices(len(values)):
        rows += read_rows(np.asarray(values[part], dtype=object))
    return rows


def _convert_array(call: Call, values: Array) -> list[Array]:
    """An array for each of the call's names, or just one."""
    if isinstance(values, pd.Categorical):
        return _convert_categorical(call, values)
    values = _as_text_if_all_null(values)
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return _convert_arrow(call, values)
    rows = backend.prepare(call).convert_list(_objects(values))
    columns = [[row[name] for row in rows] for name in call.field_names] or [rows]
    arrays = map(object_array, columns)
    if isinstance(values, pd.arrays.NumpyExtensionArray) and not _is_string(values):
        return list(arrays)
    return [pd.array(array, dtype=values.dtype, copy=False) for array in arrays]


def _is_string(values: Array) -> bool:
    return isinstance(values.dtype, pd.StringDtype)


def _as_text_if_all_null(values: Array) -> Array:
    """A reader gives a column with no values some other type, such as float64."""
    if _is_string(values) or values.dtype.kind in "US":
        return values
    is_arrow = isinstance(values.dtype, pd.ArrowDtype)
    if is_arrow and str(values.dtype.pyarrow_dtype) != "null" and values.dtype.kind in "OV":
        return values
    if (values.dtype.kind == "O" and not is_arrow) or not values.isna().all():
        return values
    if is_arrow:
        import pyarrow as pa

        return pd.arrays.ArrowExtensionArray(pa.nulls(len(values), pa.string()))
    is_nullable = values.dtype.na_value is pd.NA
    dtype: Any = pd.StringDtype() if is_nullable else pd.Series([""]).dtype
    return pd.array(np.full(len(values), None), dtype=dtype)


def _convert_arrow(call: Call, values: Array) -> list[Array]:
    from . import from_pyarrow

    result = from_pyarrow.convert(call, values.__arrow_array__())
    columns = result.flatten() if call.field_names else [result]
    if isinstance(values.dtype, pd.ArrowDtype):
        return [pd.arrays.ArrowExtensionArray(column) for column in columns]
    return [values.dtype.__from_arrow__(column) for column in columns]


def _convert_categorical(call: Call, values: pd.Categorical) -> list[Array]:
    """Convert each category once, and merge those that become equal."""
    results = []
    for categories in _convert_categories(call, values):
        new_codes, merged = _merge(categories)
        new_codes = np.append(new_codes, -1).astype(values.codes.dtype)  # a null's code picks -1
        codes = new_codes[values.codes]
        results.append(pd.Categorical.from_codes(codes, merged, ordered=values.ordered))
    return results


def _convert_categories(call: Call, values: pd.Categorical) -> list[Array]:
    """A bad category that no row uses gives a null."""
    categories = values.categories.array
    try:
        return _convert_array(call, categories)
    except (TypeError, *FAULTS):
        pass
    used = pd.unique(values.codes[values.codes >= 0])  # in the order of their first rows
    try:
        _convert_array(call, categories.take(used))
    except (TypeError, *FAULTS) as error:
        name_row(error, int(np.argmax(values.codes == used[row_of(error)])))
        raise
    if not _is_string(categories):
        categories = pd.array([whole_value(category) for category in categories], dtype=object)
    return _convert_array(call.forgiving(), categories)


def _merge(categories: Array) -> tuple[Array, pd.Index[Any]]:
    """Each category's new code, and the distinct categories."""
    index = pd.Index(categories, dtype=categories.dtype)
    if isinstance(categories, pd.arrays.ArrowExtensionArray):
        new_codes, merged = index.factorize()
        return new_codes, pd.Index(merged)
    # pandas' own table of Python strings may end each at its first NUL.
    code_of: dict[object, int] = {}
    codes = [
        -1 if is_null else code_of.setdefault(category, len(code_of))
        for category, is_null in zip(index.tolist(), index.isna().tolist(), strict=True)
    ]
    return np.array(codes, dtype=np.intp), pd.Index(list(code_of), dtype=categories.dtype)
