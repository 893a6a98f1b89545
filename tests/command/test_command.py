"""The command's flags, inputs, messages and exit statuses."""

import bz2
import errno
import gzip
import importlib.util
import io
import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "urlcodec"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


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
        ("decode", b"%0a%0D%1B%7F%00%09%C3%A9%FF%\r\n", "%0a%0D%1B%7F%00%09é%FF%\r\n".encode()),
        ("decode --whole", b"%0A%1B\n", b"\n\x1b\n"),
        ("decode --bytes --plus", b"\xff+%FE%0A\n", b"\xff \xfe%0A\n"),
        ("param q", b"?q=a+b%0A\r\n\n?r=1\n?q=%\n?q=z", b"a b%0A\r\n\n\n%\nz"),
        ("param q --bytes", b"?q=%FF\n?r", b"\xff\n\n"),
        ("param q --whole", b"?q=a\nb%0A", b"a\nb\n"),
        ("encode --preset uri --normalize", b"/%7e%2f \n", b"/~%2F%20\n"),
        ("encode --errors surrogateescape", b"\xff\n", b"%FF\n"),
        ("encode --safe / --safe :", b"/:", b"/:"),
        ("param a -n b c", b"?c=3&a=%091\n?x\n", b"%091\t\t3\n\t\t\n"),
        ("param a -n b -n c /?b=2 /?c=%09", b"", b"\t2\t\n\t\t%09\n"),
        ("param a --ignore-case --fragment --no-plus", b"#A=1+2\n", b"1+2\n"),
        ("remove utm_* -n b --keep utm_id", b"/?utm_a=1&B=%&utm_id=%7e\r\n", b"/?utm_id=%7e\r\n"),
        ("remove t -f 2", b'7\t"a=1&t=S S"\t/?t=S\n', b'7\t"a=1"\t/?t=S\n'),
        (["remove", "t", "--mask", "X", "'/?t=S S'"], b"", b"'/?t=X'\n"),
        ("param q -f 1", b"/?q=two words\n", b"two words\n"),
        (["param", "q", "-f1", "-d", " "], b"/?q=1 200\n", b"1\n"),
        ("remove a /?a=1&b", b"", b"/?b\n"),
        ("decode -f 3,1", b"%41\t%42\t%43%09\t%44\n%45\n", b"A\t%42\tC%09\t%44\nE\n"),
        ("decode -f 2 -d ,", b"%41,%42%2c%43\n", b"%41,B%2cC\n"),
        (["decode", "--plus", "-f1", "-d", " "], b"a+b%20c d\n", b"a%20b%20c d\n"),
        ("encode -f 2 -d ,", b"a b,c d,e f\r\n", b"a b,c%20d,e f\r\n"),
        ("param q -f 2,3 --bare-query", b"a\tq=1\tq=2\nb\n", b"1\t2\n\t\n"),
        (
            "decode --csv -f 2",
            b'"a,""b",%2C%22,"c"\r\n\n1,"%41\n"',
            b'"a,""b",",""","c"\r\n\n1,"A\n"',
        ),
        ("param q --csv -f 2", b'"a\nb","?q=1,2"\r\nc\n', b"1,2\r\n\n"),
        ("remove q --csv -d ; -f 1", b'"?q=1;2&r";x\n', b'"?r";x\n'),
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
        ("decode", "a".encode("utf-16"), b"", "UTF-16"),
        ("param q", "?q=1\n".encode("utf-16-le"), b"", "UTF-16"),
        ("remove q", gzip.compress(b"?q=1\n", mtime=0), b"", "gzip"),
        ("param q", b"?q=1\r?q=2", b"", "CR alone"),
        ("decode --csv -f 1", b"a,b\rc,d", b"", "CR alone"),
        (
            "param q --bare-query",
            b"q=1\n200\tq=2\n",
            b"1\n",
            "line 2, column 4: the line holds a tab",
        ),
        (
            "param q",
            b"?q=1\n/?q=two words\n",
            b"1\n",
            "line 2, column 8: a space may be in the value",
        ),
        ("remove q", b"/?q=1 200\n", b"", "--field 1 --delimiter ' '"),
        ("decode -f 2", b"a,%41\n", b"a,%41\n", "no line has field 2"),
        ("decode --csv -f 2", b"a:%41\n", b"a:%41\n", "no line has field 2"),
        ("decode --csv -f 2", b"a;b\n1;2,%41\n", b"", "holds ';'; pass --delimiter"),
        ("decode --csv -f 1", b'%41\n"a"b\n', b"A\n", "line 2 is not valid CSV"),
        ("decode -f 2 --errors strict", b"%\t%41\n\xc3\xa9\ta%\n", b"%\tA\n", "line 2, column 4"),
        (
            "decode --errors strict",
            b"a\nb\xe9\n",
            b"a\nb",
            "line 2, column 2: the input is not utf-8",
        ),
        ("decode --whole --errors strict", b"a\nb%\n", b"a\nb", "line 2, column 2"),
        ("encode --encoding latin-1", "a\n €".encode(), b"a\n%20", "line 2, column 2: latin-1"),
        ("decode --errors surrogateescape", b"a%FF", b"a", "--bytes"),
        ("decode --input no-such-file", b"", b"", "cannot read no-such-file: No such file"),
    ],
)
def test_bad_input(run, arguments, stdin, stdout, message):
    status, out, err = run(arguments, stdin)
    assert (status, out, err.count("\n")) == (1, stdout, 1)
    assert message in err


# fmt: off
BAD_USAGE = {
    "": "required: command",
    "param": "required: NAME",
    "encode --nonesuch": "has no flag --nonesuch",
    "encode --safe %": "'%' cannot be safe",
    "encode --encoding x": "unknown encoding: x",
    "encode a -i b": "--input would do nothing with values",
    "encode --input-encoding hex": "not a text encoding",
    "encode --whole a b": "--whole takes one value",
    "encode --preset x": "--preset: invalid choice",
    "decode --errors namereplace %FF": "--errors: invalid choice",
    "decode --errors null": "--errors: invalid choice",
    "encode --errors keep": "--errors: invalid choice",
    "decode --safe /": "has no flag --safe",
    "decode --normalize": "has no flag --normalize",
    "encode --protect /": "has no flag --protect",
    "remove a --protect /": "has no flag --protect",
    "param a --keep b": "has no flag --keep",
    "param a -n a": "given twice",
    "decode --bytes --encoding gbk": "--encoding would do nothing with --bytes",
    "decode -d ,": "--delimiter would do nothing without --field",
    "decode --csv": "--csv would do nothing without --field",
    "decode --bytes --errors replace": "--errors replace would do nothing",
    "decode --bytes --input-encoding cp1252": "--input-encoding would do nothing with --bytes",
    "decode -f 1 --whole": "--field would do nothing with --whole",
    "decode -f 1 a": "--field would do nothing with values",
    "decode -f 0": "--field takes numbers from 1",
    "decode -f 1 -d ab": "--delimiter takes one ASCII mark",
    "param a --bare-query --fragment": "--fragment would do nothing with --bare-query",
    "decode --input-encoding cp1252 a": "--input-encoding would do nothing with values",
    "remove a --mask &": "a mask cannot hold '&'",
    "remove a --no-bare-query -f 1": "--no-bare-query would do nothing",
    "remove token email": "'email' is no URL or query; for one more name, pass -n",
    "remove token ./a.log": "'./a.log' is a file",
    "param a -n b a.log": "'a.log' is a file",
    "remove a -i a.log b.CSV.gz": "b.CSV.gz is CSV; pass --csv and --field",
    "param a -i a.log": "a.log: the input starts with a CSV header; pass --csv and --field",
}
# fmt: on


@pytest.mark.one_kernel
@pytest.mark.parametrize(("arguments", "message"), BAD_USAGE.items(), ids=list(BAD_USAGE))
def test_bad_usage(run, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.log").write_bytes(b',id,"Page URL"\r\n0,1,/?a=1,2\r\n')
    status, out, err = run(arguments)
    assert (status, out) == (2, b"")
    assert message in err.partition("error: ")[2]


@pytest.mark.parametrize(
    "arguments", ["param a,b", "remove a,b", "remove c --csv -f 1", "param c /?a"]
)
def test_it_says_when_no_name_matched(run, arguments):
    status, _, err = run(arguments, b"/?a=1&b=2\n")
    assert (status, err.count("\n"), "no name matched" in err, "--field" in err) == (
        0,
        1,
        True,
        True,
    )


def test_windows_leaves_globs_to_the_command(run, tmp_path, monkeypatch):
    for name in "ba":
        (tmp_path / f"{name}.log").write_text(name)
    assert run("encode a")[0] == 0  # loads what differs by platform
    monkeypatch.setattr(sys, "platform", "win32")
    assert run(["decode", "-i", str(tmp_path / "*.log")]) == (0, b"a\nb", "")


def test_files_are_read_in_turn(run, tmp_path):
    contents = {
        "1.log": b"\xef\xbb\xbfa%21",
        "2.gz": gzip.compress(b"b%21\n"),
        "3.bz2": bz2.compress(b"c%"),
    }
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    flags = [f"--input={tmp_path / name}" for name in contents]
    assert run(["decode", "-i", "-", *flags], b"z\n") == (0, b"z\na!\nb!\nc%", "")
    assert "3.bz2, line 1, column 2" in run(["decode", "--errors", "strict", *flags])[2]
    if importlib.util.find_spec("_lzma"):
        (tmp_path / "4.xz").write_bytes(importlib.import_module("lzma").compress(b"d%21"))
        assert run(["decode", "-i", str(tmp_path / "2.gz"), str(tmp_path / "4.xz")])[1] == b"b!\nd!"
    (tmp_path / "2.gz").write_bytes(contents["2.gz"][:-9])
    status, _, message = run(["decode", *flags])
    assert (status, "cannot read" in message, "2.gz" in message) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "stdout"),
    [
        ("decode", b"ok!\n?q=%E9!%C3A\n%FF\n"),
        ("decode --whole", b"ok!\n?q=%E9!%C3A\n%FF\n"),
        ("decode --csv -f 1", b"ok!\n?q=%E9!%C3A\n%FF\n"),
        ("decode --encoding cp1252", b"ok!\n?q=%E9!%C3A\n%FF\n"),
        ("param q", b"\n%E9!%C3A\n\n"),
        ("remove q --mask x", b"ok%21\n?q=x\n%FF\n"),
    ],
)
def test_raw_bytes_are_written_as_escapes(run, arguments, stdout):
    status, out, err = run(arguments, b"ok%21\n?q=\xe9%21\xc3%41\n\xff\n")
    assert (status, out, err.count("\n")) == (0, stdout, 1)
    assert all(part in err for part in ("3 bytes", "line 2, column 4", "--input-encoding"))


def test_a_closed_pipe_on_windows(run, monkeypatch, tmp_path):
    class Closed(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    assert run("encode a")[0] == 0  # loads what differs by platform
    with io.TextIOWrapper(Closed(tmp_path / "out", "w")) as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "platform", "win32")
        assert run("encode a") == (0, b"", "")


@pytest.mark.one_kernel
def test_file_version_and_help(run, uc, tmp_path):
    (tmp_path / "log").write_bytes(b"a%20b\n" * 30_000)
    assert run(["decode", "--input", str(tmp_path / "log")])[1] == b"a b\n" * 30_000
    assert f"{uc.__version__} (kernel: {uc.kernel()})".encode() in run("--version")[1]
    assert b"examples:" in run("decode --help")[1]
    assert all(text in run("remove --help")[1] for text in (b"A line may be", b"remove these too"))


@posix_only
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["encode"], b"%3Fq%3D%2541\n"),
        (["decode"], b"?q=A\n"),
        (["param", "q"], b"A\n"),
        (["decode", "--csv", "-f1"], b"?q=A\n"),
        (["remove", "r"], b"?q=%41\n"),
    ],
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
        try:
            child.wait(5)
        except subprocess.TimeoutExpired:  # Python misses a signal that comes just before a read
            child.send_signal(signal.SIGINT)
        assert (child.wait(30), child.stderr.read()) == (130, b"")


@posix_only
def test_a_closed_pipe_ends_it_quietly(uc):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "encode", "a"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
