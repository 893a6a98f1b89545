"""pct_encode, pct_decode, url_param, url_pairs and url_remove_params in DuckDB."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from threading import Lock
from typing import Literal, Unpack

import duckdb

from ._base.versions import require_recent
from ._sql.extension import can_run_natively, load_extension, native_call
from ._sql.functions import SqlFunction, SqlOptions, sql_functions

require_recent(duckdb)

__all__ = ["register"]

# Cursors that changed the catalog at once would conflict.
_registering = Lock()


def register(
    connection: duckdb.DuckDBPyConnection,
    *,
    prefix: str = "",
    **options: Unpack[SqlOptions],
) -> Literal["native", "arrow"]:
    """Add the functions to a connection, each with `prefix` before its name.

    Each option of URLEncoder and of the query functions goes to the functions that have it.

    Gives "native" if they run inside DuckDB, which takes a database that was opened with
    allow_unsigned_extensions, and options that need no Python. Otherwise they run through pyarrow,
    and it gives "arrow".
    """
    functions = sql_functions(prefix, options)
    with _registering:
        is_native = all(map(can_run_natively, functions)) and load_extension(connection)
        query = "select function_name from duckdb_functions() where function_type = 'scalar'"
        known = {name for (name,) in connection.execute(query).fetchall()}
        for function in functions:
            arguments = function.parameters
            if is_native:
                call = native_call(function)
            else:
                call = f"{_add_privately(connection, function, known)}({arguments})"
            quoted_name = '"' + function.name.replace('"', '""') + '"'
            connection.execute(f"drop macro if exists temp.main.{quoted_name}")
            _add_for_other_cursors(connection, function, known)
            connection.execute(f"create temp macro {quoted_name}({arguments}) as {call}")
    return "native" if is_native else "arrow"


def _add_privately(
    connection: duckdb.DuckDBPyConnection, function: SqlFunction, known: set[str]
) -> str:
    """Add the Arrow function under a name that stands for its options, and give that name."""
    name = "urlcodec_" + sha256(repr(function).encode()).hexdigest()[:16]
    if name not in known:
        _add_arrow_function(connection, name, function)
    return name


def _add_for_other_cursors(
    connection: duckdb.DuckDBPyConnection, function: SqlFunction, known: set[str]
) -> None:
    """A temporary macro is for one cursor alone, but a Python function is for them all."""
    if not (find_spec("pyarrow") and find_spec("numpy")):
        return
    # Only the cursor that added a function can replace it.
    with suppress(duckdb.InvalidInputException):
        if function.name in known:
            connection.remove_function(function.name)
        _add_arrow_function(connection, function.name, function)


def _add_arrow_function(
    connection: duckdb.DuckDBPyConnection, name: str, function: SqlFunction
) -> None:
    operation = function.recipe.operation
    parameters = ["VARCHAR", *{"param": ["VARCHAR"], "remove": ["VARCHAR[]"]}.get(operation, [])]
    result = 'STRUCT(name VARCHAR, "value" VARCHAR)[]' if operation == "pairs" else "VARCHAR"
    connection.create_function(  # type: ignore[call-overload]
        name, _lasting(function), parameters, result, type="arrow", null_handling="special"
    )


@cache
def _lasting(function: SqlFunction) -> Callable[..., object]:
    """DuckDB lets go of a function when its cursor closes, though other cursors still call it."""
    from ._sql.through_arrow import arrow_function

    return arrow_function(function)
