"""pyarrow's Array and ChunkedArray."""

from itertools import accumulate, pairwise
from typing import Any

import pyarrow as pa

from .._backend import native
from .._task import Task
from . import from_capsules

# Each type of text with its binary twin, and each small type with its large one.
_BINARY_TWIN = {
    pa.string(): pa.binary(),
    pa.large_string(): pa.large_binary(),
    pa.string_view(): pa.binary_view(),
}
_LARGE_TWIN = {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}
_SMALL_SIZE_MAX = 2**31 - 1


def convert(task: Task, values: Any) -> Any:
    is_dictionary = pa.types.is_dictionary(values.type)
    kind = values.type.value_type if is_dictionary else values.type
    if pa.types.is_null(kind):
        return values
    if kind not in _BINARY_TWIN and kind not in _BINARY_TWIN.values():
        raise TypeError(f"expected a column of strings or bytes, not {values.type}")
    return _convert_dictionary(task, values) if is_dictionary else _convert_rows(task, values)


def _chunks(values: Any) -> list[Any]:
    return values.chunks if isinstance(values, pa.ChunkedArray) else [values]


def _like(values: Any, chunks: list[Any]) -> Any:
    if isinstance(values, pa.ChunkedArray):
        return pa.chunked_array(chunks, chunks[0].type if chunks else values.type)
    return chunks[0]


def _convert_rows(task: Task, values: Any) -> Any:
    """The result for each row, with no dictionary."""
    if native:
        result = from_capsules.convert(task, values)
        return pa.array(result) if isinstance(values, pa.Array) else pa.chunked_array(result)
    kind = getattr(values.type, "value_type", values.type)
    cells = [cell for chunk in _chunks(values) for cell in _cells(chunk)]
    cells = from_capsules.convert_cells(task, cells, kind in _BINARY_TWIN)
    bounds = pairwise(accumulate(map(len, _chunks(values)), initial=0))
    parts = [cells[start:end] for start, end in bounds]
    if any(sum(map(len, filter(None, part))) > _SMALL_SIZE_MAX for part in parts):
        kind = _LARGE_TWIN.get(kind, kind)
    return _like(values, [pa.array(part, kind) for part in parts])


def _cells(chunk: Any) -> list[bytes | None]:
    if isinstance(chunk, pa.DictionaryArray):
        entries = _cells(chunk.dictionary)
        return [None if index is None else entries[index] for index in chunk.indices.to_pylist()]
    return list(chunk.view(_BINARY_TWIN.get(chunk.type, chunk.type)).to_pylist())


def _convert_dictionary(task: Task, values: Any) -> Any:
    """Convert each entry once, and merge those that become equal."""
    chunks, dictionary, checked = [], None, False
    for chunk in _chunks(values):
        if dictionary is None or not chunk.dictionary.equals(dictionary):
            dictionary = chunk.dictionary
            try:
                entries = _convert_rows(task, dictionary)
            except ValueError:
                if not checked:
                    _convert_rows(task, values)  # raises, with the row, if one uses a bad entry
                checked = True
                entries = _convert_rows(task.forgiving(), dictionary)
            merged = entries.dictionary_encode()
        indices = merged.indices.take(chunk.indices)
        chunks.append((indices.cast(chunk.type.index_type), merged.dictionary))
    kinds = {entries.type for _, entries in chunks}
    if len(kinds) > 1:
        chunks = [
            (indices, entries.cast(_LARGE_TWIN.get(entries.type, entries.type)))
            for indices, entries in chunks
        ]
    ordered = values.type.ordered
    return _like(
        values, [pa.DictionaryArray.from_arrays(*chunk, ordered=ordered) for chunk in chunks]
    )
