"""The command's input, in chunks of UTF-8, or of raw bytes under --bytes."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from stat import S_ISREG
from typing import cast

from .problems import InputError, in_source
from .request import Request

# Some builds of Python lack one of these modules, so each is imported on use.
DECOMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

_CHUNK_SIZE = 512 << 10
_SIGNATURE_SIZE = 10
_COMPRESSED = {
    "gzip": b"\x1f\x8b",
    "bzip2": b"BZh[1-9]1AY&SY",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "xz": b"\xfd7zXZ",
    "zip": b"PK\x03\x04",
}
_UTF16_OR_32 = b"\xff\xfe|(?:\0\0)?\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]|[^\0]\0\0\0[^\0]"


def read_source(source: str, request: Request) -> Iterator[bytes]:
    chunks = _read_file(source)
    if not request.job.is_text:
        return chunks
    encoding = codecs.lookup(request.input_encoding).name
    chunks = _checked(chunks, source, encoding)
    return chunks if encoding in ("utf-8", "utf-8-sig") else _as_utf8(chunks, source, encoding)


def size_on_disk(source: str) -> int:
    """Nothing for a pipe or a terminal."""
    with suppress(OSError, AttributeError):  # reading it gives the message
        status = os.stat(sys.stdin.fileno() if source == "-" else source)
        return status.st_size if S_ISREG(status.st_mode) else 0
    return 0


def _read_file(source: str) -> Iterator[bytes]:
    try:
        with _open(source) as file:
            while chunk := file.read1(_CHUNK_SIZE):  # does not wait for a pipe to fill the chunk
                yield chunk
    except Exception as error:  # each decompressor has errors of its own
        name = "standard input" if source == "-" else source
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {cause}") from None


def _open(source: str) -> AbstractContextManager[io.BufferedIOBase]:
    if source != "-":
        module = DECOMPRESSORS.get(os.path.splitext(source)[1].lower(), "io")
        return cast(io.BufferedIOBase, import_module(module).open(source, "rb"))
    if sys.stdin is None:
        raise OSError("it is closed")
    return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))


def _checked(chunks: Iterator[bytes], source: str, encoding: str) -> Iterator[bytes]:
    """Refuses what is not text at all, and drops a byte order mark."""
    start = b""
    for chunk in chunks:
        start += chunk
        if len(start) >= _SIGNATURE_SIZE or b"\n" in start:
            break
    for kind, signature in _COMPRESSED.items():
        if re.match(signature, start):
            advice = "decompress it, or pass --input a file named *.gz, *.bz2 or *.xz"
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
            yield text.encode("utf-8", "surrogateescape")
    except UnicodeError as error:
        problem = f"the input is not {encoding} ({getattr(error, 'reason', error)})"
        raise InputError(in_source(source, f"{problem}; pass --input-encoding")) from None
