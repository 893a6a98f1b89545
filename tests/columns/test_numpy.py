import pytest

np = pytest.importorskip("numpy")


def string_dtypes(*options):
    """None before NumPy 2."""
    return [np.dtypes.StringDType(**each) for each in options if hasattr(np.dtypes, "StringDType")]


needs_string_dtype = pytest.mark.skipif(not string_dtypes({}), reason="needs NumPy 2")


@pytest.mark.parametrize("dtype", [object, "U3", *string_dtypes({})], ids=str)
def test_shape_and_kind_are_kept(uc, dtype):
    values = np.array([["a b", "é"], ["", "/"]], dtype).T
    result = uc.encode_many(values)
    assert result.tolist() == [["a%20b", ""], ["%C3%A9", "%2F"]]
    assert result.dtype.kind == values.dtype.kind
    assert uc.encode_many(values[:0]).shape == (0, 2)
    assert uc.encode_many(values[0, 0, ...]).tolist() == "a%20b"


def test_fixed_width_is_never_truncated(uc):
    assert uc.encode_many(np.array([b"\xff\xff"])).tolist() == [b"%FF%FF"]
    for rows in (["a", "b%00"], [b"a", b"b%00"]):
        with pytest.raises(ValueError, match=r"row 1.*NUL"):
            uc.decode_many(np.array(rows))


@pytest.mark.parametrize("dtype", [object, "U4", *string_dtypes({}, {"na_object": None})], ids=str)
def test_new_nulls_are_not_spelled_out(uc, dtype):
    assert uc.query_param_many(np.array(["?a=1", "?b=1"], dtype), "a").tolist() == ["1", None]


@needs_string_dtype
def test_nulls_stay(uc):
    values = np.array(["%20", np.nan, "%"], np.dtypes.StringDType(na_object=np.nan))
    result = uc.decode_many(values, errors="null")
    assert (result.dtype, np.isnan(result).tolist()) == (values.dtype, [False, True, True])
    assert uc.encode_many(
        np.array(["/", "n/a"], np.dtypes.StringDType(na_object="n/a"))
    ).tolist() == [
        "%2F",
        "n/a",
    ]
    assert uc.decode_many(np.ma.array(["%20", "%"], mask=[False, True])).tolist() == [" ", None]


@needs_string_dtype
def test_errors_name_the_row(uc):
    with pytest.raises(UnicodeEncodeError, match="row 1"):
        uc.decode_many(np.array(["a", "%FF"], np.dtypes.StringDType()), errors="surrogateescape")
    with pytest.raises(TypeError, match="row 0"):
        uc.encode_many(np.arange(3))
    for values in (np.array(["a b"]), np.array(["a"], np.dtypes.StringDType())):
        with pytest.raises(TypeError, match="encode_many"):
            uc.encode(values)


@pytest.mark.parametrize("dtype", ["V3", "M8[D]", "m8[s]", "i1,i1"])
def test_what_is_not_text_is_refused(uc, dtype):
    values = np.zeros(1, dtype)
    for given in (values, list(values)):
        with pytest.raises(TypeError, match="expected"):
            uc.encode_many(given)
    with pytest.raises(TypeError, match="expected"):
        uc.encode(values[0])


@pytest.mark.parametrize("dtype", [object, "U9", *string_dtypes({})], ids=str)
def test_masks(uc, dtype):
    values = np.ma.array([["?a=1", "?a=%", "?b"]], dtype, mask=[[0, 1, 0]], fill_value="missing")
    result = uc.query_param_many(values, "a", errors="strict")
    assert result.dtype.kind == values.dtype.kind
    assert result.filled().tolist() == [["1", "missing", "missing"]]
    assert uc.encode_many([np.ma.masked]) == [np.ma.masked]


def test_nothing_but_nan_gives_objects(uc):
    assert uc.encode_many(np.array([np.nan])).dtype == object


@pytest.mark.parametrize("dtype", ["U", "O", *["T"] * hasattr(np.dtypes, "StringDType")])
def test_long_arrays_keep_every_row(uc, dtype):
    """They are read and written in parts."""
    result = uc.encode_many(np.array([f"{row} " for row in range(70_000)], dtype))
    assert result.tolist() == [f"{row}%20" for row in range(70_000)]
