"""Seeded random inputs."""

import re
import string
import urllib.parse

# fmt: off
RANGES = [
    (0x20, 0x7E), (0x61, 0x7A), (0x00, 0x7F), (0x80, 0xFF), (0x100, 0x7FF), (0x800, 0xD7FF),
    (0xE000, 0xFFFF), (0x10000, 0x10FFFF),
]
DAMAGE = [
    "%", "%%", "%4", "%g1", "%4g", "% 2", "%+2", "%u4E2D", "%é1", "%80", "%bf", "%C0%AF", "%c1%80",
    "%C3", "%E2%82", "%e0%9f%bf", "%ED%A0%80", "%F0%9F%98", "%F0%8F%BF%BF", "%F4%90%80%80", "%F5",
    "%FF", "%f8%88%80%80%80", "%80%80%80%80%80", "+", "%2B", "%2f", "%25", "%00",
    "%7e", "%61%34",
]
OPTIONS = [
    {}, {"plus": True}, {"keep_escapes": True}, {"safe": "/ \0\x7f", "unsafe": "aF2~"},
    {"protect": "/%+ a"}, {"plus": True, "protect": "+ "}, {"keep_escapes": True, "unsafe": "2Cf"},
    {"normalize": True}, {"normalize": True, "safe": "/", "unsafe": "a~"},
]
# fmt: on
POLICIES = ["strict", "keep", "null", "replace", "surrogateescape", "ignore", "backslashreplace"]


def text(rng, longest=90):
    """Text from a few scripts, so that every string kind comes up."""
    ranges = rng.sample(RANGES, rng.randint(1, 3))
    size = rng.randint(0, rng.choice([8, longest]))
    return "".join(chr(rng.randint(*rng.choice(ranges))) for _ in range(size))


def escaped(rng, damage=0.3, surrogates=False):
    """Escapes in either case, with raw text and perhaps faults among them."""
    parts = []
    for _ in range(rng.randint(0, 8)):
        roll = rng.random()
        if roll < damage:
            parts.append(rng.choice(DAMAGE + ["\ud800", "\udc80"] * surrogates))
        elif roll < damage + 0.1:
            parts.append(text(rng, 12).replace("%", ""))
        else:
            quoted = urllib.parse.quote(text(rng, 12))
            parts.append(quoted.lower() if rng.random() < 0.3 else quoted)
    return "".join(parts)


def url(rng):
    atoms = ["?", "?", "&", "&", "&", "=", "=", "#", "a", "a", "b", "%61", "a+b", "a%20b", "é"]
    atoms += ["%C3%A9", "%", "%FF", "%26", ";", "&a=", "?a=", string.ascii_letters]
    atoms += ["&A=", "&ab=", "&b=", "+", "%2B", "%2f"]
    return "".join(rng.choices(atoms, k=rng.randint(0, 14)))


def plain_url(rng):
    """With no escape in a name, so that a whole batch of them is matched as written."""
    names = ["a", "A", "ab", "b", "", "é", "a" * 31, "a" * 32, "a" * 70]
    values = ["", "=", "=1", "=a+b", "=%C3%A9", "=x=y", "=?", "=" + "%41" * 30, "=" + "v" * 64]
    fields = [rng.choice(names) + rng.choice(values) for _ in range(rng.choice([0, 1, 3, 8, 40]))]
    query = "&".join(fields)
    return "/p" * rng.choice([0, 1, 40]) + rng.choice(["?", "?", "?", "#", "#/?", "?b#"]) + query


def without_nesting(url, options=()):
    """The URL less the marks that oracle.remove_params has no rule for."""
    url = url.replace(";", "")
    if dict(options).get("bare_query") or re.match("[^/:?#]*=", url):
        return url[:1].replace("#", "") + re.sub("[?#]", "", url[1:])
    start, hash_mark, fragment = url.partition("#")
    path, mark, query = start.partition("?")
    fragment = fragment.replace("#", "")
    fragment = fragment[:2].replace("=?", "=").replace("??", "?") + fragment[2:].replace("?", "")
    return path + mark + query.replace("?", "") + hash_mark + fragment


def lookup_options(rng):
    switches = ["bare_query", "plus", "ignore_case", "fragment"]
    options = {name: rng.random() < 0.5 for name in switches if rng.random() < 0.5}
    if rng.random() < 0.2:
        options["protect"] = "/&"
    if rng.random() < 0.2:
        options["encoding"] = rng.choice(["cp1252", "shift_jis", "euc_jis_2004"])
    return options


def query_call(rng):
    """A query function's name, its arguments after the URL, and its options."""
    options = lookup_options(rng)
    options["errors"] = rng.choice(["keep", "keep", "replace", "strict", "null", "ignore"])
    names = ["a", "ab", "b", "a b", "a+b", "é", "", "%", "%FF", "&", "?a", "a" * 32]
    function = rng.choice(
        ["query_param", "query_params", "query_pairs", "remove_params", "sort_params"]
    )
    if function == "sort_params":
        return (
            function,
            [],
            {name: options[name] for name in options.keys() & {"bare_query", "plus"}},
        )
    if function == "query_param":
        return function, [rng.choice(names)], options
    if function == "query_params":
        return function, [rng.sample(names, rng.randint(1, len(names)))], options
    if function == "query_pairs":
        return function, [], options
    patterns = [*names, "*", "a*", "A*", "*a", "*b*", "é*"]
    options["mask"] = rng.choice([None, None, "", "x"])
    options["keep"] = rng.sample(patterns, rng.choice([0, 0, 1]))
    return function, [rng.sample(patterns, rng.randint(0, 3))], options


def cut(rng, data):
    """`data` in pieces, some of them empty."""
    places = sorted(rng.choices(range(len(data) + 1), k=rng.randint(0, len(data) + 1)))
    return [data[a:b] for a, b in zip([0, *places], [*places, len(data)], strict=True)]


def feed(step, chunks):
    """What an incremental encoder's or decoder's method makes of `chunks`."""
    nothing = chunks[0][:0]
    return nothing.join([*map(step, chunks), step(nothing, final=True)])
