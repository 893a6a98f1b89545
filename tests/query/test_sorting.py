"""sort_params on one URL. test_functions.py and test_many.py try it on random ones."""

import oracle
import pytest


@pytest.mark.parametrize(
    ("url", "options", "expected"),
    [
        ("/p?b=x+y&a=%7e&b=(1)&&c#top", {}, "/p?a=~&b=x%20y&b=%281%29&c=#top"),
        ("/é?z=%e9&y=100%&é=a=b#b=1&a", {}, "/é?%C3%A9=a%3Db&y=100%25&z=%E9#b=1&a"),
        ("/?a-=1&a=2&a.=3&A&=&=4", {}, "/?=&=4&A=&a=2&a-=1&a.=3"),
        ("/?b=%&41&a=%4&1", {}, "/?1=&41=&a=%254&b=%25"),
        ("/?&", {}, "/"),
        ("/?#?b&a", {}, "/#?b&a"),
        ("b=1&a=#", {}, "a=%23&b=1"),
        ("?b&a", {"bare_query": True}, "?a=&b="),
        ("?a=+ ", {"plus": False}, "?a=%2B%20"),
    ],
)
def test_rules(uc, url, options, expected):
    assert uc.sort_params(url, **options) == uc.sort_params(expected, **options) == expected
    assert uc.sort_params(url.encode(), **options) == expected.encode()


@pytest.mark.parametrize("count", [24, 25, 3000])
def test_fields_of_one_name_keep_their_order(uc, rng, count):
    names = ["", "a", "the_same_start", "the_same_start_too", "the_same_stars", "the_same"]
    url = "?" + "&".join(rng.choice(names) + "=" + rng.choice(["", str(n)]) for n in range(count))
    assert uc.sort_params(url) == oracle.sort_params(url)


def test_it_takes_no_other_option(uc):
    with pytest.raises(TypeError, match="choose from bare_query, plus"):
        uc.sort_params("?a", fragment=True)
