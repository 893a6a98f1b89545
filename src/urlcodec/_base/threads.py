"""How many threads a large input gets."""

import math
import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager

from .cpus import usable_cpus

# Each thread adds a fixed cost and divides the rest, so the best number grows as a square root. Two
# pay for themselves from four times this size.
_SIZE_UNIT = 1 << 20

_chosen: int | None = None

# An item for each thread at work. An engine that calls from many has taken the cores already.
_working: list[None] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_working.clear)


def set_threads(count: int | None) -> int:
    """Set the most threads that convert a large column, and give the number before.

    None restores the default: URLCODEC_THREADS, or else OMP_NUM_THREADS, or else the number of CPUs
    that the process may use.
    """
    global _chosen
    if count is not None:
        count = operator.index(count)
        if count < 1:
            raise ValueError(f"the number of threads must be 1 or more, or None, not {count}")
    before = thread_limit()
    _chosen = count
    return before


def thread_limit() -> int:
    if _chosen:
        return _chosen
    if ours := os.environ.get("URLCODEC_THREADS", "").strip():
        if not _is_count(ours):
            raise ValueError(f"URLCODEC_THREADS must be a whole number from 1, not {ours!r}")
        return int(ours)
    # OpenMP allows a list, with a number for each level of nesting.
    shared = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if _is_count(shared):
        return int(shared)
    return usable_cpus()


def _is_count(text: str) -> bool:
    return text.isdecimal() and int(text) > 0


@contextmanager
def threads_for(size: int) -> Iterator[int]:
    """How many are to work on `size` bytes, the caller's own included."""
    count = math.isqrt(size // _SIZE_UNIT)
    if count <= 1:
        yield 1
        return
    count = max(min(count, min(thread_limit(), usable_cpus()) - len(_working)), 1)
    _working.extend([None] * count)
    try:
        yield count
    finally:
        del _working[:count]
