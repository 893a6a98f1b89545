"""urlcodec and its peers, each called as its users would. A peer that is missing is skipped."""

import urllib.parse
from operator import attrgetter

import pytest

import urlcodec

VALUE_CONTENDERS = ["urlcodec", "urllib", "pyurlc", "yarl"]


def peer(module, name):
    return attrgetter(name)(pytest.importorskip(module))


def value_function(contender, operation):
    encodes = operation == "encode"
    if contender == "urlcodec":
        return getattr(urlcodec.COMPONENT, operation)
    if contender == "urllib":
        return urllib.parse.quote if encodes else urllib.parse.unquote
    if contender == "pyurlc":
        return peer("pyurlc", operation)
    if encodes:
        return peer("yarl._quoting_c", "_Quoter")(requote=False)
    return peer("yarl._quoting_c", "_Unquoter")()


def loop(call, values, **names):
    """A job that runs the expression `call` for each `x`, with no wrapper to pay for."""
    scope = {"values": values, **names}
    exec(f"def job():\n    for x in values:\n        result = {call}\n    return result", scope)
    return scope["job"]
