"""The functions in Spark."""

import importlib
import sys

import pytest

QUERY = """
select pct_encode(u), pct_decode(u), url_param(u, 'q'), url_param(u, name), form_url_param(u, 'q'),
       url_pairs(u), url_remove_params(u, array('q')), url_remove_params(u, array(name))
from urls order by id
"""
ROWS = [(1, "?q=a+%C3%A9&r= ", "r"), (2, None, "q"), (3, "q=1%", None)]
RAW = b"/?q=1&j=\xe9"
PAIRS = [("q", "a é"), ("r", " ")]
EXPECTED = [
    (
        "%3Fq%3Da%2B%25C3%25A9%26r%3D%20",
        "?q=a+é&r= ",
        "a é",
        " ",
        "a é",
        PAIRS,
        "?r= ",
        "?q=a+%C3%A9",
    ),
    (None,) * 8,
    ("q%3D1%25", None, None, None, "1%", None, "", "q=1%"),
]


@pytest.mark.slow
def test_spark(uc, monkeypatch):
    from pyspark.sql import SparkSession, functions

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    register = importlib.import_module("urlcodec.spark").register
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    builder.config("spark.driver.host", "127.0.0.1").config("spark.sql.shuffle.partitions", "1")
    with builder.config("spark.executorEnv.URLCODEC_KERNEL", uc.kernel()).getOrCreate() as spark:
        register(spark)
        register(spark, errors="null")
        register(spark, prefix="form_", plus=True, bare_query=True)
        spark.createDataFrame(ROWS, "id int, u string, name string").createTempView("urls")
        assert list(map(tuple, spark.sql(QUERY).collect())) == EXPECTED
        nulls = "select pct_encode(null), url_param(null, null), url_pairs(null), url_remove_params('?a', null)"
        assert tuple(spark.sql(nulls).first()) == (None,) * 4
        register(spark, keep="id", mask="x", preset=uc.URI)
        sql = "select url_remove_params('/?id=1&a=2', '*'), url_sort_params('/?b&a'), pct_encode('/ ')"
        assert tuple(spark.sql(sql).first()) == ("/?id=1&a=x", "/?a=&b=", "/%20")
        register(spark)
        raw = f"unhex('{RAW.hex()}')"
        # Before 4.1, Spark itself fails on such text as it makes a Series of objects.
        for url in [raw] + [f"cast({raw} as string)"] * hasattr(functions, "arrow_udf"):
            sql = f"select url_param({url}, 'j'), url_remove_params({url}, 'q')"
            assert tuple(spark.sql(sql).first()) == ("%E9", "/?j=%E9")
