"""The command's input, in blocks, and the line and column of a place in it."""

import codecs
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from .._streams import read_chunks


class InputError(Exception):
    """Bad input, worded for the user."""


class Input:
    """Iterates over blocks of text, or of bytes. A fault ends them, and waits in `error`."""

    def __init__(self, args: Namespace) -> None:
        self._path: str | None = None if args.input == "-" else args.input
        self._encoding: str | None = None if args.bytes else args.input_encoding
        self.newline: Any = b"\n" if args.bytes else "\n"
        self.error: InputError | None = None
        self._block: Any = self.newline[:0]  # the latest
        self._block_start = self._line_start = 0
        self._line = 1  # in which the latest block starts
        self._returns = 0  # in the first line
        self._needs_lines = not (args.whole or args.bytes or args.command == "decode")

    def __iter__(self) -> Iterator[Any]:
        try:
            for block in self._decoded(self._encoding) if self._encoding else self._raw():
                if block:
                    self._move_on(block)
                    yield block
            self._check_line_ends()
        except OSError as error:
            source = self._path or "standard input"
            self.error = InputError(f"cannot read {source}: {error.strerror or error}")
        except UnicodeError as error:
            name = str(self._encoding).removesuffix("-sig")
            self.error = InputError(
                f"{self.place(self._block_start + len(self._block))}: the input is not {name} "
                f"({getattr(error, 'reason', error)}); pass --input-encoding, or --bytes"
            )

    def place(self, position: int) -> str:
        """For a position in the latest block, or in the line that it starts in."""
        line, line_start = self._line_after(self._block[: max(position - self._block_start, 0)])
        return f"line {line}, column {position - line_start + 1}"

    def _move_on(self, block: Any) -> None:
        self._line, self._line_start = self._line_after(self._block)
        self._block_start += len(self._block)
        self._block = block
        if self._needs_lines and self._line == 1:
            self._returns += block.count("\r")

    def _check_line_ends(self) -> None:
        if (
            self._returns > 1
            and self._block.endswith("\r")
            and self._line_after(self._block)[0] == 1
        ):
            self.error = InputError(
                "the lines end in CR alone; convert them to LF or CRLF, or pass --whole"
            )

    def _line_after(self, start_of_block: Any) -> tuple[int, int]:
        last = start_of_block.rfind(self.newline)
        line_start = self._line_start if last < 0 else self._block_start + last + 1
        return self._line + start_of_block.count(self.newline), line_start

    def _raw(self) -> Iterator[bytes]:
        if self._path is None and sys.stdin is None:
            raise OSError("it is closed")
        with (
            nullcontext(sys.stdin.buffer) if self._path is None else open(self._path, "rb") as file
        ):
            yield from read_chunks(file)

    def _decoded(self, encoding: str) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(encoding)()
        for data in self._raw():
            state = decoder.getstate()
            try:
                text = decoder.decode(data)
            except UnicodeDecodeError as error:
                decoder.setstate(state)
                yield decoder.decode(data[: max(len(data) - len(error.object) + error.start, 0)])
                raise
            yield text
        yield decoder.decode(b"", final=True)
        if decoder.getstate()[0]:  # utf-8-sig holds part of a byte order mark without a word
            raise UnicodeError("unexpected end of data")
