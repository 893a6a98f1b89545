"""The command's input, in chunks of UTF-8, or of raw bytes under --bytes."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import cast

from .problems import InputError, in_source
from .request import Request
from .writing import Output

_CHUNK_SIZE = 256 << 10
_SIGNATURE_SIZE = 10
_COMPRESSED = {
    "gzip": b"\x1f\x8b",
    "bzip2": b"BZh[1-9]1AY&SY",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "xz": b"\xfd7zXZ",
    "zip": b"PK\x03\x04",
}
_UTF16_OR_32 = b"\xff\xfe|(?:\0\0)?\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]|[^\0]\0\0\0[^\0]"


def read_source(source: str, request: Request, output: Output) -> Iterator[bytes]:
    chunks = _read_file(source, output)
    if not request.is_text:
        return chunks
    chunks = _checked(chunks, source, request)
    return chunks if request.reads_utf8 else _as_utf8(chunks, source, request.input_encoding)


def text_decoder(request: Request) -> codecs.IncrementalDecoder:
    """In its text a lone surrogate is a raw byte. Under --bytes, each character is a byte."""
    if not request.is_text:
        return codecs.getincrementaldecoder("latin-1")()
    errors = "surrogateescape" if request.reads_utf8 else "surrogatepass"
    return codecs.getincrementaldecoder("utf-8")(errors)


def _read_file(source: str, output: Output) -> Iterator[bytes]:
    file = None
    try:
        while True:
            output.flush()
            try:
                file = file or _open(source)
                chunk = file.read1(_CHUNK_SIZE)  # does not wait for a pipe to fill the chunk
            except (OSError, EOFError, zlib.error) as error:
                name = "standard input" if source == "-" else source
                cause = getattr(error, "strerror", None) or error
                raise InputError(f"cannot read {name}: {cause}") from None
            if not chunk:
                return
            yield chunk
    finally:
        if file and source != "-":
            file.close()


def _open(source: str) -> io.BufferedIOBase:
    if source == "-":
        if sys.stdin is None:
            raise OSError("it is closed")
        return cast(io.BufferedIOBase, sys.stdin.buffer)
    module = {".gz": "gzip", ".bz2": "bz2"}.get(os.path.splitext(source)[1], "io")
    return cast(io.BufferedIOBase, import_module(module).open(source, "rb"))


def _checked(chunks: Iterator[bytes], source: str, request: Request) -> Iterator[bytes]:
    """Refuses what is not text at all, and drops a byte order mark."""
    start = b""
    for chunk in chunks:
        start += chunk
        if len(start) >= _SIGNATURE_SIZE or b"\n" in start:
            break
    encoding = codecs.lookup(request.input_encoding).name
    for kind, signature in _COMPRESSED.items():
        if re.match(signature, start):
            advice = "decompress it, or pass --input a file named *.gz or *.bz2"
            raise InputError(in_source(source, f"the input is {kind} data, not text; {advice}"))
    if not encoding.startswith(("utf-16", "utf-32")) and re.match(_UTF16_OR_32, start):
        problem = f"the input is not {encoding.removesuffix('-sig')} text, but UTF-16 or UTF-32"
        raise InputError(in_source(source, f"{problem}; pass --input-encoding utf-16 or utf-32"))
    yield start.removeprefix(codecs.BOM_UTF8) if encoding == "utf-8-sig" else start
    yield from chunks


def _as_utf8(chunks: Iterable[bytes], source: str, encoding: str) -> Iterator[bytes]:
    texts = codecs.iterdecode(chunks, encoding, "surrogateescape")
    try:
        for text in texts:
            yield text.encode("utf-8", "surrogatepass")
    except UnicodeError as error:
        problem = f"the input is not {encoding} ({getattr(error, 'reason', error)})"
        raise InputError(in_source(source, f"{problem}; pass --input-encoding")) from None
