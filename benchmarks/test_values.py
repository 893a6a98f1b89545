"""Single values"""

from urllib.parse import unquote

import inputs
import pytest
from contenders import VALUE_CONTENDERS, loop, value_function

pytestmark = [
    pytest.mark.parametrize("contender", VALUE_CONTENDERS),
    pytest.mark.parametrize("operation", ["encode", "decode"]),
]


def run(measure, name, operation, contender, plain, rounds=None):
    given = plain if operation == "encode" else inputs.encoded(plain)
    job = loop("f(x)", given, f=value_function(contender, operation))
    last = measure(f"{operation} {name}", contender, job, per=len(given), rounds=rounds)
    assert (unquote(last) if operation == "encode" else last) == plain[-1]


@pytest.mark.parametrize(
    "make", [inputs.url, inputs.phrase, inputs.field], ids=lambda f: f.__name__
)
def test_short(measure, operation, contender, make):
    run(
        measure, f"a {make.__name__.replace('url', 'URL')}", operation, contender, inputs.many(make)
    )


@pytest.mark.parametrize("script", ["english", "french", "russian", "chinese", "emoji"])
def test_long(measure, operation, contender, script):
    size, text = 65_536, inputs.text(script, 4 * 65_536)
    plain = [text[start : start + size] for start in range(0, len(text), size)]
    run(measure, f"64 K {script.title()}", operation, contender, plain)


@pytest.mark.parametrize("script", ["english", "russian"])
def test_huge(measure, scaled, operation, contender, script):
    plain = [inputs.text(script, scaled(4_000_000))]
    run(
        measure,
        f"4 M {script.title()}",
        operation,
        contender,
        plain,
        1 if contender == "urllib" else 5,
    )
