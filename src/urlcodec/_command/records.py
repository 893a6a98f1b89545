"""Input as CSV. But for the chosen fields, each record is written just as it was read."""

import csv
import io
import sys
from collections.abc import Iterator

from .._backend import backend
from .._base.errors import FAULTS, position_of
from .._base.inputs import as_characters
from .._base.lines import escaping
from .._base.types import Result
from .blocks import blocks_of
from .output import Output
from .problems import InputError, Place, in_source, missing_field, worded
from .reading import read_source
from .request import Request


def convert_records(request: Request, output: Output) -> None:
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    editor = _Editor(request, output)
    last_field = request.job.fields[-1]
    for number, source in enumerate(request.inputs, 1):
        widest = 0
        for line, record, fields in _records(
            source, request, output, number == len(request.inputs)
        ):
            if not widest and not request.delimiter_is_given and len(fields) <= last_field:
                _refuse_other_delimiters(record, source)
            editor.write(Place(source, line), record, fields)
            widest = max(widest, len(fields))
        if 0 < widest <= last_field:
            raise missing_field(source, request)


def _refuse_other_delimiters(first_record: str, source: str) -> None:
    """In such a file, a comma inside a value would pass for the start of the missing field."""
    for mark in ";\t|":
        if mark in first_record:
            problem = f"the first record has too few fields, and holds {mark!r}; pass --delimiter"
            raise InputError(in_source(source, problem))


def _records(
    source: str, request: Request, output: Output, is_last: bool
) -> Iterator[tuple[int, str, list[str]]]:
    """The first line's number, the text and the fields of each record."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for block in blocks_of(read_source(source, request), request, source, is_last):
            for line in io.StringIO(request.job.as_text(block.data), newline="\n"):
                taken.append(line)
                yield line
            output.flush()

    first_line = 1
    try:
        for fields in csv.reader(lines(), delimiter=request.job.delimiter, strict=True):
            yield first_line, "".join(taken), fields
            first_line += len(taken)
            taken.clear()
    except csv.Error as error:
        problem = f"line {first_line} is not valid CSV ({error}); check its quotes and --delimiter"
        raise InputError(in_source(source, problem)) from None


class _Editor:
    def __init__(self, request: Request, output: Output) -> None:
        self._request = request
        self._output = output
        self._job = request.job
        self._call = backend.prepare(request.job.call)

    def write(self, place: Place, record: str, fields: list[str]) -> None:
        if problem := self._output.refuse_raw_byte(record, place):
            raise problem[1]
        convert = self._values if self._job.call.field_names else self._edited
        self._output.write(self._job.as_bytes(convert(place, record, fields)), not record.isascii())

    def _results(
        self, place: Place, record: str, fields: list[str]
    ) -> Iterator[tuple[str, Result, int, int]]:
        """Each chosen field, its result, and where it starts and ends as written."""
        start = 0
        for index, field in enumerate(fields[: self._job.fields[-1] + 1]):
            is_quoted = record.startswith('"', start)
            end = start + len(field) + (2 + field.count('"') if is_quoted else 0)
            if index in self._job.fields:
                try:
                    (result,) = self._call.convert_list(
                        [field if self._job.is_text else field.encode("latin-1")]
                    )
                except FAULTS as error:
                    before = record[: start + is_quoted + position_of(error)]
                    raise worded(error, place.after(before), self._request) from None
                yield field, result, start, end
            start = end + 1

    def _edited(self, place: Place, record: str, fields: list[str]) -> str:
        pieces = []
        done = 0
        for field, result, start, end in self._results(place, record, fields):
            text = as_characters(result)
            self._output.has_matched |= text != field
            needs_quotes = text != field and (self._job.delimiter in text or '"' in text)
            if needs_quotes or record.startswith('"', start):
                text = '"' + text.replace('"', '""') + '"'
            pieces += [record[done:start], text]
            done = end
        return "".join(pieces) + record[done:]

    def _values(self, place: Place, record: str, fields: list[str]) -> str:
        padded = fields + [""] * (self._job.fields[-1] + 1 - len(fields))
        values = [
            value
            for _, found, _, _ in self._results(place, record, padded)
            for value in found.values()
        ]
        self._output.has_matched |= any(value is not None for value in values)
        line_end = record[len(record.rstrip("\r\n")) :]
        return (
            "\t".join(escaping("\t\r\n", as_characters(value)) for value in values) + line_end
            or "\n"
        )
