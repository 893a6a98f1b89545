"""The command's output."""

from __future__ import annotations

import sys

from .._base.writers import write_all
from .problems import InputError, RawBytes


class Output:
    """Whoever is about to wait for input calls flush(), so that it keeps up with a pipe."""

    def __init__(self) -> None:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        self._file = sys.stdout.buffer

    def __enter__(self) -> Output:
        return self

    def __exit__(self, *error: object) -> None:
        self.flush()

    def write(self, data: bytes) -> None:
        write_all(self._file, data)

    def write_text(self, text: str, raw_bytes: RawBytes) -> None:
        try:
            self.write(raw_bytes.to_bytes(text))
        except UnicodeEncodeError as error:
            self.write(raw_bytes.to_bytes(text[: error.start]))
            raise InputError(
                "the next result is not valid Unicode; pass --bytes to write it as it is"
            ) from None

    def flush(self) -> None:
        self._file.flush()
