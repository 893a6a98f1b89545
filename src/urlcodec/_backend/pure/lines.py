"""One line for the command: the twin of csrc/core/lines/. docs/command.md gives the rules."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..._base.errors import FAULTS, place_error
from ..._base.recipe import Recipe
from ..._base.types import Result, Value

_QUOTED = r'((?:[^"\\]|\\.?)*+)'
_REQUEST = re.compile(rf'[^?]*?(?:"(?=[A-Z-]+ )|(?<=\] )"){_QUOTED}"?', re.DOTALL)
_NEXT_QUOTED = re.compile(rf'"{_QUOTED}"?', re.DOTALL)
_METHOD = re.compile("[A-Z-]+ ")
_UP_TO_PROTOCOL = re.compile(".*(?= HTTP/[0-9])", re.DOTALL)
_URL = re.compile("[^ ?#]*[?#]")  # a user agent may mention a URL, but has a space before that


class TabError(ValueError):
    """A line has fields, and none was chosen."""


class LineConverter(NamedTuple):
    """Works on text. With `is_text` false, each character of that stands for a byte."""

    recipe: Recipe
    convert: Callable[[Value], Result]
    is_text: bool
    fields: tuple[int, ...] = ()
    delimiter: str = "\t"

    def convert_line(self, line: str) -> str:
        """`line` has its line end, unless it is the last."""
        content = line.removesuffix("\r\n" if line.endswith("\r\n") else "\n")
        line_end = line[len(content) :]
        if self.recipe.operation == "params":
            values = [
                _without("\t", value)
                for start, end in self._fields_of(content)
                for value in self.values_in(content[start:end], start)
            ]
            return "\t".join(values) + line_end or "\n"  # or a last line would vanish
        pieces = []
        done = 0
        for start, end in self._fields_of(content):
            result = self.edited(content[start:end], start)
            pieces += [
                content[done:start],
                _without(self.delimiter, result) if self.fields else result,
            ]
            done = end
        return "".join(pieces) + line[done:]

    def values_in(self, field: str, offset: int = 0) -> list[str]:
        start, end = next(self._urls_in(field))
        found = self._convert(field[start:end], offset + start)
        return [self._as_text(value) for value in found.values()]

    def edited(self, field: str, offset: int = 0) -> str:
        pieces = []
        done = 0
        for start, end in self._urls_in(field):
            result = self._convert(field[start:end], offset + start)
            pieces += [field[done:start], self._as_text(result)]
            done = end
        return "".join(pieces) + field[done:]

    def _fields_of(self, content: str) -> Iterator[tuple[int, int]]:
        if not self.fields:
            yield 0, len(content)
            return
        places = []
        start = 0
        for field in content.split(self.delimiter, self.fields[-1] + 1):
            places.append((start, start + len(field)))
            start += len(field) + 1
        for index in self.fields:
            if index < len(places):
                yield places[index]
            elif self.recipe.operation == "params":  # it still has its place among the values
                yield len(content), len(content)

    def _urls_in(self, text: str) -> Iterator[tuple[int, int]]:
        if self.recipe.operation in ("encode", "decode"):
            yield 0, len(text)
            return
        request = None if self.recipe.options.bare_query else _REQUEST.match(text)
        if request:
            yield _before_protocol(text, *request.span(1))
            for quoted in _NEXT_QUOTED.finditer(text, request.end()):
                if _URL.match(quoted[1]):
                    yield quoted.span(1)
        elif "\t" in text and not self.fields:
            raise TabError
        elif _METHOD.match(text) and not self.recipe.options.bare_query:
            yield _before_protocol(text, 0, len(text))
        else:
            yield 0, len(text)

    def _convert(self, text: str, offset: int) -> Result:
        try:
            return self.convert(text if self.is_text else text.encode("latin-1"))
        except FAULTS as error:
            place_error(error, offset)
            raise

    @staticmethod
    def _as_text(result: Value | None) -> str:
        return result.decode("latin-1") if isinstance(result, bytes) else result or ""


def _before_protocol(text: str, start: int, end: int) -> tuple[int, int]:
    url = _UP_TO_PROTOCOL.match(text, start, end)
    return url.span() if url else (start, end)


def _without(separator: str, result: str) -> str:
    """So that a result never adds a field."""
    return result.replace(separator, f"%{ord(separator):02X}")
