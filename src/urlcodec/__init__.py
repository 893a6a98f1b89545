"""Fast, exact URL percent-encoding for values, query strings, columns and streams."""

from ._backend import available_kernels, kernel
from ._encoder import Encoder
from ._errors import DecodeError
from ._presets import COMPONENT, FORM, PATH, RFC3986, URI
from ._query_param import query_param, query_param_many
from ._shortcuts import decode, decode_many, encode, encode_many
from ._urlencoder import URLEncoder

__version__ = "0.1.0"

__all__ = [
    "COMPONENT",
    "FORM",
    "PATH",
    "RFC3986",
    "URI",
    "DecodeError",
    "Encoder",
    "URLEncoder",
    "available_kernels",
    "decode",
    "decode_many",
    "encode",
    "encode_many",
    "kernel",
    "query_param",
    "query_param_many",
]

# Pickles and tracebacks then use the public names, which outlive any change of layout.
for _public in map(globals().__getitem__, __all__):
    if callable(_public):
        _public.__module__ = __name__
