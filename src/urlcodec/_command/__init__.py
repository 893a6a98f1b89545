"""The urlcodec command. Here: its exit statuses, and one line for whatever goes wrong."""

import os
import sys
from collections.abc import Iterable, Sequence

from .._types import Value
from .._writers import write_all
from .arguments import parse_arguments
from .conversion import results
from .reading import InputError

_INTERRUPTED = 130  # as a shell reports SIGINT


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _write(results(parse_arguments(argv)))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
    except (InputError, UnicodeError) as error:  # the latter from a handler that gives up
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory")
    except OSError as error:
        _discard_output()
        return _fail(f"cannot write the output: {error.strerror or error}")
    return 0


def _write(blocks: Iterable[Value]) -> None:
    if sys.stdout is None:
        raise OSError("standard output is closed")
    for block in blocks:
        try:
            data = block.encode() if isinstance(block, str) else block
        except UnicodeEncodeError as error:
            _write([block[: error.start]])
            raise InputError(
                "the next result is not valid Unicode; pass --bytes to write it as it is"
            ) from None
        write_all(sys.stdout.buffer, data)
        sys.stdout.buffer.flush()


def _discard_output() -> None:
    """Or Python would try to flush it once more at exit, and complain."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> int:
    print(f"urlcodec: {message}", file=sys.stderr)
    return 1
