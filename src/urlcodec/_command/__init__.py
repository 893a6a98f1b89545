"""The urlcodec command. Here: its exit statuses, and one line for whatever goes wrong."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence

from .arguments import parse_arguments
from .exact import convert_arguments, convert_whole_input
from .lines import convert_lines
from .problems import InputError, RawBytes
from .records import convert_records
from .request import Request
from .writing import Output

_INTERRUPTED = 130  # as a shell reports SIGINT


def main(argv: Sequence[str] | None = None) -> int:
    try:
        request = parse_arguments(argv)
        raw_bytes = RawBytes(request)
        with Output() as output:
            _run(request, output, raw_bytes)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except InputError as error:
        return _report(str(error), 1)
    except MemoryError:
        return _report("out of memory", 1)
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):
            return 0
        return _report(f"cannot write the output: {error.strerror or error}", 1)
    return _report(raw_bytes.summary(), 0) if raw_bytes.count else 0


def _run(request: Request, output: Output, raw_bytes: RawBytes) -> None:
    if request.values:
        convert_arguments(request, output, raw_bytes)
    elif request.whole:
        convert_whole_input(request, output, raw_bytes)
    elif request.csv:
        convert_records(request, output, raw_bytes)
    else:
        convert_lines(request, output, raw_bytes)


def _is_closed_pipe(error: OSError) -> bool:
    is_windows_way = sys.platform == "win32" and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or is_windows_way


def _discard_output() -> None:
    """Or Python would try to flush it once more at exit, and complain."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(message: str, status: int) -> int:
    print(f"urlcodec: {message}", file=sys.stderr)
    return status
