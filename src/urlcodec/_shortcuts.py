"""urlcodec.encode and its kin, which find the encoder for their options."""

from typing import TYPE_CHECKING, Any, Unpack, overload

from ._backend import native
from ._presets import COMPONENT
from ._types import Binary, OptionArguments, Text, Value
from ._urlencoder import URLEncoder

_ENCODERS_KEPT = 256
# By (*names, *values) of the options. csrc/shortcuts.c looks here too.
_encoders: dict[tuple[object, ...], URLEncoder] = {}


def encoder_for(options: OptionArguments) -> URLEncoder:
    if not options:
        return COMPONENT
    key = (*options, *options.values())
    try:
        return _encoders[key]
    except (KeyError, TypeError):  # the constructor words what is wrong with an unhashable value
        pass
    if len(_encoders) >= _ENCODERS_KEPT:
        _encoders.clear()
    encoder = _encoders[key] = URLEncoder(**options)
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
