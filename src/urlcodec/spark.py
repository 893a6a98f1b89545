"""pct_encode, pct_decode, url_param, url_pairs and url_remove_params in Spark.

Executors need urlcodec and pyarrow too.
"""

from typing import Unpack

import pyspark

from ._base.versions import require_recent
from ._sql.functions import SqlOptions, sql_functions
from ._sql.through_arrow import arrow_function

require_recent(pyspark)

__all__ = ["register"]

_PAIRS = "array<struct<name: string, value: string>>"


def register(
    spark: "pyspark.sql.SparkSession",
    *,
    prefix: str = "",
    **options: Unpack[SqlOptions],
) -> None:
    """Add the functions to a session, each with `prefix` before its name.

    Each option of URLEncoder and of the query functions goes to the functions that have it.
    """
    from pyspark.sql.functions import arrow_udf

    for function in sql_functions(prefix, options):
        result = _PAIRS if function.recipe.operation == "pairs" else "string"
        spark.udf.register(function.name, arrow_udf(arrow_function(function), result))
