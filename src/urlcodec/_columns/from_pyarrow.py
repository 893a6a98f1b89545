"""pyarrow's Array and ChunkedArray."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from .._backend import backend
from .._base.arrow import ArrowStream, CellConverter
from .._base.call import Call
from .._base.errors import FAULTS, name_row, row_of
from .._base.versions import require_recent

require_recent(pa)

Column: TypeAlias = pa.Array | pa.ChunkedArray

# Each type of text with its binary twin, and each small type with its large one.
_BINARY_TWIN = {
    pa.string(): pa.binary(),
    pa.large_string(): pa.large_binary(),
    pa.string_view(): pa.binary_view(),
}
_LARGE_TWIN = {pa.string(): pa.large_string(), pa.binary(): pa.large_binary()}
_KINDS = {*_BINARY_TWIN, *_BINARY_TWIN.values()}
_SLICE_LENGTH = 1 << 14


def convert(call: Call, values: Column) -> Column:
    kind = _kind_of(values)
    if pa.types.is_null(kind):
        if not call.field_names:
            return values
        nulls = [pa.nulls(len(chunk), pa.string()) for chunk in _chunks(values)]
        return convert(call, _like(values, nulls, pa.string()))
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or kind not in _KINDS:
        raise TypeError(f"expected a column of strings or bytes, not {values.type}")
    # Each row's pairs take room of their own, so a dictionary saves nothing there.
    if pa.types.is_dictionary(values.type) and call.recipe.operation != "pairs":
        return _convert_dictionary(call, values)
    return _convert_rows(call, values)


def _kind_of(values: Column) -> pa.DataType:
    return values.type.value_type if pa.types.is_dictionary(values.type) else values.type


def _chunks(values: Column) -> list[pa.Array]:
    return values.chunks if isinstance(values, pa.ChunkedArray) else [values]


def _like(values: Column, chunks: list[pa.Array], if_empty: pa.DataType) -> Column:
    if isinstance(values, pa.ChunkedArray):
        return pa.chunked_array(chunks, chunks[0].type if chunks else if_empty)
    return chunks[0]


def _result_type(call: Call, kind: pa.DataType) -> pa.DataType:
    if not call.field_names:
        return kind
    struct = pa.struct([(label, kind) for label in call.labels])
    if call.recipe.operation != "pairs":
        return struct
    return pa.list_(struct) if kind in _LARGE_TWIN else pa.large_list(struct)


def _convert_rows(call: Call, values: Column) -> Column:
    """The result for each row, with no dictionary."""
    return backend.convert_arrow(call, _Rows(call, values))


class _Rows(NamedTuple):
    call: Call
    values: Column

    def export(self) -> object:
        if isinstance(self.values, pa.Array):
            return self.values.__arrow_c_array__()
        return self.values.__arrow_c_stream__()

    def import_result(self, result: ArrowStream) -> Column:
        return pa.array(result) if isinstance(self.values, pa.Array) else pa.chunked_array(result)

    def convert_cells(self, convert: CellConverter) -> Column:
        call, values = self
        kind = _kind_of(values)
        result_type = _result_type(call, kind)
        chunks = []
        first_row = 0
        for chunk in _chunks(values):
            parts = []
            for start in range(0, len(chunk) or 1, _SLICE_LENGTH):
                cells = _cells(chunk.slice(start, _SLICE_LENGTH))
                results = convert(cells, kind in _BINARY_TWIN, first_row + start)
                parts += _chunks(pa.array(results, result_type))
            chunks.append(parts)
            first_row += len(chunk)
        try:
            joined = [pa.concat_arrays(parts) for parts in chunks]
        except pa.ArrowInvalid:  # 32-bit offsets overflow
            large = _result_type(call, _LARGE_TWIN[kind])
            joined = [pa.concat_arrays([part.cast(large) for part in parts]) for parts in chunks]
        return _like(values, joined, result_type)


def _cells(chunk: pa.Array) -> list[bytes | None]:
    if isinstance(chunk, pa.DictionaryArray):
        entries = chunk.dictionary.view(_BINARY_TWIN.get(_kind_of(chunk), _kind_of(chunk)))
        return [
            None if code is None else entries[code].as_py() for code in chunk.indices.to_pylist()
        ]
    return list(chunk.view(_BINARY_TWIN.get(chunk.type, chunk.type)).to_pylist())


def _convert_dictionary(call: Call, values: Column) -> Column:
    """Convert each entry once, and merge those that become equal."""
    chunks = _chunks(values)
    users = defaultdict(list)  # the numbers of the chunks that share each dictionary
    for number, chunk in enumerate(chunks):
        entries = chunk.dictionary
        addresses = [buffer.address for buffer in entries.buffers() if buffer]
        users[entries.offset, len(entries), *addresses].append(number)
    first_rows = list(accumulate(map(len, chunks), initial=0))

    results = {}
    errors = []
    for key, numbers in users.items():
        try:
            results[key] = _convert_entries(
                call,
                {first_rows[n]: chunks[n] for n in numbers if len(chunks[n])},
                chunks[numbers[0]].dictionary,
            )
        except FAULTS as error:
            errors.append(error)
    if errors:
        raise min(errors, key=row_of)

    fields = {
        key: result.flatten() if call.field_names else [result] for key, result in results.items()
    }
    is_large = any(field.type != _kind_of(values) for each in fields.values() for field in each)
    for key, numbers in users.items():
        merged = [_merged(field, values.type.index_type, is_large) for field in fields[key]]
        for number in numbers:
            recoded = [
                pa.DictionaryArray.from_arrays(
                    codes.take(chunks[number].indices),
                    entries,
                    ordered=values.type.ordered,
                    safe=False,
                )
                for codes, entries in merged
            ]
            chunks[number] = (
                pa.StructArray.from_arrays(recoded, call.labels) if call.field_names else recoded[0]
            )
    return _like(values, chunks, _result_type(call, values.type))


def _convert_entries(call: Call, chunks: dict[int, pa.Array], entries: pa.Array) -> pa.Array:
    """A bad entry that none of the chunks uses gives a null. They are keyed by their first rows."""
    try:
        return _convert_rows(call, entries)
    except FAULTS:
        pass
    if chunks:
        codes = pa.chunked_array([chunk.indices for chunk in chunks.values()])
        used = codes.unique()  # in the order of their first rows
        try:
            _convert_rows(call, pa.DictionaryArray.from_arrays(used, entries))
        except FAULTS as error:
            places = (
                (row, chunk.indices.index(used[row_of(error)]).as_py())
                for row, chunk in chunks.items()
            )
            name_row(error, next(row + place for row, place in places if place >= 0))
            raise
    return _convert_rows(call.forgiving(), entries)


def _merged(
    entries: pa.Array, index_type: pa.DataType, is_large: bool
) -> tuple[pa.Array, pa.Array]:
    """Each entry's new code, and the distinct entries."""
    if is_large:
        entries = entries.cast(_LARGE_TWIN.get(entries.type, entries.type))
    merged = entries.dictionary_encode()
    # A dictionary may have more entries than its codes can reach, and those are never taken.
    return merged.indices.cast(index_type, safe=False), merged.dictionary
