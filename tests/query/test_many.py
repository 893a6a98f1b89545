"""The query functions on lists and on every kind of column."""

import oracle
import pytest
import samples
from oracle import outcome


def expected_rows(function, urls, args, options):
    """The rows, or the first error as (row, position)."""

    def one(function, url, args):
        result = None if url is None else outcome(getattr(oracle, function), url, *args, **options)
        return None if isinstance(result, tuple) and options.get("errors") == "null" else result

    rows = []
    for row, url in enumerate(urls):
        if function == "query_params":
            result = {name: one("query_param", url, [name]) for name in args[0]}
            errors = [value for value in result.values() if isinstance(value, tuple)]
        else:
            result = one(function, url, args)
            errors = [result] * isinstance(result, tuple)
        if errors:
            return row, errors[0][1]
        rows.append(result)
    return rows


def from_arrow(rows):
    return [[tuple(p.values()) for p in row] if isinstance(row, list) else row for row in rows]


def list_kind():
    return list, list


def pyarrow_kind(type_name, dictionary=False):
    pa = pytest.importorskip("pyarrow")

    def make(urls):
        column = pa.array(["x", *urls], getattr(pa, type_name)())[1:]
        return (
            pa.chunked_array([column[:7], column[7:]]).dictionary_encode() if dictionary else column
        )

    def read(result):
        result.validate(full=True)
        return from_arrow(result.to_pylist())

    return make, read


def polars_kind(type_name):
    pl = pytest.importorskip("polars")
    return lambda urls: pl.Series(urls, dtype=getattr(pl, type_name)), lambda result: from_arrow(
        result.to_list()
    )


def pandas_kind(dtype):
    pd = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")

    def read(result):
        assert (result.index == 5).all()
        result = result.astype(object).where(result.notna(), None)
        return result.to_dict("records") if result.ndim == 2 else result.tolist()

    return lambda urls: pd.Series(urls, index=[5] * len(urls), dtype=dtype), read


def numpy_kind():
    np = pytest.importorskip("numpy")
    return lambda urls: np.array(urls, dtype=object), lambda result: result.tolist()


KINDS = {
    "list": list_kind,
    "string": lambda: pyarrow_kind("string"),
    "large_string": lambda: pyarrow_kind("large_string"),
    "string_view": lambda: pyarrow_kind("string_view"),
    "dictionary": lambda: pyarrow_kind("string", dictionary=True),
    "polars": lambda: polars_kind("String"),
    "polars categorical": lambda: polars_kind("Categorical"),
    "pandas object": lambda: pandas_kind(object),
    "pandas python": lambda: pandas_kind("string[python]"),
    "pandas arrow": lambda: pandas_kind("string[pyarrow]"),
    "pandas category": lambda: pandas_kind("category"),
    "numpy": numpy_kind,
}


@pytest.mark.parametrize("kind", KINDS)
def test_random_columns(uc, rng, kind):
    make, read = KINDS[kind]()
    for _ in range(30):
        function, args, options = samples.query_call(rng)
        sample, count = rng.choice([samples.url, samples.plain_url]), rng.choice([0, 1, 20, 150])
        urls = [None if rng.random() < 0.1 else sample(rng) for _ in range(count)]
        if function == "remove_params":
            urls = [url and samples.without_nesting(url, options) for url in urls]
        try:
            rows = read(getattr(uc, f"{function}_many")(make(urls), *args, **options))
        except uc.DecodeError as error:
            rows = error.row, error.position
        assert rows == expected_rows(function, urls, args, options), (function, args, options)


def test_arrow_types(uc):
    pa = pytest.importorskip("pyarrow")
    for kind, list_of in ((pa.binary(), pa.list_), (pa.large_string(), pa.large_list)):
        for column in (pa.array(["?a=1"], kind), pa.chunked_array([], kind)):
            params, pairs = uc.query_params_many(column, ["b", "a"]), uc.query_pairs_many(column)
            assert params.type == pa.struct([("b", kind), ("a", kind)])
            assert pairs.type == list_of(pa.struct([("name", kind), ("value", kind)]))
    assert uc.query_params_many(pa.nulls(1), ["a"]).to_pylist() == [{"a": None}]
    assert uc.query_pairs_many(pa.nulls(1)).to_pylist() == [None]
    assert uc.query_param_many(pa.array([b"?%83z=%FF"]), "ホ", encoding="sjis").to_pylist() == [
        b"\xff"
    ]


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("errors", ["keep", "strict"])
def test_polars_expressions(uc, engine, errors):
    pl = pytest.importorskip("polars")
    urls = pl.col("u")
    frame = pl.LazyFrame({"u": ["/?a=1&b=2", None]}).select(
        params=uc.query_params_many(urls, ["b", "c"], errors=errors),
        pairs=uc.query_pairs_many(urls.cast(pl.Categorical), errors=errors),
        rest=uc.remove_params_many(urls, "a"),
    )
    result = frame.collect(engine=engine)
    assert result.schema == frame.collect_schema()
    pairs = [{"name": "a", "value": "1"}, {"name": "b", "value": "2"}]
    assert result.rows() == [
        ({"b": "2", "c": None}, pairs, "/?b=2"),
        ({"b": None, "c": None}, None, None),
    ]


RAW_ROWS = [b"/?q=1&j=\xe9%41", b"/?j=\xc3%A9&q=\xff", "/?j=é".encode(), b"/\xe9?q=\xc3", b"\xa9"]


@pytest.mark.parametrize("errors", ["keep", "replace"])
def test_raw_bytes_in_text_are_written_as_escapes(uc, errors):
    pa = pytest.importorskip("pyarrow")
    column = pa.array(RAW_ROWS).view(pa.string())
    joined = "%C3%A9" if errors == "keep" else "%C3\ufffd"
    found = uc.query_param_many(column, "j", errors=errors)
    assert found.to_pylist() == ["%E9A", joined, "é", None, None]
    assert uc.query_pairs_many(column, errors=errors)[3].as_py() == [{"name": "q", "value": "%C3"}]
    cleaned = uc.remove_params_many(column, "q", errors=errors)
    assert cleaned.to_pylist() == ["/?j=%E9%41", "/?j=%C3%A9", "/?j=é", "/%E9", "%A9"]
    assert uc.sort_params_many(column)[3].as_py() == "/%E9?q=%C3"
    assert uc.decode_many(column, errors=errors)[1].as_py() == f"/?j={joined}&q=%FF"
    assert uc.encode_many(column)[4].as_py() == "%A9"


def test_raw_bytes_under_a_strict_policy(uc):
    pa = pytest.importorskip("pyarrow")
    column = pa.array(RAW_ROWS).view(pa.string())
    with pytest.raises(UnicodeDecodeError, match="in row 1"):
        uc.query_param_many(column, "q", errors="strict")
    found = uc.query_params_many(column[:2], ["q", "j"], errors="null")
    assert found.to_pylist() == [{"q": "1", "j": None}, {"q": None, "j": None}]


def test_a_name_that_no_label_can_hold(uc):
    pa = pytest.importorskip("pyarrow")
    with pytest.raises(ValueError, match="NUL"):
        uc.query_params_many(pa.array(["/"]), ["a\0b"])
    assert uc.query_params_many(["?a%00b=1"], ["a\0b"]) == [{"a\0b": "1"}]
