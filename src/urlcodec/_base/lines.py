"""What the command asks a backend to do to a block of lines."""

from typing import NamedTuple

from .call import Call


class LineJob(NamedTuple):
    call: Call
    # For decoding, the call for what follows a double quote in a line. For removal, that for a word
    # that is a bare query.
    other: Call | None = None
    is_text: bool = True
    fields: tuple[int, ...] = ()  # counted from 0, in order; none for whole lines
    delimiter: str = "\t"
    is_whole: bool = False  # the block is one exact value

    @property
    def is_query(self) -> bool:
        return self.call.recipe.operation in ("params", "remove")

    def as_text(self, data: bytes) -> str:
        """In it a lone surrogate is a raw byte. In a job on bytes, each character is a byte."""
        return data.decode("utf-8" if self.is_text else "latin-1", "surrogateescape")

    def as_bytes(self, text: str) -> bytes:
        return text.encode("utf-8" if self.is_text else "latin-1", "surrogateescape")


class Block(NamedTuple):
    data: bytes
    starts_quoted: bool = False  # it goes on with a line that has had a double quote


class Converted(NamedTuple):
    output: bytes  # a raw byte of the block is still raw in it
    line_count: int
    has_matched: bool
    has_raw_bytes: bool


def escaping(separators: str, result: str) -> str:
    """So that a result never adds a field."""
    for separator in separators:
        result = result.replace(separator, f"%{ord(separator):02X}")
    return result
