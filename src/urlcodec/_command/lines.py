"""Arguments, lines and whole inputs. The backend converts each block, from bytes to bytes."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

from .._backend import backend
from .._base.errors import position_of
from .._base.lines import Block, Converted, LineJob
from .._base.threads import threads_for
from .blocks import blocks_of
from .output import Output
from .problems import IS_CSV, InputError, Place, UsageError, in_source, missing_field, worded
from .reading import read_source, size_on_disk
from .request import Request

Outcome = Converted | ValueError

# One thread reads and writes for them all, so more would only hold more blocks.
_THREADS_MAX = 4
_COLUMN_NAME = r'(?:"? ?[^\W\d][\w .-]*+"?|""|)'
_CSV_HEADER = re.compile(rf"(?:{_COLUMN_NAME}[,;])+{_COLUMN_NAME}\r?")


def convert_arguments(request: Request, output: Output) -> None:
    for number, argument in enumerate(request.values, 1):
        block = Block(
            request.job.as_bytes(argument) if request.job.is_text else os.fsencode(argument)
        )
        _write(request, output, Place(f"argument {number}", None), block, _try(request.job, block))
        if not request.whole:
            output.write(b"\n")


def convert_inputs(request: Request, output: Output) -> None:
    if request.whole:
        chunks = chain.from_iterable(read_source(source, request) for source in request.inputs)
        source = request.inputs[0] if len(request.inputs) == 1 else "-"
        _convert_source(request, output, source, blocks_of(chunks, request, source, True))
        return
    for number, source in enumerate(request.inputs, 1):
        is_last = number == len(request.inputs)
        blocks = blocks_of(read_source(source, request), request, source, is_last)
        _convert_source(request, output, source, _checked(blocks, request, source))


def _convert_source(request: Request, output: Output, source: str, blocks: Iterable[Block]) -> None:
    place = Place(source)
    # A pipe gets one thread, so that no result waits for later input.
    is_serial = request.whole or request.job.call.recipe.leans_on_python
    with threads_for(0 if is_serial else size_on_disk(source)) as count:
        for block, outcome in _outcomes(request.job, blocks, min(count, _THREADS_MAX)):
            place = _write(request, output, place, block, outcome)
            output.flush()


def _checked(blocks: Iterable[Block], request: Request, source: str) -> Iterator[Block]:
    fields, delimiter = request.job.fields, request.job.delimiter.encode()
    lacks_field = False
    for number, block in enumerate(blocks):
        if number == 0 and request.job.is_query and not fields:
            first_line = request.job.as_text(block.data.partition(b"\n")[0])
            if _CSV_HEADER.fullmatch(first_line):
                raise UsageError(in_source(source, f"the input starts with a CSV header; {IS_CSV}"))
        if fields and (number == 0 or lacks_field):
            lacks_field = all(
                line.count(delimiter) < fields[-1] for line in block.data.split(b"\n")
            )
        yield block
    if lacks_field:
        raise missing_field(source, request)


def _try(job: LineJob, block: Block) -> Outcome:
    try:
        return backend.convert_lines(job, block)
    except ValueError as error:
        return error


def _outcomes(
    job: LineJob, blocks: Iterable[Block], thread_count: int
) -> Iterator[tuple[Block, Outcome]]:
    if thread_count == 1:
        yield from ((block, _try(job, block)) for block in blocks)
        return
    waiting: deque[tuple[Block, Future[Outcome]]] = deque()
    problem = None
    with ThreadPoolExecutor(thread_count) as pool:
        try:
            for block in blocks:
                waiting.append((block, pool.submit(_try, job, block)))
                if len(waiting) > 2 * thread_count:
                    oldest, future = waiting.popleft()
                    yield oldest, future.result()
        except InputError as error:  # what came before it is still written
            problem = error
        yield from ((block, future.result()) for block, future in waiting)
    if problem:
        raise problem


def _write(request: Request, output: Output, place: Place, block: Block, outcome: Outcome) -> Place:
    """Write a block's result and give the place after it, or write what came before a problem."""
    data = block.data
    if isinstance(outcome, ValueError) or outcome.has_raw_bytes:
        text = request.job.as_text(data)
        problem = output.refuse_raw_byte(text, place)
        if isinstance(outcome, ValueError) and not problem:
            position = position_of(outcome)
            problem = position, worded(outcome, place.after(text[:position]), request)
        if problem:
            _write_start(request, output, place, block, text[: problem[0]])
            raise problem[1]
    assert isinstance(outcome, Converted)
    output.write(outcome.output, outcome.has_raw_bytes)
    output.has_matched |= outcome.has_matched
    if outcome.line_count and place.line:
        place = Place(place.source, place.line + outcome.line_count)
    return place.after(request.job.as_text(data[data.rfind(b"\n") + 1 :]))


def _write_start(request: Request, output: Output, place: Place, block: Block, text: str) -> None:
    """This raises if it has an earlier problem. Only a line that is one value can be cut short."""
    if request.values or (request.job.is_query and request.whole):
        return
    if request.job.fields or request.job.is_query:
        text = text[: text.rfind("\n") + 1]
    if text:
        start = block._replace(data=request.job.as_bytes(text))
        _write(request, output, place, start, _try(request.job, start))
