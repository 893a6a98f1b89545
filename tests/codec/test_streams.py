"""Incremental encoders and decoders, and the stream methods."""

import codecs
import io
import tempfile
import tracemalloc

import oracle
import pytest
import samples
from oracle import outcome


@pytest.mark.parametrize("options", samples.OPTIONS, ids=str)
@pytest.mark.parametrize("errors", samples.POLICIES)
def test_any_cut_equals_one_call(uc, rng, options, errors):
    options = {**options, "errors": errors}
    encoder = uc.URLEncoder(**options)
    for _ in range(25):
        text = samples.escaped(rng, rng.choice([0, 0.4]), surrogates=True)
        for src in (text, text.encode("utf-8", "surrogatepass")):
            for step, whole in (
                (encoder.incremental_encoder().encode, oracle.encode),
                (encoder.incremental_decoder().decode, oracle.decode),
            ):
                chunks = samples.cut(rng, src)
                assert outcome(samples.feed, step, chunks) == outcome(whole, src, **options), chunks


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({}, "a%F0%9F%98%80%C3%A9%E2%82%AC", "a😀é€"),
        ({"errors": "surrogatepass"}, "%ED%A0%80", "\ud800"),
        ({"encoding": "shift_jis", "protect": "@"}, "%83z%83%40%40", "ホァ%40"),
    ],
)
def test_every_two_cuts(uc, options, text, expected):
    decoder = uc.URLEncoder(**options).incremental_decoder()
    for a in range(len(text) + 1):
        for b in range(a, len(text) + 1):
            assert samples.feed(decoder.decode, [text[:a], text[a:b], text[b:]]) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "gb18030", "euc_jp"])
@pytest.mark.parametrize("unit", ["%", "%8", "%80", "%F0", "%81%30"])
def test_what_is_held_is_bounded(uc, encoding, unit):
    decoder = uc.URLEncoder(encoding=encoding, errors="keep").incremental_decoder()
    for _ in range(200):
        decoder.decode(unit)
    assert len(decoder.decode("", final=True)) <= 11


def test_a_whole_character_is_not_held(uc):
    assert uc.COMPONENT.incremental_decoder().decode("%C3%A9") == "é"


def test_reset_and_mixing(uc):
    decoder = uc.COMPONENT.incremental_decoder()
    assert decoder.decode("abc%4") == "abc"
    with pytest.raises(TypeError, match="all text or all bytes"):
        decoder.decode(b"1")
    decoder.reset()
    assert outcome(decoder.decode, bytearray(b"1%"), final=True) == ("DecodeError", 1)


@pytest.mark.parametrize("file", [io.StringIO, lambda text="": io.BytesIO(text.encode())])
@pytest.mark.parametrize("count", [0, 50_000])
def test_files(uc, file, count):
    text, encoded, decoded = "é\r\n😀" * count, file(), file()
    assert uc.COMPONENT.encode_stream(file(text), encoded) == 24 * count
    encoded.seek(0)
    assert uc.COMPONENT.decode_stream(encoded, decoded) == len(decoded.getvalue())
    assert decoded.getvalue() == file(text).getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "iso2022_jp"])
@pytest.mark.parametrize("count", [1, 131_071, 150_000])
def test_what_came_before_an_error_is_written(uc, encoding, count):
    encoder, text = uc.URLEncoder(encoding=encoding), "a" * count + "ホ"
    quoted, out = encoder.encode(text), io.StringIO()
    for tail in ("%85%9Fa", "%"):
        out = io.StringIO()
        error = outcome(encoder.decode_stream, io.StringIO(quoted + tail), out)
        assert (error, out.getvalue()) == (("DecodeError", len(quoted)), text)
    out = io.StringIO()
    with pytest.raises(UnicodeEncodeError) as caught:
        encoder.encode_stream(io.StringIO(text + "\ud800"), out)
    assert (caught.value.start, out.getvalue()) == (len(text), quoted)


def test_memory_is_constant(compiled):
    class Pipe:
        left = 500

        def read(self, size):
            self.left -= 1
            return "%C3%A9" * (size // 6) if self.left >= 0 else ""

        def write(self, text):
            pass

    tracemalloc.start()
    try:
        assert compiled.COMPONENT.decode_stream(Pipe(), Pipe()) > 5_000_000
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_a_wrapper_is_read_through_its_own_read(uc):
    class Shouting(io.BufferedReader):
        def read(self, size):
            return super().read(size).upper()

    recoded = codecs.EncodedFile(io.BytesIO(b"caf\xe9"), "utf-8", "latin-1")
    for source, expected in ((recoded, b"caf%C3%A9"), (Shouting(io.BytesIO(b"a b")), b"A%20B")):
        out = io.BytesIO()
        uc.COMPONENT.encode_stream(source, out)
        assert out.getvalue() == expected


def test_a_spooled_text_file(uc):
    with tempfile.SpooledTemporaryFile(mode="w+", newline="") as source:
        source.write("a b")
        source.seek(0)
        assert uc.COMPONENT.encode_stream(source, io.StringIO()) == 5


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "iso2022_jp"])
def test_an_override_gets_no_empty_piece(uc, encoding):
    class Marked(uc.URLEncoder):
        def _encode(self, src):
            return f"<{super()._encode(src)}>"

        def _decode(self, src):
            return f"<{super()._decode(src)}>"

    encoder, out = Marked(encoding=encoding), io.StringIO()
    encoder.encode_stream(io.StringIO("a b"), out)
    assert out.getvalue() == "<a%20b>"
    assert samples.feed(encoder.incremental_decoder().decode, ["%4", "", "1"]) == "<A>"


def test_a_surrogate_pair_cut_between_arrays(uc):
    encode = uc.COMPONENT.incremental_encoder().encode
    assert encode(["a", "\ud83d"]) + encode(["\ude00"], final=True) == "a%F0%9F%98%80"
