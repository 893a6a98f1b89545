"""Input as CSV. But for the chosen fields, each record is written just as it was read."""

import csv
import sys
from collections.abc import Iterator
from functools import partial

from .._backend.pure.lines import LineConverter
from .odd_lines import OddLines
from .problems import CR_ALONE, InputError, RawBytes, in_source, missing_field
from .reading import read_source, text_decoder
from .request import Request
from .writing import Output

_SEPARATORS = {ord(separator): f"%{ord(separator):02X}" for separator in "\t\r\n"}


def convert_records(request: Request, output: Output, raw_bytes: RawBytes) -> None:
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    odd_lines = OddLines(request, output, raw_bytes)
    convert = _values if request.call.recipe.operation == "params" else _edited
    for number, source in enumerate(request.inputs, 1):
        widest = 0
        for line, record, fields in _records(source, request, output):
            if not widest and not request.delimiter_is_given and len(fields) <= request.fields[-1]:
                _refuse_other_delimiters(record, source)
            if number < len(request.inputs) and not record.endswith("\n"):
                record += "\n"
            odd_lines.write(record, partial(convert, odd_lines.converter, fields), source, line)
            widest = max(widest, len(fields))
        if 0 < widest <= request.fields[-1]:
            raise missing_field(source, request)


def _refuse_other_delimiters(first_record: str, source: str) -> None:
    """In such a file, a comma inside a value would pass for the start of the missing field."""
    for mark in ";\t|":
        if mark in first_record:
            problem = f"the first record has too few fields, and holds {mark!r}; pass --delimiter"
            raise InputError(in_source(source, problem))


def _records(source: str, request: Request, output: Output) -> Iterator[tuple[int, str, list[str]]]:
    """The first line's number, the text and the fields of each record."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in _lines(source, request, output):
            taken.append(line)
            yield line

    reader = csv.reader(lines(), delimiter=request.delimiter, strict=True)
    first_line = 1
    try:
        for fields in reader:
            yield first_line, "".join(taken), fields
            first_line += len(taken)
            taken.clear()
    except csv.Error as error:
        has_no_lf = first_line == 1 and "\r" in taken[0] and "\n" not in taken[0]
        problem = f"line {first_line} is not valid CSV ({error}); check its quotes and --delimiter"
        raise InputError(in_source(source, CR_ALONE if has_no_lf else problem)) from None


def _lines(source: str, request: Request, output: Output) -> Iterator[str]:
    decoder = text_decoder(request)
    held: list[str] = []
    for chunk in read_source(source, request, output):
        *lines, rest = decoder.decode(chunk).split("\n")
        if lines:
            lines[0] = "".join([*held, lines[0]])
            held.clear()
        yield from (line + "\n" for line in lines)
        held.append(rest)
    if last := "".join(held) + decoder.decode(b"", final=True):
        yield last


def _places(
    converter: LineConverter, fields: list[str], record: str
) -> Iterator[tuple[str, int, int, bool]]:
    """Each chosen field, where it starts and ends as written, and whether it is quoted."""
    start = 0
    for index, field in enumerate(fields[: converter.fields[-1] + 1]):
        is_quoted = record.startswith('"', start)
        end = start + len(field) + (2 + field.count('"') if is_quoted else 0)
        if index in converter.fields:
            yield field, start, end, is_quoted
        start = end + 1


def _edited(converter: LineConverter, fields: list[str], record: str) -> str:
    pieces = []
    done = 0
    for field, start, end, is_quoted in _places(converter, fields, record):
        result = converter.edited(field, start + is_quoted)
        if is_quoted or (result != field and (converter.delimiter in result or '"' in result)):
            result = '"' + result.replace('"', '""') + '"'
        pieces += [record[done:start], result]
        done = end
    return "".join(pieces) + record[done:]


def _values(converter: LineConverter, fields: list[str], record: str) -> str:
    padded = fields + [""] * (converter.fields[-1] + 1 - len(fields))
    values = [
        value.translate(_SEPARATORS)
        for field, start, _, is_quoted in _places(converter, padded, record)
        for value in converter.values_in(field, start + is_quoted)
    ]
    line_end = record[len(record.rstrip("\r\n")) :]
    return "\t".join(values) + line_end or "\n"
