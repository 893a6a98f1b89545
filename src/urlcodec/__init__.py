"""Fast, exact URL percent-encoding for values, query strings, columns and streams."""

from ._api.encoder import Encoder
from ._api.presets import COMPONENT, FORM, PATH, RFC3986, URI
from ._api.queries import (
    query_pairs,
    query_pairs_many,
    query_param,
    query_param_many,
    query_params,
    query_params_many,
    remove_params,
    remove_params_many,
    sort_params,
    sort_params_many,
)
from ._api.urlencoder import URLEncoder
from ._api.values import decode, decode_many, encode, encode_many
from ._backend.kernels import available_kernels, kernel
from ._base.errors import DecodeError
from ._base.threads import set_threads
from ._base.versions import VERSION
from ._base.writers import FixedCharArrayWriter

__version__ = VERSION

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
    "sort_params",
    "sort_params_many",
]

# Pickles and tracebacks then use the public names, which outlive any change of layout.
for _public in map(globals().__getitem__, __all__):
    if callable(_public):
        _public.__module__ = __name__
