"""Where the Encoding Standard, which browsers follow, differs from Python's codecs."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .charsets import charset_named

# Shift-JIS has ¥ and ‾ where ASCII has \ and ~.
_JAPANESE_ROMAN = {"¥": b"\\", "‾": b"~"}
# Shift-JIS has NEC's copy of IBM's characters under these leads, and browsers write IBM's own.
_NEC_LEADS = (0xED, 0xEE)
_EUC_ROW_SIZE = 94
# GB 18030 has since given these characters for private use their places in Unicode.
_GB18030_MOVES = str.maketrans(
    "\ue78d\ue78e\ue78f\ue790\ue791\ue792\ue793\ue794\ue795\ue796"
    "\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864\ue5e5\ue7c7\u1e3f",
    "\ufe10\ufe12\ufe11\ufe13\ufe14\ufe15\ufe16\ufe17\ufe18\ufe19"
    "\u9fb4\u9fb5\u9fb6\u9fb7\u9fb8\u9fb9\u9fba\u9fbb\u3000\u1e3f\ue7c7",
)


class Corrections(NamedTuple):
    reread: dict[int, int]  # for str.translate, on what the codec reads
    more_codes: dict[bytes, str]  # that the codec cannot read
    rewritten: dict[str, bytes]  # the characters that the codec writes otherwise, or not at all
    splitter: re.Pattern[str] | None  # which splits text at those


@cache
def corrections_for(name: str) -> Corrections:
    """For a name that checked_encoding gave."""
    if name == "shift_jis":
        return _for_shift_jis()
    if name == "euc_jp":
        return _for_euc_jp()
    return _for_gbk() if name in ("gbk", "gb2312") else Corrections({}, {}, {}, None)


def read_each(codes: list[bytes], codec: str) -> list[str]:
    """The character of each code, or an empty string."""
    # No code takes in a line feed, so one call can decode them all.
    texts = (b"\n".join(codes) + b"\n\n\n").decode(codec, "replace").split("\n")
    return [text if len(text) == 1 and text != "\ufffd" else "" for text in texts[: len(codes)]]


def _pairs(codec: str, last_trail: int) -> Iterator[bytes]:
    leads = charset_named(codec).leads
    trails = [*range(0x40, 0x7F), *range(0x80, last_trail + 1)]
    return (bytes([lead, trail]) for lead in leads for trail in trails)


def _shift_jis_index() -> dict[bytes, str]:
    codes = list(_pairs("cp932", 0xFC))
    return dict(zip(codes, read_each(codes, "cp932"), strict=True))


def _for_shift_jis() -> Corrections:
    index = {code: text for code, text in _shift_jis_index().items() if code[0] not in _NEC_LEADS}
    return _with_writing({}, {}, _first_codes(index) | _JAPANESE_ROMAN, "cp932")


def _for_euc_jp() -> Corrections:
    """Its characters of two bytes are those of Shift-JIS, in the same order."""
    euc_bytes = range(0xA1, 0xA1 + _EUC_ROW_SIZE)
    codes = [bytes([lead, trail]) for lead in euc_bytes for trail in euc_bytes]
    index = dict(zip(codes, _shift_jis_index().values(), strict=False))
    reread, more_codes = {}, {}
    for (code, text), pythons in zip(index.items(), read_each(codes, "euc_jp"), strict=True):
        if pythons and pythons != text:
            reread[ord(pythons)] = ord(text)
        elif text and not pythons:
            more_codes[code] = text
    return _with_writing(reread, more_codes, _first_codes(index), "euc_jp")


def _for_gbk() -> Corrections:
    codes = list(_pairs("gb18030", 0xFE))
    texts = b"".join(codes).decode("gb18030").translate(_GB18030_MOVES)
    written = _first_codes(dict(zip(codes, texts, strict=True))) | {"€": b"\x80"}
    return _with_writing(_GB18030_MOVES, {b"\x80": "€"}, written, "gbk")


def _first_codes(index: dict[bytes, str]) -> dict[str, bytes]:
    return {text: code for code, text in reversed(index.items()) if text}


def _with_writing(
    reread: dict[int, int], more_codes: dict[bytes, str], written: dict[str, bytes], codec: str
) -> Corrections:
    pythons = "\n".join(written).encode(codec, "ignore").split(b"\n")
    rewritten = {
        text: code
        for (text, code), its_own in zip(written.items(), pythons, strict=True)
        if code != its_own
    }
    return Corrections(reread, more_codes, rewritten, re.compile(f"([{''.join(rewritten)}])"))
