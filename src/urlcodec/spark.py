"""urlcodec's SQL functions in Spark.

Executors need urlcodec, pyarrow and NumPy too, and pandas before Spark 4.1.
"""

from typing import Unpack

import pyspark
from pyspark.sql import SparkSession
from pyspark.sql import functions as spark_functions

from ._base.versions import require_recent
from ._sql.functions import SqlOptions, sql_functions
from ._sql.through_arrow import arrow_function, pandas_function

require_recent(pyspark)

__all__ = ["register"]

_PAIRS = "array<struct<name: string, value: string>>"


def register(spark: SparkSession, *, prefix: str = "", **options: Unpack[SqlOptions]) -> None:
    """Add the functions to a session, each with `prefix` before its name.

    Each option of URLEncoder and of the query functions goes to the functions that have it.
    """
    for function in sql_functions(prefix, options):
        result = _PAIRS if function.call.recipe.operation == "pairs" else "string"
        if hasattr(spark_functions, "arrow_udf"):  # from Spark 4.1
            wrapped = spark_functions.arrow_udf(arrow_function(function), result)
        else:
            wrapped = spark_functions.pandas_udf(pandas_function(function), result)
        spark.udf.register(function.name, wrapped)
