"""The Arrow PyCapsule interface itself, with exporters that are none of the known libraries."""

import gc
import struct

import pytest

ctypes = pytest.importorskip("ctypes")
pa = pytest.importorskip("pyarrow")


class ArrayExporter:
    def __init__(self, column):
        self.__arrow_c_array__ = column.__arrow_c_array__


class StreamExporter:
    def __init__(self, column):
        self.__arrow_c_stream__ = column.__arrow_c_stream__


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array(["x", "a b", None])[1:], ["a%20b", None]),
        (pa.array([b"\xff"], pa.binary_view()), [b"%FF"]),
        (pa.array(["a b", None, "a b"]).dictionary_encode(), ["a%20b", None, "a%20b"]),
        (pa.nulls(2), [None, None]),
    ],
)
def test_results_export_likewise_and_again(compiled, column, expected):
    array = compiled.encode_many(ArrayExporter(column))
    stream = compiled.encode_many(StreamExporter(pa.chunked_array([column, column])))
    assert not hasattr(stream, "__arrow_c_array__")
    for _ in range(2):
        array.__arrow_c_array__(), stream.__arrow_c_stream__()  # dropped unread
        assert pa.array(array).to_pylist() == expected
        assert pa.chunked_array(stream).to_pylist() == expected * 2
    kept = pa.chunked_array(stream).chunk(1)
    del stream
    assert kept.to_pylist() == expected


@pytest.mark.parametrize("last", ["%41", "%FF"])
def test_inputs_are_released_on_success_and_on_error(compiled, last):
    gc.collect()
    before = pa.total_allocated_bytes()
    column = pa.array(["a"] * 1000 + [last])
    for values in (ArrayExporter(column), StreamExporter(pa.chunked_array([column] * 3))):
        try:
            assert pa.chunked_array(compiled.decode_many(values))[-1].as_py() == "A"
        except compiled.DecodeError:
            assert last == "%FF"
    assert pa.total_allocated_bytes() > before
    assert column[-1].as_py() == last
    del column, values
    gc.collect()
    assert pa.total_allocated_bytes() == before


def test_consumed_capsules(compiled):
    exporter = ArrayExporter(pa.array(["a"]))
    capsules = exporter.__arrow_c_array__()
    exporter.__arrow_c_array__ = lambda requested_schema=None: capsules
    pa.array(exporter)
    with pytest.raises(ValueError, match="consumed"):
        compiled.encode_many(exporter)


def test_other_types(compiled):
    with pytest.raises(TypeError, match="table"):
        compiled.encode_many(StreamExporter(pa.table({"a": ["b"]})))
    with pytest.raises(TypeError, match="strings or bytes"):
        compiled.encode_many(ArrayExporter(pa.array([1]).dictionary_encode()))


def test_malformed_arrays(compiled):
    def buffer(layout, *values):
        return pa.py_buffer(struct.pack(layout, *values))

    text = pa.py_buffer(b"a" * 20)
    columns = [
        pa.Array.from_buffers(pa.string(), 3, [None, buffer("4i", 0, 9, 2, 10), text]),
        pa.DictionaryArray.from_arrays(pa.array([1]), pa.array(["a"]), safe=False),
    ]
    for view in ((20, 0, 0, 1 << 30), (20, 0, 1, 0)):
        columns.append(pa.array(["a" * 20], pa.string_view()))
        ctypes.memmove(columns[-1].buffers()[1].address, struct.pack("4i", *view), 16)
    for column in columns:
        with pytest.raises(ValueError, match="malformed"):
            compiled.encode_many(ArrayExporter(column))


def test_the_fallback_says_what_it_needs(uc):
    if uc.kernel() != "python":
        pytest.skip("for the fallback")
    with pytest.raises(TypeError, match="C extension"):
        uc.encode_many(ArrayExporter(pa.array(["a"])))


def test_an_exporter_whose_chunks_are_no_one_array(compiled):
    class Both(StreamExporter):
        def __arrow_c_array__(self, requested_schema=None):
            raise ValueError("several chunks")

    result = compiled.decode_many(Both(pa.chunked_array([["a%20"], ["b"]])))
    assert pa.chunked_array(result).to_pylist() == ["a ", "b"]


def test_one_field_outlives_its_struct(compiled):
    result = compiled.query_params_many(ArrayExporter(pa.array(["?a=1&b=2"])), ["a", "b"])
    field = pa.array(result).field("b")
    del result
    assert field.to_pylist() == ["2"]


@pytest.mark.parametrize("kind", [pa.large_string(), pa.binary()], ids=str)
def test_a_requested_schema(compiled, kind):
    result = compiled.encode_many(ArrayExporter(pa.array(["a b", None])))
    expected = pa.array(["a%20b", None]).cast(kind)
    assert pa.array(result, kind).equals(expected)
    capsule = result.__arrow_c_stream__(kind.__arrow_c_schema__())
    assert pa.ChunkedArray._import_from_c_capsule(capsule).chunk(0).equals(expected)
