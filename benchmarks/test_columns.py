"""Lists and columns"""

from functools import cache

import engines
import inputs
import pytest
from contenders import loop, value_function

import urlcodec

pa = pytest.importorskip("pyarrow")

CASES = [(inputs.url, "pyarrow"), (inputs.url, "polars"), (inputs.phrase, "polars")]
operations = pytest.mark.parametrize("operation", ["encode", "decode"])


@cache
def column(operation, make, count):
    values = inputs.many(make)
    return pa.array(inputs.rows(inputs.encoded(values) if operation == "decode" else values, count))


@pytest.mark.parametrize("contender", ["urlcodec", "DuckDB", "ClickHouse"])
@engines.on_one_core_and_all
@operations
@pytest.mark.parametrize(("make", "library"), CASES)
def test_column(measure, scaled, operation, make, library, threads, contender):
    values = column(operation, make, scaled(1_000_000))
    if contender == "DuckDB":
        job = engines.duckdb_job(engines.duckdb_with(values, threads), f"url_{operation}(s)")
    elif contender == "ClickHouse":
        job = engines.clickhouse_job(values, f"{operation}URLComponent(s)", threads)
    else:
        urlcodec.set_threads(threads)
        given = (
            values
            if library == "pyarrow"
            else pytest.importorskip(library).Series(values.to_pylist())
        )
        job = loop(f"urlcodec.{operation}_many(x)", [given], urlcodec=urlcodec)
    row = f"{operation} {library} {make.__name__.replace('url', 'URL')}s, {engines.cores(threads)}"
    rounds = 2 if contender == "DuckDB" else 9
    assert measure(row, contender, job, per=len(values), unit="row", rounds=rounds) is not None


@pytest.mark.parametrize("contender", ["urlcodec", "urllib", "pyurlc"])
@operations
@pytest.mark.parametrize("count", [10, 10_000])
def test_list(measure, count, operation, contender):
    values = column(operation, inputs.url, 10_000).to_pylist()
    lists = [values[start : start + count] for start in range(0, len(values), count)]
    call = f"urlcodec.{operation}_many(x)" if contender == "urlcodec" else "list(map(f, x))"
    job = loop(call, lists, urlcodec=urlcodec, f=value_function(contender, operation))
    row = f"{operation} list of {count:,} URLs"
    assert len(measure(row, contender, job, per=len(values), unit="row")) == count
