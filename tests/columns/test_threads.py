"""Large columns on several threads, and Ctrl-C."""

import os
import signal
import threading

import oracle
import pytest
import samples

pa = pytest.importorskip("pyarrow")


@pytest.fixture
def threads(compiled):
    yield compiled.set_threads
    compiled.set_threads(None)


@pytest.fixture
def started(monkeypatch):
    threads, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: (threads.append(self), start(self)))
    return threads


def large(rows, kind=None):
    """About 12 MB, which is enough for five threads."""
    block = pa.array(rows, kind)
    return pa.concat_arrays([block] * (12_000_000 // pa.array(rows).nbytes))


@pytest.mark.parametrize("kind", [pa.string(), pa.large_binary(), pa.string_view()], ids=str)
def test_the_same_result_as_on_one(compiled, threads, started, rng, kind):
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
            lambda urls: compiled.query_params_many(urls, ["a", "b"]),
            lambda urls: compiled.remove_params_many(urls, "a*"),
        ):
            threads(1)
            expected = convert(given)
            assert not started
            threads(5)
            result = convert(given)
            result.validate(full=True)
            assert (type(result), result.type) == (type(expected), expected.type)
            assert result.equals(expected)
            assert started
            started.clear()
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


def test_small_inputs_start_no_thread(compiled, threads, started):
    threads(8)
    assert len(compiled.encode_many(pa.repeat("a b", 10_000))) == 10_000
    assert not started


def test_with_no_thread_to_be_had(compiled, threads, monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    threads(4)
    assert compiled.encode_many(large(["a b" * 20] * 1000))[-1].as_py() == "a%20b" * 20


def test_the_number_of_threads(uc, monkeypatch):
    for name in ("URLCODEC_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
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
