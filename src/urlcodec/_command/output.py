"""The command's output, and what it has to say about the input at the end."""

import sys
from collections.abc import Iterator
from typing import Self

from .._base.inputs import RAW_BYTE, escape_raw_bytes
from .._base.writers import write_all
from .problems import InputError, Place
from .request import Request


class Output:
    def __init__(self, request: Request) -> None:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        self._file = sys.stdout.buffer
        self._request = request
        self._recipe = request.job.call.recipe
        self._encoding = request.input_encoding.removesuffix("-sig")
        # Under this policy, decoding makes raw bytes too, and they would be confused.
        self._makes_raw_bytes = self._recipe.options.errors == "surrogateescape"
        self._raw_count = 0
        self._first_raw: Place | None = None
        self._has_written = False
        self.has_matched = not request.job.is_query

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.flush()

    def flush(self) -> None:
        self._file.flush()

    def write(self, data: bytes, has_raw_bytes: bool = False) -> None:
        self._has_written = True
        if self._makes_raw_bytes or has_raw_bytes:
            text = self._request.job.as_text(data)
            if self._makes_raw_bytes and (raw := RAW_BYTE.search(text)):
                write_all(self._file, text[: raw.start()].encode())
                raise InputError(
                    "the next result is not valid Unicode; pass --bytes to write it as it is"
                )
            data = self._request.job.as_bytes(escape_raw_bytes(text))
        write_all(self._file, data)

    def refuse_raw_byte(self, text: str, place: Place) -> tuple[int, InputError] | None:
        """The first one's position and error, if they stop the command. Else it counts them."""
        is_encoded = self._makes_raw_bytes and self._recipe.operation == "encode"
        raw = None if is_encoded or text.isascii() else RAW_BYTE.search(text)
        if not raw:
            return None
        place = place.after(text[: raw.start()])
        if self._makes_raw_bytes or self._recipe.options.errors == "strict":
            problem = f"the input is not {self._encoding}; pass --input-encoding, or --bytes"
            return raw.start(), InputError(f"{place}: {problem}")
        self._first_raw = self._first_raw or place
        self._raw_count += len(RAW_BYTE.findall(text))
        return None

    def warnings(self) -> Iterator[str]:
        if self._raw_count:
            what = (
                f"{self._raw_count} bytes that are not {self._encoding} were read as their escapes"
            )
            if self._raw_count == 1:
                what = f"1 byte that is not {self._encoding} was read as its escape"
            yield f"{what}, first at {self._first_raw}; --input-encoding sets another encoding"
        if self._has_written and not self.has_matched:
            masked = "" if self._recipe.options.mask is None else ", or each was masked already"
            yield (
                f"no name matched{masked}; give each further name with -n, "
                "and pass --field if the URL or query is one field of a line"
            )
