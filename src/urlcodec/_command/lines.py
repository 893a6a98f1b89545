"""Input line by line. The backend converts whole blocks of lines, from bytes to bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from .._backend import backend
from .odd_lines import OddLines
from .problems import CR_ALONE, InputError, RawBytes, in_source, missing_field
from .reading import read_source, text_decoder
from .request import Request
from .streaming import Texts, stream_value
from .writing import Output

# encode and decode hold no more than this of one line.
_HELD_SIZE_MAX = 1 << 20


def convert_lines(request: Request, output: Output, raw_bytes: RawBytes) -> None:
    for number, source in enumerate(request.inputs, 1):
        _Source(request, output, raw_bytes, source).convert(number == len(request.inputs))


class _Source:
    def __init__(self, request: Request, output: Output, raw_bytes: RawBytes, name: str) -> None:
        self._request = request
        self._output = output
        self._raw_bytes = raw_bytes
        self._name = name
        self._call = request.line_call
        self._plan = backend.prepare(self._call)
        self._chunks = read_source(name, request, output)
        self._held = bytearray()  # the start of a line
        self._lines_done = 0
        self._has_fields = not request.fields

    def convert(self, is_last: bool) -> None:
        can_stream = not (self._request.fields or self._request.is_query)
        ends_in_long_line = False
        for chunk in self._chunks:
            self._take(chunk)
            if can_stream and len(self._held) > _HELD_SIZE_MAX:
                ends_in_long_line = not self._stream_long_line()
        if self._held:
            self._refuse_cr_line_ends(self._held)
        # A file's last line must not run into the next file's first.
        if (self._held or ends_in_long_line) and not is_last:
            self._held += b"\n"
        if self._held:
            self._convert_block(self._held, 0, len(self._held))
        if not self._has_fields and (self._lines_done or self._held):
            raise missing_field(self._name, self._request)

    def _take(self, chunk: bytes) -> None:
        """Convert the lines that `chunk` completes, and hold the rest."""
        end = chunk.rfind(b"\n") + 1
        start = 0
        if end and self._held:
            start = chunk.index(b"\n") + 1
            line = self._held + chunk[:start]
            self._held.clear()
            self._convert_block(line, 0, len(line))
        self._convert_block(chunk, start, end)
        self._held += chunk[end:]

    def _convert_block(self, data: bytes | bytearray, start: int, end: int) -> None:
        request = self._request
        delimiter = request.delimiter.encode()
        if not self._has_fields:
            lines = data[start:end].split(b"\n")
            self._has_fields = any(line.count(delimiter) >= request.fields[-1] for line in lines)
        while start < end:
            result, used, line_count = self._plan.convert_lines(
                memoryview(data)[start:end],
                is_text=request.is_text,
                fields=request.fields,
                delimiter=delimiter,
            )
            self._output.write(result)
            self._lines_done += line_count
            start += used
            if start < end:
                line_end = data.find(b"\n", start, end) + 1 or end
                self._convert_odd_line(bytes(data[start:line_end]))
                start = line_end

    @cached_property
    def _odd_lines(self) -> OddLines:
        return OddLines(self._request, self._output, self._raw_bytes)

    def _convert_odd_line(self, line: bytes) -> None:
        text = text_decoder(self._request).decode(line, final=True)
        self._lines_done += 1
        odd_lines = self._odd_lines
        odd_lines.write(text, odd_lines.converter.convert_line, self._name, self._lines_done)

    def _stream_long_line(self) -> bool:
        """Convert the held line as it comes, and say whether it had a line end."""
        rest = bytearray()  # from the line end on
        returns = bytearray()  # a sample of the CRs that are not line ends

        def content() -> Iterator[bytes]:
            for chunk in chain([bytes(self._held)], self._chunks):
                piece = bytes(rest) + chunk
                newline = piece.find(b"\n")
                end = len(piece[:newline] if newline >= 0 else piece)
                end -= piece.endswith(b"\r", 0, end)
                rest[:] = piece[end:]
                if not returns and b"\r" in piece[:end]:
                    returns.extend(b"\r.")
                yield piece[:end]
                if newline >= 0:
                    return
            yield bytes(rest)
            rest.clear()

        texts = Texts(self._request, self._raw_bytes, self._name, self._lines_done + 1)
        stream_value(
            self._call.recipe, self._request, texts, content(), self._output, self._raw_bytes
        )
        self._held.clear()
        if not rest:
            self._refuse_cr_line_ends(returns)
        self._take(bytes(rest))
        return bool(rest)

    def _refuse_cr_line_ends(self, last_line: bytearray) -> None:
        """Where a file has no LF at all. Decoding whole lines is right with any line ends."""
        request = self._request
        needs_lines = request.fields or self._call.recipe.operation != "decode"
        is_binary = not request.is_text and not request.is_query
        if needs_lines and not is_binary and not self._lines_done and re.search(b"\r.", last_line):
            raise InputError(in_source(self._name, CR_ALONE))
