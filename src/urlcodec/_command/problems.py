"""What can be wrong with the command's input, in words for the user."""

from typing import NamedTuple

from .._base.errors import AmbiguousLine, DecodeError
from .request import Request

CR_ALONE = "the lines end in CR alone; convert them to LF or CRLF, or pass --whole"
IS_CSV = "pass --csv and --field N, with the number of the URL's column"
_TWO_READINGS = (
    "a space may be in the value, or may end the URL; pass --field 1 if each line is one URL, "
    "or --field 1 --delimiter ' ' if the URL is its first word"
)


class InputError(Exception):
    pass


class UsageError(Exception):
    pass


class Place(NamedTuple):
    """In a source, or with no line in an argument."""

    source: str
    line: int | None = 1
    column: int = 1

    def after(self, text: str) -> "Place":
        if self.line is None or "\n" not in text:
            return self._replace(column=self.column + len(text))
        return Place(self.source, self.line + text.count("\n"), len(text) - text.rindex("\n"))

    def __str__(self) -> str:
        if self.line is None:
            return f"{self.source}, column {self.column}"
        return in_source(self.source, f"line {self.line}, column {self.column}", ", ")


def in_source(source: str, text: str, separator: str = ": ") -> str:
    return text if source == "-" else source + separator + text


def missing_field(source: str, request: Request) -> InputError:
    advice = f"the delimiter is {request.job.delimiter!r}, and --delimiter sets another"
    return InputError(
        in_source(source, f"no line has field {request.job.fields[-1] + 1}; {advice}")
    )


def worded(error: ValueError, place: Place, request: Request) -> InputError:
    if isinstance(error, DecodeError):
        return InputError(f"{place}: {error.reason}; pass --errors keep to leave it as written")
    if isinstance(error, UnicodeEncodeError):
        reason = error.reason.removesuffix(" in row 0")
        return InputError(f"{place}: {error.encoding} cannot encode this character: {reason}")
    if isinstance(error, AmbiguousLine) and request.job.call.recipe.options.bare_query:
        return InputError(f"{place}: the line holds a tab; pass --field to say where the query is")
    return InputError(f"{place}: {_TWO_READINGS if isinstance(error, AmbiguousLine) else error}")
