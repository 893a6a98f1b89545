"""The fallback's plan, which is also the compiled plan's slow path."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..._codec.charsets import charset_named
from ..._codec.inputs import read_row
from ..._codec.transcoding import unfinished_escape
from ..._errors import FAULTS, place_error
from ..._recipe import Recipe
from ..._types import Names, Part, Result, Value
from .cuts import before_unfinished_character
from .lines import LineConverter, TabError
from .query import Queries, as_tuple
from .values import Coding

if TYPE_CHECKING:
    from ..._task import Task

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


class PurePlan:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self.values = Coding(recipe.options, recipe.hides_controls)
        self._queries = Queries(recipe, self.values)

    def convert(
        self, value: Result, names: Names = None, keep: Names = None, /, among_many: bool = False
    ) -> Result:
        recipe = self._recipe
        if recipe.override:
            return recipe.override(value)
        match recipe.operation:
            case "encode":
                return self.values.encode(value)
            case "decode":
                return self.values.decode(value)
            case "param":
                return self._queries.params(value, names, False).popitem()[1]
            case "params":
                return self._queries.params(value, names, among_many and recipe.nulls_faults)
            case "pairs":
                return self._queries.pairs(value)
            case "remove":
                return self._queries.remove(value, names, keep)

    def convert_part(
        self, part: Part, text: Result, names: Names, keep: Names, many: bool
    ) -> Result:
        if part == "row":
            return self.convert(text, names, keep, among_many=many)
        return (self.values if part == "value" else self._queries.names).decode(text)

    def convert_list(
        self, values: Iterable[object], names: Names = None, keep: Names = None, /
    ) -> list[Result]:
        results = []
        for row, item in enumerate(list(values)):
            value = item if type(item) is str else read_row(item, row)
            if value is None:
                results.append(self._for_null(item, names))
                continue
            try:
                results.append(self.convert(value, names, keep, among_many=True))
            except FAULTS as error:
                self._forgive(error, row)
                results.append(self._for_null(None, names))
        return results

    def convert_cells(
        self, task: Task, cells: Iterable[bytes | None], is_text: bool, first_row: int
    ) -> list[Result]:
        """For rows of Arrow, whose text is UTF-8 on the way in and out."""
        names, keep, labels = task.names, task.keep, task.labels
        null = dict.fromkeys(labels) if self._recipe.operation == "params" else None
        results = []
        for row, cell in enumerate(cells, first_row):
            result = null
            try:
                if cell is not None:
                    value = cell.decode() if is_text else cell
                    result = _as_cell(self.convert(value, names, keep, among_many=True), labels)
            except FAULTS as error:
                self._forgive(error, row)
            results.append(result)
        return results

    def convert_lines(
        self,
        block: memoryview,
        names: Names,
        keep: Names,
        /,
        *,
        is_text: bool,
        fields: tuple[int, ...],
        delimiter: bytes,
    ) -> tuple[bytes, int, int]:
        def convert(value: Value) -> Result:
            return self.convert(value, names, keep, among_many=True)

        converter = LineConverter(self._recipe, convert, is_text, fields, delimiter.decode())
        encoding = "utf-8" if is_text else "latin-1"
        output = []
        used = 0
        for line in _LINE.finditer(block):
            try:
                output.append(converter.convert_line(line[0].decode(encoding)).encode(encoding))
            except (*FAULTS, TabError):
                break
            used = line.end()
        return b"".join(output), used, block[:used].tobytes().count(b"\n")

    def unsettled(self, data: bytes, is_text: bool, /) -> int:
        options = self._recipe.options
        text = data.decode("latin-1")
        if self._recipe.operation == "encode":
            return len(text) - unfinished_escape(text) if options.keeps_escapes else 0
        if not is_text:
            return len(text) - unfinished_escape(text)
        return len(text) - before_unfinished_character(text, charset_named(options.encoding))

    def _for_null(self, null: object, names: Names) -> object:
        return dict.fromkeys(as_tuple(names)) if self._recipe.operation == "params" else null

    def _forgive(self, error: ValueError, row: int) -> None:
        """Raise, unless a null is to stand for the row."""
        if not self._recipe.nulls_faults:
            place_error(error, row=row)
            raise error


def _as_cell(result: object, labels: list[str]) -> Result:
    if isinstance(result, list):
        return [_as_cell(pair, labels) for pair in result]
    if isinstance(result, dict | tuple):
        parts = result.values() if isinstance(result, dict) else result
        return {label: _as_cell(part, labels) for label, part in zip(labels, parts, strict=True)}
    return result.encode() if isinstance(result, str) else result
