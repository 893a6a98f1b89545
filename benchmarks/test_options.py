"""Options and call forms, against the default call"""

import inputs
import pytest
from contenders import loop

import urlcodec
from urlcodec import URLEncoder


class Subclass(URLEncoder):
    pass


class Sink:
    write = len


# The expression, and the encoder `e` in it.
VARIANTS = {
    "FORM.encode": ("e.encode(x)", urlcodec.FORM),
    "PATH.decode": ("e.decode(x)", urlcodec.PATH),
    "encode, keep_escapes": ("e.encode(x)", URLEncoder(keep_escapes=True)),
    "decode, errors=keep": ("e.decode(x)", URLEncoder(errors="keep")),
    "encode, Shift-JIS": ("e.encode(x)", URLEncoder(encoding="shift_jis")),
    "encode, subclass": ("e.encode(x)", Subclass()),
    "encode, range": ("e.encode(x, 1)", urlcodec.COMPONENT),
    "encode, writer": ("e.encode(x, dst=sink)", urlcodec.COMPONENT),
    "decode, shortcut with an option": ("e.decode(x, errors='keep')", urlcodec),
}


@pytest.mark.parametrize("contender", ["urlcodec", "default call"])
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("size", ["a URL", "64 K Russian"])
def test_option(measure, size, variant, contender):
    values = inputs.many(inputs.url) if size == "a URL" else [inputs.text("russian", 65_536)]
    call, encoder = VARIANTS[variant]
    operation = "decode" if "decode" in call else "encode"
    if contender != "urlcodec":
        call, encoder = f"e.{operation}(x)", urlcodec if encoder is urlcodec else urlcodec.COMPONENT
    job = loop(
        call, inputs.encoded(values) if operation == "decode" else values, e=encoder, sink=Sink()
    )
    assert measure(f"{variant}: {size}", contender, job, per=len(values))


@pytest.mark.parametrize("contender", ["urlcodec", "1 MB, ten times"])
@pytest.mark.parametrize("errors", ["keep", "replace", "surrogateescape", "backslashreplace"])
def test_nothing_but_bad_escapes(measure, scaled, errors, contender):
    pieces = 1 if contender == "urlcodec" else 10
    values = ["%FF%%E2%82" * (scaled(1_000_000) // pieces)] * pieces
    job = loop("e.decode(x)", values, e=URLEncoder(errors=errors))
    assert measure(f"decode 10 MB of bad escapes, {errors}", contender, job, rounds=2)
