import pytest

np = pytest.importorskip("numpy")
StringDType = np.dtypes.StringDType


@pytest.mark.parametrize("dtype", [object, "U3", StringDType()], ids=str)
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


@pytest.mark.parametrize(
    "dtype", [object, "U4", StringDType(), StringDType(na_object=None)], ids=str
)
def test_new_nulls_are_not_spelled_out(uc, dtype):
    assert uc.query_param_many(np.array(["?a=1", "?b=1"], dtype), "a").tolist() == ["1", None]


def test_nulls_stay(uc):
    values = np.array(["%20", np.nan, "%"], StringDType(na_object=np.nan))
    result = uc.decode_many(values, errors="null")
    assert (result.dtype, np.isnan(result).tolist()) == (values.dtype, [False, True, True])
    assert uc.encode_many(np.array(["/", "n/a"], StringDType(na_object="n/a"))).tolist() == [
        "%2F",
        "n/a",
    ]
    assert uc.decode_many(np.ma.array(["%20", "%"], mask=[False, True])).tolist() == [" ", None]


def test_errors_name_the_row(uc):
    with pytest.raises(UnicodeEncodeError, match="row 1"):
        uc.decode_many(np.array(["a", "%FF"], StringDType()), errors="surrogateescape")
    with pytest.raises(TypeError, match="row 0"):
        uc.encode_many(np.arange(3))
    for values in (np.array(["a b"]), np.array(["a"], StringDType())):
        with pytest.raises(TypeError, match="encode_many"):
            uc.encode(values)
