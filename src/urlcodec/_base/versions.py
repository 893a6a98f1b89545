"""This version, and the lowest of the data libraries. CI runs the tests on exactly those."""

import re
from types import ModuleType

VERSION = "0.3.0"

LOWEST = {
    "duckdb": "1.2.0",
    "numpy": "1.26.0",
    "pandas": "2.2.0",
    "polars": "1.32.0",
    "pyarrow": "16.0.0",
    "pyspark": "3.5.0",
}


def require_recent(library: ModuleType) -> None:
    name, version = library.__name__, library.__version__
    if _numbers(version) < _numbers(LOWEST[name]):
        raise ImportError(
            f"urlcodec needs {name} {LOWEST[name]} or later, and this is {version}; "
            f"run: pip install -U {name}"
        )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)[:3]]
