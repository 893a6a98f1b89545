"""How many threads a large column gets, and running its work on them."""

import operator
import os
from collections.abc import Callable
from threading import Thread

_chosen: int | None = None

# An item for each thread at work. An engine that calls from many has taken the cores already.
_working: list[None] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_working.clear)


def set_threads(count: int | None) -> int:
    """Set how many threads convert a large column, and give the number before.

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
    if hasattr(os, "process_cpu_count"):
        return os.process_cpu_count() or 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_count(text: str) -> bool:
    return text.isdecimal() and int(text) > 0


def run_on_threads(work: Callable[[bool], None], stop: Callable[[], None], wanted: int) -> None:
    """Call `work` here and on other threads, up to `wanted` in all, and raise what any raises.

    `work` is told whether it is on the calling thread. `stop` makes every call of it return soon.
    """
    if wanted <= 1:
        return work(True)
    errors: list[BaseException] = []

    def help_out() -> None:
        try:
            work(False)
        except BaseException as error:
            errors.append(error)

    count = max(min(wanted, thread_limit() - len(_working)), 1)
    helpers = [Thread(target=help_out, name="urlcodec", daemon=True) for _ in range(count - 1)]
    _working.extend([None] * count)
    try:
        _start(helpers)
        work(True)
        _join(helpers)
    except BaseException:
        stop()
        _join(helpers)
        raise
    finally:
        del _working[:count]
    if errors:
        raise errors.pop()


def _start(threads: list[Thread]) -> None:
    for thread in threads:
        try:
            thread.start()
        except RuntimeError:  # a limit has been reached, or Python is shutting down
            return


def _join(threads: list[Thread]) -> None:
    for thread in threads:
        if thread.is_alive():
            thread.join()
