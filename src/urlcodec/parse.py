"""urllib.parse's quoting and query strings, with the same signatures, results and exceptions."""

import functools
import urllib.parse
from urllib.parse import (
    parse_qs,
    parse_qsl,
    quote,
    quote_from_bytes,
    quote_plus,
    unquote,
    unquote_plus,
    unquote_to_bytes,
    urlencode,
)

from ._backend import native
from ._options import UNRESERVED

__all__ = [
    "parse_qs",
    "parse_qsl",
    "quote",
    "quote_from_bytes",
    "quote_plus",
    "unquote",
    "unquote_plus",
    "unquote_to_bytes",
    "urlencode",
]

# The imports above are what type checkers see, and what serves without the compiled module.
if native:
    native.bind_urllib(urllib.parse, UNRESERVED)
    for _name in __all__:
        _function = getattr(native, _name)
        if not _function.__text_signature__:
            _function = functools.wraps(getattr(urllib.parse, _name))(native.DropIn(_function))
        _function.__module__ = __name__
        globals()[_name] = _function
