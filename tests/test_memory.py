"""Peak memory, leaks, and failed allocation."""

import contextlib
import gc
import importlib.util
import inspect
import sys
import tracemalloc
import urllib.parse

import pytest

MIB = 1 << 20


@contextlib.contextmanager
def tracing():
    gc.collect()
    tracemalloc.start()
    try:
        yield tracemalloc.get_traced_memory
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "unit", ["abc d", "abcdé", "я ", "中", "😀", "a" * 999 + "😀"], ids=range(6)
)
@pytest.mark.parametrize("size", [200_000, 3_000_000])
def test_peak_is_the_result_and_under_a_mebibyte_more(compiled, unit, size):
    text = unit * (size // len(unit))
    quoted = compiled.encode(text)
    for convert, src in (
        (compiled.encode, text),
        (compiled.decode, quoted),
        (compiled.decode, text + "%20"),
        (compiled.encode, bytearray(text.encode())),
        (lambda src: compiled.decode(src, errors="keep"), quoted + "%FF"),
        (lambda src: compiled.COMPONENT.encode(src, 1, len(src) - 1), text),
    ):
        with tracing() as memory:
            result = convert(src)
            assert memory()[1] < sys.getsizeof(result) + MIB
            del result
            assert memory()[0] < 20_000


def every_path(uc):
    """Calls that reach each branch of the binding, with objects whose references can be counted."""
    parse, text, data = uc.parse, "".join(["é", "%41 %FF%"]), bytes(bytearray(b"a=%FF&b c"))
    inputs = [
        text,
        data,
        text * 2000,
        data * 2000,
        "a" * 50,
        "\ud800%41",
        "?a=" + text,
        bytearray(data),
    ]
    encoders = [uc.COMPONENT, uc.URLEncoder(encoding="shift_jis", protect="@", errors="keep")]
    encoders += [uc.FORM.with_options(errors=e) for e in ("replace", "null", "surrogateescape")]
    calls = []
    for src in inputs:
        functions = [getattr(parse, name) for name in parse.__all__]
        functions += [method for e in encoders for method in (e.encode, e.decode)]
        functions += [
            lambda x: uc.decode(x, errors="keep"),
            lambda x: uc.COMPONENT.decode(x, 1, 3),
            lambda x: uc.query_param(x, "a"),
            lambda x: uc.decode_many([x, None, x], errors="null"),
            lambda x: uc.encode_many([x, 5]),
            lambda x: parse.parse_qsl(x, errors="strict", strict_parsing=True),
            lambda x: parse.urlencode({"k": [x, 1], "j": x}, True, encoding="latin-1"),
            lambda x: parse.urlencode([(x, x), [x, x], (x,)]),
        ]
        calls += [(function, src) for function in functions]
    return inputs, calls


def column_paths(uc):
    import pyarrow as pa

    class Exporter:
        def __init__(self, column):
            self.__arrow_c_stream__ = pa.chunked_array([column] * 2).__arrow_c_stream__

    def convert(errors):
        return lambda column: uc.decode_many(column, errors=errors).__arrow_c_stream__()

    columns = [pa.array(["%41" * 9, None, "%FF"], kind) for kind in (pa.string(), pa.string_view())]
    return [(convert(e), Exporter(c)) for c in columns for e in ("strict", "keep", "ignore")]


def run_all(calls):
    for function, src in calls:
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            function(src)


def test_no_path_leaks(compiled):
    inputs, calls = every_path(compiled)
    calls += column_paths(compiled) if importlib.util.find_spec("pyarrow") else []
    short = [call for call in calls if sys.getsizeof(call[1]) < 1000]

    def measure():
        urllib.parse.clear_cache()
        gc.collect()
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        return memory()[0], [sys.getrefcount(value) for value in inputs]

    with tracing() as memory:
        run_all(calls + short * 30)  # the interpreter's own caches fill
        size, references = measure()
        run_all(calls + short * 30)
        size_after, references_after = measure()
    assert references_after == references
    assert size_after - size < 30 * 32  # less than the smallest object in each round


def defines_functions(function, src):
    """Several versions of CPython crash if they run out of memory while making a function."""
    constants = []
    sys.setprofile(lambda frame, *_: constants.extend(frame.f_code.co_consts))
    try:
        function(src)
    finally:
        sys.setprofile(None)
    own = defines_functions.__code__.co_consts
    return any(inspect.iscode(constant) and constant not in own for constant in constants)


def test_failed_allocation_is_a_memory_error(compiled):
    testcapi = pytest.importorskip("_testcapi")
    _, calls = every_path(compiled)
    calls += column_paths(compiled) if importlib.util.find_spec("pyarrow") else []
    failures = 0
    for function, src in calls:
        try:
            expected = function(src)
        except (ValueError, TypeError, AttributeError):
            continue
        for allocation in range(0 if defines_functions(function, src) else 40):
            testcapi.set_nomemory(allocation, allocation + 1)
            try:
                result = function(src)
            except MemoryError:
                result = MemoryError
            finally:
                testcapi.remove_mem_hooks()
            failures += result is MemoryError
            assert result is MemoryError or result == expected or "Capsule" in type(result).__name__
    assert failures > len(calls)
