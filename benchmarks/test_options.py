"""Options and call forms that have a cost"""

import contextlib
import urllib.parse

import inputs
import pytest
from contenders import loop

import urlcodec
from urlcodec import URLEncoder


class Subclass(URLEncoder):
    pass


class Sink:
    write = len


# The expression, the encoder `e` in it, and whether it is given long Russian text or URLs.
VARIANTS = {
    "encode a URL, subclass": ("e.encode(x)", Subclass(), False),
    "encode a URL, writer": ("e.encode(x, dst=sink)", urlcodec.COMPONENT, False),
    "encode a URL, normalize": ("e.encode(x)", URLEncoder(normalize=True), False),
    "encode 64 K Russian, cp1251": ("e.encode(x)", URLEncoder(encoding="cp1251"), True),
    "decode 64 K Russian, cp1251": ("e.decode(x)", URLEncoder(encoding="cp1251"), True),
    "decode 64 K Russian, Shift-JIS": ("e.decode(x)", URLEncoder(encoding="shift_jis"), True),
    "decode 64 K Russian, ISO-2022-JP": ("e.decode(x)", URLEncoder(encoding="iso2022_jp"), True),
}


@pytest.mark.parametrize("contender", ["urlcodec", "default call"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_option(measure, variant, contender):
    call, encoder, is_long = VARIANTS[variant]
    values = [inputs.text("russian", 65_536)] if is_long else inputs.many(inputs.url)
    operation = "decode" if "decode" in call else "encode"
    if contender != "urlcodec":
        call, encoder = f"e.{operation}(x)", urlcodec.COMPONENT
    given = encoder.encode_many(values) if operation == "decode" else values
    assert measure(variant, contender, loop(call, given, e=encoder, sink=Sink()), per=len(values))


@pytest.mark.parametrize("contender", ["urlcodec", "urllib"])
def test_strict_error(measure, contender):
    decode = urlcodec.decode if contender == "urlcodec" else urllib.parse.unquote

    def job():
        with contextlib.suppress(ValueError):
            return decode("caf%E9", errors="strict")

    assert measure("raise and catch a strict error", contender, job, unit="error") is None


@pytest.mark.parametrize("contender", ["urlcodec", "urllib"])
@pytest.mark.parametrize("errors", ["replace", "surrogateescape"])
def test_nothing_but_bad_escapes(measure, scaled, errors, contender):
    decode = urlcodec.decode if contender == "urlcodec" else urllib.parse.unquote
    job = loop("f(x, errors=errors)", ["%FF%%E2%82" * scaled(100_000)], f=decode, errors=errors)
    assert measure(f"decode 1 MB of bad escapes, {errors}", contender, job, rounds=3)
