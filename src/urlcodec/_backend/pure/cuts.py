"""Where text can be cut: the twin of csrc/core/cut.c."""

import re
from functools import cache

from ..._base.charsets import Charset
from ..._base.transcoding import unfinished_escape

# A UTF-8 sequence that lacks its last escape or more.
_UNFINISHED_UTF8 = re.compile(
    r"(?:%[CD]{x}|%E{x}(?:%[89AB]{x})?|%F{x}(?:%[89AB]{x}){{0,2}})?\Z".format(x="[0-9A-F]"),
    re.IGNORECASE | re.ASCII,
)
_UNFINISHED_UTF8_LENGTH = len("%F0%9F%98")


def before_unfinished_character(text: str, charset: Charset) -> int:
    end = unfinished_escape(text)
    if charset.route == "utf-8":
        found = _UNFINISHED_UTF8.search(text, max(end - _UNFINISHED_UTF8_LENGTH, 0), end)
        return found.start() if found else end
    if not charset.leads:
        return end
    # Leads and trails look alike, so only reading from the start shows where a character ends.
    whole_characters = _whole_characters(charset).match(text, 0, end)
    return whole_characters.end() if whole_characters else 0


@cache
def _whole_characters(charset: Charset) -> re.Pattern[str]:
    def any_of(members: bytes | range) -> str:
        return "%(?:" + "|".join(f"{byte:02X}" for byte in members) + ")"

    lead = any_of(charset.leads)
    high = "%[89A-F][0-9A-F]"
    digit = "(?:%3[0-9]|[0-9])"
    unfinished, long_form = lead, "(?!)"
    if charset.longest == 3:
        start = "%8F" + any_of(range(0xA1, 0xFF))
        unfinished, long_form = f"{start}|{lead}", start + high
    elif charset.longest == 4:
        unfinished, long_form = f"{lead}(?:{digit}(?:{lead})?)?", (lead + digit) * 2
    # Before Python 3.11.5, a possessive repeat ends in the wrong place without that last branch.
    pattern = rf"(?:[^%]++|(?!(?:{unfinished})\Z)(?:{long_form}|{lead}{high}|%)|(?!))*+"
    return re.compile(pattern, re.IGNORECASE | re.ASCII)
