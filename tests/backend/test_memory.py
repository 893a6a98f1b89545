"""Peak memory, leaks, and failed allocation."""

import contextlib
import gc
import importlib.util
import inspect
import os
import platform
import sys
import sysconfig
import tracemalloc
import urllib.parse

import parse_calls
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


RESIDENT = """
import ctypes, sys, urlcodec as uc

def resident(kind):
    with open("/proc/self/status") as status:
        return int(status.read().split(kind + ":")[1].split()[0]) << 10

def growth(convert, src):
    ctypes.CDLL(None).malloc_trim(0)
    with open("/proc/self/clear_refs", "w") as counters:
        counters.write("5")
    before = resident("VmRSS")
    result = convert(src)
    return resident("VmHWM") - before, result
"""
measures_memory = pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs Linux's counters and glibc's own malloc",
)


@pytest.mark.needs_real_host
@measures_memory
@pytest.mark.parametrize("unit", ["abc d", "abcdé", "я ", "😀", "a" * 999 + "😀"], ids=range(5))
def test_peak_is_the_result_and_little_more(compiled, python, unit):
    code = f"""
text = {unit!r} * (6_000_000 // {len(unit)})
quoted = uc.encode(text)
for convert, src in (
    (uc.encode, text),
    (uc.decode, quoted),
    (uc.decode, text + "%20"),
    (uc.encode, bytearray(text.encode())),
    (lambda src: uc.decode(src, errors="keep"), quoted + "%FF"),
    (lambda src: uc.COMPONENT.encode(src, 1, len(src) - 1), text),
):
    size, result = growth(convert, src)
    print(size - sys.getsizeof(result))
    del result
"""
    assert max(map(int, python(RESIDENT + code).split())) < MIB


@pytest.mark.needs_real_host
@measures_memory
def test_no_advice_on_huge_pages_outlives_a_result(compiled, python):
    pytest.importorskip("pyarrow")
    code = """
import re, pyarrow as pa, urlcodec as uc, urlcodec.parse

def advised():
    with open("/proc/self/smaps") as file:
        maps = re.findall("(?ms)^([0-9a-f]+)-([0-9a-f]+) .*?^VmFlags:(.*?)$", file.read())
    return [(start, end) for start, end, flags in maps if {"hg", "nh"} & set(flags.split())]

text, column, pins = "a b" * 1_000_000, pa.repeat("a b" * 20, 100_000), []
before = advised()
for _ in range(4):
    uc.decode(uc.encode(text)), uc.parse.urlencode({"a": text}), uc.encode_many(column)
    pins.append(bytes(200_000))
print(set(advised()) - set(before))
"""
    assert python(code, URLCODEC_THREADS="1", ARROW_DEFAULT_MEMORY_POOL="system") == "set()\n"


@pytest.mark.needs_real_host
@measures_memory
@pytest.mark.parametrize(
    "call",
    [
        "uc.decode('a%20b' * 6000)",
        "uc.encode('é😀' * 9000, normalize=True)",
        "uc.query_param('?a=1' + '&b' * 50_000, 'a')",
        "uc.remove_params('?a=1' + '&%62' * 25_000, 'b')",
    ],
)
def test_malloc_still_gives_memory_back(compiled, python, call):
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        pytest.skip("objects come from mimalloc, which keeps memory by its own rules")
    code = f"""
{call}
before = resident("VmRSS")
blocks = [b"x" * (400 << 10) for _ in range(100)]
del blocks[:-1]
print(resident("VmRSS") - before)
"""
    assert int(python(RESIDENT + code)) < 8 * MIB


@pytest.mark.needs_real_host
@measures_memory
def test_a_column_costs_its_entries_its_codes_and_its_result(python):
    for library in ("pandas", "polars", "pyarrow"):
        pytest.importorskip(library)
    code = """
import numpy as np, pandas as pd, polars as pl, pyarrow as pa
codes, long = np.zeros(50_000, "i1"), "x" * 10_000
rare = lambda column: uc.query_params_many(column, ["q", "r"])
for convert, column in (
    (uc.decode_many, pa.DictionaryArray.from_arrays(codes, [long, "100%"])),
    (uc.decode_many, pd.Series(pd.Categorical.from_codes(codes, [long, "100%"]))),
    (uc.decode_many, pl.Series([long], dtype=pl.Categorical).gather(codes.astype("u4"))),
    (rare, pa.chunked_array([pa.repeat("/?q=1&" + long, 100)] * 200)),
):
    convert(column[:1])
    print(growth(convert, column)[0])
"""
    assert max(map(int, python(RESIDENT + code).split())) < 40 * MIB


def refusal(function, argument):
    try:
        function(argument)
    except TypeError as error:
        raise ValueError("refused, as it should be") from error
    raise AssertionError("it was accepted")


def urllib_takes(name, src):
    try:
        getattr(urllib.parse, name)(src)
    except (TypeError, AttributeError):
        return False
    except ValueError:
        pass
    return True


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
        functions = [getattr(parse, name) for name in parse_calls.PARAMETERS]
        functions = [function for function in functions if urllib_takes(function.__name__, src)]
        functions += [method for e in encoders for method in (e.encode, e.decode)]
        functions += [
            lambda x: uc.decode(x, errors="keep"),
            lambda x: uc.COMPONENT.decode(x, 1, 3),
            lambda x: uc.query_param(x, "a"),
            lambda x: uc.query_params(x, ["a", "é", b"\xff"], bare_query=True, errors="strict"),
            lambda x: uc.query_pairs(x, bare_query=True, errors="ignore"),
            lambda x: uc.remove_params(x, ["a*", "é"], keep="b", bare_query=True),
            lambda x: uc.remove_params(x, "*b*", mask="x"),
            uc.sort_params,
            lambda x: uc.query_params_many([x, None], ["a", "é"], errors="null"),
            lambda x: uc.decode_many([x, None, x], errors="null"),
            lambda x: refusal(uc.encode_many, [x, 5]),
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
        with contextlib.suppress(ValueError):  # some of the inputs are bad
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
        except ValueError:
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
