"""Decoding other columns on one core, against a clean pyarrow column of URLs"""

import random
from functools import cache
from urllib.parse import quote

import inputs
import pytest
from contenders import loop

import urlcodec

np = pytest.importorskip("numpy")
pa = pytest.importorskip("pyarrow")
pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")


@cache
def urls(count):
    return inputs.rows(inputs.encoded(inputs.many(inputs.url)), count)


def in_batches(size):
    return lambda rows: [
        column[i : i + size] for column in [pa.array(rows)] for i in range(0, len(rows), size)
    ]


def with_faults(share):
    rng = random.Random(0)
    return lambda rows: [pa.array([row + "%FF" * (rng.random() < share) for row in rows])]


def cyrillic(rows):
    rng = random.Random(0)
    phrases = [" ".join(inputs.word(rng, "russian") for _ in range(3)) for _ in range(5000)]
    return [pa.array(inputs.rows([quote(text, encoding="cp1251") for text in phrases], len(rows)))]


EXPRESSION = "e.decode_many(pl.col('u'))"
# How to make the inputs, the options, and the call if it is not the usual one.
CASES = {
    "2,048-row batches": (in_batches(2048), {}, None),
    "100-row batches": (in_batches(100), {}, None),
    "polars expression": (lambda rows: [pl.DataFrame({"u": rows})], {}, f"x.select({EXPRESSION})"),
    "pandas category": (lambda rows: [pd.Series(rows, dtype="category")], {}, None),
    "pandas object": (lambda rows: [pd.Series(rows, dtype=object)], {}, None),
    "NumPy StringDType": (lambda rows: [np.array(rows, "T")], {}, None),
    "NumPy fixed width": (lambda rows: [np.array(rows)], {}, None),
    "1% bad rows, keep": (with_faults(0.01), {"errors": "keep"}, None),
    "all bad rows, keep": (with_faults(1), {"errors": "keep"}, None),
    "all bad rows, ignore": (with_faults(1), {"errors": "ignore"}, None),
    "Russian phrases in cp1251": (cyrillic, {"encoding": "cp1251"}, None),
}


@pytest.mark.parametrize("contender", ["urlcodec", "clean"])
@pytest.mark.parametrize("case", CASES)
def test_column(measure, scaled, case, contender):
    make, options, call = CASES[case] if contender == "urlcodec" else (in_batches(2**31), {}, None)
    rows = urls(scaled(300_000))
    urlcodec.set_threads(1)
    job = loop(call or "e.decode_many(x)", make(rows), e=urlcodec.URLEncoder(**options), pl=pl)
    assert len(measure(case, contender, job, per=len(rows), unit="row", rounds=5))
