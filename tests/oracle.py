"""The right answers, from urllib and plain loops. Shares no code with urlcodec."""

import re
import string
import urllib.parse

DEFAULT_SAFE = string.ascii_letters + string.digits + "-_.!~*'()"


class BadAt(Exception):
    pass


def is_escape(text, index):
    digits = text[index + 1 : index + 3]
    return text[index] == "%" and len(digits) == 2 and all(c in string.hexdigits for c in digits)


def encode(src, *, safe="", unsafe="", plus=False, keep_escapes=False, errors="strict", **_):
    if isinstance(src, str):
        lossless = errors in ("surrogateescape", "surrogatepass")
        data = src.encode("utf-8", errors if lossless else "strict")
        return encode(data, safe=safe, unsafe=unsafe, plus=plus, keep_escapes=keep_escapes).decode()
    text, out, index = src.decode("latin-1"), [], 0
    left_alone = set(DEFAULT_SAFE + safe) - set(unsafe)
    while index < len(text):
        size = 3 if keep_escapes and is_escape(text, index) else 1
        part = text[index : index + size]
        if plus and part == " ":
            out.append("+")
        else:
            out.append(part if size == 3 or part in left_alone else f"%{ord(part):02X}")
        index += size
    return "".join(out).encode()


def _tokens(text, plus, protect):
    """(position, as written, byte) for each item. A stray's byte is None."""
    index = 0
    while index < len(text):
        if is_escape(text, index):
            written = text[index : index + 3]
            if chr(int(written[1:], 16)) in protect:
                yield from ((index, c, ord(c)) for c in written)
            else:
                yield index, written, int(written[1:], 16)
            index += 3
        else:
            c = " " if plus and text[index] == "+" else text[index]
            yield index, c, None if c == "%" else ord(c)
            index += 1


def decode(src, *, plus=False, protect="", errors="strict", **_):
    """Raises BadAt(position) where DecodeError is due."""
    strict = errors in ("strict", "null")
    text = src if isinstance(src, str) else src.decode("latin-1")
    tokens = list(_tokens(text, plus, protect))
    if isinstance(src, bytes):
        for position, _, byte in tokens:
            if byte is None and strict:
                raise BadAt(position)
        return bytes(ord("%") if byte is None else byte for _, _, byte in tokens)
    if not strict and errors != "keep":
        hidden = "".join("%25" if written == "%" else written for _, written, _ in tokens)
        return urllib.parse.unquote(hidden, errors=errors)
    out, index = [], 0
    while index < len(tokens):
        position, written, byte = tokens[index]
        character, size = written, 1
        if len(written) == 3:
            character, size = _character_at(tokens, index) or (None, 1)
        if strict and (byte is None or character is None):
            raise BadAt(position)
        out.append(written if character is None else character)
        index += size
    return "".join(out)


def _character_at(tokens, index):
    for size in range(1, 5):
        group = tokens[index : index + size]
        if any(len(written) != 3 for _, written, _ in group):
            return None
        try:
            return bytes(byte for _, _, byte in group).decode(), len(group)
        except UnicodeDecodeError:
            continue
    return None


def query_param(url, name, *, bare_query=False, errors="keep"):
    match = re.match(r"[^?#]*\?([^#]*)", url)
    for field in (url if bare_query else match[1] if match else "").split("&"):
        key, _, value = field.partition("=")
        if field and decode(key, plus=True, errors="keep") == name:
            return decode(value, plus=True, errors=errors)
    return None


def outcome(function, *args, **kwargs):
    """A result or an error, in a form that compares across implementations."""
    try:
        return function(*args, **kwargs)
    except BadAt as error:
        return ("DecodeError", error.args[0])
    except UnicodeEncodeError:
        return ("UnicodeEncodeError",)
    except ValueError as error:
        return (type(error).__name__, getattr(error, "position", None))
