"""pct_encode, pct_decode, url_param, url_pairs and url_remove_params in Spark.

Executors need urlcodec and pyarrow too.
"""

from typing import Unpack

import pyspark

from ._sql.functions import sql_functions
from ._sql.through_arrow import arrow_function
from ._types import SqlArguments
from ._versions import require_recent

require_recent(pyspark)

__all__ = ["register"]

_PAIRS = "array<struct<name: string, value: string>>"


def register(
    spark: "pyspark.sql.SparkSession",
    *,
    prefix: str = "",
    bare_query: bool = False,
    **options: Unpack[SqlArguments],
) -> None:
    """Add the functions to a session, each with `prefix` before its name.

    Each option of URLEncoder and of the query functions goes to the functions that have it.
    """
    from pyspark.sql.functions import arrow_udf

    for function in sql_functions(prefix, bare_query, options):
        result = _PAIRS if function.recipe.operation == "pairs" else "string"
        spark.udf.register(function.name, arrow_udf(arrow_function(function), result))
