"""The urlcodec command, in this process for speed, and as a child for pipes and signals."""

import importlib
import io
import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "urlcodec"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.fixture(params=[io.BytesIO, Trickle])
def run(request, uc, monkeypatch, capfdbinary):
    def run(arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(request.param(stdin)))
        words = arguments.split() if isinstance(arguments, str) else arguments
        try:
            status = importlib.import_module("urlcodec._command").main(words)
        except SystemExit as stop:
            status = stop.code
        out, err = capfdbinary.readouterr()
        return status, out, err.decode()

    return run


@pytest.mark.parametrize(
    ("arguments", "stdin", "stdout"),
    [
        (["encode", "a b/é", "x\ny"], b"", b"a%20b%2F%C3%A9\nx%0Ay\n"),
        (["encode", "a b", "--preset", "FORM", "~", "--", "-x"], b"", b"a+b\n%7E\n-x\n"),
        ("decode a%0Ab 100%", b"", b"a\nb\n100%\n"),
        ("decode --whole a%20b", b"", b"a b"),
        ("param q --bare-query q=a+b r=1", b"", b"a b\n\n"),
        ("encode", b"", b""),
        ("encode", b"\xef\xbb\xbfa b\r\n\nc\rd\r\r\ne\r", b"a%20b\r\n\nc%0Dd%0D\r\ne%0D"),
        ("encode --keep-escapes --safe /", b"%0D\n/%\n", b"%0D\n/%25\n"),
        ("encode --whole", b"a\r\n", b"a%0D%0A"),
        ("encode --bytes", b"\xef\xbb\xbf\xff\r\n", b"%EF%BB%BF%FF\r\n"),
        ("encode --input-encoding utf-16", "é\r\n".encode("utf-16"), b"%C3%A9\r\n"),
        ("encode --encoding shift_jis", "ホ\n".encode(), b"%83z\n"),
        ("decode", b"%0a%0D%1B%7F%00%09%C3%A9%FF%\r\n", "%0a%0D%1B%7F%00\té%FF%\r\n".encode()),
        ("decode --whole", b"%0A%1B\n", b"\n\x1b\n"),
        ("decode --bytes --plus", b"\xff+%FE%0A\n", b"\xff \xfe%0A\n"),
        ("param q", b"?q=a+b%0A\r\n\n?r=1\n?q=%\n?q=z", b"a b%0A\r\n\n\n%\nz"),
        ("param q --bytes", b"?q=%FF\n?r", b"\xff\n\n"),
        ("param q --whole", b"?q=a\nb%0A", b"a\nb\n"),
        ("param q --errors null", b"?q=%\n?q=1\n", b"\n1\n"),
    ],
)
def test_output(run, arguments, stdin, stdout):
    assert run(arguments, stdin) == (0, stdout, "")


@pytest.mark.parametrize(
    ("arguments", "stdin", "stdout", "message"),
    [
        ("decode --errors strict", b"%41\nb%FFc", b"A\nb", "line 2, column 2: '%FF' is not valid"),
        ("decode --errors strict a b%", b"", b"a\n", "argument 2, column 2: '%' is not followed"),
        ("param q --errors strict", b"?q=1\r\n?q=%\n", b"1\r\n", "line 2, column 4: '%'"),
        ("param q --errors strict", b"?q=%", b"", "line 1, column 4: '%'"),
        ("encode", b"a\nb\xe9c\n", b"a\nb", "line 2, column 2: the input is not utf-8"),
        ("param q", b"?q=1\r?q=2\r", b"", "CR alone"),
        ("encode", b"\xef\xbb", b"", "--input-encoding"),
        ("decode", "a".encode("utf-16"), b"", "line 1, column 1: the input is not utf-8"),
        ("encode --encoding latin-1", "a\n €".encode(), b"a\n%20", "line 2, column 2: latin-1"),
        ("decode --errors surrogateescape", b"a%FF", b"a", "--bytes"),
        ("decode --input no-such-file", b"", b"", "cannot read no-such-file: No such file"),
    ],
)
def test_bad_input(run, arguments, stdin, stdout, message):
    status, out, err = run(arguments, stdin)
    assert (status, out, err.count("\n")) == (1, stdout, 1)
    assert message in err


@pytest.mark.parametrize(
    "arguments",
    ["", "param", "encode --nonesuch", "encode --safe %", "encode --encoding x", "encode a -i b",
     "encode --input-encoding hex", "encode --whole a b", "encode --preset x",
     "decode --errors namereplace %FF"],
)  # fmt: skip
def test_bad_usage(run, arguments):
    status, out, err = run(arguments)
    assert (status, out) == (2, b"")
    assert "error: " in err


def test_file_version_and_help(run, uc, tmp_path):
    (tmp_path / "log").write_bytes(b"a%20b\n" * 30_000)
    assert run(["decode", "--input", str(tmp_path / "log")])[1] == b"a b\n" * 30_000
    assert f"{uc.__version__} (kernel: {uc.kernel()})".encode() in run("--version")[1]
    assert b"examples:" in run("decode --help")[1]


@posix_only
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(["encode"], b"%3Fq%3D%2541\n"), (["decode"], b"?q=A\n"), (["param", "q"], b"A\n")],
)
def test_keeps_up_with_a_pipe_and_stops_on_interrupt(uc, arguments, expected):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def allow_interrupt():  # a background job inherits it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(COMMAND + arguments, preexec_fn=allow_interrupt, **pipes) as child:
        child.stdin.write(b"?q=%41\n")
        child.stdin.flush()
        assert child.stdout.readline() == expected
        child.send_signal(signal.SIGINT)
        assert (child.wait(30), child.stderr.read()) == (130, b"")


@posix_only
def test_a_closed_pipe_ends_it_quietly(uc):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "encode", "a"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
