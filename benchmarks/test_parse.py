"""urlcodec.parse"""

import urllib.parse

import inputs
import pytest
from contenders import VALUE_CONTENDERS, loop, peer, value_function

import urlcodec.parse

MODULES = {"urlcodec": urlcodec.parse, "urllib": urllib.parse}


@pytest.mark.parametrize("contender", VALUE_CONTENDERS)
@pytest.mark.parametrize(("name", "call"), [("quote", "f(x, safe='')"), ("unquote", "f(x)")])
def test_quoting(measure, name, call, contender):
    values, operation = inputs.many(inputs.url), "encode" if name == "quote" else "decode"
    values = values if name == "quote" else inputs.encoded(values)
    if contender in MODULES:
        job = loop(call, values, f=getattr(MODULES[contender], name))
    else:
        job = loop("f(x)", values, f=value_function(contender, operation))
    assert measure(f"{name} a URL", contender, job, per=len(values))


@pytest.mark.parametrize("contender", [*MODULES, "yarl", "fast-query-parsers"])
def test_parse_qsl(measure, contender):
    queries = inputs.many(inputs.query, 2000)
    if contender in MODULES:
        call = "f(x, keep_blank_values=True, max_num_fields=1000)"
        job = loop(call, queries, f=MODULES[contender].parse_qsl)
    elif contender == "yarl":
        job = loop("f(x)", queries, f=peer("yarl._parse", "query_to_pairs"))
    else:
        raw = [query.encode() for query in queries]
        job = loop("f(x, '&')", raw, f=peer("fast_query_parsers", "parse_query_string"))
    last = measure("parse_qsl", contender, job, per=len(queries), unit="query")
    assert last == urllib.parse.parse_qsl(queries[-1])


@pytest.mark.parametrize("contender", [*MODULES, "yarl", "upa-url"])
def test_urlencode(measure, contender):
    queries = inputs.many(inputs.pairs, 2000)
    if contender in MODULES:
        job = loop("f(x, doseq=True)", queries, f=MODULES[contender].urlencode)
    elif contender == "yarl":
        job = loop("f(x)", queries, f=peer("yarl._query", "get_str_query"))
    else:
        job = loop("str(f(x))", queries, f=peer("upa_url", "URLSearchParams"))
    last = measure("urlencode", contender, job, per=len(queries), unit="query")
    assert urllib.parse.parse_qsl(last) == queries[-1]


@pytest.mark.parametrize("contender", MODULES)
@pytest.mark.parametrize("kind", ["str", "bytes"])
def test_parse_qs(measure, kind, contender):
    queries = inputs.many(inputs.query, 2000)
    if kind == "bytes":  # of ASCII, as older versions of urllib refuse the rest
        queries = [q.encode() for q in queries if urllib.parse.unquote(q).isascii()]
    job = loop("f(x)", queries, f=MODULES[contender].parse_qs)
    assert measure(f"parse_qs, {kind}", contender, job, per=len(queries), unit="query")


@pytest.mark.parametrize("contender", MODULES)
@pytest.mark.parametrize("name", ["quote_from_bytes", "unquote_to_bytes"])
def test_bytes(measure, name, contender):
    values = inputs.many(inputs.phrase)
    values = [v.encode() for v in (inputs.encoded(values) if "unquote" in name else values)]
    job = loop("f(x)", values, f=getattr(MODULES[contender], name))
    assert measure(f"{name} a phrase", contender, job, per=len(values))


@pytest.mark.parametrize("contender", MODULES)
def test_large_form(measure, scaled, contender):
    size = scaled(10_000_000)
    body = "&".join(inputs.rows(inputs.many(inputs.query, 2000), size // 100))[:size]
    job = loop("f(x)", [body], f=MODULES[contender].parse_qsl)
    assert measure("parse_qsl, 10 MB form", contender, job, unit="form", rounds=2)
