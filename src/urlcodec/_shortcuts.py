"""urlcodec.encode and its kin, which find the encoder for their options."""

import itertools
from functools import reduce
from typing import TYPE_CHECKING, Any, Unpack, overload

from ._backend import native
from ._presets import COMPONENT
from ._types import Binary, OptionArguments, Text, Value
from ._urlencoder import URLEncoder

_ENCODERS_KEPT = 256
# _encoders[names][first value][second value]... csrc/shortcuts.c looks here too.
_encoders: dict[Any, Any] = {}
_serial_numbers = itertools.count(1)


def encoder_for(options: OptionArguments) -> URLEncoder:
    if not options:
        return COMPONENT
    *path, last = tuple(options), *options.values()
    try:
        encoder: URLEncoder = reduce(dict.__getitem__, path, _encoders)[last]
    except (KeyError, TypeError):  # the constructor words what is wrong with an unhashable value
        encoder = URLEncoder(**options)
        if next(_serial_numbers) % _ENCODERS_KEPT == 0:
            _encoders.clear()
        reduce(lambda node, key: node.setdefault(key, {}), path, _encoders)[last] = encoder
    return encoder


@overload
def encode(src: Text, **options: Unpack[OptionArguments]) -> str: ...
@overload
def encode(src: Binary, **options: Unpack[OptionArguments]) -> bytes: ...
def encode(src: Text | Binary, **options: Unpack[OptionArguments]) -> Value:
    """The same as URLEncoder(**options).encode(src)."""
    return (encoder_for(options) if options else COMPONENT).encode(src)


@overload
def decode(src: Text, **options: Unpack[OptionArguments]) -> str: ...
@overload
def decode(src: Binary, **options: Unpack[OptionArguments]) -> bytes: ...
def decode(src: Text | Binary, **options: Unpack[OptionArguments]) -> Value:
    """The same as URLEncoder(**options).decode(src)."""
    return (encoder_for(options) if options else COMPONENT).decode(src)


def encode_many(values: Any, **options: Unpack[OptionArguments]) -> Any:
    """The same as URLEncoder(**options).encode_many(values)."""
    return encoder_for(options).encode_many(values)


def decode_many(values: Any, **options: Unpack[OptionArguments]) -> Any:
    """The same as URLEncoder(**options).decode_many(values)."""
    return encoder_for(options).decode_many(values)


if native and not TYPE_CHECKING:
    # The compiled pair needs no Python frame, and calls the pair above for new options.
    native.bind_shortcuts(encode, decode, COMPONENT, _encoders)
    encode, decode = native.encode, native.decode
