"""The fallback's prepared call, which is also the compiled one's slow path."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from ..._base.call import Call
from ..._base.charsets import charset_named
from ..._base.errors import FAULTS, place_error
from ..._base.inputs import RAW_BYTE, escape_raw_bytes, read_row
from ..._base.transcoding import unfinished_escape
from ..._base.types import Part, Result
from .cuts import before_unfinished_character
from .query import Queries
from .values import coding_for


class PureCall:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._recipe = call.recipe
        self.values = coding_for(call.recipe.options, call.recipe.hides_controls)

    @cached_property
    def queries(self) -> Queries:
        return Queries(self._call, self.values)

    def convert(self, value: Result, /, among_many: bool = False) -> Result:
        recipe = self._recipe
        if recipe.override:
            return recipe.override(value)
        match recipe.operation:
            case "encode":
                return self.values.encode(value)
            case "decode":
                return self.values.decode(value)
            case "param":
                return self.queries.params(value, False).popitem()[1]
            case "params":
                return self.queries.params(value, among_many and recipe.nulls_faults)
            case "pairs":
                return self.queries.pairs(value)
            case "remove":
                return self.queries.remove(value)
            case "sort":
                return self.queries.sort(value)

    def convert_part(self, part: Part, value: Result, among_many: bool) -> Result:
        if part == "row":
            return self.convert(value, among_many)
        return (self.values if part == "value" else self.queries.names).decode(value)

    def convert_list(self, values: Iterable[object], /) -> list[Result]:
        results = []
        for row, item in enumerate(list(values)):
            value = item if type(item) is str else read_row(item, row)
            if value is None:
                results.append(self._for_null(item))
                continue
            try:
                results.append(self.convert(value, among_many=True))
            except FAULTS as error:
                self._forgive(error, row)
                results.append(self._for_null(None))
        return results

    def convert_cells(
        self, cells: Iterable[bytes | None], is_text: bool, first_row: int
    ) -> list[Result]:
        null = dict.fromkeys(self._labels) if self._recipe.operation == "params" else None
        results = []
        for row, cell in enumerate(cells, first_row):
            try:
                results.append(null if cell is None else self.convert_cell("row", cell, is_text))
            except FAULTS as error:
                self._forgive(error, row)
                results.append(null)
        return results

    def convert_cell(self, part: Part, cell: bytes, is_text: bool) -> Result:
        """For Arrow and for lines, whose text is UTF-8 on the way in and out."""
        recipe = self._recipe
        if not is_text:
            return self._as_cell(self.convert_part(part, cell, True), None)
        if recipe.override:
            return self._as_cell(recipe.override(cell.decode()), str.encode)
        if recipe.operation == "encode" and recipe.options.encoding == "utf-8":
            return self.values.encode(cell)

        def to_utf8(text: str) -> bytes:
            """A raw byte in a result is written as its escape, or is an error."""
            if text.isascii() or not RAW_BYTE.search(text):
                return text.encode()
            if part == "name" or recipe.for_lines:  # the command counts and escapes them itself
                return text.encode("utf-8", "surrogateescape")
            if is_lenient and has_raw_bytes:
                return escape_raw_bytes(text).encode()
            cell.decode()  # raises, unless the policy itself made the surrogate
            return text.encode()

        value = cell.decode("utf-8", "surrogateescape")
        has_raw_bytes = not value.isascii() and RAW_BYTE.search(value)
        is_lenient = recipe.options.errors not in ("strict", "null", "surrogateescape")
        return self._as_cell(self.convert_part(part, value, True), to_utf8)

    def unsettled(self, data: bytes, is_text: bool, /) -> int:
        options = self._recipe.options
        text = data.decode("latin-1")
        if self._recipe.operation == "encode":
            return len(text) - unfinished_escape(text) if options.keeps_escapes else 0
        if not is_text:
            return len(text) - unfinished_escape(text)
        return len(text) - before_unfinished_character(text, charset_named(options.encoding))

    @cached_property
    def _labels(self) -> list[str]:
        return self._call.labels

    def _as_cell(self, result: object, to_utf8: Callable[[str], bytes] | None) -> Result:
        """`to_utf8` is given for text."""
        if to_utf8 and isinstance(result, str):
            return to_utf8(result)
        if result is None or (isinstance(result, bytes) and not to_utf8):
            return result
        if isinstance(result, list) and self._call.field_names:
            pairs = ([self._as_cell(part, to_utf8) for part in pair] for pair in result)
            return [dict(zip(self._labels, pair, strict=True)) for pair in pairs]
        if isinstance(result, dict) and self._call.field_names:
            cells = dict.fromkeys(self._labels)
            for label, value in zip(self._labels, result.values(), strict=True):
                with suppress(*FAULTS if self._recipe.nulls_faults else ()):
                    cells[label] = self._as_cell(value, to_utf8)
            return cells
        expected = "str" if to_utf8 else "bytes"
        raise TypeError(
            f"expected {expected} or None as the result for a row, not {type(result).__name__}"
        )

    def _for_null(self, null: object) -> object:
        return dict.fromkeys(self._call.names) if self._recipe.operation == "params" else null

    def _forgive(self, error: ValueError, row: int) -> None:
        """Raise, unless a null is to stand for the row."""
        if not self._recipe.nulls_faults:
            place_error(error, row=row)
            raise error
