"""NumPy arrays of any shape. Rows are counted in C order."""

from typing import Any

import numpy as np

from .._task import Task


def convert(task: Task, values: Any) -> Any:
    rows = values.ravel().tolist()
    if isinstance(null := getattr(values.dtype, "na_object", None), str):
        rows = [None if value == null else value for value in rows]
    rows = task.run(rows)
    result = _ARRAY_MAKERS.get(values.dtype.kind, _objects)(task, rows, values.dtype)
    result = result.reshape(values.shape)
    return np.ma.array(result, mask=values.mask.copy()) if hasattr(values, "mask") else result


def object_array(rows: list[Any]) -> Any:
    return np.fromiter(rows, dtype=object, count=len(rows))


def _objects(task: Task, rows: list[Any], dtype: Any) -> Any:
    return object_array(rows).astype(dtype, copy=False)


def _fixed_width(task: Task, rows: list[Any], dtype: Any) -> Any:
    """As wide as the results need, or of objects if there is a null, which it cannot hold."""
    nul = "\0" if dtype.kind == "U" else b"\0"
    for row, value in enumerate(rows):
        if value and value[-1:] == nul:
            problem = "a fixed-width array would drop the NUL at the end; use dtype=object"
            rows[row] = task.fail(ValueError(f"row {row}: {problem}"), row)
    return object_array(rows) if None in rows else np.array(rows, dtype=dtype.kind)


def _variable_width(task: Task, rows: list[Any], dtype: Any) -> Any:
    if None in rows:
        if not hasattr(dtype, "na_object"):  # or None would be stored as "None"
            dtype = np.dtypes.StringDType(na_object=None, coerce=dtype.coerce)
        rows = [dtype.na_object if value is None else value for value in rows]
    try:
        return np.array(rows, dtype=dtype)
    except (TypeError, UnicodeEncodeError):
        Task(str.encode).run(rows)  # raises, with the row, for a surrogate
        raise


_ARRAY_MAKERS = {"U": _fixed_width, "S": _fixed_width, "T": _variable_width}
