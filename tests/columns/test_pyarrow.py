"""pyarrow columns in every layout."""

import gc

import oracle
import pytest
import samples
from oracle import outcome

pa = pytest.importorskip("pyarrow")

TEXT_TYPES = [pa.string(), pa.large_string(), pa.string_view()]
TYPES = [*TEXT_TYPES, pa.binary(), pa.large_binary(), pa.binary_view()]
text_types = pytest.mark.parametrize("kind", TEXT_TYPES, ids=str)


def checked(result, like):
    result.validate(full=True)
    assert (type(result), result.type) == (type(like), like.type)
    return result.to_pylist()


def rows_of(function, rows, **options):
    results = [None if row is None else outcome(function, row, **options) for row in rows]
    return [None if isinstance(result, tuple) else result for result in results]


@pytest.mark.parametrize("kind", TYPES, ids=str)
@pytest.mark.parametrize("errors", ["keep", "replace", "null", "backslashreplace"])
def test_random_columns(uc, rng, kind, errors):
    for damage in (0, 0.01, 0.5):
        options = {**rng.choice(samples.OPTIONS), "errors": errors}
        rows = [None if rng.random() < 0.1 else samples.escaped(rng, damage) for _ in range(300)]
        whole = pa.array(rows, kind)
        for column in (whole[3:], pa.chunked_array([whole[:0], whole[:70], whole[99:]])):
            for ours, theirs in ((uc.encode_many, oracle.encode), (uc.decode_many, oracle.decode)):
                expected = rows_of(theirs, column.to_pylist(), **options)
                assert checked(ours(column, **options), column) == expected


@text_types
@pytest.mark.parametrize("errors", ["keep", "null"])
def test_query_param(uc, rng, kind, errors):
    column = pa.array([None, *(samples.url(rng) for _ in range(2000))], kind)
    expected = rows_of(oracle.query_param, column.to_pylist(), name="a", errors=errors)
    assert checked(uc.query_param_many(column, "a", errors=errors), column) == expected


@text_types
def test_nothing_spans_rows(uc, kind):
    column = pa.array(["a%2", "0b", "%C3", "", None, "%A9", "%41"], kind)
    assert uc.decode_many(column, errors="null").to_pylist() == [
        None,
        "0b",
        None,
        "",
        None,
        None,
        "A",
    ]
    assert uc.decode_many(column[2:], errors="keep").to_pylist() == ["%C3", "", None, "%A9", "A"]


@text_types
def test_long_rows(uc, kind):
    rows = ["é " * size for size in (0, 3, 100_000, 1, 20_000)]
    encoded = uc.encode_many(pa.array(rows, kind))
    assert encoded.to_pylist() == [oracle.encode(row) for row in rows]
    assert uc.decode_many(encoded).to_pylist() == rows


@pytest.mark.parametrize(
    "kind", [*TYPES, pa.null(), pa.dictionary(pa.int8(), pa.string())], ids=str
)
def test_no_values(uc, kind):
    for column in (pa.array([], kind), pa.chunked_array([], kind), pa.nulls(3, kind)):
        assert checked(uc.decode_many(column), column) == [None] * len(column)


@text_types
def test_strict_errors_count_rows_over_the_whole_column(uc, kind):
    column = pa.chunked_array([["a"] * 5000, ["%41"] * 200 + ["é%FF"]], kind)[10:]
    with pytest.raises(uc.DecodeError) as caught:
        uc.decode_many(column)
    assert (caught.value.row, caught.value.position) == (5190, 1)


def test_a_bad_value_under_a_null_is_no_error(uc):
    _, offsets, data = pa.array(["%41", "%FF"]).buffers()
    column = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\x01"), offsets, data])
    assert uc.decode_many(column).to_pylist() == ["A", None]


def test_a_string_column_never_leaves_with_invalid_utf8(uc):
    with pytest.raises(UnicodeEncodeError, match="row 1"):
        uc.decode_many(pa.array(["a", "%FF"]), errors="surrogateescape")
    invalid = pa.array([b"a", b"\xff%20"]).view(pa.string())
    with pytest.raises(UnicodeDecodeError, match="row 1"):
        uc.decode_many(invalid)
    for errors in ("keep", "replace"):
        assert uc.decode_many(invalid, errors=errors).to_pylist() == ["a", "%FF "]
    assert uc.decode_many(invalid, errors="null").to_pylist() == ["a", None]


def test_other_character_sets_and_overrides(uc):
    class Upper(uc.URLEncoder):
        def _decode(self, src):
            return super()._decode(src).upper()

    column = pa.array(["%83z", None, "%83", "a"])
    assert uc.decode_many(column, encoding="shift_jis", errors="null").to_pylist() == [
        "ホ",
        None,
        None,
        "a",
    ]
    assert uc.encode_many(pa.array(["é"]), encoding="latin-1").to_pylist() == ["%E9"]
    assert Upper(errors="keep").decode_many(column).to_pylist() == ["%83Z", None, "%83", "A"]


@text_types
@pytest.mark.parametrize(
    "index", ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
)
def test_dictionaries(uc, kind, index):
    entries = pa.array(["z", "a%20b", "%FF", "a b", None], kind)
    indices = pa.array([2, 3, None, 1, 4, 0, 2], index)
    column = pa.DictionaryArray.from_arrays(indices, entries, ordered=True)
    result = uc.decode_many(column[1:6])  # no row uses the bad entry
    assert checked(result, column) == ["a b", None, "a b", None, "z"]
    assert result.dictionary.to_pylist() == ["z", "a b"]
    chunked = pa.chunked_array([column[1:6], column[1:]])
    assert checked(uc.decode_many(chunked, errors="keep"), chunked)[-1] == "%FF"
    with pytest.raises(uc.DecodeError) as caught:
        uc.decode_many(chunked)
    assert caught.value.row == 10


def test_what_is_not_a_column_of_strings(uc):
    table = pa.table({"a": ["b"]})
    for values in (table, table.to_batches()[0], pa.array([1]), pa.array([["a"]])):
        with pytest.raises(TypeError, match="expected"):
            uc.encode_many(values)


def test_results_outlive_their_inputs(uc):
    gc.collect()
    before = pa.total_allocated_bytes()
    column = pa.array(["unchanged-and-long"] * 1000, pa.string_view())
    result = uc.encode_many(column)[999:]
    del column
    assert result.to_pylist() == ["unchanged-and-long"]
    del result
    assert pa.total_allocated_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()], ids=str)
def test_output_past_2_gib(compiled, kind):
    if compiled.kernel() == "scalar" and compiled.available_kernels()[0] != "scalar":
        pytest.skip("the layout does not depend on the kernel")
    rows = [f"{row}" + " " * 1_000_000 for row in range(750)]
    result = compiled.encode_many(pa.chunked_array([["a b"], rows], kind))
    result.validate(full=True)
    assert result.type == (pa.large_string() if kind == pa.string() else kind)
    assert result[0].as_py() == "a%20b"
    assert result.get_total_buffer_size() < 750 * 3_000_100
    for row in range(750):
        assert result[row + 1].as_py() == f"{row}" + "%20" * 1_000_000


def test_the_first_bad_row_among_alternating_dictionaries(uc):
    first, second = pa.array(["a", "%", "%FF"]), pa.array(["%80", "b"])
    parts = [([0], first), ([1], second), ([0, None], first), ([1, 0], second), ([2, 1], first)]
    column = pa.chunked_array([pa.DictionaryArray.from_arrays(*part) for part in parts])
    assert uc.decode_many(column[:5]).to_pylist() == ["a", "b", "a", None, "b"]
    with pytest.raises(uc.DecodeError, match=r"^row 5, .*%80"):
        uc.decode_many(column)
    with pytest.raises(UnicodeEncodeError, match=r"\) in row 2$"):
        uc.encode_many(pa.array(["a", "a", "€"]).dictionary_encode(), encoding="latin-1")


def test_chunks_that_share_a_dictionary_share_its_result(uc):
    dictionaries = [pa.array(["%41"]), pa.array(["%42"])]
    chunks = [pa.DictionaryArray.from_arrays([0], dictionaries[n % 2]) for n in range(6)]
    results = uc.decode_many(pa.chunked_array(chunks)).chunks
    assert len({chunk.dictionary.buffers()[2].address for chunk in results}) == 2


def test_errors_hold_no_row(uc):
    invalid = pa.array([b"?s3cret=\xff"]).view(pa.string())
    for convert in (
        lambda: uc.decode_many(pa.array(["s3cret%FF"]), errors="surrogateescape"),
        lambda: uc.decode_many(invalid),
        lambda: uc.remove_params_many(invalid, "a", errors="strict"),
    ):
        with pytest.raises(UnicodeError, match="row 0") as caught:
            convert()
        assert "s3cret" not in repr((caught.value, caught.value.__context__))


def test_an_old_library_is_named(python):
    code = """
        import pyarrow as pa, urlcodec
        pa.__version__ = "14.0.2"
        try:
            urlcodec.encode_many(pa.array(["a"]))
        except ImportError as error:
            print(error)
    """
    assert "needs pyarrow 16.0.0 or later, and this is 14.0.2" in python(code)
