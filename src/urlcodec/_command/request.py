"""What the command line asks for, once it has been checked."""

from typing import NamedTuple

from .._base.lines import LineJob


class Request(NamedTuple):
    job: LineJob
    values: list[str]
    inputs: list[str]  # "-" is standard input
    whole: bool
    input_encoding: str
    delimiter_is_given: bool
    csv: bool

    @property
    def is_query(self) -> bool:
        return self.job.call.recipe.operation in ("params", "remove")

    def as_text(self, data: bytes) -> str:
        """In it a lone surrogate is a raw byte. Under --bytes, each character is a byte."""
        return data.decode("utf-8" if self.job.is_text else "latin-1", "surrogateescape")

    def as_bytes(self, text: str) -> bytes:
        return text.encode("utf-8" if self.job.is_text else "latin-1", "surrogateescape")
