"""Exact values, line ends and controls included: arguments, and all the input under --whole."""

import os
from collections.abc import Callable
from itertools import chain

from .._base.errors import FAULTS, position_of
from .._base.types import Value
from .problems import RawBytes, worded
from .reading import read_source
from .request import Request, converter_for
from .streaming import Texts, stream_value
from .writing import Output


def convert_arguments(request: Request, output: Output, raw_bytes: RawBytes) -> None:
    for number, argument in enumerate(request.values, 1):

        def place_of(position: int, number: int = number) -> str:
            return f"argument {number}, column {position + 1}"

        text = argument if request.is_text else os.fsencode(argument).decode("latin-1")
        bad = raw_bytes.first_refused(text, place_of)
        if bad is not None:
            raise raw_bytes.refusal(place_of(bad))
        output.write_text(_result(request, text, place_of), raw_bytes)
        if not request.whole:
            output.write(b"\n")


def convert_whole_input(request: Request, output: Output, raw_bytes: RawBytes) -> None:
    chunks = chain.from_iterable(read_source(source, request, output) for source in request.inputs)
    texts = Texts(request, raw_bytes, request.inputs[0] if len(request.inputs) == 1 else "-", 1)
    if not request.is_query:
        stream_value(request.call.recipe, request, texts, chunks, output, raw_bytes)
        return
    url = "".join(texts.read([b"".join(chunks)]))
    if texts.error:
        raise texts.error
    output.write_text(_result(request, url, texts.place), raw_bytes)


def _result(request: Request, text: str, place_of: Callable[[int], str]) -> str:
    value = text if request.is_text else text.encode("latin-1")
    try:
        result = converter_for(request.call)(value)
    except FAULTS as error:
        raise worded(error, place_of(position_of(error))) from None
    if not isinstance(result, dict):
        return _as_text(result)
    values = [_as_text(found) for found in result.values()]
    if len(values) == 1:
        return values[0]
    return "\t".join(found.replace("\t", "%09") for found in values)


def _as_text(result: Value | None) -> str:
    return result.decode("latin-1") if isinstance(result, bytes) else result or ""
