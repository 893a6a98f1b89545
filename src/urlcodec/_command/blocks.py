"""Cutting the input into blocks that can be converted each by itself."""

import re
from collections.abc import Iterable, Iterator

from .._backend import backend
from .._base.charsets import charset_named
from .._base.lines import Block
from .problems import CR_ALONE, InputError, in_source
from .request import Request

# encode and decode hold little more than this of one line.
_HELD_SIZE_MAX = 256 << 10
_UNFINISHED_END = re.compile(rb"(?:\r|[\xc0-\xff][\x80-\xbf]{0,2})?\Z")


def blocks_of(
    chunks: Iterable[bytes], request: Request, source: str, is_last: bool
) -> Iterator[Block]:
    """Whole lines, as soon as they are there. Only a long line comes in parts."""
    job = request.job
    has_state = job.is_text and charset_named(job.call.recipe.options.encoding).route == "codec"
    can_cut = not (job.fields or job.is_query or has_state)
    held = bytearray()
    is_quoted = is_open = has_lf = has_cr = False
    for chunk in chunks:
        end = 0 if job.is_whole else chunk.rfind(b"\n") + 1
        if end:
            yield Block(b"".join([held, memoryview(chunk)[:end]]), is_quoted)
            held.clear()
            is_quoted = is_open = False
            has_lf = True
        held += memoryview(chunk)[end:]
        if can_cut and (job.is_whole or len(held) > _HELD_SIZE_MAX):
            part = _settled_start(held, request)
            yield Block(part, is_quoted)
            del held[: len(part)]
            is_quoted |= b'"' in part
            is_open = True
            has_cr |= b"\r" in part
    if not has_lf and (has_cr or b"\r" in held[:-1]) and _needs_lines(request):
        raise InputError(in_source(source, CR_ALONE))
    if (held or is_open) and not is_last:  # or it would run into the next file's first line
        held += b"\n"
    if held:
        yield Block(bytes(held), is_quoted)


def _settled_start(held: bytearray, request: Request) -> bytes:
    unfinished = _UNFINISHED_END.search(held, max(len(held) - 3, 0))
    data = bytes(held[: unfinished.start() if unfinished else None])
    unsettled = backend.prepare(request.job.call).unsettled(data, request.job.is_text)
    return data[: len(data) - unsettled]


def _needs_lines(request: Request) -> bool:
    """Decoding whole lines is right with any line ends, and binary data has none."""
    job = request.job
    if job.is_whole or not (job.is_text or job.is_query):
        return False
    return bool(job.fields) or job.call.recipe.operation != "decode"
