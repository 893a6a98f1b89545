"""An Atheris target: urlcodec.parse against urllib, and the query functions against the oracle.

Removal is set against the fallback, as the oracle knows only fields that "&" separates.
"""

import random
import re
import sys
import urllib.parse
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
import oracle
import parse_calls

import urlcodec
import urlcodec.parse
from urlcodec._backend.pure.call import PureCall
from urlcodec._base.call import removal_call

NAMES = [name for name in parse_calls.PARAMETERS if name != "urlencode"]


def compare(name, args, kwargs):
    ours = parse_calls.outcome(urlcodec.parse, name, args, kwargs)
    assert ours == parse_calls.outcome(urllib.parse, name, args, kwargs), (name, args, kwargs)
    return ours


def check(data):
    rng, raw = random.Random(data[:2]), data[2:]
    text = raw.decode("utf-8", "surrogateescape" if rng.random() < 0.1 else "ignore")
    for name in ("parse_qsl", rng.choice(NAMES)):
        args, kwargs = parse_calls.random_options(rng, name)
        compare(name, [raw if rng.random() < 0.2 else text, *args], kwargs)
    fields = compare("parse_qs", [text, True], {})[1]
    args, kwargs = parse_calls.random_options(rng, "urlencode")
    compare("urlencode", [fields, *args], kwargs)
    if not re.search("[\udc80-\udcff]", text):
        assert urlcodec.sort_params(text) == oracle.sort_params(text)
    for name in list(fields)[-2:]:
        options = {"bare_query": rng.random() < 0.5, "errors": rng.choice(["keep", "replace"])}
        options["fragment"] = rng.random() < 0.5
        found = urlcodec.query_param(text, name, **options)
        assert found == oracle.query_param(text, name, **options)
        removal = options | {"mask": rng.choice([None, "X"])}
        cleaned = urlcodec.remove_params(text, name, **removal)
        assert cleaned == PureCall(removal_call(name, **removal)).convert(text)
        assert urlcodec.remove_params(cleaned, name, **removal) == cleaned
        assert urlcodec.query_pairs(text, **options) == oracle.query_pairs(text, **options)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
