"""The route into DuckDB through Python functions on Arrow columns."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from secrets import token_hex

import duckdb

from .duckdb_macros import GUARDED, PATTERN_LIST, unseen_functions
from .functions import SqlFunction

_TYPES = {"url": "VARCHAR", "name": "VARCHAR", "names": "VARCHAR[]"}
_PAIRS = 'STRUCT(name VARCHAR, "value" VARCHAR)[]'


def arrow_bodies(
    connection: duckdb.DuckDBPyConnection,
    aside: duckdb.DuckDBPyConnection,
    functions: list[SqlFunction],
) -> list[str]:
    """Add each function to the database, under a name that stands for its options.

    Gives the SQL that calls each.
    """
    names = ["urlcodec_" + sha256(repr(each).encode()).hexdigest()[:16] for each in functions]
    for name, function in zip(names, functions, strict=True):
        with suppress(duckdb.CatalogException):  # it is there already
            _add(aside, name, function)
    unseen = unseen_functions(connection, names)
    bodies = []
    for name, function in zip(names, functions, strict=True):
        if name in unseen:  # a copy under a name that nobody has can be in no conflict
            name += token_hex(8)
            _add(connection, name, function)
        # A dictionary that is longer than a vector can crash the call, so all are guarded.
        arguments = [
            PATTERN_LIST if parameter == "names" else GUARDED.format(parameter)
            for parameter in function.parameters
        ]
        bodies.append(f"{name}({', '.join(arguments)})")
    return bodies


def _add(connection: duckdb.DuckDBPyConnection, name: str, function: SqlFunction) -> None:
    parameters = [_TYPES[parameter] for parameter in function.parameters]
    result = _PAIRS if function.call.recipe.operation == "pairs" else "VARCHAR"
    connection.create_function(  # type: ignore[call-overload]
        name, _lasting(function), parameters, result, type="arrow", null_handling="special"
    )


@cache
def _lasting(function: SqlFunction) -> Callable[..., object]:
    """DuckDB lets go of a function when its cursor closes, though other cursors still call it."""
    from .through_arrow import arrow_function

    return arrow_function(function)
