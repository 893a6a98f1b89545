"""How many CPUs this process can keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache


def usable_cpus() -> int:
    if hasattr(os, "process_cpu_count"):
        count = os.process_cpu_count()
    elif hasattr(os, "sched_getaffinity"):
        count = len(os.sched_getaffinity(0))
    else:
        count = os.cpu_count()
    return min([count or 1, *cgroup_quotas()])


@cache
def cgroup_quotas(membership: str = "/proc/self/cgroup", root: str = "/sys/fs/cgroup") -> list[int]:
    """In whole CPUs: that of each control group which holds this process, and has one."""
    quotas = []
    for folder in _cgroup_folders(membership, root):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # version 2, and 1
            with suppress(OSError, ValueError):  # no quota is "max" in one, and -1 in the other
                quota, period = map(int, " ".join(_read(folder, name) for name in files).split())
                if quota > 0:
                    quotas.append(math.ceil(quota / period))
    return quotas


def _cgroup_folders(membership: str, root: str) -> Iterator[str]:
    """Up to the root, which in a container may be the only one that is there."""
    with suppress(OSError):
        for line in _read(membership).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                names = path.rstrip("/").split("/")
                for depth in range(len(names)):
                    yield os.path.join(root, "cpu" if controllers else "", *names[: depth + 1])


def _read(*path: str) -> str:
    with open(os.path.join(*path), encoding="utf-8", errors="surrogateescape") as file:
        return file.read()
