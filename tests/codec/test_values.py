"""Single values against the oracle: all of Unicode, every edge, and damaged escapes."""

import sys
import urllib.parse

import oracle
import pytest
import samples
from oracle import outcome

SHORT_EDGES = (384, 1536)  # where the binding leaves the stack
BLOCK_EDGES = (8 << 10, 16 << 10, 32 << 10)  # where it ends a block of a long value
ONE_OF_EACH_SIZE = [" ", "é", "я", "中", "😀"]


def assert_same_text(got, expected):
    assert got == expected
    assert got.isascii() == expected.isascii()
    assert sys.getsizeof(got + "x") == sys.getsizeof(expected + "x")  # the narrowest kind


@pytest.mark.parametrize("last", [0x7F, 0xFF, 0x7FF, 0xFFFF, 0x10FFFF])
def test_every_code_point(uc, last):
    text = "".join(map(chr, [*range(min(last + 1, 0xD800)), *range(0xE000, last + 1)]))
    quoted = urllib.parse.quote(text, safe="!*'()")
    assert uc.encode(text) == quoted
    assert_same_text(uc.decode(quoted), text)


def test_every_surrogate_is_refused(uc):
    for point in range(0xD800, 0xE000):
        for text in ("a" * (point % 40) + chr(point), "😀" + chr(point)):
            with pytest.raises(UnicodeEncodeError):
                uc.encode(text)


def test_every_pair_after_a_percent(uc):
    data = b"".join(b"%" + bytes([a, b]) for a in range(256) for b in range(256))
    assert uc.decode(data, errors="keep") == urllib.parse.unquote_to_bytes(data)


def test_every_start_of_a_sequence(uc):
    for lead in range(0x80, 0x100):
        for second in (0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xFF):
            for tail in ("", "%80", "%BF%80", "%80%80%80", "%80a"):
                text = f"%{lead:02X}%{second:02X}{tail}"
                assert uc.decode(text, errors="replace") == urllib.parse.unquote(text)


def test_each_ascii_character_in_each_set(uc):
    everything = "".join(map(chr, range(256)))
    quoted = "".join(f"%{code:02x}" for code in range(128))
    for character in everything[:128]:
        for options in ({"unsafe": character}, {"safe": character.strip("%")}):
            assert uc.encode(everything, **options) == oracle.encode(everything, **options)
        assert uc.decode(quoted, protect=character) == oracle.decode(quoted, protect=character)


@pytest.mark.parametrize("special", ONE_OF_EACH_SIZE)
def test_every_length_and_place(uc, special):
    quoted = urllib.parse.quote(special)
    for before in range(135):
        assert uc.encode(special * before) == quoted * before
        assert_same_text(uc.decode(quoted * before), special * before)
        for after in (0, 1, 2, 3, 15, 16, 17, 31, 32, 33, 63, 64, 65):
            head, tail = "a" * before, "b" * after
            assert uc.encode(head + special + tail) == head + quoted + tail
            assert uc.decode(head + quoted + tail) == head + special + tail
            assert uc.encode(head + quoted + tail, keep_escapes=True) == head + quoted + tail


def test_a_break_at_every_place_in_solid_escapes(uc):
    solid = "%D1%8F" * 200
    for place in range(len(solid)):
        for text in (f"{solid[:place]}z{solid[place:]}", f"{solid[:place]}%{solid[place + 1 :]}"):
            assert uc.decode(text, errors="replace") == urllib.parse.unquote(text)


def test_every_alignment(uc, rng):
    data = "".join(samples.escaped(rng) for _ in range(20)).encode()[:260]
    keep = uc.URLEncoder(errors="keep")
    for start in range(66):
        for size in (0, 1, 15, 16, 31, 32, 33, 63, 64, 65, 127, 128, 129):
            part = data[start : start + size]
            assert keep.encode(data, start, size) == oracle.encode(part)
            assert keep.decode(data, start, size) == oracle.decode(part, errors="keep")


@pytest.mark.parametrize("edge", [*SHORT_EDGES, *BLOCK_EDGES])
@pytest.mark.parametrize("errors", ["strict", "keep", "replace"])
def test_block_edges(uc, edge, errors):
    encoder = uc.URLEncoder(errors=errors, keep_escapes=True)
    for core in ("%F0%9F%98%80", "%E2%82%AC%C3%A9", "%F0%9F%98%", "%80%80%80%80%80", "%%41", "я%4"):
        expected = outcome(oracle.decode, core, errors=errors)
        for before in range(edge - 16, edge + 2):
            for tail in ("", "zzzz"):
                head = "z" * before
                got = outcome(encoder.decode, head + core + tail)
                if isinstance(expected, str):
                    assert got == head + expected + tail
                else:
                    assert got == ("DecodeError", before + expected[1])
                kept = oracle.encode(core, keep_escapes=True)
                assert encoder.encode(head + core + tail) == head + kept + tail


@pytest.mark.parametrize("edge", BLOCK_EDGES)
@pytest.mark.parametrize("encoding", ["cp932", "gb18030"])
def test_block_edges_where_a_trail_byte_is_ascii(uc, edge, encoding):
    for before in range(edge - 16, edge + 2):
        text = "z" * before + "アあア表" + "¶" * (encoding == "gb18030") + "z"
        quoted = urllib.parse.quote(text, encoding=encoding)
        assert uc.encode(text, encoding=encoding) == quoted
        assert uc.decode(quoted, encoding=encoding) == text


@pytest.mark.parametrize("options", samples.OPTIONS, ids=str)
@pytest.mark.parametrize("errors", samples.POLICIES)
def test_random_values(uc, rng, options, errors):
    options = {**options, "errors": errors}
    encoder = uc.URLEncoder(**options)
    for _ in range(120):
        text = samples.escaped(rng, rng.choice([0, 0.1, 0.6]), surrogates=True)
        for src in (text, text.encode("utf-8", "surrogatepass"), samples.text(rng)):
            assert outcome(encoder.encode, src) == outcome(oracle.encode, src, **options), src
            assert outcome(encoder.decode, src) == outcome(oracle.decode, src, **options), src


@pytest.mark.parametrize("options", samples.OPTIONS, ids=str)
@pytest.mark.parametrize("errors", ["keep", "replace", "surrogateescape"])
def test_random_long_values(uc, rng, options, errors):
    options = {**options, "errors": errors}
    text = "".join(samples.escaped(rng, 0.02) for _ in range(400))
    for src in (text, text.encode("ascii", "ignore").decode(), text.encode()):
        assert uc.encode(src, **options) == oracle.encode(src, **options)
        assert uc.decode(src, **options) == oracle.decode(src, **options)


@pytest.mark.parametrize("late", ONE_OF_EACH_SIZE)
def test_kind_is_set_by_the_end_of_a_large_value(uc, late):
    count = 400_000
    text, quoted = "a b/cd" * count + late, "a%20b%2Fcd" * count + urllib.parse.quote(late)
    assert uc.encode(text) == quoted
    assert_same_text(uc.decode(quoted), text)
    assert uc.encode(bytearray(text.encode())) == quoted.encode()
    assert uc.decode(bytearray(quoted.encode())) == text.encode()


@pytest.mark.parametrize("size", [1, 100, 5000, 1 << 20])
def test_only_a_space_changes(uc, size):
    assert uc.FORM.encode("a" * size + " ") == "a" * size + "+"
    assert uc.FORM.decode("a" * size + "+") == "a" * size + " "
    assert uc.FORM.decode("я" * size + "+") == "я" * size + " "


@pytest.mark.parametrize("size", [2, 5000])
def test_unchanged_input_is_returned_as_it_is(compiled, size):
    for src in ("a" * size, b"a" * size):
        assert compiled.FORM.encode(src) is src
        assert compiled.FORM.decode(src) is src


def test_input_is_left_without_a_cached_copy(uc):
    text = "".join(["é я", "%20"]) * 10
    size = sys.getsizeof(text)
    uc.encode(text), uc.decode(text), uc.query_param(text, text), uc.encode_many([text])
    uc.parse.quote(text), uc.parse.parse_qsl(text), uc.parse.urlencode({text: text})
    assert sys.getsizeof(text) == size


def test_normalize(uc, rng):
    normalize = uc.URI.with_options(normalize=True).encode
    assert normalize("/caf%c3%a9/%7Ex%2f%252F é%") == "/caf%C3%A9/~x%2F%252F%20%C3%A9%25"
    assert (normalize("%c3"), normalize("%%34%31"), normalize("%21")) == ("%C3", "%2541", "%21")
    for _ in range(300):
        once = normalize(samples.escaped(rng))
        assert normalize(once) == once


@pytest.mark.parametrize("errors", ["keep", "replace"])
def test_long_values_whose_samples_mislead(uc, rng, errors):
    stretches = ["a", "%41", "%D1%8F", "%F0%9F%98%80", "%80", "%", "%C3%A9 ", "é", "😀"]
    for _ in range(12):
        parts = [(rng.choice(stretches), rng.choice([1, 300, 5000, 30_000])) for _ in range(4)]
        text = "-".join(unit * count for unit, count in parts)
        decoded = "-".join(oracle.decode(unit, errors=errors) * count for unit, count in parts)
        assert_same_text(uc.decode(text, errors=errors), decoded)
        assert uc.encode(text) == "-".join(oracle.encode(unit) * count for unit, count in parts)
