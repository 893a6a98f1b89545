"""pct_encode, pct_decode and url_param in DuckDB. Needs duckdb, pyarrow and numpy."""

from typing import Any, Unpack

from ._sql import sql_functions
from ._types import OptionArguments


def register(
    connection: Any,
    *,
    prefix: str = "",
    bare_query: bool = False,
    **options: Unpack[OptionArguments],
) -> None:
    """Add the functions to a connection, each with `prefix` before its name.

    `options` are those of URLEncoder. url_param takes `bare_query`, `encoding` and `errors`.
    """
    for name, function in sql_functions(prefix, bare_query, options).items():
        parameters = ["VARCHAR"] * function.__code__.co_argcount
        connection.create_function(
            name, function, parameters, "VARCHAR", type="arrow", null_handling="special"
        )
