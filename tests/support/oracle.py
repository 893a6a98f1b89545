"""The right answers, from urllib and plain loops. Shares no code with urlcodec."""

import codecs
import contextlib
import fnmatch
import itertools
import re
import string
import urllib.parse

UNRESERVED = string.ascii_letters + string.digits + "-_.~"
DEFAULT_SAFE = UNRESERVED + "!*'()"


class BadAt(Exception):
    pass


def is_escape(text, index):
    digits = text[index + 1 : index + 3]
    return text[index] == "%" and len(digits) == 2 and all(c in string.hexdigits for c in digits)


def encode(src, *, errors="strict", **options):
    if isinstance(src, str):
        lossless = errors in ("surrogateescape", "surrogatepass")
        return _escape(src.encode("utf-8", errors if lossless else "strict"), **options).decode()
    return _escape(src, **options)


def _escape(data, *, safe="", unsafe="", plus=False, keep_escapes=False, normalize=False, **_):
    text, out, index = data.decode("latin-1"), [], 0
    left_alone = set(DEFAULT_SAFE + safe) - set(unsafe)
    while index < len(text):
        size = 3 if (keep_escapes or normalize) and is_escape(text, index) else 1
        part = text[index : index + size]
        if size == 3 and normalize:
            character = chr(int(part[1:], 16))
            is_plain = character in UNRESERVED and character in left_alone
            out.append(character if is_plain else part.upper())
        elif plus and part == " ":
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


def decode(src, *, plus=False, protect="", errors="strict", encoding="utf-8", **_):
    """Raises BadAt(position) where DecodeError is due."""
    if isinstance(src, str) and encoding != "utf-8":
        return _decode_legacy(src, plus, protect, errors, encoding)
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


# The codec that reads each name, and a whole fault that starts with a lead, as browsers have them.
_LEGACY = {
    "shift_jis": ("cp932", rb"[\x81-\x9f\xe0-\xfc][\x80-\xff]"),
    "euc-kr": ("cp949", rb"[\x81-\xfe][\x80-\xff]"),
    "big5": ("big5", rb"[\x81-\xfe][\x80-\xff]"),
    "gbk": ("gb18030", rb"(?:[\x81-\xfe][0-9]){2}|[\x81-\xfe][\x80-\xff]"),
    "euc_jp": ("euc_jp", rb"\x8f[\xa1-\xfe][\x80-\xff]|[\x8e\x8f\xa1-\xfe][\x80-\xff]"),
}
_LEGACY["gb18030"] = _LEGACY["gbk"]
_LEGACY["euc_jis_2004"] = ("euc_jis_2004", _LEGACY["euc_jp"][1])


def _decode_legacy(text, plus, protect, errors, encoding):
    codec, long_fault = _LEGACY.get(encoding, (encoding, b"(?!)"))
    tokens = list(_tokens(text, plus, ""))
    out, index = [], 0
    while index < len(tokens):
        position, written, byte = tokens[index]
        character, size = written, 1
        if byte is None and errors in ("strict", "null"):
            raise BadAt(position)
        if len(written) == 3 and byte < 0x80:
            character = written if chr(byte) in protect else chr(byte)
        elif len(written) == 3:
            ahead = itertools.takewhile(lambda token: token[1].isascii(), tokens[index : index + 4])
            data = bytes(ord("%") if token[2] is None else token[2] for token in ahead)
            character, size = _legacy_character(data, codec, long_fault, encoding)
        if character is None and errors in ("strict", "null"):
            raise BadAt(position)
        if character is None and errors == "keep":
            character = "".join(token[1] for token in tokens[index : index + size])
        elif character is None:
            error = UnicodeDecodeError(codec, data, 0, size, "bad")
            character, size = codecs.lookup_error(errors)(error)
        out.append(character)
        index += size
    return "".join(out)


def _as_browsers(code, codec, encoding):
    if encoding == "euc_jp" and re.fullmatch(rb"[\xa1-\xfe]{2}", code):
        lead, trail = divmod(94 * (code[0] - 0xA1) + code[1] - 0xA1, 188)
        pair = [lead + (0x81 if lead < 0x1F else 0xC1), trail + 0x40 + (trail >= 0x3F)]
        return bytes(pair).decode("cp932")
    return "€" if (encoding, code) == ("gbk", b"\x80") else code.decode(codec)


def _legacy_character(data, codec, long_fault, encoding):
    for size in range(1, len(data) + 1):
        with contextlib.suppress(UnicodeDecodeError):
            return _as_browsers(data[:size], codec, encoding), size
    fault = re.match(long_fault, data)
    return None, fault.end() if fault else 1


def _sections(url, bare_query, fragment):
    """Matches whose first group is what opens some fields, and whose second is the fields."""
    bare_query = bare_query or re.match("[^/:?#]*=", url)
    patterns = [r"(\??)(.*)"] if bare_query else [r"[^?#]*(\?)([^#]*)"]
    if fragment and not bare_query:
        is_all_fields = "=" in url.partition("#")[2].partition("?")[0]
        patterns.append(r"[^#]*(#)(.*)" if is_all_fields else r"[^#]*#[^?]*(\?)(.*)")
    return [match for pattern in patterns if (match := re.match(pattern, url, re.DOTALL))]


def _fields(url, bare_query=False, fragment=False, **_):
    """For each field, the match of its name and its value."""
    for section in _sections(url, bare_query, fragment):
        yield from re.compile(r"(?=[^&])([^&=]*)=?([^&]*)").finditer(url, *section.span(2))


def _part(field, group, *, plus=True, errors="keep", **options):
    try:
        return decode(field[group], plus=plus, errors=errors, **options)
    except BadAt as error:
        raise BadAt(field.start(group) + error.args[0]) from None


def _name(written, *, plus=True, encoding="utf-8", ignore_case=False, **_):
    return _folded(decode(written, plus=plus, errors="keep", encoding=encoding), ignore_case)


def _folded(name, ignore_case):
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), name) if ignore_case else name


def query_param(url, name, **options):
    for field in _fields(url, **options):
        if _name(field[1], **options) == _folded(name, options.get("ignore_case")):
            return _part(field, 2, **options)
    return None


def query_params(url, names, **options):
    return {name: query_param(url, name, **options) for name in names}


def query_pairs(url, **options):
    return [(_part(f, 1, **options), _part(f, 2, **options)) for f in _fields(url, **options)]


def remove_params(
    url, names, keep=(), mask=None, bare_query=False, fragment=True, ignore_case=True, **options
):
    """For fields that "&" alone separates. secrets_in_urls.py covers the other places."""

    def matches(field, patterns):
        name = _name(field.split("=")[0], ignore_case=ignore_case, **options)
        patterns = [patterns] if type(patterns) is str else patterns
        return any(
            fnmatch.fnmatchcase(name, _folded(p, ignore_case).replace("?", "[?]")) for p in patterns
        )

    def goes(field):
        return field and matches(field, names) and not matches(field, keep)

    for section in reversed(_sections(url, bare_query, fragment)):
        fields = section[2].split("&")
        if mask is None:
            left = [field for field in fields if not goes(field)]
        else:
            left = [re.sub("=.*", "=" + mask, f) if goes(f) else f for f in fields]
        if left != fields:
            rest = section[1] + "&".join(left) if any(left) else ""
            url = url[: section.start(1)] + rest + url[section.end(2) :]
    return url


def sort_params(url, bare_query=False, plus=True):
    def respell(part):
        return urllib.parse.quote(
            urllib.parse.unquote_to_bytes(part.replace("+", " ") if plus else part), ""
        )

    pairs = [(respell(field[1]), respell(field[2])) for field in _fields(url, bare_query)]
    query = "&".join(f"{name}={value}" for name, value in sorted(pairs, key=lambda pair: pair[0]))
    for section in _sections(url, bare_query, False):
        url = url[: section.start(2 if query else 1)] + query + url[section.end(2) :]
    return url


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
