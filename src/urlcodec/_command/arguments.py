"""From the command line to a request. A flag that would do nothing is bad usage."""

import glob
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from .._api import presets
from .._base.call import Call, params_call, removal_call
from .._base.lines import LineJob
from .._base.options import EncoderOptions, Options, QueryOptions
from .._base.recipe import Recipe
from .._base.types import Value
from .flags import build_parser
from .problems import IS_CSV
from .reading import DECOMPRESSORS
from .request import Request

# Decoded, these could split a record or drive a terminal.
_CONTROLS = "".join(map(chr, [*range(32), 127]))

# A flag, and those that would do nothing beside it.
_EXCLUDES = {
    "values": ("input", "field", "input_encoding"),
    "whole": ("field",),
    "bytes": ("encoding", "input_encoding"),
    "bare_query": ("fragment",),
}


def parse_arguments(argv: Sequence[str] | None) -> Request:
    parser = build_parser()
    args, rest = parser.parse_known_args(argv)
    try:
        _take_leftovers(args, rest)
        _check_together(args)
        if args.command in ("param", "remove"):
            _refuse_slips(args)
        return _request(args)
    except (ValueError, LookupError) as error:
        parser.error(str(error))


def _take_leftovers(args: Namespace, rest: list[str]) -> None:
    """argparse takes values only in one stretch, so those after a later flag are left over."""
    end = rest.index("--") if "--" in rest else len(rest)
    if unknown := [word for word in rest[:end] if word.startswith("-")]:
        raise ValueError(
            f"{args.command} has no flag {unknown[0]}; "
            "put -- before a value that starts with a dash"
        )
    args.values = [*args.values]
    args.more_names = _take_names(args, "more_names")
    args.keep = _take_names(args, "keep")
    args.values += rest[:end] + rest[end + 1 :]


def _take_names(args: Namespace, flag: str) -> list[str]:
    """The names after a flag end at the first word that can only be a URL or a query."""
    names = []
    for first, *others in getattr(args, flag, None) or []:
        names.append(first)
        while others and not any(mark in others[0] for mark in "?=/#"):
            names.append(others.pop(0))
        args.values += others
    return names


def _check_together(args: Namespace) -> None:
    for name, others in _EXCLUDES.items():
        for other in others:
            if getattr(args, name, None) and getattr(args, other, None) is not None:
                cause = "values on the command line" if name == "values" else _flag(name)
                raise ValueError(f"{_flag(other)} would do nothing with {cause}")
    for name in ("delimiter", "csv"):
        if getattr(args, name) is not None and not args.field:
            raise ValueError(f"{_flag(name)} would do nothing without --field")
    if args.bytes and args.errors not in (None, "strict", "keep", "null"):
        raise ValueError(f"--errors {args.errors} would do nothing with --bytes")
    if getattr(args, "normalize", None) and args.keep_escapes is False:
        raise ValueError("--no-keep-escapes would do nothing with --normalize")
    if args.whole and len(args.values) > 1:
        raise ValueError("--whole takes one value")


def _refuse_slips(args: Namespace) -> None:
    """Each of these would let a secret through, or give nothing, with no error."""
    likely_files = [*args.values, *(name for name in args.more_names + args.keep if "." in name)]
    for word in likely_files:
        if os.path.isfile(word):
            raise ValueError(f"{word!r} is a file; to read it, pass -i before it")
    for value in args.values:
        if not args.bare_query and not any(mark in value for mark in "/?=#:"):
            raise ValueError(f"{value!r} is no URL or query; for one more name, pass -n before it")
    for source in args.input or []:
        stem, suffix = os.path.splitext(source.lower())
        is_csv = (stem if suffix in DECOMPRESSORS else source.lower()).endswith(".csv")
        if is_csv and not args.field:
            raise ValueError(f"{source} is CSV; {IS_CSV}")
    if args.bare_query is False and (args.values or args.field or args.whole):
        raise ValueError("--no-bare-query would do nothing, as each value is one URL or query")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _request(args: Namespace) -> Request:
    input_encoding = args.input_encoding or "utf-8-sig"
    io.TextIOWrapper(io.BytesIO(), input_encoding)  # refuses what is not a text encoding
    return Request(
        job=_job(args),
        values=args.values,
        inputs=[path for word in args.input or ["-"] for path in _expanded(word)],
        whole=args.whole,
        input_encoding=input_encoding,
        delimiter_is_given=args.delimiter is not None,
        csv=bool(args.csv),
    )


def _expanded(word: str) -> list[str]:
    """Windows' shells leave that to the program."""
    is_pattern = sys.platform == "win32" and not os.path.exists(word)
    return (sorted(glob.glob(word)) if is_pattern else []) or [word]


def _job(args: Namespace) -> LineJob:
    call = _call(args)
    call = call._replace(recipe=call.recipe._replace(for_lines=True))
    is_whole = bool(args.whole or args.values)
    job = LineJob(call, None, not args.bytes, _fields(args.field or []), _delimiter(args), is_whole)
    if is_whole or args.command == "encode":
        return job
    if args.command == "remove":
        if args.bare_query is not None or job.fields:
            return job
        names = tuple(name for name in call.names if os.fsencode(name).strip(b"*"))
        return job._replace(other=_changed(call, bare_query=True)._replace(names=names))
    # A result must not change the shape of the output.
    splits_output = job.fields and not args.csv and args.command == "decode"
    call = _changed(call, protect=_CONTROLS + (job.delimiter if splits_output else ""))
    call = call._replace(recipe=call.recipe._replace(hides_controls=True))
    in_quotes = _changed(call, protect='"\\') if args.command == "decode" else None
    return job._replace(call=call, other=in_quotes)


def _changed(call: Call, **changes: object) -> Call:
    options = call.recipe.options.changed(changes, QueryOptions)
    return call._replace(recipe=call.recipe._replace(options=options))


def _call(args: Namespace) -> Call:
    flags = {name: getattr(args, name, None) for name in Options._fields}
    given = {
        name: "".join(value) if isinstance(value, list) else value
        for name, value in flags.items()
        if value is not None
    }
    if args.command != "encode":
        given.setdefault("errors", "keep")
    if args.command == "remove":
        names = _spelled(args, [args.name, *args.more_names])
        return removal_call(names, _spelled(args, args.keep), **given)
    preset = getattr(presets, args.preset.upper())._options
    if args.command != "param":
        return Call(Recipe(args.command, preset.changed(given, EncoderOptions)))
    given.setdefault("plus", preset.plus)
    given["protect"] = preset.protect + given.get("protect", "")
    return params_call(_spelled(args, [args.name, *args.more_names]), **given)


def _spelled(args: Namespace, names: list[str]) -> list[Value]:
    return [os.fsencode(name) if args.bytes else name for name in names]


def _fields(lists: list[str]) -> tuple[int, ...]:
    numbers = [number for text in lists for number in text.split(",")]
    if not all(number.isdecimal() and 0 < int(number) < 2**31 for number in numbers):
        raise ValueError("--field takes numbers from 1, such as 2 or 2,5")
    return tuple(sorted({int(number) - 1 for number in numbers}))


def _delimiter(args: Namespace) -> str:
    if args.delimiter is None:
        return "," if args.csv else "\t"
    delimiter: str = "\t" if args.delimiter == "\\t" else args.delimiter
    reserved = '%\r\n"' if args.csv else "%\r\n"
    if (
        len(delimiter) != 1
        or not delimiter.isascii()
        or delimiter.isalnum()
        or delimiter in reserved
    ):
        raise ValueError("--delimiter takes one ASCII mark, space or tab, other than %")
    return delimiter
