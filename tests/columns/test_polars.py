import pytest

pl = pytest.importorskip("polars")

PLAIN = ["a b", None, "", "long enough to leave the view: é"]
QUOTED = ["a%20b", None, "", "long%20enough%20to%20leave%20the%20view%3A%20%C3%A9"]


def described(series):
    return series.name, series.dtype, series.to_list()


def test_series(uc):
    series = pl.concat([pl.Series("u", PLAIN * 3000), pl.Series("u", PLAIN)], rechunk=False)[4:]
    encoded = uc.encode_many(series)
    assert described(encoded) == ("u", pl.String, QUOTED * 3000)
    assert uc.decode_many(encoded).equals(series)


@pytest.mark.parametrize(
    ("dtype", "rows", "result_dtype", "results"),
    [
        (pl.Binary, [b"%FF", None], pl.Binary, [b"\xff", None]),
        (pl.Null, [None], pl.Null, [None]),
        (pl.String, [], pl.String, []),
        (pl.Categorical, ["a%20b", "a b", None], pl.Categorical, ["a b", "a b", None]),
        (pl.Enum(["%41", "%FF"]), ["%41"], pl.Categorical, ["A"]),
    ],
)
def test_other_dtypes(uc, dtype, rows, result_dtype, results):
    assert described(uc.decode_many(pl.Series("u", rows, dtype))) == ("u", result_dtype, results)


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_expressions(uc, engine):
    frame = pl.LazyFrame({"u": PLAIN * 100, "none": None, "url": "/?q=a+b"}).select(
        uc.encode_many(pl.col("u")),
        uc.encode_many(pl.col("none")),
        uc.query_param_many(pl.col("url").cast(pl.Categorical), "q"),
    )
    assert frame.collect_schema().dtypes() == [pl.String] * 3
    assert frame.collect(engine=engine).rows() == [(row, None, "a b") for row in QUOTED * 100]


def test_errors(uc):
    with pytest.raises(uc.DecodeError, match="row 1"):
        uc.decode_many(pl.Series(["a", "%"]))
    with pytest.raises(uc.DecodeError, match=r"^row 0, position 1: '%' is not.*decode_many.*batch"):
        pl.select(uc.decode_many(pl.lit("a%")))
    with pytest.raises(UnicodeError, match="latin-1"):
        pl.select(uc.encode_many(pl.lit("€"), encoding="latin-1"))
    for values in (pl.Series([1]), pl.DataFrame({"a": ["b"]}), pl.LazyFrame({"a": ["b"]})):
        with pytest.raises(TypeError, match="expected"):
            uc.decode_many(values)


def test_named_categories_keep_their_type(uc):
    dtype = pl.Categorical(pl.Categories("named"))
    assert described(uc.decode_many(pl.Series("u", ["a%20", None], dtype))) == (
        "u",
        dtype,
        ["a ", None],
    )
    assert pl.select(uc.decode_many(pl.lit(pl.Series(["a%20"], dtype=dtype)))).item() == "a "


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(["%", "%FF", "a"])])
def test_a_bad_category_is_named_by_its_first_row(uc, dtype):
    with pytest.raises(uc.DecodeError, match=r"^row 3, .*%FF"):
        uc.decode_many(pl.Series(["a", None, "a", "%FF", "%", "%FF"], dtype=dtype))


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_rows_that_were_removed_are_not_decoded(uc, engine):
    frame = pl.LazyFrame({"u": ["?a=1%30", "?a=100%"], "ok": [True, False], "key": [1, 2]})
    urls = pl.col("u")
    for rest in (frame.filter("ok"), frame.join(pl.LazyFrame({"key": [1]}), on="key")):
        for condition in (
            uc.decode_many(urls) == "?a=10",
            uc.query_param_many(urls, "a", errors="strict") == "10",
            uc.query_params_many(urls, ["a"], errors="strict").struct.field("a") == "10",
            uc.query_pairs_many(urls, errors="strict").list.len() == 1,
        ):
            assert rest.filter(condition).collect(engine=engine).height == 1
