"""DuckDB, Spark and Dask, for real."""

import importlib
import sys

import pytest

QUERY = """
select pct_encode(u), pct_decode(u), url_param(u, 'q'), url_param(u, name),
       form_pct_encode(u), form_url_param(u, 'q')
from urls order by id
"""
ROWS = [(1, "?q=a+%C3%A9&r= ", "r"), (2, None, "q"), (3, "q=1%", None)]
EXPECTED = [
    (
        "%3Fq%3Da%2B%25C3%25A9%26r%3D%20",
        "?q=a+é&r= ",
        "a é",
        " ",
        "%3Fq%3Da%2B%25C3%25A9%26r%3D+",
        None,
    ),
    (None,) * 6,
    ("q%3D1%25", None, None, None, "q%3D1%25", "1%"),
]


def register(engine, connection):
    module = importlib.import_module(f"urlcodec.{engine}")
    module.register(connection, errors="null")
    module.register(connection, prefix="form_", plus=True, bare_query=True)


def test_duckdb(uc):
    connection = pytest.importorskip("duckdb").connect()
    register("duckdb", connection)
    connection.execute("create table urls (id int, u varchar, name varchar)")
    connection.executemany("insert into urls values (?, ?, ?)", ROWS)
    assert connection.sql(QUERY).fetchall() == EXPECTED
    assert connection.sql("select pct_encode(null), url_param('?a', null)").fetchall() == [
        (None, None)
    ]
    many = (
        "select count(*) from range(9000) t(n) where pct_decode(pct_encode('é ' || n)) = 'é ' || n"
    )
    assert connection.sql(many).fetchall() == [(9000,)]
    with pytest.raises(Exception, match="two hex digits"):
        connection.sql("select form_pct_decode('%')").fetchall()


@pytest.mark.slow
def test_spark(uc, monkeypatch):
    from pyspark.sql import SparkSession

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    builder.config("spark.driver.host", "127.0.0.1").config("spark.sql.shuffle.partitions", "1")
    with builder.config("spark.executorEnv.URLCODEC_KERNEL", uc.kernel()).getOrCreate() as spark:
        register("spark", spark)
        spark.createDataFrame(ROWS, "id int, u string, name string").createTempView("urls")
        assert list(map(tuple, spark.sql(QUERY).collect())) == EXPECTED
        assert tuple(spark.sql("select pct_encode(null), url_param(null, null)").first()) == (
            None,
            None,
        )


@pytest.mark.slow
@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_dask(uc, scheduler):
    import dask.dataframe as dd
    import pandas as pd

    urls = dd.from_pandas(pd.Series(["a b", "é"] * 50, name="url"), npartitions=2)
    result = urls.map_partitions(uc.FORM.encode_many, meta=urls).compute(scheduler=scheduler)
    assert result.tolist() == ["a+b", "%C3%A9"] * 50
