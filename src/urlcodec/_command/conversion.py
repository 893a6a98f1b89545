"""What the command does to its values, a block at a time."""

import os
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

from .._errors import DecodeError, position_of
from .._query_param import param_task
from .._task import Task
from .._types import Value
from .._urlencoder import URLEncoder
from .reading import Input, InputError

# Decoded, these could split a record or drive a terminal.
_CONTROLS = "".join(map(chr, [*range(32), 127])).replace("\t", "")
_FAULTS = (DecodeError, UnicodeEncodeError)


def results(args: Namespace) -> Iterator[Value]:
    if args.values:
        yield from _from_arguments(args)
        return
    source, encoder = Input(args), args.encoder
    if not args.whole:
        encoder = encoder.with_options(safe="\r\n", protect=_CONTROLS)
    try:
        if args.command == "param":
            yield from _params(_task(args, encoder), source, args.whole)
        elif args.command == "decode":
            yield from encoder.incremental_decoder().convert_chunks(source)
        else:
            blocks = encoder.incremental_encoder().convert_chunks(source)
            yield from blocks if args.whole else _escape_lone_returns(blocks)
    except _FAULTS as error:
        raise source.error or _worded(error, source.place(position_of(error))) from None
    if source.error:
        raise source.error


def _task(args: Namespace, encoder: URLEncoder) -> Task:
    if args.command == "param":
        return param_task(encoder, args.name, args.bare_query)
    return Task(getattr(encoder, args.command))


def _worded(error: DecodeError | UnicodeEncodeError, place: str) -> InputError:
    if isinstance(error, DecodeError):
        return InputError(f"{place}: {error.reason}; pass --errors keep to leave it as written")
    return InputError(f"{place}: {error.encoding} cannot encode this character: {error.reason}")


def _from_arguments(args: Namespace) -> Iterator[Value]:
    convert = _task(args, args.encoder).convert
    for number, value in enumerate(args.values, 1):
        try:
            yield convert(os.fsencode(value) if args.bytes else value) or ""
        except _FAULTS as error:
            raise _worded(error, f"argument {number}, column {position_of(error) + 1}") from None
        if not args.whole:
            yield "\n"


def _escape_lone_returns(blocks: Iterable[Value]) -> Iterator[bytes]:
    """Encoding has left every CR alone, and only one before LF is a line end."""
    held = b""
    try:
        for block in blocks:
            data = held + (block.encode() if isinstance(block, str) else block)
            data, held = (data[:-1], b"\r") if data.endswith(b"\r") else (data, b"")
            yield re.sub(rb"\r(?!\n)", b"%0D", data) if b"\r" in data else data
    except _FAULTS:
        yield held and b"%0D"
        raise
    yield held and b"%0D"


def _params(task: Task, source: Input, whole: bool) -> Iterator[Value]:
    newline, nothing = source.newline, source.newline[:0]
    held: list[Any] = []  # the start of a line
    start = 0  # of what is held
    for block in source:
        end = 0 if whole else block.rfind(newline) + 1
        if end:
            lines = nothing.join([*held, block[:end]])
            yield from _params_of(task, _split_keeping_ends(lines), start)
            held, start = [], start + len(lines)
        held.append(block[end:])
    if (last := nothing.join(held)) and not source.error:
        result = nothing.join(_params_of(task, [last], start))
        yield result if result or whole else newline  # or the line would vanish


def _split_keeping_ends(lines: Any) -> list[Any]:
    """[line, line end, line, line end, ...]"""
    is_text = isinstance(lines, str)
    if ("\r" if is_text else b"\r") in lines:
        return re.split("(\r\n|\n)" if is_text else b"(\r\n|\n)", lines)[:-1]
    newline = lines[-1:]
    bare = lines.split(newline)[:-1]
    parts = [newline] * (2 * len(bare))
    parts[::2] = bare
    return parts


def _params_of(task: Task, parts: list[Any], start: int) -> Iterator[Value]:
    nothing = parts[0][:0]
    try:
        parts[::2] = task.run(parts[::2])
    except DecodeError as error:
        before = parts[: 2 * (error.row or 0)]
        error.position += start + sum(map(len, before))
        if before:
            yield from _params_of(task, before, start)
        raise
    yield nothing.join(filter(None, parts))
