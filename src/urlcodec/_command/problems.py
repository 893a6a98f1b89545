"""What can be wrong with the command's input, in words for the user."""

from __future__ import annotations

import re
from collections.abc import Callable

from .._base.errors import DecodeError
from .request import Request

# A byte that is not valid input is read as a lone surrogate.
_RAW_BYTE = "[\udc80-\udcff]"

CR_ALONE = "the lines end in CR alone; convert them to LF or CRLF, or pass --whole"


class InputError(Exception):
    pass


def place_in(source: str, line: int, column: int) -> str:
    return in_source(source, f"line {line}, column {column}", ", ")


def in_source(source: str, text: str, separator: str = ": ") -> str:
    return text if source == "-" else source + separator + text


def missing_field(source: str, request: Request) -> InputError:
    advice = f"the delimiter is {request.delimiter!r}, and --delimiter sets another"
    return InputError(in_source(source, f"no line has field {request.fields[-1] + 1}; {advice}"))


def worded(error: ValueError, place: str) -> InputError:
    if isinstance(error, DecodeError):
        return InputError(f"{place}: {error.reason}; pass --errors keep to leave it as written")
    if isinstance(error, UnicodeEncodeError):
        return InputError(f"{place}: {error.encoding} cannot encode this character: {error.reason}")
    return InputError(f"{place}: {error}")


class RawBytes:
    """Bytes of the input that are not valid in its encoding."""

    def __init__(self, request: Request) -> None:
        recipe = request.call.recipe
        self._is_text = request.is_text
        self._encoding = request.input_encoding.removesuffix("-sig")
        self._encodes_them = recipe.operation == "encode" and recipe.options.errors != "strict"
        # Under surrogateescape, decoding makes such surrogates too, and they would be confused.
        self._are_refused = recipe.options.errors in ("strict", "surrogateescape")
        self._first_place = ""
        self.count = 0

    def first_refused(self, text: str, place_of: Callable[[int], str]) -> int | None:
        """Where the first is, if they stop the command. Otherwise they are counted."""
        found = None if text.isascii() or self._encodes_them else re.search(_RAW_BYTE, text)
        if not found:
            return None
        if self._are_refused:
            return found.start()
        self._first_place = self._first_place or place_of(found.start())
        self.count += len(re.findall(_RAW_BYTE, text))
        return None

    def refusal(self, place: str) -> InputError:
        return InputError(
            f"{place}: the input is not {self._encoding}; pass --input-encoding, or --bytes"
        )

    def to_bytes(self, result: str) -> bytes:
        """The result as output, with each of them as its escape."""
        if not self._is_text:
            return result.encode("latin-1")
        try:
            return result.encode()
        except UnicodeEncodeError:
            if self._are_refused:
                raise
        return re.sub(_RAW_BYTE, lambda raw: f"%{ord(raw[0]) & 0xFF:02X}", result).encode()

    def summary(self) -> str:
        if self.count == 1:
            what = f"1 byte that is not {self._encoding} was read as its escape"
        else:
            what = f"{self.count} bytes that are not {self._encoding} were read as their escapes"
        return f"{what}, first at {self._first_place}; --input-encoding sets another encoding"
