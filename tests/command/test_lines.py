"""Lines: where their URLs are, what stays escaped, and lines of any length."""

import re

import oracle
import pytest
import samples

LOG = (
    '192.0.2.1 - - [02/Jan/2027:10:00:00 +0000] "{}" 200 51 "{}" "Bot (+http://b.test/?q=0)"'.format
)
ALB = 'https 2027-01-02T10:00:00Z app/x 192.0.2.1:1 200 "{}" "curl/8" - "-" "{}"'.format
REFERRER = "https://app.test/?a=1&q=2"
CONTROLS = "".join(map(chr, [*range(32), 127]))


@pytest.mark.parametrize(
    ("line", "value", "cleaned"),
    [
        (LOG("GET /?q=news HTTP/1.1", REFERRER), "news", LOG("GET / HTTP/1.1", REFERRER[:-4])),
        (LOG("GET /about HTTP/2.0", REFERRER), "", LOG("GET /about HTTP/2.0", REFERRER[:-4])),
        (LOG("GET /?q=a b&r HTTP/1.1", "-"), "a b", LOG("GET /?r HTTP/1.1", "-")),
        (LOG('GET /?q=a\\"b HTTP/1.1', "x.test/#q=1"), 'a\\"b', LOG("GET / HTTP/1.1", "x.test/")),
        (LOG("GET /?q=old", "-"), "old", LOG("GET /", "-")),
        (LOG("-", REFERRER), "", LOG("-", REFERRER[:-4])),
        (LOG("\\x16\\x03", REFERRER), "", LOG("\\x16\\x03", REFERRER[:-4])),
        (
            ALB("GET https://a.test:443/?q=1 HTTP/1.1", "/?q=2"),
            "1",
            ALB("GET https://a.test:443/ HTTP/1.1", "/"),
        ),
        (ALB("- http://a.test:80- -", REFERRER), "", ALB("- http://a.test:80- -", REFERRER[:-4])),
        ('a\t"GET /?q=cut', "cut", 'a\t"GET /'),
        ("GET /?q=7 HTTP/1.1", "7", "GET / HTTP/1.1"),
        ("GET /?q=7 HTTP/1.1 200", "7", "GET / HTTP/1.1 200"),
        ("/find?q=two words", "two words", "/find"),
        ('/find?q="GET it" HTTP/1.1', '"GET it" HTTP/1.1', "/find"),
    ],
)
def test_a_value_ends_with_its_url(run, line, value, cleaned):
    assert run("param q", f"{line}\n".encode()) == (0, f"{value}\n".encode(), "")
    assert run("remove q", f"{line}\r\n".encode()) == (0, f"{cleaned}\r\n".encode(), "")


@pytest.mark.parametrize(
    ("encoding", "escaped"),
    [
        ("utf-8", "%09%1b%7F%C2%9B%c2%85%E2%80%A8%E2%80%A9"),
        ("latin-1", "%9B%85%0A"),
        ("cp932", "%80%0D"),
        ("gb18030", "%810%815%816%A65"),
        ("euc_jis_2004", "%1B%0A"),
        ("iso2022_jp", "%1B[31m%0A"),
    ],
)
def test_controls_stay_escaped(run, encoding, escaped):
    line = f"?q=%41{escaped}\n".encode()
    assert run(["decode", "--encoding", encoding], line)[1] == f"?q=A{escaped}\n".encode()
    assert run(["param", "q", "--encoding", encoding], line)[1] == f"A{escaped}\n".encode()


@pytest.mark.parametrize("encoding", ["iso2022_jp", "euc_kr", "gb18030", "utf-8"])
@pytest.mark.parametrize("errors", ["keep", "replace", "ignore"])
def test_no_line_affects_the_next(run, encoding, errors):
    for first in (b"%1B%24BF%7C", b"a%A4%D4", b"%81%30", b"%E2%82"):
        out = run(["decode", "--encoding", encoding, "--errors", errors], first + b"\n10%21\nb\n")[
            1
        ]
        assert out.split(b"\n")[1:] == [b"10!", b"b", b""]


def test_random_logs(run, rng):
    urls = [
        re.sub('[ "]', "", rng.choice([samples.url, samples.plain_url])(rng)) for _ in range(150)
    ]
    log = "".join(LOG(f"GET {url} HTTP/1.1", url) + "\n" for url in urls)

    def lines(arguments):
        return run(arguments, log.encode())[1].decode().split("\n")[:-1]

    found = [oracle.query_params(url, "ab", protect=CONTROLS).values() for url in urls]
    assert lines("param a -n b") == ["\t".join(v or "" for v in values) for values in found]
    cleaned = [oracle.remove_params(url, "a*") for url in urls]
    assert lines("remove a*") == [LOG(f"GET {url} HTTP/1.1", url) for url in cleaned]
    assert lines("decode") == oracle.decode(log, errors="keep", protect=CONTROLS).split("\n")[:-1]
    assert lines("encode") == [oracle.encode(line) for line in log.split("\n")[:-1]]


@pytest.mark.parametrize("end", [b"\r\nb%21 \n", b"\r", b""])
def test_a_line_too_long_to_hold(run, tmp_path, end):
    path = tmp_path / "long"
    path.write_bytes(b"a%21\n" + "é%C3%A9%0A".encode() * 150_000 + end)
    decoded = b"a!\n" + "éé%0A".encode() * 150_000 + end.replace(b"%21", b"!")
    assert run(["decode", "-i", str(path)]) == (0, decoded, "")
    tail = {b"\r\nb%21 \n": b"\r\nb%2521%20\n", b"\r": b"%0D", b"": b""}[end]
    assert (
        run(["encode", "-i", str(path)])[1]
        == b"a%2521\n" + b"%C3%A9%25C3%25A9%250A" * 150_000 + tail
    )


def test_places_far_into_a_file(run, tmp_path):
    path = tmp_path / "log"
    for length in (1, 2_000_000):
        path.write_bytes(b"a%21\n" * 100_000 + b"x" * length + b"\n" + b"y" * length + b"%\n")
        message = run(["decode", "--errors", "strict", "-i", str(path)])[2]
        assert f"line 100002, column {length + 1}:" in message
