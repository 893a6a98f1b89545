"""The two promises of removal: no value of a named parameter survives, and nothing else changes."""

import fnmatch
import importlib

import pytest
import secrets_in_urls
from secrets_in_urls import PATTERNS, SECRET


def as_column(function, urls, *arguments, **options):
    """Through Arrow where it is installed, as only there do rows lie end to end."""
    if not importlib.util.find_spec("pyarrow"):
        return function(urls, *arguments, **options)
    return function(
        importlib.import_module("pyarrow").array(urls), *arguments, **options
    ).to_pylist()


# fmt: off
CASES = [
    ("/?a=1", "a", {}, "/"),
    ("/?a=1&&", "a", {}, "/"),
    ("/?", "a", {}, "/?"),
    ("/?&a=1&b", "a", {}, "/?&b"),
    ("/?b=%zz&a&c=%7e+", "a", {}, "/?b=%zz&c=%7e+"),
    ("/?a=1&a=2&b&", "a", {}, "/?b&"),
    ("/?A=1&%61=2&b", "a", {}, "/?b"),
    ("/?A=1&b", "a", {"ignore_case": False}, "/?A=1&b"),
    # Where the fields are.
    ("/?a=1#a=2", "a", {}, "/"),
    ("/#/route?a=1&b=2", "a", {}, "/#/route?b=2"),
    ("/#/route?a=1", "a", {}, "/#/route"),
    ("/#a", "a", {}, "/#a"),
    ("/?a=1#a=2", "a", {"fragment": False}, "/#a=2"),
    ("/cb#a=S&state=/x?b=1", "a", {}, "/cb#state=/x?b=1"),
    ("a=S&b=1", "a", {}, "b=1"),
    ("?a=1&b#a=2", "a", {"bare_query": True}, "?b"),
    ("?a=1", "a", {"bare_query": True}, ""),
    # Patterns.
    ("/?access_token=S&a=1", "*token*", {}, "/?a=1"),
    ("/?user_email=S&email_ok=1", "*_email", {}, "/?email_ok=1"),
    ("/?aba=1&abba=2&a=3", "ab*ba", {}, "/?aba=1&a=3"),
    ("/?a_id=1&b=2", "*", {"keep": "*_id"}, "/?a_id=1"),
    ("/?u[pw]=S&pw[]=S&u%5Bpw%5D=S&pws=1", "pw", {}, "/?pws=1"),
    ("/?id=1&id[secret]=S", "*", {"keep": "id"}, "/?id=1"),
    ("/?u[pw]=1&v[pw]=S", "pw", {"keep": "u[pw]"}, "/?u[pw]=1"),
    # Other separators.
    ("/?a=1&amp;t=S&amp;b=2", "t", {}, "/?a=1&amp;b=2"),
    ("/?t=S&amp;amp;b=2&amp%3Bt=S", "t", {}, "/?b=2"),
    ("/a;t=S/b?x=1;t=S", "t", {}, "/a/b?x=1"),
    ("/?t=S;still+S&a=1", "t", {}, "/?a=1"),
    ("/?x=1;t=S/S;y=2", "t", {}, "/?x=1;y=2"),
    ("/?t;t=S", "t", {}, "/"),
    # A URL inside a field.
    ("/?n=/a?t=S&b=1", "t", {}, "/?n=/a&b=1"),
    ("/?n=/a?t=S%26S%23S&b=1", "t", {}, "/?n=/a&b=1"),
    ("/?n=/a?x=1%26t=S", "t", {}, "/?n=/a?x=1"),
    ("/?n=/a?t%3DS%26b%3D1", "t", {}, "/?n=/a?b%3D1"),
    ("/?n=%2Fa%3Ft%3DS%26b%3D1%23top", "t", {}, "/?n=%2Fa%3Fb%3D1%23top"),
    ("/?n=%2Fa%3Fn%3D%252Fb%253ft%253dS%26c%3D1", "t", {}, "/?n=%2Fa%3Fn%3D%252Fb%26c%3D1"),
    ("/?n=%25252Fa%25253Ft%25253DS", "t", {}, "/?n=%25252Fa"),
    ("/?https%3A%2F%2Fa%3Ft%3DS", "t", {}, "/?https%3A%2F%2Fa"),
    ("/a;n=%3Ft%3DS/b", "t", {}, "/a;n=/b"),
    ("/?q=a%26t%3Db", "t", {}, "/?q=a%26t%3Db"),
    ("/?q=why????????????&t=S", "t", {}, "/?q=why????????????"),
    ("/a;v=1?n=/b?c=2&d=3", "*", {"keep": "n"}, "/a;v=1?n=/b?c=2"),
    ("/a;v=1;t=S?d=3", ["*", "t"], {}, "/a;v=1"),
    # Masks.
    ("/?t=S&a=1&t&t=", "t", {"mask": "REDACTED"}, "/?t=REDACTED&a=1&t&t=REDACTED"),
    ("/?t=S&a=1", "t", {"mask": ""}, "/?t=&a=1"),
    ("/;t=S?n=%2Fa%3Ft%3DS#t=S", "t", {"mask": "x"}, "/;t=x?n=%2Fa%3Ft%3Dx#t=x"),
    ("/?%2F%3Ft%3DS", "*", {"mask": "x"}, "/?%2F%3Ft%3Dx"),
    ("/?%83z=S&n=%3F%2583z%3DS", "ホ", {"encoding": "shift_jis"}, "/?n="),
]
# fmt: on


@pytest.mark.parametrize(("url", "names", "options", "expected"), CASES)
def test_rules(uc, url, names, options, expected):
    assert uc.remove_params(url, names, **options) == expected
    assert uc.remove_params(url.encode(), names, **options) == expected.encode()
    rows = as_column(uc.remove_params_many, [url, url, None] * 50, names, **options)
    assert rows == [expected, expected, None] * 50


@pytest.mark.parametrize("mask", [None, "", "x"])
def test_planted_secrets(uc, rng, mask):
    urls, expected = zip(*[secrets_in_urls.planted(rng, mask) for _ in range(600)], strict=True)
    assert SECRET not in "".join(expected)
    for url, cleaned in zip(urls, expected, strict=True):
        assert uc.remove_params(url, PATTERNS, mask=mask) == cleaned, url
    for given in (urls, expected):
        assert as_column(uc.remove_params_many, list(given), PATTERNS, mask=mask) == list(expected)


@pytest.mark.parametrize("mask", [None, "x"])
def test_any_text_only_loses_and_is_then_settled(uc, rng, mask):
    """The fallback, which the C extension has as its slow path, must agree too."""
    atoms = [*"??##&&&;;===/:[]tttab+%", "amp;", "%3F", "%26", "%3D", "%3B", "%23", "%2F", "%5B"]
    atoms += ["%253F", "%2526", "%253D", "%25253F", "t=", "&t=", "?t=", "x" * 50]
    call = importlib.import_module("urlcodec._base.call").removal_call
    fallback = importlib.import_module("urlcodec._backend.pure.call").PureCall
    for _ in range(40):
        names = rng.sample(["t", "*", "t*", "*b", "", "a b", "amp"], 2)
        options = {"mask": mask, "keep": rng.sample(["a", "tt"], rng.randint(0, 1))}
        options |= {name: rng.random() < 0.3 for name in ("bare_query", "fragment")}
        urls = ["".join(rng.choices(atoms, k=rng.randint(0, 16))) for _ in range(100)]
        cleaned = as_column(uc.remove_params_many, urls, names, **options)
        assert cleaned == fallback(call(names, **options)).convert_list(urls)
        assert uc.remove_params_many(cleaned, names, **options) == cleaned
        for url, result in zip(urls, cleaned, strict=True):
            rest = iter(url)
            assert mask or all(character in rest for character in result)


def test_wildcards(uc, rng):
    for _ in range(400):
        patterns = [
            "".join(rng.choices("ab*", k=rng.randint(1, 6))) for _ in range(rng.choice([1, 9]))
        ]
        names = ["".join(rng.choices("abA", k=rng.randint(1, 7))) for _ in range(12)]
        left = [n for n in names if not any(fnmatch.fnmatchcase(n.lower(), p) for p in patterns)]
        assert uc.remove_params("?z&" + "&".join(names), patterns, keep="z") == "&".join(
            ["?z", *left]
        )


@pytest.mark.parametrize("unit", ["?a=", "?t", "#a=", ";a=", "%3Fa%3D", "&a=%23", "?t;t=1&"])
def test_any_depth_of_nesting(uc, unit):
    """Were the time not linear, this would take hours."""
    start = "/" + unit * (20_000 if uc.kernel() == "python" else 200_000)
    assert SECRET not in uc.remove_params(start + "?t=" + SECRET, "t")
    assert uc.remove_params("?" + "a" * 100_000, "*a" * 50 + "*b") == "?" + "a" * 100_000


@pytest.mark.parametrize(
    ("mask", "error"), [("a&b", ValueError), ("[x]", ValueError), (0, TypeError)]
)
def test_bad_masks(uc, mask, error):
    with pytest.raises(error, match="mask"):
        uc.remove_params("?a=1", "a", mask=mask)
    with pytest.raises(TypeError, match="unknown option 'mask'"):
        uc.query_param("?a=1", "a", mask="x")
