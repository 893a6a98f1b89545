"""The command line."""

import argparse
import io
from collections.abc import Sequence
from typing import cast

from .. import __version__, _presets, kernel
from .._options import Options
from .._types import OptionArguments

_PRESETS = ("component", "rfc3986", "form", "path", "uri")
_POLICIES = ("strict", "keep", "null", "replace", "ignore", "backslashreplace", "surrogateescape")
_EXAMPLES = """\
examples:
  urlcodec encode "a b/c"                 arguments, one result a line
  urlcodec encode --preset form "a b"     as an HTML form would
  zcat access.log.gz | urlcodec decode    standard input, line for line
  urlcodec param utm_source < urls.txt    an empty line where it is missing
  urlcodec encode --whole --bytes < file  one exact value, line ends included
"""


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """The arguments, with the URLEncoder that they ask for as `encoder`. Exits on bad usage."""
    parser = _build_parser()
    args, rest = parser.parse_known_args(argv)
    # argparse takes values only in one stretch, so those after a later flag are left over.
    end = rest.index("--") if "--" in rest else len(rest)
    if unknown := [word for word in rest[:end] if word.startswith("-")]:
        parser.error(f"unknown flag {unknown[0]}; put -- before a value that starts with a dash")
    args.values += rest[:end] + rest[end + 1 :]
    if args.values and args.input:
        parser.error("give values or --input, not both")
    if args.whole and len(args.values) > 1:
        parser.error("--whole takes one value")

    options = {
        name: value for name in Options._fields if (value := getattr(args, name)) is not None
    }
    try:
        preset = getattr(_presets, args.preset.upper())
        args.encoder = preset.with_options(**cast(OptionArguments, options))
        io.TextIOWrapper(io.BytesIO(), args.input_encoding)  # refuses what is not a text encoding
    except (ValueError, LookupError) as error:
        parser.error(str(error))
    return args


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="urlcodec",
        description="Percent-encode and decode arguments, files and pipes.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    version = f"urlcodec {__version__} (kernel: {kernel()})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, preset, errors in (
        ("encode", "percent-encode each value", "component", "strict"),
        ("decode", "percent-decode each value", "component", "keep"),
        ("param", "print one query parameter of each URL, decoded", "form", "keep"),
    ):
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == "param":
            command.add_argument("name", help="the parameter")
            command.add_argument(
                "--bare-query", action="store_true", help="each value is a query, not a URL"
            )
        _add_input_flags(command)
        _add_option_flags(command, preset, errors)
    return parser


def _add_input_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "values", nargs="*", default=[], metavar="value", help="default: each line of the input"
    )
    add = command.add_argument_group("input").add_argument
    add("-i", "--input", metavar="FILE", help="read this file, not standard input")
    add("--whole", action="store_true", help="all input is one value, and no newline is added")
    add("--bytes", action="store_true", help="input and output are raw bytes")
    add("--input-encoding", metavar="NAME", default="utf-8-sig", help="default: %(default)s")


def _add_option_flags(command: argparse.ArgumentParser, preset: str, errors: str) -> None:
    add = command.add_argument_group("options, on top of the preset").add_argument
    switch = argparse.BooleanOptionalAction
    add("--preset", type=str.lower, choices=_PRESETS, default=preset, help=f"default: {preset}")
    add("--safe", metavar="CHARS", help="more characters to leave alone in encoding")
    add("--unsafe", metavar="CHARS", help="more characters to escape")
    add("--plus", action=switch, help="a space is written +")
    add("--keep-escapes", action=switch, help="leave valid escapes alone in encoding")
    add("--protect", metavar="CHARS", help="characters whose escapes decoding leaves as written")
    add("--encoding", metavar="NAME", help="character set of the escaped bytes (default: utf-8)")
    add(
        "--errors",
        choices=_POLICIES,
        default=errors,
        metavar="POLICY",
        help=f"{', '.join(_POLICIES)} (default: {errors})",
    )
