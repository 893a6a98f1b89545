"""Large columns on several threads, and Ctrl-C."""

import importlib
import os
import shutil
import signal
import subprocess
import sys
import threading

import oracle
import pytest
import samples

pa = pytest.importorskip("pyarrow")


@pytest.fixture
def threads(compiled, monkeypatch):
    """As on a machine that has the CPUs for them."""
    monkeypatch.setattr("urlcodec._base.threads.usable_cpus", lambda: 64)
    monkeypatch.setattr("urlcodec._base.threads._SIZE_UNIT", 1 << 18)
    yield compiled.set_threads
    compiled.set_threads(None)


def large(rows, kind=None):
    """About 12 MB, which is enough for five threads."""
    block = pa.array(rows, kind)
    return pa.concat_arrays([block] * (12_000_000 // pa.array(rows).nbytes))


@pytest.mark.parametrize("kind", [pa.string(), pa.large_binary(), pa.string_view()], ids=str)
def test_the_same_result_as_on_one(compiled, threads, rng, kind):
    rows = [None if rng.random() < 0.1 else samples.plain_url(rng) for _ in range(997)]
    column = large(rows, kind)
    uneven = pa.chunked_array(
        [column[:3], column[:0], column[3:50_001], pa.array(["é" * 2_000_000], kind)]
    )
    for given in (column, uneven):
        for convert in (
            compiled.encode_many,
            compiled.decode_many,
            compiled.query_pairs_many,
            compiled.sort_params_many,
            lambda urls: compiled.query_params_many(urls, ["a", "b"]),
            lambda urls: compiled.remove_params_many(urls, "a*"),
        ):
            threads(1)
            expected = convert(given)
            threads(5)
            result = convert(given)
            result.validate(full=True)
            assert (type(result), result.type) == (type(expected), expected.type)
            assert result.equals(expected)
    last = column[-997:].to_pylist()
    expected = [row and oracle.encode(row) for row in last]
    assert compiled.encode_many(column)[-997:].to_pylist() == expected


def test_a_result_that_outgrows_its_forecast(compiled, threads):
    column = pa.concat_arrays(
        [pa.repeat("/" + "a" * 60, 100_000), pa.repeat("?a=" + "b" * 60, 100_000)]
    )
    threads(4)
    found = compiled.query_param_many(column, "a")
    assert found.equals(
        pa.concat_arrays([pa.nulls(100_000, pa.string()), pa.repeat("b" * 60, 100_000)])
    )


@pytest.mark.parametrize("count", [2, 5])
def test_the_first_error_is_the_one_raised(compiled, threads, count):
    good = pa.repeat("%41" * 20, 100_003)
    threads(count)
    with pytest.raises(compiled.DecodeError, match=r"^row 100003, position 1: '%FF'"):
        compiled.decode_many(
            pa.concat_arrays([good, pa.array(["a%FF"]), pa.repeat("%" * 60, 100_000)])
        )
    with pytest.raises(UnicodeEncodeError, match=r"in row 100003$"):
        compiled.encode_many(
            pa.concat_arrays([good, pa.repeat("€" * 20, 100_000)]), encoding="latin-1"
        )


def test_helpers_take_the_slow_path_too(compiled, threads, monkeypatch):
    pure = importlib.import_module("urlcodec._backend.pure.call").PureCall
    seen, convert = set(), pure.convert_cell
    monkeypatch.setattr(
        pure, "convert_cell", lambda *given: (seen.add(threading.get_ident()), convert(*given))[1]
    )
    column = large([b"\xe9", *[b"a" * 60] * 99]).view(pa.string())
    threads(4)
    while len(seen) < 2:  # the caller may have done it all before a helper got a CPU
        assert compiled.decode_many(column, errors="keep")[-100].as_py() == "%E9"


@pytest.mark.parametrize(
    ("megabytes", "allowed", "cpus", "expected"),
    [(3, 8, 8, 1), (4, 8, 8, 2), (64, 64, 64, 8), (64, 64, 2, 2), (64, 3, 8, 3)],
)
def test_only_threads_that_pay_are_started(uc, monkeypatch, megabytes, allowed, cpus, expected):
    module = importlib.import_module("urlcodec._base.threads")
    monkeypatch.setattr(module, "usable_cpus", lambda: cpus)
    monkeypatch.setenv("URLCODEC_THREADS", str(allowed))
    with module.threads_for(megabytes << 20) as count, module.threads_for(1 << 40) as others:
        assert (count, others) == (expected, max(min(allowed, cpus) - expected * (count > 1), 1))


@pytest.mark.one_kernel
@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/", {"cpu.max": "max 100000"}, []),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "5000 100000"}, [3, 1]),
        ("2:cpuset:/\n1:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": "400000"}, [4]),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1"}, []),
    ],
)
def test_a_container_s_quota(uc, tmp_path, membership, files, expected):
    for name, text in {"own": membership, "cpu/cpu.cfs_period_us": "100000", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    quotas = importlib.import_module("urlcodec._base.cpus").cgroup_quotas
    assert quotas(str(tmp_path / "own"), str(tmp_path)) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs a library that Linux preloads")
@pytest.mark.skipif(not shutil.which("cc") or "LD_PRELOAD" in os.environ, reason="needs plain cc")
@pytest.mark.needs_real_host
@pytest.mark.one_kernel
def test_with_no_thread_to_be_had(compiled, python, tmp_path):
    source = """
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <stdlib.h>
        int pthread_create(void *a, void *b, void *c, void *d) {
            int (*create)(void *, void *, void *, void *) = dlsym(RTLD_NEXT, "pthread_create");
            return getenv("NO_THREADS") ? 11 : create(a, b, c, d);
        }
    """
    library = str(tmp_path / "refuse.so")
    command = ["cc", "-w", "-shared", "-fPIC", "-xc", "-", "-ldl", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    code = """
        import os, pyarrow as pa, urlcodec
        column = pa.repeat("a b" * 20, 200_000)
        os.environ["NO_THREADS"] = "1"
        print(urlcodec.encode_many(column).equals(pa.repeat("a%20b" * 20, 200_000)))
    """
    assert python(code, LD_PRELOAD=library) == "True\n"


def test_the_number_of_threads(uc, monkeypatch):
    for name in ("URLCODEC_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    cpus = 6
    monkeypatch.setattr("urlcodec._base.threads.usable_cpus", lambda: cpus)
    assert (uc.set_threads(7), uc.set_threads(None), uc.set_threads(None)) == (cpus, 7, cpus)
    for value, expected in (("3", 3), ("4,2", 4), ("", cpus), ("many", cpus)):
        monkeypatch.setenv("OMP_NUM_THREADS", value)
        assert uc.set_threads(None) == expected
    monkeypatch.setenv("URLCODEC_THREADS", "5")
    assert uc.set_threads(None) == 5
    for count, error in ((0, ValueError), (1.5, TypeError)):
        with pytest.raises(error):
            uc.set_threads(count)
    monkeypatch.setenv("URLCODEC_THREADS", "0")
    with pytest.raises(ValueError, match="URLCODEC_THREADS"):
        uc.set_threads(None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fork(compiled, python):
    code = """
        import os, pyarrow as pa, urlcodec
        column = pa.repeat("a b" * 20, 200_000)
        before = urlcodec.encode_many(column)
        if not os.fork():
            os._exit(not urlcodec.encode_many(column).equals(before))
        print(os.wait()[1])
    """
    assert python(code, URLCODEC_THREADS="3") == "0\n"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
@pytest.mark.parametrize("count", ["1", "3"])
@pytest.mark.parametrize(
    "column", ["[row] * 1_000_000", "pa.chunked_array([pa.repeat(row, 100)] * 10_000)"]
)
def test_ctrl_c_stops_a_call(python, column, count):
    """Left alone, the call would take minutes, and the alarm would end the process."""
    code = f"""
        import signal, threading, pyarrow as pa, urlcodec
        row = "%41" * 100_000 + "%"
        column = {column}
        urlcodec.decode_many(column[:1], errors="null")
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        signal.alarm(60)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
        try:
            urlcodec.decode_many(column, errors="null")
        except KeyboardInterrupt:
            print(threading.active_count())
    """
    assert python(code, URLCODEC_THREADS=count) == "1\n"
