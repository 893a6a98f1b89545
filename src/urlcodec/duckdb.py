"""urlcodec's SQL functions in DuckDB."""

from threading import Lock
from typing import Literal, Unpack

import duckdb

from ._base.versions import require_recent
from ._sql.duckdb_arrow import arrow_bodies
from ._sql.duckdb_native import native_bodies
from ._sql.functions import SqlOptions, sql_functions

require_recent(duckdb)

__all__ = ["register"]

# Cursors that changed the catalog at once would conflict.
_registering = Lock()


def register(
    connection: duckdb.DuckDBPyConnection, *, prefix: str = "", **options: Unpack[SqlOptions]
) -> Literal["native", "arrow"]:
    """Add the functions to this connection or cursor, each with `prefix` before its name.

    Each option of URLEncoder and of the query functions goes to the functions that have it.

    Gives "native" if they run inside DuckDB, which takes a database that was opened with
    allow_unsigned_extensions, and options that need no Python. Otherwise they run through pyarrow,
    and it gives "arrow".
    """
    functions = sql_functions(prefix, options)
    # What may fail is tried on another cursor, where it cannot spoil the caller's transaction.
    with _registering, connection.duplicate() as aside:
        native = native_bodies(connection, aside, functions)
        bodies = native or arrow_bodies(connection, aside, functions)
    for function, body in zip(functions, bodies, strict=True):
        name = '"' + function.name.replace('"', '""') + '"'
        parameters = ", ".join(function.parameters)
        connection.execute(f"create or replace temp macro {name}({parameters}) as {body}")
    return "native" if native else "arrow"
