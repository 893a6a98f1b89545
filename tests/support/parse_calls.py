"""Random calls to urllib.parse's nine functions, for the tests and for the fuzzer."""

import codecs
import collections
import decimal
import enum
import types
import urllib.parse
import warnings

import samples

codecs.register_error("test.requote", lambda e: (f"<{e.object!r}:{e.start}>", e.end))


class Text(str):
    pass


class Data(bytes):
    pass


class Colour(enum.IntEnum):
    RED = 1


ENCODINGS = ["utf-8", "utf-8", "UTF8", None, "latin-1", "shift_jis", "utf-16", "ascii"]
ENCODINGS += ["nonesuch", "utf-8\0", "", "hex", 5]
ERRORS = ["replace", "strict", None, "ignore", "surrogateescape", "surrogatepass", "test.requote"]
ERRORS += ["xmlcharrefreplace", "keep", "", b"strict"]
SAFES = ["", "/", b"/", " ", "+", "%", "/#%[]=:;$&()+,!?*@'~", "é/", b"\xe9:", Text(":"), None]
SAFES += [bytearray(b"/"), [47]]
SEPARATORS = ["&", ";", b"&", "=", "+", "%", "4", "&&", "é", b"\xc3", "", None, 38]
FLAGS = [True, False, True, 0, 1, None, "yes", []]
CHARSET = {"encoding": ENCODINGS, "errors": ERRORS}
PARSING = {"keep_blank_values": FLAGS, "strict_parsing": FLAGS, **CHARSET}
PARSING |= {"max_num_fields": [None, 0, 1, 3, 1000, -1, 2**70, 2.5], "separator": SEPARATORS}
QUOTERS = [urllib.parse.quote, urllib.parse.quote_plus, "quote", "quote_plus", lambda *a: repr(a)]
PARAMETERS = {
    "quote": {"safe": SAFES, **CHARSET},
    "quote_plus": {"safe": SAFES, **CHARSET},
    "quote_from_bytes": {"safe": SAFES},
    "unquote": CHARSET,
    "unquote_plus": CHARSET,
    "unquote_to_bytes": {},
    "urlencode": {"doseq": FLAGS, "safe": SAFES, **CHARSET, "quote_via": QUOTERS},
    "parse_qsl": PARSING,
    "parse_qs": PARSING,
}


def recast(rng, text):
    data = text.encode("utf-8", "surrogatepass")
    odd = [Text(text), Data(data), bytearray(data), memoryview(data), None, 0, 7, []]
    return rng.choice([text, text, text, data, rng.choice(odd)])


def string(rng):
    return recast(rng, samples.escaped(rng, surrogates=rng.random() < 0.2))


def query_string(rng):
    atoms = ["&", "&", "=", "=", ";", "a", "a", "+", samples.escaped(rng, surrogates=True), "%41"]
    return recast(rng, "".join(rng.choices(atoms, k=rng.randint(0, 12))))


def query(rng):
    def item():
        text = rng.choice(["", "a b", samples.text(rng, 20), "\udc80", "é " * 700])
        odd = [-1, 2.5, True, None, Colour.RED, decimal.Decimal(1), Text(text), Data(b"\xff ")]
        return rng.choice([text, text, text, b"\xe9 +", rng.choice(odd)])

    def value():
        items = [item() for _ in range(rng.randint(0, 3))]
        odd = [tuple(items), dict.fromkeys(items), range(2), bytearray(b"a"), [items]]
        return rng.choice([item(), item(), items, rng.choice(odd)])

    pairs = [(item(), value()) for _ in range(rng.randint(0, 4))]
    mapping = dict(pairs)
    odd = [collections.OrderedDict(pairs), types.MappingProxyType(mapping), mapping.items()]
    odd += [[*pairs, tail] for tail in (["a", "b"], "ab", ("a",), (1, 2, 3), 5)]
    odd += [collections.deque(pairs), "a=b", "", None, 5]
    return rng.choice([pairs, tuple(pairs), mapping, rng.choice(odd)])


def random_options(rng, name):
    """The arguments after the first: some by position, some by keyword."""
    parameters = PARAMETERS[name]
    by_position = rng.choice([0, 0, rng.randint(0, len(parameters))])
    args = [rng.choice(choices) for choices in list(parameters.values())[:by_position]]
    rest = list(parameters.items())[by_position if rng.random() < 0.98 else 0 :]
    return args, {key: rng.choice(choices) for key, choices in rest if rng.random() < 0.3}


def random_call(rng, name):
    first = query if name == "urlencode" else query_string if "parse" in name else string
    args, kwargs = random_options(rng, name)
    return [first(rng), *args], kwargs


def outcome(module, name, args, kwargs):
    if name == "urlencode":  # a quoter given by name is the module's own
        own = {"quote": module.quote, "quote_plus": module.quote_plus}
        args = [own[arg] if i == 5 and isinstance(arg, str) else arg for i, arg in enumerate(args)]
        if isinstance(kwargs.get("quote_via"), str):
            kwargs = {**kwargs, "quote_via": own[kwargs["quote_via"]]}
    with warnings.catch_warnings(action="ignore"):
        try:
            result = getattr(module, name)(*args, **kwargs)
        except Exception as error:
            return type(error)
    return type(result), result
