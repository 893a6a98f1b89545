import subprocess
import sys

import pytest

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")

DTYPES = [object, "string[python]", "string[pyarrow]", "category"]
DTYPES += [pd.ArrowDtype(kind) for kind in (pa.string(), pa.large_string())]
if pd.__version__ >= "2.3":
    DTYPES += [pd.StringDtype(storage, na_value=float("nan")) for storage in ("python", "pyarrow")]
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


@pytest.mark.parametrize("dtype", ["float64", "Float64", "double[pyarrow]", "null[pyarrow]"])
@pytest.mark.parametrize("count", [0, 2])
def test_a_column_of_nothing_but_nulls_gives_text(uc, dtype, count):
    series = pd.Series([None] * count, dtype=dtype)
    for result in (uc.encode_many(series), uc.query_params_many(series, ["a"])["a"]):
        assert result.str.len().isna().tolist() == [True] * count


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]"])
def test_categories_that_differ_after_a_nul(uc, dtype):
    series = pd.Series(["a%00x", "a%00y", "a"], dtype=dtype).astype("category")
    assert uc.decode_many(series).tolist() == ["a\0x", "a\0y", "a"]


@pytest.mark.parametrize("bad", ["100%", 5])
def test_a_bad_unused_category_takes_no_others_with_it(uc, bad):
    values = pd.Categorical(["lo", "hi"], ["lo", "mid", bad, "hi"], ordered=True)
    assert list(uc.decode_many(pd.Series(values)).cat.categories) == ["lo", "mid", "hi"]
    with pytest.raises((TypeError, uc.DecodeError), match=r"^row 4\b"):
        uc.decode_many(pd.Series(values.from_codes([0, 0, -1, 3, 2], dtype=values.dtype)))


def test_a_dask_series_points_to_map_partitions(uc):
    dask_series = type("Series", (), {"map_partitions": None, "columns": None})()
    with pytest.raises(TypeError, match="map_partitions"):
        uc.decode_many(dask_series)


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
import sys
class Blocker:
    def find_spec(self, name, *_):
        if name == "pyarrow":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Blocker())
import pandas as pd, urlcodec
for dtype in (None, object, "string", "category"):
    result = urlcodec.encode_many(pd.Series(["a b", None], dtype=dtype))
    print(result[0], pd.isna(result[1]))
"""
    printed = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True).stdout
    assert printed == "a%20b True\n" * 4
