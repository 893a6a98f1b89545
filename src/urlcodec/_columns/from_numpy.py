"""NumPy arrays of any shape. Rows are counted in C order."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._backend import backend
from .._base.call import Call
from .._base.errors import name_row, place_error
from .._base.types import Result
from .._base.versions import require_recent

require_recent(np)

_SLICE_LENGTH = 1 << 16


def convert(call: Call, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind in "VMm":  # their items would pass for bytes or for nulls
        raise TypeError(f"expected an array of strings or bytes, not {values.dtype}")
    rows = backend.prepare(call).convert_list(read_rows(values))
    if call.field_names:
        return object_array(rows).reshape(values.shape)
    if isinstance(values, np.ma.MaskedArray):
        return _masked(call, rows, values)
    return _array_like(call, rows, values.dtype).reshape(values.shape)


def slices(length: int) -> Iterator[slice]:
    """Rows are read and written a part at a time, as NumPy and pandas do not hear Ctrl-C."""
    return (slice(start, start + _SLICE_LENGTH) for start in range(0, length, _SLICE_LENGTH))


def read_rows(values: NDArray[Any]) -> list[object]:
    """With None for each masked row, and for a string that stands for a null."""
    flat = values.reshape(-1) if isinstance(values, np.ma.MaskedArray) else np.ravel(values)
    rows: list[object] = []
    for part in slices(len(flat)):
        rows += flat[part].tolist()
    if isinstance(null := getattr(values.dtype, "na_object", None), str):
        return [None if value == null else value for value in rows]
    return rows


def object_array(rows: list[Result]) -> NDArray[np.object_]:
    parts = (rows[part] for part in slices(len(rows)))
    return np.fromiter(chain.from_iterable(parts), dtype=object, count=len(rows))


def _text_array(rows: list[Result], dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty(len(rows), dtype)
    for part in slices(len(rows)):
        array[part] = rows[part]
    return array


def _masked(call: Call, rows: list[Result], values: np.ma.MaskedArray[Any, Any]) -> NDArray[Any]:
    """The mask holds new nulls too, and nothing of the input is left under it."""
    mask = np.fromiter((row is None for row in rows), dtype=bool, count=len(rows))
    kind = values.dtype.kind
    fill_value = values.fill_value if kind in "OUST" else None
    if kind in "UST":
        blank = b"" if kind == "S" else ""
        rows = [blank if row is None else row for row in rows]
    data = _array_like(call, rows, values.dtype)
    if kind in "US":
        data = data.astype(np.promote_types(data.dtype, np.asarray(fill_value).dtype), copy=False)
    result = np.ma.array(data, mask=mask, fill_value=fill_value, hard_mask=values.hardmask)
    return result.reshape(values.shape)


def _array_like(call: Call, rows: list[Result], dtype: np.dtype[Any]) -> NDArray[Any]:
    if dtype.kind in "US":
        return _fixed_width(call, rows, dtype)
    return _variable_width(call, rows, dtype) if dtype.kind == "T" else object_array(rows)


def _fixed_width(call: Call, rows: list[Result], dtype: np.dtype[Any]) -> NDArray[Any]:
    """As wide as the results need, or of objects if there is a null, which it cannot hold."""
    try:
        lengths = np.fromiter(map(len, rows), dtype=np.intp, count=len(rows))
    except TypeError:  # a null has none
        return object_array(rows)
    result = _text_array(rows, f"{dtype.kind}{lengths.max(initial=1)}")
    cut_short = np.flatnonzero(np.char.str_len(result) != lengths).tolist()
    if not cut_short:
        return result
    if not call.recipe.nulls_faults:
        error = ValueError("a fixed-width array would drop the NUL at the end; use dtype=object")
        name_row(error, cut_short[0])
        raise error
    for row in cut_short:
        rows[row] = None
    return object_array(rows)


def _variable_width(call: Call, rows: list[Result], dtype: Any) -> NDArray[Any]:
    if (
        call.recipe.options.errors not in ("strict", "keep", "null", "replace")
        or call.recipe.override
    ):
        _refuse_surrogates(rows)
    if None in rows:
        if not hasattr(dtype, "na_object"):  # or None would be stored as "None"
            dtype = np.dtypes.StringDType(na_object=None, coerce=dtype.coerce)
        rows = [dtype.na_object if value is None else value for value in rows]
    return _text_array(rows, dtype)


def _refuse_surrogates(rows: list[Result]) -> None:
    for row, value in enumerate(rows):
        if isinstance(value, str) and not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError as error:
                place_error(error, row=row)
                raise
