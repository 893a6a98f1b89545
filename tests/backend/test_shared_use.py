"""Many threads on shared encoders, with inputs that change during the calls."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest
import samples


@pytest.fixture(autouse=True)
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@contextlib.contextmanager
def meanwhile(change):
    stop = threading.Event()

    def loop():
        while not stop.is_set():
            change()

    with ThreadPoolExecutor(1) as pool:
        changer = pool.submit(loop)
        try:
            yield
        finally:
            stop.set()
        changer.result()


def in_threads(work, count):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(work, range(count)))


def test_shared_encoders(uc, rng):
    texts = [samples.text(rng) for _ in range(50)]
    quoted = [oracle.encode(text) for text in texts]

    def work(number):
        same = uc.encode_many(texts) == quoted and list(map(uc.decode, quoted)) == texts
        query = uc.parse.urlencode([(text, number) for text in texts])
        same = same and uc.parse.parse_qsl(query) == [(text, str(number)) for text in texts]
        return same and uc.decode("%2F", protect=f"/{number}") == "%2F"

    assert all(in_threads(work, 300))


@pytest.mark.parametrize("size", [1500, 1_500_000])
def test_buffer_changed_during_the_call(compiled, size):
    buffer, fills = (
        bytearray(size),
        [b"a" * size, b"%" * size, b"%41" * (size // 3), b"\xff" * size],
    )

    def change():
        fills.append(fills.pop(0))
        memoryview(buffer)[:] = fills[0]

    def work(_):
        encoded, decoded = compiled.encode(buffer), compiled.decode(buffer, errors="keep")
        text = compiled.parse.quote(buffer)
        whole = len(compiled.decode(encoded)) == len(compiled.decode(text.encode())) == size
        return whole and size // 3 <= len(decoded) <= size

    with meanwhile(change):
        assert all(in_threads(work, 40))


def test_containers_changed_during_the_call(uc):
    rows, pairs = [], []

    def change():
        rows[:] = [f"a {number}"[:2] for number in range(200)]
        pairs[:] = [(row, [row]) for row in rows]
        del rows[50:], pairs[50:]

    def work(_):
        fields = uc.parse.urlencode(pairs, doseq=True).split("&")
        return set(uc.encode_many(rows)) <= {"a%20"} and set(fields) <= {"a+=a+", ""}

    with meanwhile(change):
        assert all(in_threads(work, 200))
