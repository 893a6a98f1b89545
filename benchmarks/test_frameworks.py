"""A whole request, with urlcodec.parse.install() and without"""

import random
from urllib.parse import urlencode

import applications
import inputs
import pytest
from contenders import loop

import urlcodec.parse


def form(rng):
    return urlencode([(f"field{number}", inputs.field(rng)) for number in range(20)]).encode()


# The method, the path, the query and the body.
REQUESTS = {
    "a query of 3 fields": lambda rng: (
        "GET",
        "/query",
        f"q={inputs.word(rng)}+x&page=2&sort=new",
        b"",
    ),
    "a form of 20 fields": lambda rng: ("POST", "/form", "", form(rng)),
    "a page of 50 links": lambda rng: ("GET", "/links", "", b""),
}


@pytest.mark.parametrize("contender", ["urlcodec", "urllib"])
@pytest.mark.parametrize("kind", REQUESTS)
@pytest.mark.parametrize("framework", ["Flask", "Django", "FastAPI"])
def test_request(measure, request, framework, kind, contender):
    send, rng = getattr(applications, framework.lower())(), random.Random(0)
    requests = [REQUESTS[kind](rng) for _ in range(30)]
    expected = send(*requests[-1])
    if contender == "urlcodec":
        request.addfinalizer(urlcodec.parse.uninstall)
        urlcodec.parse.install()
    job = loop("send(*x)", requests, send=send)
    body = measure(f"{framework}: {kind}", contender, job, per=len(requests), unit="request")
    assert body == expected
    assert body in (b"3", b"20") or body.count(b"Caf%C3%A9") >= 50
