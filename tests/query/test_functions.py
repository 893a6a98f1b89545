"""The query functions on one URL."""

import inspect
import pickle
import sys

import oracle
import pytest
import samples
from oracle import outcome

URL = "/p?utm_source=a+b&id=7&tag=x&tag=y&Email=me%40example.org#top"


def test_examples(uc):
    assert uc.query_params(URL, ["page", "utm_source"]) == {"page": None, "utm_source": "a b"}
    assert list(uc.query_params(URL, iter(["tag", "id"])).items()) == [("tag", "x"), ("id", "7")]
    assert uc.query_pairs("?a=1&&b&a=&=c") == [("a", "1"), ("b", ""), ("a", ""), ("", "c")]
    assert uc.query_pairs(b"?%FF=%FE") == [(b"\xff", b"\xfe")]
    assert uc.remove_params(URL, ["utm_*", "email"]) == "/p?id=7&tag=x&tag=y#top"
    assert uc.remove_params(URL.encode(), "*", keep=["id"]) == b"/p?id=7#top"


@pytest.mark.parametrize(
    ("url", "options", "expected"),
    [
        ("?a=1+2", {"plus": False}, "1+2"),
        ("?a=%2f%41", {"protect": "/"}, "%2fA"),
        ("?A=1&a=2", {"ignore_case": True}, "1"),
        ("?b#a=1", {"fragment": True}, "1"),
        ("?a=1#a=2", {"fragment": True}, "1"),
        ("#a=1?b", {"fragment": True}, "1?b"),
        ("#b?a=1", {"fragment": True}, "1"),
        ("b=1&a=2#3", {}, "2#3"),
        ("b:c=1&a=2", {}, None),
        ("b" * 70 + "=/&a=2", {}, "2"),
        ("?a=1", {"bare_query": True}, "1"),
        ("??a=1", {"bare_query": True}, None),
    ],
)
def test_options(uc, url, options, expected):
    assert uc.query_param(url, "a", **options) == expected


@pytest.mark.parametrize("make", [samples.url, samples.plain_url])
def test_random_calls(uc, rng, make):
    for _ in range(1500):
        function, args, options = samples.query_call(rng)
        url = make(rng) + "\ud800" * (rng.random() < 0.05)
        url = samples.without_nesting(url, options) if function == "remove_params" else url
        expected = outcome(getattr(oracle, function), url, *args, **options)
        assert outcome(getattr(uc, function), url, *args, **options) == expected, (
            url,
            args,
            options,
        )


def test_bytes_agree_with_text(uc, rng):
    for _ in range(300):
        url = samples.without_nesting(samples.plain_url(rng))
        pairs = [(name.encode(), value.encode()) for name, value in oracle.query_pairs(url)]
        assert uc.query_pairs(url.encode()) == pairs
        assert uc.query_param(url.encode(), "é") == dict(reversed(pairs)).get("é".encode())
        assert uc.remove_params(url.encode(), [b"a*"]) == oracle.remove_params(url, "a*").encode()


def test_names_of_the_other_kind(uc):
    assert uc.query_param(b"?%83z=1", "ホ", encoding="shift_jis") == b"1"
    assert uc.query_param("?%83z=1", b"\x83z", encoding="shift_jis") == "1"
    assert uc.query_params(b"?=1", ["ホ"], encoding="latin-1") == {"ホ": None}


def test_many_names_and_long_urls(uc):
    fields = {f"name{number}": f"é{number}" * 9 for number in range(3000)}
    url = "/?" + "&".join(f"{name}={value}" for name, value in fields.items())
    assert uc.query_params(url, list(fields)) == fields
    assert uc.query_pairs(url) == list(fields.items())
    assert uc.remove_params(url, list(fields)[1:]) == "/?name0=" + "é0" * 9
    assert uc.query_param("?a=" + "é%41" * 9000, "a") == "éA" * 9000
    assert outcome(uc.query_param, "?a=" + "é" * 9000 + "%", "a", errors="strict") == (
        "DecodeError",
        9003,
    )


@pytest.mark.parametrize(
    ("names", "options", "error", "why"),
    [
        ("a", {}, TypeError, "query_param"),
        (["a", "a"], {}, ValueError, "twice"),
        (["a", b"a"], {}, ValueError, "twice"),
        (["a", "A"], {"ignore_case": True}, ValueError, "twice"),
        ([], {}, ValueError, "query_pairs"),
        (["a", 1], {}, TypeError, "name must be"),
        (None, {}, TypeError, "names"),
        (["a"], {"safe": "/"}, TypeError, "unknown option"),
        (["a"], {"errors": "nonesuch"}, LookupError, "nonesuch"),
    ],
)
def test_bad_calls(uc, names, options, error, why):
    with pytest.raises(error, match=why):
        uc.query_params("?a=1", names, **options)
    with pytest.raises(error, match=why):
        uc.query_params_many(["?a=1"], names, **options)


@pytest.mark.parametrize(
    "name", ["query_param", "query_params", "query_pairs", "remove_params", "sort_params"]
)
def test_introspection(uc, name):
    function = getattr(uc, name)
    assert next(iter(inspect.signature(function).parameters)) == "url"
    assert pickle.loads(pickle.dumps(function)) is function


def test_single_calls_run_no_python_frame(compiled):
    def calls(name):
        compiled.query_param(URL, name), compiled.query_param(URL, name, plus=False)
        compiled.query_params(URL, [name, "id"], ignore_case=True), compiled.query_pairs(URL)
        compiled.remove_params(URL, [name], keep="id"), compiled.query_pairs(URL, encoding="gbk")

    calls("é")
    frames = []
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame.f_code.co_name))
    try:
        calls("é")
    finally:
        sys.setprofile(None)
    assert frames == ["calls"]


@pytest.mark.parametrize("ignore_case", [False, True])
def test_any_number_of_names_that_look_alike(uc, rng, ignore_case):
    names = [f"k{number:03}x" for number in range(300)] + ["", "k", "é", "k" * 70, "k" * 71]
    for count in (7, 8, 9, 100):
        fields = [rng.choice([name, name.upper()]) + "=1" for name in rng.sample(names, 150)]
        url, wanted = "?" + "&".join(fields), rng.sample(names, count - 3) + names[-3:]
        wanted = list(dict.fromkeys(wanted))
        for function, given in (
            ("query_params", wanted),
            ("remove_params", [name[:-1] + "*" if len(name) > 1 else name for name in wanted]),
        ):
            expected = getattr(oracle, function)(url, given, ignore_case=ignore_case)
            assert getattr(uc, function)(url, given, ignore_case=ignore_case) == expected


def test_a_list_of_names_that_changes_between_calls(uc):
    names = ["a", "z"]
    for first in "abc":
        names[0] = first
        assert uc.remove_params("?a&b&c", names) == oracle.remove_params("?a&b&c", first)
