"""Where the URLs of a line are. Lines are templates, filled with URLs and with their cleaned twins."""

import importlib
import json

import oracle
import pytest
import samples
import secrets_in_urls
from secrets_in_urls import PATTERNS

HEAD = "192.0.2.1 - - [02/Jan/2027:10:00:00 +0000]"
COMBINED = f'{HEAD} "GET URL HTTP/1.1" 200 5 "REF" "Bot (X11; rv:1; +http://b.test/?b=1)"'
TEMPLATES = {
    "combined": COMBINED,
    "host before request": f'{HEAD} "a.test" "PROPFIND URL HTTP/1.1" 200 5',
    "HTTP/0.9": f'{HEAD} "GET URL" 200 5 "REF" "via HTTP/2"',
    "load balancer": 'https 2027-01-02T10:00:00Z app/x 200 "GET https://a.test:443URL HTTP/1.1" "curl/8" "REF"',
    "JSON": '{"level":"info","uri":"URL","referer":"REF","status":200}',
    "JSON with spaces": '{"method": "GET", "path": "/p", "url": "URL", "note": "over HTTP/2"}',
    "JSON, referrer first": '{"headers":{"Referer":["REF"]},"msg":"HTTP request","uri":"URL"}',
    "JSON message": '{"msg":"GET URL","note":"over HTTP/2"}',
    "JSON with a line end": '{"log":"failed:\\nURL\\nTraceback\\n","referer":"REF"}',
    "combined inside JSON": json.dumps({"log": COMBINED + "\n"}),
    "logfmt": 'at=info msg="HTTP request" referrer=REF path=URL status=200',
    "pairs with bars": "method=GET|uri=URL|status=200",
    "HAProxy": '192.0.2.1:1 [04/Jan/2027:10:00:00.1] fe be/s 200 49 {REF|Agent} {a.test|REF} "GET URL HTTP/1.1"',
    "Squid": "1799075707.550 19 192.0.2.1 TCP_MISS/200 254 GET http://a.testURL - HIER_DIRECT/192.0.2.2 text/plain",
    "Rails": 'Started GET "URL" for 192.0.2.1 at 2027-01-04 10:00:00 +0000',
    "Express": "GET URL 200 5 - 1.2 ms",
    "request line": "GET URL HTTP/1.1",
    "Python logging": "INFO:root:URL",
    "exception": "HTTPError('404 for url', 'https://a.testURL', retries=3)",
    "brackets": "can't fetch (see URL) or <REF> [from REF]",
    "tabs": "7\tURL\tREF\t200",
    "commas": "04/Jan/2027,URL,200,REF",
    "list": "https://a.testURL",
}
SPELLINGS = {
    "plain": {},
    "as Go": {"&": "\\u0026"},
    "as PHP": {"/": "\\/"},
    "JSON in JSON": {"&": "\\\\u0026", "=": "\\\\u003d"},
}


def filled(template, url, referrer, spelling):
    table = str.maketrans(SPELLINGS[spelling])
    return template.replace("URL", url.translate(table)).replace("REF", referrer.translate(table))


def lines_of(run, arguments, lines):
    status, out, _ = run(arguments, "".join(line + "\n" for line in lines).encode())
    assert status == 0
    return out.decode().split("\n")[:-1]


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", TEMPLATES)
def test_templates(run, rng, name, spelling):
    template = TEMPLATES[name]
    for mask in (None, "x"):
        # Of each, the URL as it is, and cleaned.
        urls = [secrets_in_urls.planted(rng, mask, 1, is_inner=True) for _ in range(3)]
        urls.append(("/a_(b)?x[]=1&token=S", "/a_(b)?x[]=1" + "&token=x" * bool(mask)))
        given, cleaned = (
            [filled(template, url[side], "https://r.test" + url[side], spelling) for url in urls]
            for side in (0, 1)
        )
        flags = ["--mask", mask] if mask else []
        assert lines_of(run, ["remove", PATTERNS[0], "-n", *PATTERNS[1:], *flags], given) == cleaned
    lines = [
        filled(template, url, "https://r.test/?q=R", spelling) for url in ("/a?x=1&q=a/b+c&y", "/a")
    ]
    assert lines_of(run, "param q", lines) == ["a/b c", ""]


@pytest.mark.parametrize(
    ("line", "value", "cleaned"),
    [
        (
            f'{HEAD} "GET /?a="x"&t=S S HTTP/1.1" 400 0',
            "S S",
            f'{HEAD} "GET /?a="x" HTTP/1.1" 400 0',
        ),
        (
            f'{HEAD} "GET /my file?t=S\\"S HTTP/1.1" 400 0',
            'S\\"S',
            f'{HEAD} "GET /my file HTTP/1.1" 400 0',
        ),
        (f'{HEAD} "-" 400 0 "https://r.test/?t=R"', "", f'{HEAD} "-" 400 0 "https://r.test/"'),
        ('a\t"GET /?t=cut', "cut", 'a\t"GET /'),
        ("/?t=S S S&a=1", "S S S", "/?a=1"),
        ("/?t=S&a=1 200", "S", "/?a=1 200"),
        ("/?t=S  ", "S", "/  "),
        ("GET /?t=S 200 /?a=1&b=2", "S", "GET / 200 /?a=1&b=2"),
        ('{"uri":"/?t=S}S]\\\\","a":1}', "S}S]\\\\", '{"uri":"/","a":1}'),
        ('{"uri":"/?a=\\"x\\"&t=S"}', "", '{"uri":"/?a=\\"x\\"&t="}'),
        ("7;/a?b=1&t=S", "S", "7;/a?b=1"),
        # Bare queries.
        ("a=1&t=S", "S", "a=1"),
        ("10:00:00 GET /a t=S 443 -", "", "10:00:00 GET /a t= 443 -"),
        ('{"args":"a=1&t=S"}', "", '{"args":"a=1"}'),
        ("x args=t=S&a=1 INFO:root:t=S f(t=S) u=1,t=S", "", "x args=a=1 INFO:root:t= f(t=) u=1,t="),
        ("x u[t]=S t=/S?S a=%3Ft%3DS,b=1", "", "x u[t]= t= a=,b=1"),
    ],
)
def test_edges(run, line, value, cleaned):
    assert lines_of(run, "param t", [line]) == [value]
    assert run("remove t", f"{line}\r\n".encode())[:2] == (0, f"{cleaned}\r\n".encode())


def test_what_is_no_url_is_spared(run):
    line = "at=info path=/a?id=1&b=2 why?not t=S text/html;v=1"
    assert lines_of(run, "remove * --keep id", [line]) == [line.replace("&b=2", "")]
    assert lines_of(run, "remove t -n b --no-bare-query", [line]) == [line.replace("&b=2", "")]


def test_random_requests(run, rng):
    urls = ["/" + samples.without_nesting("/" + samples.url(rng)) for _ in range(150)]
    lines = [f'{HEAD} "GET {url} HTTP/1.1" 200' for url in urls]
    controls = "".join(map(chr, range(32)))
    found = [oracle.query_params(url, "ab", protect=controls).values() for url in urls]
    assert lines_of(run, "param a -n b", lines) == [
        "\t".join(v or "" for v in row) for row in found
    ]
    cleaned = [f'{HEAD} "GET {oracle.remove_params(url, "a*")} HTTP/1.1" 200' for url in urls]
    assert lines_of(run, "remove a*", lines) == cleaned


@pytest.mark.parametrize(
    "arguments",
    ["param t", "remove t", "remove * --mask x", "remove t --no-bare-query", "decode", "decode -f 2",
     "param t -n a -f 1,2", "remove t --bare-query", "param t --fragment --bytes", "param t --whole"],
)  # fmt: skip
def test_any_text_as_the_fallback(compiled, rng, arguments):
    atoms = [
        *'  \t""\'()<>[]{},|:;??#&==//\\at1é',
        "GET ",
        '"GET /',
        " HTTP/1.1",
        "t=",
        "?t=",
        "&t=",
    ]
    atoms += [
        "http://",
        "\\u0026",
        "\\n",
        "%22",
        "%3Ft%3D",
        "referer",
        "200 5 ",
        "x" * 60,
        "PUT",
        "\udce9",
    ]
    job = (
        importlib.import_module("urlcodec._command.arguments")
        .parse_arguments(arguments.split())
        .job
    )
    block = importlib.import_module("urlcodec._base.lines").Block

    def outcome(backend, data):
        try:
            return importlib.import_module(f"urlcodec._backend.{backend}").convert_lines(
                job, block(data)
            )
        except ValueError as error:
            return type(error), error.start

    for _ in range(3000):
        data = "".join(rng.choices(atoms, k=rng.randint(1, 18))).encode("utf-8", "surrogateescape")
        assert outcome("native", data) == outcome("pure", data), data


@pytest.mark.parametrize(
    "unit", ["a=", "a=1,", '"GET /', "/?a ", "(", "/?a) ", "\\", "' ?'", "[a", "GET  "]
)
def test_long_lines_take_linear_time(uc, unit):
    """Were it not so, this would take hours."""
    parse = importlib.import_module("urlcodec._command.arguments").parse_arguments
    backend = importlib.import_module("urlcodec._backend").backend
    start = b"x " + unit.encode() * (10_000 if uc.kernel() == "python" else 300_000)
    block = importlib.import_module("urlcodec._base.lines").Block(start + b"=1\t/?t=S")
    assert backend.convert_lines(parse(["remove", "t"]).job, block).output == start + b"=1\t/"
    assert backend.convert_lines(parse(["param", "z"]).job, block).output == b"\n"
