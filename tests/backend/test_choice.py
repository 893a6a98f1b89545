"""The choice of kernel, and what importing does."""

import os
import platform
import subprocess
import sys

import pytest

import urlcodec

WITHOUT_C = "import sys; sys.modules['urlcodec._native'] = None; "
SHOW = "import urlcodec; print(urlcodec.kernel(), urlcodec.encode('é'))"


def run(code, kernel=""):
    env = {**os.environ, "URLCODEC_KERNEL": kernel}
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


@pytest.mark.skipif(not os.environ.get("URLCODEC_REQUIRE_C"), reason="the fallback is allowed")
def test_the_compiled_kernels_are_present():
    kernels = urlcodec.available_kernels()
    assert kernels[-2:] == ["scalar", "python"]
    assert ("neon" in kernels) == (platform.machine().lower() in ("aarch64", "arm64"))


def test_the_best_kernel_is_the_default():
    assert run(SHOW).stdout.split() == [urlcodec.available_kernels()[0], "%C3%A9"]


@pytest.mark.skipif(not os.path.exists("/proc/cpuinfo"), reason="reads Linux's view of the CPU")
@pytest.mark.needs_real_host
def test_dispatch_agrees_with_the_os(compiled):
    with open("/proc/cpuinfo") as file:
        flags = set(file.read().split())
    assert ("avx2" in compiled.available_kernels()) == ({"avx2", "bmi2"} <= flags)
    assert ("avx512" in compiled.available_kernels()) == ("avx512_vbmi2" in flags)


def test_a_kernel_that_cannot_run():
    for name in {"avx512", "avx2", "neon", "nonesuch"} - set(urlcodec.available_kernels()):
        assert f"ImportError: URLCODEC_KERNEL is '{name}'" in run(SHOW, name).stderr
    assert "ImportError: URLCODEC_KERNEL" in run(WITHOUT_C + SHOW, "scalar").stderr


def test_a_missing_extension_warns_once_unless_forced():
    missing, forced = run(WITHOUT_C + SHOW), run(WITHOUT_C + SHOW, "python")
    assert missing.stdout == forced.stdout == "python %C3%A9\n"
    assert (missing.stderr.count("RuntimeWarning"), forced.stderr) == (1, "")


def test_no_data_library_is_imported(uc):
    code = "import sys, urlcodec.parse; urlcodec.encode_many(('a',)); print(*sys.modules)"
    loaded = set(run(code, uc.kernel()).stdout.split())
    assert "urlcodec" in loaded
    assert not loaded & {"numpy", "pandas", "polars", "pyarrow", "duckdb", "pyspark"}


def test_importing_leaves_the_slow_path_and_the_tables(compiled, python):
    loaded = set(python("import sys, urlcodec; print(*sys.modules)").split())
    assert "urlcodec._backend.native" in loaded
    assert not loaded & {"urlcodec._backend.pure", "urlcodec._base.tables"}


SUBINTERPRETERS = """
import sys, urlcodec
code = f'''
import sys; sys.path[:] = {sys.path!r}
import urlcodec.parse
urlcodec.parse.install()
print(urlcodec.kernel(), urlcodec.parse.urlencode({{"a": "é"}}), flush=True)
'''
if sys.version_info >= (3, 13):
    import _interpreters as interpreters
else:
    import _xxsubinterpreters as interpreters
for _ in range(2):
    interpreter = interpreters.create()
    interpreters.run_string(interpreter, code)
    interpreters.destroy(interpreter)
print(urlcodec.kernel(), "a=" + urlcodec.encode("é"))
"""


def test_subinterpreters(uc):
    done = run(SUBINTERPRETERS, uc.kernel())
    assert (done.returncode, done.stdout.splitlines()) == (0, [f"{uc.kernel()} a=%C3%A9"] * 3)


@pytest.mark.one_kernel
def test_a_large_column_in_a_subinterpreter(compiled, python):
    """No data library loads there, so the column is made outside."""
    pytest.importorskip("pyarrow")
    pytest.importorskip("ctypes")
    code = """
        import ctypes, importlib, sys, pyarrow as pa
        name = "_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters"
        interpreters = importlib.import_module(name)
        rows = pa.array([b"a%20b" * 20] * 999 + [b"\\xe9"]).view(pa.string())
        capsules = pa.concat_arrays([rows] * 100).__arrow_c_array__()
        interpreter = interpreters.create()
        interpreters.run_string(interpreter, f'''if True:
            import ctypes, sys; sys.path[:] = {sys.path!r}
            import urlcodec
            class Column:
                def __arrow_c_array__(self):
                    return ctypes.cast({id(capsules)}, ctypes.py_object).value
            print(type(urlcodec.decode_many(Column(), errors="keep")).__name__, flush=True)
        ''')
        interpreters.destroy(interpreter)
    """
    if sys.version_info[:2] == (3, 12):
        pytest.skip("ctypes does not load there either")
    assert python(code) == "ArrowArray\n"


@pytest.mark.skipif("t" not in getattr(sys, "abiflags", ""), reason="needs a free-threaded build")
def test_importing_leaves_the_gil_off():
    assert run("import sys, urlcodec.parse; print(sys._is_gil_enabled())").stdout == "False\n"
