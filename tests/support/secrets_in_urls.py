"""URLs with secrets planted in them, built together with what removal must leave of each.

Nothing here reads a URL, so it is an oracle that shares no logic with urlcodec.
"""

from urllib.parse import quote

SECRET = "SECRET"
PATTERNS = ["token", "*_key*", "s*d"]
_PRIVATE = ["token", "TOKEN", "%74oken", "api_key", "a_keys", "sid", "u[token]", "u%5Bsid%5D[]"]
_PUBLIC = ["a", "tokens", "key", "side", "u[id]", "%C3%A9", "q" * 70]


def planted(rng, mask, escapes_left=3, is_inner=False):
    """A URL, and the same with each secret removed or masked."""
    path = [("/" + "p" * rng.randint(0, 70),) * 2]
    path += [_matrix_field(rng, mask) for _ in range(rng.choice([0, 0, 0, 1, 2]))]
    path += [("/end",) * 2] * rng.randint(0, 1)
    query = _section(rng, mask, "?", escapes_left)
    fragment = rng.choice([("", "")] * 3 + [("#top", "#top"), "fields", "route"])
    if fragment == "fields":
        fragment = _section(rng, mask, "#", escapes_left)
    elif fragment == "route":
        fragment = _joined([("#/route",) * 2, _section(rng, mask, "?", escapes_left)])
    if not is_inner and rng.random() < 0.1:
        return _section(rng, mask, "", escapes_left)
    return _joined([*path, query, fragment])


def _joined(parts):
    return tuple("".join(side) for side in zip(*parts, strict=True))


def _secret(rng, more):
    return SECRET + rng.choice(["", "%2F", "+", "==", "%26", "%3B", "x" * 64, *more]) + SECRET


def _matrix_field(rng, mask, more=()):
    if rng.random() < 0.5:
        return (";v=1",) * 2
    name = rng.choice(_PRIVATE)
    return f";{name}={_secret(rng, more)}", "" if mask is None else f";{name}={mask}"


def _section(rng, mask, opener, escapes_left):
    separator = rng.choice(["&"] * 4 + ["&amp;"])
    fields = [_field(rng, mask, escapes_left) for _ in range(rng.randint(1, 4))]
    given = opener + separator.join(field for field, _ in fields)
    left = separator.join(field for _, field in fields if field)
    return given, left and opener + left


def _field(rng, mask, escapes_left):
    kind = rng.choice(["private"] * 3 + ["public"] * 3 + ["matrix", "raw URL", "URL", "URL"])
    if kind == "private":
        name = rng.choice(_PRIVATE)
        value = _secret(rng, ["/", ";", "?", "%23"])
        return f"{name}={value}", "" if mask is None else f"{name}={mask}"
    start = (rng.choice(_PUBLIC) + "=",) * 2
    if kind == "matrix":
        return _joined([start, ("1", "1"), _matrix_field(rng, mask, ["/"])])
    if kind == "raw URL":  # which has room for one field
        given, left = _field(rng, mask, escapes_left)
        return _joined([start, ("/in?" + given, "/in" + (left and "?" + left))])
    if kind == "URL" and escapes_left:
        times = rng.randint(1, escapes_left)
        inner = planted(rng, mask, escapes_left - times, is_inner=True)
        safe = rng.choice(["", "/"])
        for _ in range(times):
            inner = tuple(quote(side, safe) for side in inner)
        return _joined([start, inner])
    return _joined([start, (rng.choice(["", "1", "token", "100%", "a+b", "v" * 60]),) * 2])
