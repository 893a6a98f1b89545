"""DuckDB and ClickHouse, each with one column `s` in its own memory."""

import os
import tempfile

import pytest

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
on_one_core_and_all = pytest.mark.parametrize("threads", sorted({1, CORES}))


def cores(threads):
    return "one core" if threads == 1 else f"{threads} cores"


def duckdb_with(values, threads=CORES, **config):
    connection = pytest.importorskip("duckdb").connect(config={"threads": threads, **config})
    connection.register("given", pytest.importorskip("pyarrow").table({"s": values}))
    connection.execute("create table t as from given")
    return connection


def duckdb_job(connection, expression):
    return lambda: connection.execute(f"select sum(strlen({expression})) from t").fetchall()


def clickhouse_job(values, expression, threads):
    """ClickHouse throws the result away."""
    session = pytest.importorskip("chdb.session").Session()
    table = pytest.importorskip("pyarrow").table({"s": values})
    with tempfile.TemporaryDirectory() as folder:
        pytest.importorskip("pyarrow.parquet").write_table(table, f"{folder}/t.parquet")
        source = f"select assumeNotNull(s) s from file('{folder}/t.parquet')"
        session.query(f"create or replace table t engine = Memory as {source}")
    return lambda: session.query(
        f"select {expression} from t settings max_threads = {threads} format Null"
    )
