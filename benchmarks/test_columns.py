"""Lists and columns, on one thread"""

from functools import cache

import inputs
import pytest
from contenders import loop, value_function

import urlcodec

pa = pytest.importorskip("pyarrow")

# For each operation: our call, DuckDB's expression, and ClickHouse's.
OPERATIONS = {
    "encode": ("urlcodec.encode_many(x)", "url_encode(s)", "encodeURLComponent(s)"),
    "decode": ("urlcodec.decode_many(x)", "url_decode(s)", "decodeURLComponent(s)"),
    "query_param": (
        "urlcodec.query_param_many(x, 'q')",
        "url_decode(replace(regexp_extract(s, '[?&]q=([^&#]*)', 1), '+', ' '))",
        "decodeURLFormComponent(extractURLParameter(s, 'q'))",
    ),
}
CASES = [
    (operation, make, library)
    for operation in ("encode", "decode")
    for make in (inputs.url, inputs.phrase)
    for library in ("pyarrow", "polars")
] + [("decode", inputs.url, "pandas"), ("query_param", inputs.link, "pyarrow")]


@cache
def column(operation, make, count):
    values = inputs.many(make)
    return pa.array(inputs.rows(inputs.encoded(values) if operation == "decode" else values, count))


def duckdb_job(values, expression):
    connection = pytest.importorskip("duckdb").connect(config={"threads": 1})
    connection.register("t", pa.table({"s": values}))
    return lambda: connection.sql(f"select {expression} from t").to_arrow_table()


def clickhouse_job(values, expression, folder):
    """ClickHouse reads from its own memory, and throws the result away."""
    session = pytest.importorskip("chdb.session").Session()
    pytest.importorskip("pyarrow.parquet").write_table(
        pa.table({"s": values}), folder / "t.parquet"
    )
    session.query("set max_threads = 1")
    source = f"select assumeNotNull(s) s from file('{folder}/t.parquet')"
    session.query(f"create or replace table t engine = Memory as {source}")
    return lambda: session.query(f"select {expression} from t format Null")


@pytest.mark.parametrize("contender", ["urlcodec", "DuckDB", "ClickHouse"])
@pytest.mark.parametrize(("operation", "make", "library"), CASES)
def test_column(measure, scaled, tmp_path, operation, make, library, contender):
    values = column(operation, make, scaled(1_000_000))
    ours, duckdb, clickhouse = OPERATIONS[operation]
    if contender == "DuckDB":
        job = duckdb_job(values, duckdb)
    elif contender == "ClickHouse":
        job = clickhouse_job(values, clickhouse, tmp_path)
    else:
        given = (
            values
            if library == "pyarrow"
            else pytest.importorskip(library).Series(values.to_pylist())
        )
        job = loop(ours, [given], urlcodec=urlcodec)
    row = f"{operation} {library} {make.__name__.replace('url', 'URL')}s"
    rounds = 2 if contender == "DuckDB" else 7
    assert measure(row, contender, job, per=len(values), unit="row", rounds=rounds) is not None


@pytest.mark.parametrize("contender", ["urlcodec", "urllib", "pyurlc"])
@pytest.mark.parametrize("operation", ["encode", "decode"])
@pytest.mark.parametrize("count", [10, 10_000])
def test_list(measure, count, operation, contender):
    values = column(operation, inputs.url, 10_000).to_pylist()
    lists = [values[start : start + count] for start in range(0, len(values), count)]
    call = OPERATIONS[operation][0] if contender == "urlcodec" else "list(map(f, x))"
    job = loop(call, lists, urlcodec=urlcodec, f=value_function(contender, operation))
    row = f"{operation} list of {count:,} URLs"
    assert len(measure(row, contender, job, per=len(values), unit="row")) == count
