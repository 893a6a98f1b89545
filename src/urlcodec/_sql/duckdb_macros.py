"""What the macros of both routes into DuckDB share."""

from collections.abc import Iterable

import duckdb

# Before 2.0, DuckDB takes every user function to be unable to fail, and so may run it on the whole
# of a stored dictionary, ahead of any filter. It does neither where an argument can fail.
GUARDED = "decode(encode({}::varchar))" if duckdb.__version__.startswith("1.") else "{}::varchar"

# The parameter `names`, which may be one pattern, as a list.
PATTERN_LIST = """case when ends_with(typeof(names), ']') then names::varchar[]
    when names is not null then [names::varchar] end"""


def unseen_functions(connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> set[str]:
    """Those that the database has, but that were added after this cursor's transaction began."""
    identifiers = {connection.execute("select txid_current()").fetchall()[0] for _ in range(2)}
    if len(identifiers) > 1:  # each statement is a transaction of its own
        return set()
    # This is slow, but calling one to find out would abort the transaction.
    listed = connection.execute("select function_name from duckdb_functions()").fetchall()
    return set(names) - {name for (name,) in listed}
