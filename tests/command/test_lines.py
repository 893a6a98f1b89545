"""Lines: what stays escaped, and lines and files of any length."""

import oracle
import pytest
import samples

CONTROLS = "".join(map(chr, [*range(32), 127]))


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


def test_random_lines(run, rng):
    lines = [
        samples.url(rng)
        + rng.choice(["", '"', "%22"])
        + samples.escaped(rng).replace("\n", "")
        + "%5c."
        for _ in range(150)
    ]
    text = "".join(line + "\n" for line in lines)
    assert run("encode", text.encode())[1].decode().split("\n")[:-1] == list(
        map(oracle.encode, lines)
    )
    hidden = [f"%{byte:02X}" for byte in (0xC2, 0xE2)]
    lines = [line for line in lines if not any(escape in line.upper() for escape in hidden)]
    expected = [
        oracle.decode(start, errors="keep", protect=CONTROLS)
        + quote
        + oracle.decode(rest, errors="keep", protect=CONTROLS + '"\\')
        for start, quote, rest in (line.partition('"') for line in lines)
    ]
    assert run("decode", "\n".join(lines).encode())[1].decode().split("\n") == expected


def test_a_value_cannot_break_out_of_its_quotes(run, tmp_path):
    assert run("decode", b'%22 {"a":"%C3%A9%22%5cn"}\n%22')[1] == '" {"a":"é%22%5cn"}\n"'.encode()
    assert run("decode -f 1,3", b'%22\t"\t%22%41')[1] == b'"\t"\t%22A'
    assert run("decode --encoding shift_jis", b'"%83%5C%5C')[1] == '"ソ%5C'.encode()
    (tmp_path / "long").write_bytes(b'"' + b"%22" * 1_000_000 + b"\n%22")
    assert run(["decode", "-i", str(tmp_path / "long")])[1] == b'"' + b"%22" * 1_000_000 + b'\n"'


def test_a_large_file_goes_to_threads_and_keeps_its_order(compiled, run, tmp_path, monkeypatch):
    monkeypatch.setattr("urlcodec._base.threads.usable_cpus", lambda: 3)
    lines = [b"GET /%d?t=%d&pad=%s 200\n" % (n, n, b"x" * 200) for n in range(50_000)]
    (tmp_path / "log").write_bytes(b"".join([*lines, b"/?t=1 2\n", *lines]))
    status, out, err = run(["param", "t", "-i", str(tmp_path / "log")])
    assert (status, out) == (1, b"".join(b"%d\n" % n for n in range(50_000)))
    assert "line 50001, column 6" in err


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
