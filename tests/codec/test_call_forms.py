"""Java's overloads: kinds of source, ranges and writers."""

import io
import mmap
import sys
from array import array

import pytest

CHAR = "w" if sys.version_info >= (3, 13) else "u"


class Loud(str):
    def __str__(self):
        return "not the text"


def mapped(data):
    memory = mmap.mmap(-1, len(data))
    memory.write(data)
    return memory


def strided(data):
    return memoryview(bytes(byte for byte in data for _ in range(2)))[::2]


@pytest.mark.parametrize("make", [str, Loud, list, lambda text: array(CHAR, text)])
def test_text_gives_plain_str(uc, make):
    enc = uc.URLEncoder.encoder()
    results = [enc.encode(make("a b/é")), enc.decode(make("a%20b")), enc.encode(make("ab"))]
    results += [enc.encode(make("xa bx"), 1, 3), enc.decode(make("x%41"), 1), uc.encode(make(""))]
    assert results == ["a%20b%2F%C3%A9", "a b", "ab", "a%20b", "A", ""]
    assert {type(result) for result in results} == {str}


@pytest.mark.parametrize(
    "make", [bytes, bytearray, memoryview, mapped, strided, lambda data: array("b", data)]
)
def test_buffers_give_bytes(uc, make):
    enc = uc.URLEncoder(encoding="latin-1")
    results = [enc.encode(make(b"a \xff")), enc.decode(make(b"%FF%00")), enc.encode(make(b"ab"))]
    results += [enc.encode(make(b"xa bx"), 1, 3)]
    assert results == [b"a%20%FF", b"\xff\0", b"ab", b"a%20b"]
    assert {type(result) for result in results} == {bytes}
    with pytest.raises(uc.DecodeError) as caught:
        enc.decode(make(b"ab%"))
    assert caught.value.position == 2


@pytest.mark.parametrize(
    "src", [None, 1, {"a": "b"}, array("i", [1]), memoryview(b"abcd").cast("B", (2, 2))], ids=type
)
def test_other_sources_are_refused(uc, src):
    with pytest.raises(TypeError, match="expected text or bytes"):
        uc.encode(src)


@pytest.mark.parametrize("src", [["ab", "c"], ("a", "b"), {"a"}, ["a", None]], ids=str)
def test_collections_point_to_encode_many(uc, src):
    with pytest.raises(TypeError, match="encode_many"):
        uc.COMPONENT.encode(src)


def test_ranges_count_code_points(uc):
    assert uc.COMPONENT.encode("😀é a", 1, 2) == "%C3%A9%20"
    assert uc.COMPONENT.decode("😀a", 1, 1).isascii()
    assert uc.COMPONENT.encode(src="abc", length=0, offset=3) == ""
    assert uc.encode(src="a b", plus=True) == "a+b"


@pytest.mark.parametrize(
    "bounds", [(-1, 1), (0, -1), (4, 0), (2, 2), (4,), (1, 2**70), (-(2**70), 1)]
)
@pytest.mark.parametrize("src", ["abc", b"abc", bytearray(b"abc"), list("abc")], ids=type)
def test_range_outside_the_source(uc, src, bounds):
    with pytest.raises(IndexError, match="3 items"):
        uc.COMPONENT.decode(src, *bounds)


@pytest.mark.parametrize("bounds", [(0.0,), (0, 1.0), ("0", 1), (None,)])
def test_range_of_the_wrong_type(uc, bounds):
    with pytest.raises(TypeError):
        uc.COMPONENT.encode("abc", *bounds)


def test_positions_count_in_the_whole_source(uc):
    with pytest.raises(uc.DecodeError, match="position 3") as bad_escape:
        uc.COMPONENT.decode("%é %41", 1, 3)
    with pytest.raises(UnicodeEncodeError, match="position 3") as surrogate:
        uc.COMPONENT.encode("abc\ud800", 2, 2)
    assert (bad_escape.value.position, surrogate.value.start) == (3, 3)


def test_writers(uc):
    text, binary = io.StringIO(), io.BytesIO()
    assert uc.COMPONENT.encode("xa bx", 1, 3, text) == 5
    assert uc.COMPONENT.decode("%C3%A9", dst=text) == 1
    assert uc.COMPONENT.decode(b"%C3%A9", dst=binary) == 2
    assert (text.getvalue(), binary.getvalue()) == ("a%20bé", "é".encode())


def test_failed_call_writes_nothing(uc):
    out = io.StringIO()
    with pytest.raises(uc.DecodeError):
        uc.COMPONENT.decode("a" * 100_000 + "%", dst=out)
    assert out.getvalue() == ""


class Raw(io.RawIOBase):
    def __init__(self, *counts):
        self.counts, self.taken = list(counts), b""

    def write(self, data):
        count = self.counts.pop(0)
        if isinstance(count, OSError):
            raise count
        self.taken += bytes(data[: count or 0])
        return count


def test_short_writes_are_finished(uc):
    raw = Raw(2, 2, 1)
    assert uc.COMPONENT.encode(b"a b", dst=raw) == 5
    assert raw.taken == b"a%20b"


@pytest.mark.parametrize("count", [None, 0, OSError("disk full")])
def test_failed_write_is_an_error(uc, count):
    with pytest.raises(OSError, match=r"took nothing|disk full"):
        uc.COMPONENT.encode(b"a b", dst=Raw(1, count))


def test_dst_without_write(uc):
    with pytest.raises(TypeError, match="FixedCharArrayWriter"):
        uc.COMPONENT.encode("a", dst=[])


@pytest.mark.parametrize(
    ("make", "read"),
    [
        (list, "".join),
        (lambda text: array(CHAR, text), array.tounicode),
        (lambda text: bytearray(text.encode()), bytearray.decode),
        (lambda text: array("b", text.encode()), lambda buffer: buffer.tobytes().decode()),
    ],
)
def test_fixed_writer(uc, make, read):
    buffer = make("........")
    writer = uc.Encoder.FixedCharArrayWriter(buffer, 1)
    assert uc.COMPONENT.encode("a b", dst=writer) == 5
    with pytest.raises(ValueError, match=r"3 items.* 2 left"):
        uc.COMPONENT.encode(" ", dst=writer)
    assert (read(buffer), writer.position) == (".a%20b..", 6)
    writer.write("yz")
    assert read(buffer) == ".a%20byz"


def test_fixed_writer_refusals(uc):
    make = uc.Encoder.FixedCharArrayWriter
    for buffer in (b"abc", "abc", array("i", [0])):
        with pytest.raises(TypeError, match="writable"):
            make(buffer)
    for offset in (-1, 4):
        with pytest.raises(IndexError):
            make(bytearray(3), offset)
    with pytest.raises(ValueError, match="ASCII"):
        make(bytearray(3)).write("é")
    with pytest.raises(TypeError, match="takes str"):
        make(list("abc")).write(b"a")


@pytest.mark.parametrize("make", [list, lambda text: array(CHAR, text)])
def test_surrogate_pairs_are_joined_as_in_java(uc, make):
    assert uc.encode(make("a\ud83d\ude00")) == "a%F0%9F%98%80"
    assert uc.decode(make("\ud83d\ude00%41")) == "😀A"
    with pytest.raises(uc.DecodeError, match="position 3"):
        uc.COMPONENT.decode(make("x\ud83d\ude00%"), 1)
    with pytest.raises(UnicodeEncodeError):
        uc.COMPONENT.encode(make("\ud83d\ude00"), 0, 1)


def test_a_range_looks_at_its_own_items_alone(uc):
    assert uc.COMPONENT.encode([None, "a", " ", 5], 1, 2) == "a%20"


def test_proxies(uc):
    proxy = pytest.importorskip("werkzeug.local").LocalProxy
    text, data = proxy(lambda: "a b"), proxy(lambda: b"a b")
    assert (uc.encode(text), uc.COMPONENT.encode(text, 1), uc.encode(data)) == (
        "a%20b",
        "%20b",
        b"a%20b",
    )
    assert uc.encode_many([text, data]) == ["a%20b", b"a%20b"]
    assert uc.query_param(proxy(lambda: "?a b=1"), text) == "1"


def test_a_writer_in_the_place_of_a_range(uc):
    with pytest.raises(TypeError, match="dst="):
        uc.COMPONENT.encode("a", io.StringIO())
