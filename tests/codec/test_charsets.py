"""Character sets other than UTF-8."""

import encodings
import pkgutil
import urllib.parse

import oracle
import pytest
import samples
from oracle import outcome

TEXTS = {
    "latin-1": "café ÿ",
    "cp1251": "Марс",
    "shift_jis": "ァホ表ｱ火星",
    "gbk": "火星丂",
    "gb18030": "火星😀é",
    "euc-kr": "화성뷁",
    "euc_jp": "火星ｱ丂",
    "big5": "火星功",
    "euc_jis_2004": "か゚か火",
    "iso2022_jp": "ァホヂ火星",
}
charsets = pytest.mark.parametrize("encoding", TEXTS)


def codec_of(encoding):
    return "cp949" if encoding == "euc-kr" else encoding


def plain_text(rng, encoding):
    alphabet = [*TEXTS[encoding].replace("か゚", ""), *"a1 /@+%", "%41"]
    return "".join(rng.choices(alphabet + ["か゚"] * ("2004" in encoding), k=rng.randint(0, 60)))


def damaged(rng, encoding):
    quoted = urllib.parse.quote(plain_text(rng, encoding), encoding=codec_of(encoding))
    for _ in range(rng.randint(0, 3)):
        place = rng.randint(0, len(quoted))
        quoted = (
            quoted[:place]
            + rng.choice(["%", "%81", "%FF", "é", "%83", "+", "%8F", "0", "%A9"])
            + quoted[place:]
        )
    return quoted


@charsets
def test_round_trip_as_urllib(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding)
        quoted = urllib.parse.quote(text, safe="!*'()", encoding=codec_of(encoding))
        assert uc.encode(text, encoding=encoding) == quoted
        for options in ({}, {"errors": "keep"}, {"protect": "#"}):
            assert uc.decode(quoted, encoding=encoding, **options) == text


@pytest.mark.parametrize("encoding", [name for name in TEXTS if name != "iso2022_jp"])
@pytest.mark.parametrize("errors", samples.POLICIES)
def test_damaged_text(uc, rng, encoding, errors):
    for _ in range(150):
        options = {"encoding": encoding, "errors": errors, **rng.choice(samples.OPTIONS)}
        text = damaged(rng, encoding)
        assert outcome(uc.decode, text, **options) == outcome(oracle.decode, text, **options), text


@pytest.mark.parametrize("errors", ["replace", "backslashreplace"])
def test_handlers_in_shifted_text_as_urllib(uc, rng, errors):
    for _ in range(200):
        text = damaged(rng, "iso2022_jp")
        expected = urllib.parse.unquote_plus(text, "iso2022_jp", errors)
        assert uc.decode(text, encoding="iso2022_jp", errors=errors, plus=True) == expected


@pytest.mark.parametrize(
    ("encoding", "escaped", "text"),
    [
        ("shift_jis", "%87%8A%93%8C%8B%9E", "㈱東京"),
        ("x-sjis", "%93%8C%8B%9E", "東京"),
        ("Windows-31J", "%87%8A", "㈱"),
        ("x-euc-jp", "%C5%EC%8F%B0%A1", "東丂"),
        ("windows-874", "%A1", "ก"),
        ("euc-kr", "%94%EE%C7%D1%B1%DB", "뷁한글"),
        ("gb2312", "%D6%EC%E9F%BB%F9", "朱镕基"),
        ("x-gbk", "%E9F", "镕"),
        ("gb18030", "%949%FC6%810%D30", "😀ђ"),
    ],
)
def test_names_mean_what_browsers_send(uc, encoding, escaped, text):
    assert uc.decode(escaped, encoding=encoding) == text
    assert uc.decode(uc.encode(text, encoding=encoding), encoding=encoding) == text


@pytest.mark.parametrize(
    ("labels", "text", "escaped"),
    [
        ("shift_jis windows-31j ms932 x-sjis", "髙﨑德ⅰ", "%FB%FC%FA%B1%FA%BA%FA%40"),
        ("shift_jis", "≒Ⅰ￢", "%81%E0%87T%81%CA"),
        ("cp932", "髙", "%EE%E0"),
        ("euc-jp x-euc-jp", "①㈱髙～－東丂", "%AD%A1%AD%EA%FC%E2%A1%C1%A1%DD%C5%EC%8F%B0%A1"),
        ("gbk gb2312 gb_2312-80", "5€\u1e3f\ufe10\u9fb4䶮", "5%80%A8%BC%A6%D9%FEY%FE%9F"),
    ],
)
def test_the_encoding_standard(uc, labels, text, escaped):
    for label in labels.split():
        encoder = uc.URLEncoder(encoding=label)
        assert (encoder.encode(text), encoder.decode(escaped)) == (escaped, text)
        assert samples.feed(encoder.incremental_decoder().decode, list(escaped)) == text
        assert uc.query_param(f"?{escaped}=1".encode(), text, encoding=label) == b"1"
        name = urllib.parse.unquote_to_bytes(escaped)
        assert uc.query_param(f"?{escaped}=1", name, encoding=label) == "1"


def test_euc_jp_has_the_characters_of_shift_jis(uc):
    for row in range(94):
        for cell in range(94):
            lead, trail = divmod(94 * row + cell, 188)
            code = bytes([lead + (0x81 if lead < 0x1F else 0xC1), trail + 0x40 + (trail >= 0x3F)])
            expected = code.decode("cp932", "replace")[0]
            escaped = f"%{0xA1 + row:X}%{0xA1 + cell:X}"
            assert uc.decode(escaped, encoding="euc-jp", errors="replace") == expected


@pytest.mark.parametrize(
    "codec", [module.name for module in pkgutil.iter_modules(encodings.__path__)]
)
def test_every_codec_that_python_has(uc, rng, codec):
    """It is refused with a clear error, or it does what Python's own does."""
    try:
        encoder = uc.URLEncoder(encoding=codec, errors="replace")
    except (LookupError, ValueError) as error:
        refusal = str(error)
    else:
        refusal = None
    if refusal:
        assert "encoding" in refusal or "ASCII as itself" in refusal
        return
    characters = [c for c in "a /%é°Жאกαあ火한" if c.encode(codec, "ignore").decode(codec) == c]
    for _ in range(20):
        text = "".join(rng.choices(characters, k=9))
        escaped = urllib.parse.quote(text.encode(codec), safe="!*'()")
        assert (encoder.encode(text), encoder.decode(escaped)) == (escaped, text)
    if codec not in ("euc_jp", "gbk", "gb2312", "shift_jis"):
        for byte in range(128, 256):
            assert encoder.decode(f"%{byte:X}") == urllib.parse.unquote(
                f"%{byte:X}", "cp949" if codec == "euc_kr" else codec
            )


def test_reading_and_writing_differ(uc):
    assert uc.decode("%A2%E3", encoding="gbk") == "€"
    with pytest.raises(UnicodeEncodeError):
        uc.encode("😀", encoding="gb2312")
    assert uc.encode("¥‾", encoding="shift_jis") == "%5C~"
    assert uc.parse.unquote("%87%8A", "shift_jis") == urllib.parse.unquote("%87%8A", "shift_jis")


def test_an_unknown_pair_leaves_the_rest_alone(uc):
    assert uc.decode("%85%9F%93%8C%8B%9E", encoding="cp932", errors="keep") == "%85%9F東京"
    assert uc.decode("%85%9F%93%8C%8B%9E", encoding="cp932", errors="replace") == "\ufffd東京"
    decoder = uc.URLEncoder(encoding="gb18030", errors="surrogateescape").incremental_decoder()
    assert decoder.decode("%A50/", final=True) == "\udca50/"


@pytest.mark.parametrize(
    "codec", ["cp1251", "koi8_r", "cp932", "cp949", "gb18030", "big5", "cp950", "johab"]
)
def test_every_character(uc, codec):
    everything = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10400), 0x10FFFF]))
    data = everything.encode(codec, "ignore")
    text, escaped = data.decode(codec), urllib.parse.quote(data, safe="!*'()")
    assert uc.decode(escaped, encoding=codec) == text
    pieces = [text[start : start + 9] for start in range(0, len(text), 9)]
    expected = [urllib.parse.quote(piece, "!*'()", codec) for piece in pieces]
    assert uc.encode_many(pieces, encoding=codec) == expected


@charsets
def test_protect_spares_trail_bytes(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding).replace("%", "")
        quoted = "".join(f"%{byte:02x}" for byte in text.encode(codec_of(encoding)))
        expected = text.replace("@", "%40").replace("1", "%31")
        assert uc.decode(quoted, encoding=encoding, protect="@1\\[0B") == expected


@charsets
def test_keep_escapes_spares_only_real_escapes(uc, rng, encoding):
    for _ in range(100):
        text = plain_text(rng, encoding).replace("%", "%41")
        quoted = uc.encode(text, encoding=encoding, keep_escapes=True)
        assert urllib.parse.unquote(quoted, codec_of(encoding)) == text.replace("%41", "A")


@pytest.mark.parametrize("padding", [0, 91, 92, 93, 94, 95, 96, 500])
def test_faults_in_shift_jis(uc, padding):
    head = "a" * padding
    text = head + "%83z%83%20%85%9f+%83"
    kept = uc.decode(text, encoding="shift_jis", errors="keep", plus=True)
    assert kept == head + "ホ%83 %85%9f %83"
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
