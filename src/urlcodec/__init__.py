"""Fast, exact URL percent-encoding for values, query strings, columns and streams."""

from ._backend import available_kernels, kernel
from ._codec.encoder import Encoder
from ._codec.presets import COMPONENT, FORM, PATH, RFC3986, URI
from ._codec.shortcuts import decode, decode_many, encode, encode_many
from ._codec.urlencoder import URLEncoder
from ._codec.writers import FixedCharArrayWriter
from ._errors import DecodeError
from ._query.functions import (
    query_pairs,
    query_pairs_many,
    query_param,
    query_param_many,
    query_params,
    query_params_many,
    remove_params,
    remove_params_many,
)
from ._threads import set_threads

__version__ = "0.2.0"

__all__ = [
    "COMPONENT",
    "FORM",
    "PATH",
    "RFC3986",
    "URI",
    "DecodeError",
    "Encoder",
    "FixedCharArrayWriter",
    "URLEncoder",
    "available_kernels",
    "decode",
    "decode_many",
    "encode",
    "encode_many",
    "kernel",
    "query_pairs",
    "query_pairs_many",
    "query_param",
    "query_param_many",
    "query_params",
    "query_params_many",
    "remove_params",
    "remove_params_many",
    "set_threads",
]

# Pickles and tracebacks then use the public names, which outlive any change of layout.
for _public in map(globals().__getitem__, __all__):
    if callable(_public):
        _public.__module__ = __name__
