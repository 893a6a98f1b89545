"""The urlcodec command. Here: its exit statuses, and one line for whatever goes wrong."""

import errno
import os
import sys
from collections.abc import Sequence

from .arguments import parse_arguments
from .lines import convert_arguments, convert_inputs
from .output import Output
from .problems import InputError, UsageError
from .records import convert_records

_INTERRUPTED = 130  # as a shell reports SIGINT
_KEPT_BLOCK_SIZE = 8 << 20


def main(argv: Sequence[str] | None = None) -> int:
    # Once glibc has seen this freed, it reuses the pages of each block of input and output.
    bytes(_KEPT_BLOCK_SIZE)
    try:
        request = parse_arguments(argv)
        with Output(request) as output:
            if request.values:
                convert_arguments(request, output)
            elif request.csv:
                convert_records(request, output)
            else:
                convert_inputs(request, output)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except UsageError as error:
        return _report(f"error: {error}", 2)
    except InputError as error:
        return _report(str(error), 1)
    except MemoryError:
        return _report("out of memory", 1)
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):
            return 0
        return _report(f"cannot write the output: {error.strerror or error}", 1)
    for warning in output.warnings():
        _report(warning, 0)
    return 0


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
