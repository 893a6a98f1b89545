"""What DecodeError says and holds."""

import codecs
import io
import pickle

import pytest

WAY_OUT = '; pass errors="keep" to leave it as written'


@pytest.mark.parametrize(
    ("src", "message"),
    [
        ("token=s3cret%zq9", "position 12: '%' is not followed by two hex digits"),
        (b"token=s3cret%", "position 12: '%' is not followed by two hex digits"),
        ("s3cret%e2%82%41", "position 6: '%e2%82' is not valid utf-8"),
        ("%41%FF%", "position 3: '%FF' is not valid utf-8"),
        ("\ud800é%C3é", "position 2: '%C3' is not valid utf-8"),
    ],
)
def test_message_has_the_cause_and_no_more_of_the_input(uc, src, message):
    with pytest.raises(uc.DecodeError) as caught:
        uc.decode(src)
    error = caught.value
    assert (str(error), error.row) == (message + WAY_OUT, None)
    assert "s3cret" not in repr(error) + repr(error.__context__) + repr(error.__cause__)


def test_pickle(uc):
    with pytest.raises(ValueError, match=r"^row 1, position 2: ") as caught:
        uc.decode_many(["a", "ab%"])
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (type(twin), twin.row, twin.position) == (uc.DecodeError, 1, 2)
    assert str(twin) == str(caught.value)


@pytest.mark.parametrize("errors", ["strict", "keep", "null", "replace", "ignore", "namereplace"])
def test_encoding_never_loses_a_character(uc, errors):
    for options in ({}, {"encoding": "latin-1"}, {"encoding": "iso2022_jp", "keep_escapes": True}):
        with pytest.raises(UnicodeEncodeError) as caught:
            uc.encode("%41a\udc80", errors=errors, **options)
        assert caught.value.start == 4


def test_lossless_handlers(uc):
    assert uc.encode("\udcff", errors="surrogateescape") == "%FF"
    assert uc.encode("\ud800", errors="surrogatepass") == "%ED%A0%80"
    assert uc.decode("%ED%A0%80", errors="surrogatepass") == "\ud800"


def test_registered_handler(uc):
    def count(error):
        if error.object[error.start] == 0xFE:
            raise KeyError("from the handler")
        return f"<{error.end - error.start}>", error.end

    codecs.register_error("test.count", count)
    assert uc.decode("%E2%82é%FF%", errors="test.count") == "<2>é<1>%"
    with pytest.raises(KeyError, match="from the handler"):
        uc.decode("%FE", errors="test.count")


def leaks(error):
    chain = [error, error.__context__, error.__cause__]
    return "s3cret" in repr([(each, each.args, vars(each)) for each in chain if each])


@pytest.mark.parametrize(
    "call",
    [
        lambda uc: uc.encode("s3cret\udc80"),
        lambda uc: uc.encode("s3cret€", encoding="latin-1"),
        lambda uc: uc.encode("s3cret%41€", encoding="iso2022_jp", keep_escapes=True),
        lambda uc: uc.encode(list("s3cret\udc80")),
        lambda uc: uc.COMPONENT.encode("s3cret\udc80" * 9000, 0, 7),
        lambda uc: uc.encode_many(["s3cret€"], encoding="shift_jis"),
        lambda uc: uc.decode("s3cret%FF", errors="surrogatepass"),
        lambda uc: uc.decode("s3cret%85%9F", errors="surrogatepass", encoding="cp932"),
        lambda uc: uc.decode("s3cret%FF%", encoding="iso2022_jp"),
        lambda uc: uc.query_pairs("?s3cret=s3cret%FF", errors="surrogatepass"),
        lambda uc: uc.COMPONENT.encode_stream(io.StringIO("s3cret\udc80"), io.StringIO()),
        lambda uc: uc.URLEncoder(encoding="euc_jis_2004").incremental_encoder().encode("s3cret😀"),
    ],
)
def test_no_error_holds_the_input(uc, call):
    with pytest.raises(ValueError) as caught:  # noqa: PT011
        call(uc)
    assert not leaks(caught.value)
    assert "s3cret" not in str(pickle.loads(pickle.dumps(caught.value)))
