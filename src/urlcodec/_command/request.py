"""What the command line asks for, once it has been checked."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from typing import NamedTuple

from .._backend import backend
from .._base.call import Call
from .._base.options import EncoderOptions
from .._base.types import Result, Value

# Decoded, these could split a record or drive a terminal.
_CONTROLS = "".join(map(chr, [*range(32), 127]))


class Request(NamedTuple):
    call: Call  # for an exact value
    values: list[str]
    inputs: list[str]  # "-" is standard input
    whole: bool
    is_text: bool
    input_encoding: str
    fields: tuple[int, ...]  # counted from 0, in order
    delimiter: str
    delimiter_is_given: bool
    csv: bool

    @property
    def is_query(self) -> bool:
        return self.call.recipe.operation in ("params", "remove")

    @property
    def reads_utf8(self) -> bool:
        return codecs.lookup(self.input_encoding).name in ("utf-8", "utf-8-sig")

    @property
    def line_call(self) -> Call:
        """The call for a part of a line, whose result must not change the shape of the output."""
        recipe = self.call.recipe
        if recipe.operation in ("encode", "remove"):
            return self.call
        splits_output = self.fields and not self.csv and recipe.operation == "decode"
        options = recipe.options.changed(
            {"protect": _CONTROLS + self.delimiter * bool(splits_output)}, EncoderOptions
        )
        return self.call._replace(recipe=recipe._replace(options=options, for_lines=True))


def converter_for(call: Call) -> Callable[[Value], Result]:
    """Converts one value as a row, so that --errors null applies, but names no row in an error."""
    prepared = backend.prepare(call)
    if call.recipe.nulls_faults:
        return lambda value: prepared.convert_list([value])[0]
    return prepared.convert
