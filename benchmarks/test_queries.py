"""Query strings"""

import urllib.parse
from functools import cache

import engines
import inputs
import pytest
from contenders import loop, peer

import urlcodec

pa = pytest.importorskip("pyarrow")

NAMES = inputs.FIELD_NAMES[:5]
EXTRACT = "decodeURLFormComponent(extractURLParameter(s, '{}'))".format
# Our call, and ClickHouse's expression.
JOBS = {
    "one parameter": ("query_param_many(x, 'q')", EXTRACT("q")),
    "five parameters": (f"query_params_many(x, {NAMES})", ", ".join(map(EXTRACT, NAMES))),
    "all pairs": (
        "query_pairs_many(x)",
        "arrayMap(p -> decodeURLFormComponent(p), extractURLParameters(s))",
    ),
    "remove three": (f"remove_params_many(x, {NAMES[:3]})", f"cutURLParameter(s, {NAMES[:3]})"),
    "remove by patterns": (
        "remove_params_many(x, ['utm_*', '*mail*'])",
        "replaceRegexpAll(s, '(?i)([?&])(utm_[^=&#]*|[^=&#?]*mail[^=&#]*)=[^&#]*&?', '\\\\1')",
    ),
    "mask one": (
        "remove_params_many(x, 'email', mask='X')",
        "replaceRegexpAll(s, '([?&]email=)[^&#]*', '\\\\1X')",
    ),
    "sort": (
        "sort_params_many(x)",
        "cutQueryString(s) || '?' || arrayStringConcat(arraySort(extractURLParameters(s)), '&')",
    ),
}


@cache
def links(count):
    return pa.array(inputs.rows(inputs.many(inputs.link), count))


@pytest.mark.parametrize("contender", ["urlcodec", "ClickHouse"])
@engines.on_one_core_and_all
@pytest.mark.parametrize("name", JOBS)
def test_column(measure, scaled, name, threads, contender):
    values = links(scaled(1_000_000))
    ours, clickhouse = JOBS[name]
    urlcodec.set_threads(threads)
    if contender == "urlcodec":
        job = loop(f"urlcodec.{ours}", [values], urlcodec=urlcodec)
    else:
        job = engines.clickhouse_job(values, clickhouse, threads)
    row = f"{name}, pyarrow, {engines.cores(threads)}"
    assert measure(row, contender, job, per=len(values), unit="row", rounds=7) is not None


@pytest.mark.parametrize("contender", ["urlcodec", "upa-url"])
def test_one_url(measure, contender):
    urls = inputs.many(inputs.link)
    if contender == "urlcodec":
        job = loop("f(x, 'q')", urls, f=urlcodec.query_param)
    else:
        job = loop("f(x.partition('?')[2]).get('q')", urls, f=peer("upa_url", "URLSearchParams"))
    last = measure("query_param on one URL", contender, job, per=len(urls), unit="URL")
    assert [last] == urllib.parse.parse_qs(urls[-1].partition("?")[2]).get("q", [None])[:1]


@pytest.mark.parametrize("contender", ["urlcodec", "urllib"])
def test_another_character_set(measure, contender):
    queries = [
        urllib.parse.urlencode(each, encoding="gb18030") for each in inputs.many(inputs.pairs)
    ]
    if contender == "urlcodec":
        call = "f(x, 'q', bare_query=True, encoding='gb18030')"
        job = loop(call, [pa.array(queries)], f=urlcodec.query_param_many)
    else:
        call = "[f(query, encoding='gb18030').get('q') for query in x]"
        job = loop(call, [queries], f=urllib.parse.parse_qs)
    row = "one parameter in GB 18030, pyarrow"
    assert len(measure(row, contender, job, per=len(queries), unit="row")) == len(queries)
