"""Encoding or decoding one value of any length in constant memory."""

from collections.abc import Iterable, Iterator

from .._api.streams import IncrementalDecoder, IncrementalEncoder
from .._base.errors import FAULTS, position_of
from .._base.recipe import Recipe
from .._base.types import Value
from .problems import InputError, RawBytes, place_in, worded
from .reading import text_decoder
from .request import Request
from .writing import Output


class Texts:
    """The chunks of a value as text, and the line and column of a place in the latest."""

    def __init__(self, request: Request, raw_bytes: RawBytes, source: str, line: int) -> None:
        self._request = request
        self._raw_bytes = raw_bytes
        self.source = source
        self._line = line  # in which the latest text starts
        self._line_start = 0
        self._start = 0
        self._text = ""
        self.error: InputError | None = None  # which ends the texts

    def read(self, chunks: Iterable[bytes]) -> Iterator[str]:
        for text in self._decoded(chunks):
            self._line, self._line_start = self._line_after(self._text)
            self._start += len(self._text)
            self._text = text
            bad = self._raw_bytes.first_refused(text, self._place_in_latest)
            yield text[:bad]
            if bad is not None:
                self.error = self._raw_bytes.refusal(self._place_in_latest(bad))
                return

    def place(self, position: int) -> str:
        """For a position in the latest text, or in the line that it starts in."""
        line, line_start = self._line_after(self._text[: max(position - self._start, 0)])
        return place_in(self.source, line, position - line_start + 1)

    def _decoded(self, chunks: Iterable[bytes]) -> Iterator[str]:
        decoder = text_decoder(self._request)
        yield from map(decoder.decode, chunks)
        yield decoder.decode(b"", final=True)

    def _place_in_latest(self, index: int) -> str:
        return self.place(self._start + index)

    def _line_after(self, start_of_text: str) -> tuple[int, int]:
        last = start_of_text.rfind("\n")
        if last < 0:
            return self._line, self._line_start
        return self._line + start_of_text.count("\n"), self._start + last + 1


def stream_value(
    recipe: Recipe,
    request: Request,
    texts: Texts,
    chunks: Iterable[bytes],
    output: Output,
    raw_bytes: RawBytes,
) -> None:
    kind = IncrementalEncoder if recipe.operation == "encode" else IncrementalDecoder
    pieces: Iterable[Value] = texts.read(chunks)
    if not request.is_text:
        pieces = (text.encode("latin-1") for text in texts.read(chunks))
    try:
        for result in kind(recipe).convert_chunks(pieces):
            if isinstance(result, bytes):
                output.write(result)
            else:
                output.write_text(result, raw_bytes)
    except FAULTS as error:
        raise texts.error or worded(error, texts.place(position_of(error))) from None
    if texts.error:
        raise texts.error
