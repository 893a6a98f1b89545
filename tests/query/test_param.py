import oracle
import pytest
import samples
from oracle import outcome


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/p?a=1+2%2B&a=3", "1 2+"),
        ("/p?b=%&%61=x=y#a=2", "x=y"),
        ("/p?a", ""),
        ("/p?a=&a=1", ""),
        ("/p?a=100%", "100%"),
        ("/p?a=1;b=2?c", "1;b=2?c"),
        ("/p?aa=1&ba=2&b=a", None),
        ("/p#x?a=1", None),
        ("/p?b=1#&a=1", None),
        ("a=1", "1"),
        ("/a=1", None),
        ("", None),
    ],
)
def test_rules(uc, url, expected):
    assert uc.query_param(url, "a") == expected
    as_bytes = None if expected is None else expected.encode()
    assert (
        uc.query_param(url.encode(), "a")
        == uc.query_param(bytearray(url.encode()), b"a")
        == as_bytes
    )


@pytest.mark.parametrize("name", ["a", "a b", "é", "", "%", "%FF", "&", "#", "?a", " "])
@pytest.mark.parametrize("bare_query", [False, True])
@pytest.mark.parametrize("errors", ["keep", "replace", "strict"])
def test_random_urls(uc, rng, name, bare_query, errors):
    options = {"bare_query": bare_query, "errors": errors}
    for _ in range(300):
        url = samples.url(rng)
        got = outcome(uc.query_param, url, name, **options)
        expected = outcome(oracle.query_param, url, name, **options)
        assert got == expected, url


def test_field_at_every_place(uc):
    for size in range(140):
        filler = "x" * size
        urls = [
            f"{filler}?a=1",
            f"?{filler}&a=1",
            f"?a={filler}&b",
            f"?{filler}#&a=1",
            f"?{filler}&",
        ]
        assert uc.query_param_many(urls, "a") == ["1", "1", filler, None, None]


def test_fields_that_start_alike_at_every_length(uc):
    """The scanner passes over fields by their first byte, and must still find the others' ends."""
    for length in range(200):
        pad = "q" * length
        url = f"/?x{pad}=q&q{pad}x=1&+{pad}&y={pad}&%71={pad}&z=q&q=late"
        assert uc.query_params(url, ["q", f"q{pad}x"]) == {"q": pad, f"q{pad}x": "1"}


def test_errors(uc):
    for errors in ("strict", "null"):
        assert outcome(uc.query_param, "/é?b=%&a=1%", "a", errors=errors) == ("DecodeError", 10)
    urls = ["?a=%", "?a=\ud800", None, "?a=1"]
    assert uc.query_param_many(urls, "a", errors="null") == [None, "\ud800", None, "1"]
    with pytest.raises(TypeError, match="query_param_many"):
        uc.query_param(urls, "a")
    with pytest.raises(TypeError, match="query_params"):
        uc.query_param("?a", ["a", "b"])
    with pytest.raises(TypeError, match="name"):
        uc.query_param("?a", None)


def test_other_character_sets(uc):
    assert uc.query_param("?%83z=%83%40", "ホ", encoding="shift_jis") == "ァ"
    assert uc.query_param("?a=1", "ホ", encoding="latin-1") is None
