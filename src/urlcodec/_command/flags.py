"""The command's flags and help. One that is not given is None, so that it can be told apart."""

import argparse
from functools import partial

from .._backend.kernels import kernel
from .._base.versions import VERSION

PRESETS = ("component", "rfc3986", "form", "path", "uri")
_HANDLERS = ("replace", "ignore", "backslashreplace", "surrogateescape")
_POLICIES = {
    "encode": ("strict", "surrogateescape"),
    "decode": ("keep", "strict", *_HANDLERS),
    "param": ("keep", "strict", "null", *_HANDLERS),
    "remove": ("keep", "strict"),
}
_SUMMARIES = {
    "encode": "percent-encode each value",
    "decode": "percent-decode each value",
    "param": "print query parameters, decoded",
    "remove": "remove or mask query parameters",
}
_ANY_TEXT = """

A line may be any text: a URL, an access log, JSON, logfmt or a message. A URL in it is a
word, which ends at a blank, a quote or a closing bracket. An argument, or a field that
--field picks, is exactly one URL or query."""
_WHAT_A_LINE_IS = {
    "encode": "Each line, less its line end, is one value.",
    "decode": "A line may be any text, and keeps its shape.",
    "param": "It reads the URL after a method, or else the first\nnon-referrer." + _ANY_TEXT,
    "remove": "It cleans every URL and bare query in a line." + _ANY_TEXT,
}
_EXAMPLES = """\
examples:
  urlcodec encode "a b/c"                    arguments, one result a line
  urlcodec encode --preset form "a b"        as an HTML form would
  urlcodec decode -i access.log.gz           a file, line for line
  urlcodec decode --csv -f 2 < keys.csv      one field of each record
  urlcodec param q -n page < access.log      tab-separated, and empty where missing
  urlcodec remove 'utm_*' -n email < urls    every other character stays
  urlcodec remove token --mask X -i *.log    in any format, JSON too
  urlcodec encode --whole --bytes < file     one exact value, line ends included
"""
_SWITCH = argparse.BooleanOptionalAction

# With a width of its own, argparse need not import what it takes to measure the terminal.
_Formatter = partial(argparse.RawDescriptionHelpFormatter, width=100)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="urlcodec",
        description="Percent-encode and decode arguments, files and pipes.",
        epilog=_EXAMPLES,
        formatter_class=_Formatter,
    )
    version = f"urlcodec {VERSION} (kernel: {kernel()})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _SUMMARIES.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}. {_WHAT_A_LINE_IS[name]}",
            epilog=_EXAMPLES,
            formatter_class=_Formatter,
        )
        if name in ("param", "remove"):
            _add_query_flags(command, name)
        _add_input_flags(command)
        _add_option_flags(command, name)
    return parser


def _add_query_flags(command: argparse.ArgumentParser, name: str) -> None:
    word = "NAME" if name == "param" else "PATTERN"
    default = "off" if name == "param" else "on"
    what = "a parameter's name" if name == "param" else "a name, in which each * is a wildcard"
    command.add_argument("name", metavar=word, help=what)
    add = command.add_argument_group("query").add_argument
    more = "print these too, each in a column of its own" if name == "param" else "remove these too"
    add("-n", "--name", dest="more_names", action="append", nargs="+", metavar=word, help=more)
    if name == "remove":
        add("--keep", action="append", nargs="+", metavar=word, help="do not remove these")
        add("--mask", metavar="TEXT", help="keep each name, and write this for its value")
        add(
            "--bare-query", action=_SWITCH, help="each line is one query; with no-, clean only URLs"
        )
    else:
        add("--bare-query", action="store_true", default=None, help="each line is one query")
    add("--ignore-case", action=_SWITCH, help=f"in names (default: {default})")
    add("--fragment", action=_SWITCH, help=f"read the fields after # too (default: {default})")


def _add_input_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "values", nargs="*", default=[], metavar="value", help="default: each line of the input"
    )
    add = command.add_argument_group("input").add_argument
    add("-i", "--input", action="extend", nargs="+", metavar="FILE", help="also .gz, .bz2 and .xz")
    add("-f", "--field", action="append", metavar="N[,M...]", help="only these, counted from 1")
    add("-d", "--delimiter", metavar="CHAR", help="of fields (default: tab; with --csv, comma)")
    add("--csv", action="store_true", default=None, help="fields may be in double quotes")
    add("--whole", action="store_true", help="all input is one value, and no newline is added")
    add("--bytes", action="store_true", help="input and output are raw bytes")
    add("--input-encoding", metavar="NAME", help="default: utf-8-sig")


def _add_option_flags(command: argparse.ArgumentParser, name: str) -> None:
    add = command.add_argument_group("options").add_argument
    if name != "remove":
        preset = "form" if name == "param" else "component"
        add("--preset", type=str.lower, choices=PRESETS, default=preset, help=f"default: {preset}")
    if name == "encode":
        add("--safe", action="append", metavar="CHARS", help="more characters to leave alone")
        add("--unsafe", action="append", metavar="CHARS", help="more characters to escape")
        add("--keep-escapes", action=_SWITCH, help="leave valid escapes alone")
        add("--normalize", action=_SWITCH, help="keep valid escapes, each in its one spelling")
    elif name != "remove":
        add("--protect", action="append", metavar="CHARS", help="leave their escapes as written")
    add("--plus", action=_SWITCH, help="+ stands for a space")
    add("--encoding", metavar="NAME", help="character set of the escaped bytes (default: utf-8)")
    add("--errors", choices=_POLICIES[name], help=f"default: {_POLICIES[name][0]}")
