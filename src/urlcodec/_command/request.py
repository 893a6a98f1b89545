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
