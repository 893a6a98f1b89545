"""Decoding columns of URLs at other sizes and with bad rows, against a clean million"""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import inputs
import pytest
from contenders import loop

import urlcodec

pa = pytest.importorskip("pyarrow")
pd = pytest.importorskip("pandas")

contenders = pytest.mark.parametrize("contender", ["urlcodec", "clean million"])


@cache
def column(count, fault=""):
    rng, rows = random.Random(0), inputs.rows(inputs.encoded(inputs.many(inputs.url)), count)
    return pa.array([row + fault if rng.random() < 0.01 else row for row in rows])


@pytest.fixture
def run(measure, scaled, contender):
    def run(row, make_columns, errors="strict"):
        ours = contender == "urlcodec"
        columns = make_columns(scaled(1_000_000)) if ours else [column(scaled(1_000_000))]
        job = loop("e.decode_many(x)", columns, e=urlcodec.URLEncoder(errors=errors))
        last = measure(row, contender, job, per=sum(map(len, columns)), unit="row", rounds=5)
        assert len(last) == len(columns[-1])

    return run


@contenders
def test_batches(run):
    run("2,048-row batches", lambda n: [column(n)[i : i + 2048] for i in range(0, n, 2048)])


@contenders
def test_ten_million_rows(run):
    run("ten million rows", lambda n: [pa.concat_arrays([column(n)] * 10)])


@contenders
@pytest.mark.parametrize("errors", ["keep", "replace", "null"])
@pytest.mark.parametrize("fault", ["%", "%FF"])
def test_bad_rows(run, fault, errors):
    run(f"1% of rows end in {fault}, {errors}", lambda n: [column(n, fault)], errors)


@contenders
@pytest.mark.parametrize("dtype", ["object", "category"])
def test_pandas(run, dtype):
    run(f"pandas {dtype}", lambda n: [pd.Series(column(n).to_pylist(), dtype=dtype)])


@pytest.mark.parametrize(("contender", "threads"), [("urlcodec", 2), ("one thread", 1)])
def test_threads(measure, scaled, contender, threads):
    columns = [pa.concat_arrays([column(scaled(1_000_000))] * 2) for _ in range(2)]
    with ThreadPoolExecutor(threads) as pool:
        job = loop("list(map(f, x))", [columns], map=pool.map, f=urlcodec.decode_many)
        per = sum(map(len, columns))
        assert measure("two columns, two threads", contender, job, per=per, unit="row", rounds=7)
