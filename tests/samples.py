"""Seeded random inputs."""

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
]
OPTIONS = [
    {}, {"plus": True}, {"keep_escapes": True}, {"safe": "/ \0\x7f", "unsafe": "aF2~"},
    {"protect": "/%+ a"}, {"plus": True, "protect": "+ "}, {"keep_escapes": True, "unsafe": "2Cf"},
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
    return "".join(rng.choices(atoms, k=rng.randint(0, 14)))


def cut(rng, data):
    """`data` in pieces, some of them empty."""
    places = sorted(rng.choices(range(len(data) + 1), k=rng.randint(0, len(data) + 1)))
    return [data[a:b] for a, b in zip([0, *places], [*places, len(data)], strict=True)]


def feed(step, chunks):
    """What an incremental encoder's or decoder's method makes of `chunks`."""
    nothing = chunks[0][:0]
    return nothing.join([*map(step, chunks), step(nothing, final=True)])
