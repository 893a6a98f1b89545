"""One line at a time in Python: for the lines that a backend stops at, and for CSV."""

from collections.abc import Callable
from functools import partial

from .._backend.pure.lines import LineConverter, TabError
from .._base.errors import FAULTS, position_of
from .problems import InputError, RawBytes, in_source, place_in, worded
from .request import Request, converter_for
from .writing import Output


class OddLines:
    def __init__(self, request: Request, output: Output, raw_bytes: RawBytes) -> None:
        self._output = output
        self._raw_bytes = raw_bytes
        self._is_one_value = not (request.fields or request.is_query)
        call = request.line_call
        self.converter = LineConverter(
            call.recipe, converter_for(call), request.is_text, request.fields, request.delimiter
        )

    def write(self, line: str, convert: Callable[[str], str], source: str, number: int) -> None:
        """Write what `convert` makes of a line, or raise an InputError that gives the place."""
        place_of = partial(_place, source, number)
        bad = self._raw_bytes.first_refused(line, place_of)
        if bad is not None:
            self._write_start(line[:bad], place_of)
            raise self._raw_bytes.refusal(place_of(bad))
        try:
            result = convert(line)
        except TabError:
            problem = f"line {number} holds a tab; pass --field to say which field is the URL"
            raise InputError(in_source(source, problem)) from None
        except FAULTS as error:
            self._write_start(line[: position_of(error)], place_of)
            raise worded(error, place_of(position_of(error))) from None
        self._output.write_text(result, self._raw_bytes)

    def _write_start(self, start: str, place_of: Callable[[int], str]) -> None:
        """What came before a fault, as in a line that is too long to hold."""
        if not self._is_one_value:
            return
        try:
            self._output.write_text(self.converter.edited(start), self._raw_bytes)
        except FAULTS as earlier:
            self._write_start(start[: position_of(earlier)], place_of)
            raise worded(earlier, place_of(position_of(earlier))) from None


def _place(source: str, line: int, position: int) -> str:
    return place_in(source, line, position + 1)
