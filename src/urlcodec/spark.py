"""pct_encode, pct_decode and url_param in Spark 4.1 or later. Executors need urlcodec too."""

from typing import Any, Unpack

from pyspark.sql.functions import arrow_udf  # type: ignore[attr-defined]

from ._sql import sql_functions
from ._types import OptionArguments


def register(
    spark: Any, *, prefix: str = "", bare_query: bool = False, **options: Unpack[OptionArguments]
) -> None:
    """Add the functions to a session, each with `prefix` before its name.

    `options` are those of URLEncoder. url_param takes `bare_query`, `encoding` and `errors`.
    """
    for name, function in sql_functions(prefix, bare_query, options).items():
        spark.udf.register(name, arrow_udf(function, "string"))
