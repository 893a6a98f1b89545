"""Character sets other than UTF-8."""

import urllib.parse

import pytest
import samples
from oracle import outcome

TEXTS = {
    "latin-1": "café ÿ",
    "cp1251": "Марс",
    "shift_jis": "ァホ表ｱ火星",
    "gbk": "火星丂",
    "gb18030": "火星😀é",
    "big5": "火星功",
    "euc_jis_2004": "か゚か火",
    "iso2022_jp": "ァホヂ火星",
}
charsets = pytest.mark.parametrize("encoding", TEXTS)


def plain_text(rng, encoding):
    alphabet = [*TEXTS[encoding].replace("か゚", ""), *"a1 /@+%", "%41"]
    return "".join(rng.choices(alphabet + ["か゚"] * ("2004" in encoding), k=rng.randint(0, 60)))


def damaged(rng, encoding):
    quoted = urllib.parse.quote(plain_text(rng, encoding), encoding=encoding)
    for _ in range(rng.randint(0, 3)):
        place = rng.randint(0, len(quoted))
        quoted = quoted[:place] + rng.choice(["%", "%81", "%FF", "é", "%83", "+"]) + quoted[place:]
    return quoted


@charsets
def test_round_trip_as_urllib(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding)
        quoted = urllib.parse.quote(text, safe="!*'()", encoding=encoding)
        assert uc.encode(text, encoding=encoding) == quoted
        for options in ({}, {"errors": "keep"}, {"protect": "#"}):
            assert uc.decode(quoted, encoding=encoding, **options) == text


@charsets
@pytest.mark.parametrize("errors", ["replace", "backslashreplace"])
def test_handlers_as_urllib(uc, rng, encoding, errors):
    for _ in range(200):
        text = damaged(rng, encoding)
        expected = urllib.parse.unquote_plus(text, encoding, errors)
        assert uc.decode(text, encoding=encoding, errors=errors, plus=True) == expected


@charsets
def test_protect_spares_trail_bytes(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding).replace("%", "")
        quoted = "".join(f"%{byte:02x}" for byte in text.encode(encoding))
        expected = text.replace("@", "%40").replace("1", "%31")
        assert uc.decode(quoted, encoding=encoding, protect="@1\\[0B") == expected


@charsets
def test_keep_escapes_spares_only_real_escapes(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding).replace("%", "%41")
        quoted = uc.encode(text, encoding=encoding, keep_escapes=True)
        assert urllib.parse.unquote(quoted, encoding) == text.replace("%41", "A")


@pytest.mark.parametrize("padding", [0, 91, 92, 93, 94, 95, 96, 500])
def test_faults_in_shift_jis(uc, padding):
    head = "a" * padding
    text = head + "%83z%83%20%fd+%83"
    kept = uc.decode(text, encoding="shift_jis", errors="keep", plus=True)
    assert kept == head + "ホ%83 %fd %83"
    assert outcome(uc.decode, text, encoding="shift_jis") == ("DecodeError", padding + 4)


@charsets
@pytest.mark.parametrize("options", [{}, {"keep_escapes": True}, {"protect": "@/", "plus": True}])
@pytest.mark.parametrize("errors", ["strict", "keep", "replace"])
def test_streams_equal_one_call(uc, rng, encoding, options, errors):
    encoder = uc.URLEncoder(encoding=encoding, errors=errors, **options)
    for _ in range(40):
        for step, whole, src in (
            (encoder.incremental_decoder().decode, encoder.decode, damaged(rng, encoding)),
            (encoder.incremental_encoder().encode, encoder.encode, plain_text(rng, encoding)),
        ):
            chunks = samples.cut(rng, src)
            assert outcome(samples.feed, step, chunks) == outcome(whole, src), chunks
