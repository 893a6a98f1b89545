"""Streams and the command"""

import io
import os
import subprocess
import sys

import inputs
import pytest

import urlcodec

MEMORY_LIMIT_MB = 50
COMMAND = "from urlcodec._command import main; main([{operation!r}])"
METHOD = "import urlcodec; urlcodec.COMPONENT.{operation}_stream(sys.stdin, sys.stdout)"
LOOP = "import sys, {0}; sys.stdout.writelines({0}.{1} for line in sys.stdin)"
GREP = ("grep, undecoded", ["grep", "-oP", r'[?&]q=\K[^& "]*'])
SED = ("sed, one spelling", ["sed", "-E", r's/([?&]email=)[^& "]*/\1X/g'])
# For our arguments and a kind of line, the peer's name and command.
ON_A_LOG = {
    ("decode", "log"): (
        "pyurlc loop",
        [sys.executable, "-c", LOOP.format("pyurlc", "decode(line)")],
    ),
    ("param q", "log"): GREP,
    ("param q", "JSON"): GREP,
    ("remove email --mask X", "log"): SED,
    ("remove email --mask X", "JSON"): SED,
    ("decode --encoding cp932", "log"): (
        "urllib loop",
        [sys.executable, "-c", LOOP.format("urllib.parse", "unquote(line, 'cp932')")],
    ),
}
LINES = {"log": inputs.log_line, "JSON": inputs.json_line}
BUFFERED = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONUTF8": "1"}
# getrusage would count the parent's memory too.
PRINT_PEAK = (
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0], file=sys.stderr)"
)


class Sink:
    write = len


def write_log(path, size, newline, kind="log"):
    block = (newline.join(inputs.many(LINES[kind])) + newline).encode()
    with path.open("wb") as file:
        file.writelines([block] * max(size // len(block), 1))
    return path.stat().st_size / 1e6


def child(code, path):
    with path.open("rb") as stdin:
        return subprocess.run(
            [sys.executable, "-X", "utf8", "-c", f"import sys\n{code}"],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )


@pytest.mark.parametrize("contender", ["urlcodec", "64 KB calls"])
@pytest.mark.parametrize("operation", ["encode", "decode"])
@pytest.mark.parametrize("kind", ["text", "binary"])
def test_stream_method(measure, kind, operation, contender):
    data = inputs.text("english", 2_000_000)
    data = urlcodec.encode(data) if operation == "decode" else data
    file = io.BytesIO(data.encode())
    file = file if kind == "binary" else io.TextIOWrapper(file, "utf-8", newline="")
    data = data.encode() if kind == "binary" else data
    encoder = urlcodec.URLEncoder(errors="keep")
    values = [data[start : start + 65_536] for start in range(0, len(data), 65_536)]

    def stream():
        file.seek(0)
        return getattr(encoder, f"{operation}_stream")(file, Sink())

    def calls():
        return sum(map(len, map(getattr(encoder, operation), values)))

    job = stream if contender == "urlcodec" else calls
    assert measure(f"{operation}_stream, {kind}", contender, job, per=len(data) / 1e6, unit="MB")


@pytest.mark.parametrize("contender", ["urlcodec", "peer"])
@pytest.mark.parametrize(("arguments", "kind"), ON_A_LOG)
def test_command_on_a_log(measure, scaled, tmp_path, arguments, kind, contender):
    megabytes = write_log(tmp_path / "log", scaled(100_000_000), "\n", kind)
    command = [sys.executable, "-m", "urlcodec", *arguments.split()]
    if contender == "peer":
        contender, command = ON_A_LOG[arguments, kind]

    def job():
        with (tmp_path / "log").open("rb") as stdin, (tmp_path / "out").open("wb") as out:
            return subprocess.run(command, stdin=stdin, stdout=out, env=BUFFERED, check=True)

    row, rounds = f"urlcodec {arguments}, 100 MB {kind}", 1 if "urllib" in contender else 3
    measure(row, contender, job, per=megabytes, unit="MB", rounds=rounds)
    assert (tmp_path / "out").stat().st_size
    (tmp_path / "out").unlink()
    (tmp_path / "log").unlink()


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="needs Linux")
@pytest.mark.parametrize("operation", ["encode", "decode"])
@pytest.mark.parametrize(
    ("name", "code"), [("urlcodec {}", COMMAND), ("{}_stream", METHOD)], ids=["command", "method"]
)
def test_gigabyte_line(measure, benchmark, scaled, tmp_path, name, code, operation):
    megabytes = write_log(tmp_path / "line", scaled(1_000_000_000), " ")
    code = f"{code.format(operation=operation)}\n{PRINT_PEAK}"
    row = f"{name.format(operation)}, one line of 1 GB"
    done = measure(
        row, "urlcodec", lambda: child(code, tmp_path / "line"), per=megabytes, unit="MB", rounds=1
    )
    (tmp_path / "line").unlink()
    benchmark.extra_info["peak_mb"] = int(done.stderr) * 1024 / 1e6
    assert benchmark.extra_info["peak_mb"] < MEMORY_LIMIT_MB
