import subprocess
import sys

import pytest

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")

DTYPES = [object, "str", "string[python]", "string[pyarrow]", "category"]
DTYPES += [pd.ArrowDtype(kind) for kind in (pa.string(), pa.large_string())]
DTYPES += [pd.StringDtype("python", na_value=float("nan"))]
dtypes = pytest.mark.parametrize("dtype", DTYPES, ids=repr)


@dtypes
def test_series_and_index(uc, dtype):
    def series(rows):
        return pd.Series(rows, index=[3, 1, 1, 0], name="u", dtype=dtype)

    given, expected = ["b%20", None, "c%C3%A9", "b%20"], ["b ", None, "cé", "b "]
    pd.testing.assert_series_equal(uc.decode_many(series(given)), series(expected))
    pd.testing.assert_series_equal(uc.encode_many(series(expected)), series(given))
    pd.testing.assert_index_equal(
        uc.decode_many(pd.Index(series(given))), pd.Index(series(expected))
    )
    empty = pd.Series([], dtype=dtype)
    pd.testing.assert_series_equal(uc.decode_many(empty), empty)


@dtypes
def test_bad_and_missing_rows(uc, dtype):
    series = pd.Series(["?a=1", "?b=1", "?a=%FF"], index=[7, 8, 9], dtype=dtype)
    found = uc.query_param_many(series, "a", errors="null")
    assert (found.isna().tolist(), found[7], found.dtype.name) == (
        [False, True, True],
        "1",
        series.dtype.name,
    )
    assert uc.query_param_many(series, "z").isna().all()
    with pytest.raises(uc.DecodeError) as caught:
        uc.decode_many(series)
    assert caught.value.row == 2


def test_object_columns_keep_their_nulls_and_bytes(uc):
    nan = float("nan")
    result = uc.encode_many(pd.Series([" ", b" ", None, nan, pd.NA], dtype=object))
    assert result.dtype == object
    assert list(map(repr, result)) == ["'%20'", "b'%20'", "None", "nan", "<NA>"]


@pytest.mark.parametrize("dtype", ["float64", "Float64", "double[pyarrow]"])
def test_a_column_of_nothing_but_nulls(uc, dtype):
    series = pd.Series([None, None], dtype=dtype)
    pd.testing.assert_series_equal(uc.encode_many(series), series)


def test_categories_are_merged_in_order(uc):
    values = pd.Categorical(["a b", "z", None, "a%20b"], ["z", "a%20b", "a b", "y"], ordered=True)
    expected = pd.Categorical(["a b", "z", None, "a b"], ["z", "a b", "y"], ordered=True)
    pd.testing.assert_series_equal(uc.decode_many(pd.Series(values)), pd.Series(expected))
    unused_fault = pd.Series(values).cat.add_categories("%")
    assert uc.decode_many(unused_fault).dropna().tolist() == ["a b", "z", "a b"]


def test_what_is_not_a_column_of_strings(uc):
    levels = pd.MultiIndex.from_tuples([("a", "b")])
    for values in (levels.to_frame(), levels, pd.Series([1]), pd.Series([1], dtype="category")):
        with pytest.raises(TypeError, match="expected"):
            uc.encode_many(values)


def test_without_pyarrow(uc):
    code = """
import sys; sys.modules["pyarrow"] = None
import pandas as pd, urlcodec
for dtype in (None, object, "string", "category"):
    result = urlcodec.encode_many(pd.Series(["a b", None], dtype=dtype))
    print(result[0], pd.isna(result[1]))
"""
    printed = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True).stdout
    assert printed == "a%20b True\n" * 4
