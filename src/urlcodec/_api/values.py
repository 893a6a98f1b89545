"""urlcodec.encode and its kin."""

from functools import lru_cache
from typing import Unpack, overload

from .._base.call import decode_call, encode_call
from .._base.options import DEFAULTS, EncoderOptions, Options
from .._base.types import Binary, Text, Value
from .many_types import gives_same_kind
from .presets import COMPONENT
from .shortcuts import with_c_twin
from .urlencoder import URLEncoder


@lru_cache(maxsize=256)
def _encoder_with(options: Options) -> URLEncoder:
    return URLEncoder(**options.among(EncoderOptions))


def _encoder_for(given: EncoderOptions) -> URLEncoder:
    return _encoder_with(DEFAULTS.changed(given, EncoderOptions)) if given else COMPONENT


@overload
def encode(src: Text, **options: Unpack[EncoderOptions]) -> str: ...
@overload
def encode(src: Binary, **options: Unpack[EncoderOptions]) -> bytes: ...
@with_c_twin(encode_call)
def encode(src: Text | Binary, **options: Unpack[EncoderOptions]) -> Value:
    """The same as URLEncoder(**options).encode(src)."""
    return _encoder_for(options).encode(src)


@overload
def decode(src: Text, **options: Unpack[EncoderOptions]) -> str: ...
@overload
def decode(src: Binary, **options: Unpack[EncoderOptions]) -> bytes: ...
@with_c_twin(decode_call)
def decode(src: Text | Binary, **options: Unpack[EncoderOptions]) -> Value:
    """The same as URLEncoder(**options).decode(src)."""
    return _encoder_for(options).decode(src)


@gives_same_kind
def encode_many(values: object, **options: Unpack[EncoderOptions]) -> object:
    """The same as URLEncoder(**options).encode_many(values)."""
    return _encoder_for(options).encode_many(values)  # type: ignore[call-overload]


@gives_same_kind
def decode_many(values: object, **options: Unpack[EncoderOptions]) -> object:
    """The same as URLEncoder(**options).decode_many(values)."""
    return _encoder_for(options).decode_many(values)  # type: ignore[call-overload]
