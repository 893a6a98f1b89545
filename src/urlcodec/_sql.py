"""The three SQL functions, from pyarrow columns to pyarrow columns, for any engine."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from ._query_param import query_param_many
from ._types import OptionArguments
from ._urlencoder import URLEncoder


def sql_functions(
    prefix: str, bare_query: bool, options: OptionArguments
) -> dict[str, Callable[..., Any]]:
    """Each function by its name in SQL. Engines count their parameters, and Spark pickles them."""
    encoder = URLEncoder(**options)
    lookup: dict[str, Any] = {
        "bare_query": bare_query,
        "encoding": options.get("encoding", "utf-8"),
        "errors": options.get("errors", "keep"),
    }

    def pct_encode(values: pa.Array) -> pa.Array:
        return _one_array(encoder.encode_many(values))

    def pct_decode(values: pa.Array) -> pa.Array:
        return _one_array(encoder.decode_many(values))

    def url_param(urls: pa.Array, names: pa.Array) -> pa.Array:
        distinct = names.unique().to_pylist()
        if len(distinct) == 1 and distinct[0] is not None:
            return _one_array(query_param_many(urls, distinct[0], **lookup))
        rows = zip(urls.to_pylist(), names.to_pylist(), strict=True)
        found = [
            None if name is None else query_param_many([url], name, **lookup)[0]
            for url, name in rows
        ]
        return pa.array(found, pa.string())

    return {
        prefix + function.__name__: function for function in (pct_encode, pct_decode, url_param)
    }


def _one_array(column: Any) -> pa.Array:
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column.cast(pa.string()) if pa.types.is_null(column.type) else column
