"""What the name of a character set means, and by which route its text is converted."""

import codecs
from functools import cache
from typing import NamedTuple

ASCII = bytes(range(128))

# Labels of the web that Python lacks, or takes for another set.
_WEB_LABELS = {
    "ms932": "shift_jis",
    "ms-kanji": "shift_jis",
    "windows-31j": "shift_jis",
    "x-sjis": "shift_jis",
    "cseucpkdfmtjapanese": "euc_jp",
    "x-euc-jp": "euc_jp",
    "csgb2312": "gbk",
    "gb-2312": "gbk",
    "gb-2312-80": "gbk",
    "x-gbk": "gbk",
    "windows-874": "cp874",
}
# The codecs nearest to what browsers send under a name. browsers.py has the rest.
_AS_BROWSERS = {
    "shift_jis": ("cp932", "cp932"),
    "euc_kr": ("cp949", "cp949"),
    "gb2312": ("gb18030", "gbk"),
    "gbk": ("gb18030", "gbk"),
}
_SHIFT_JIS_LEADS = bytes([*range(0x81, 0xA0), *range(0xE0, 0xFD)])
_EUC_LEADS = bytes([0x8E, 0x8F, *range(0xA1, 0xFF)])
_ANY_LEAD = bytes(range(0x81, 0xFF))
# For each codec of several bytes: its leads, its longest character, and whether a table can hold
# it. One that writes some pairs of characters as one cannot.
_MULTIBYTE = {
    "cp932": (_SHIFT_JIS_LEADS, 2, True),
    "cp949": (_ANY_LEAD, 2, True),
    "gb18030": (_ANY_LEAD, 4, True),
    "big5": (_ANY_LEAD, 2, True),
    "cp950": (_ANY_LEAD, 2, True),
    "johab": (_ANY_LEAD, 2, True),
    "euc_jp": (_EUC_LEADS, 3, True),
    "big5hkscs": (_ANY_LEAD, 2, False),
    "euc_jis_2004": (_EUC_LEADS, 3, False),
    "euc_jisx0213": (_EUC_LEADS, 3, False),
}


class Charset(NamedTuple):
    name: str
    route: str  # "utf-8"; "table" if each character stands alone; else "codec"
    reads: str  # Python's codec for each direction
    writes: str
    leads: bytes = b""  # the bytes that start a character of several
    longest: int = 1

    @property
    def shifts(self) -> bool:
        """Whether in some states ASCII bytes are parts of other characters."""
        return self.name.startswith("iso2022")

    def fault_size(self, data: bytes) -> int:
        """How much of `data`, which starts with a bad character, belongs to it.

        ASCII after a lead does not, but for the digits of a whole sequence of four.
        """
        if data[0] not in self.leads or len(data) == 1:
            return 1
        if self.longest == 4 and len(data) >= 4 and data[1:4:2].isdigit() and data[2] in self.leads:
            return 4
        if data[1] < 0x80:
            return 1
        starts_three = self.longest == 3 and data[0] == 0x8F and 0xA1 <= data[1] <= 0xFE
        return 3 if starts_three and data[2:3] >= b"\x80" else 2


def checked_encoding(encoding: str) -> str:
    """The one spelling of a name, if it can be used in a URL."""
    name = codecs.lookup(_WEB_LABELS.get(encoding.lower().replace("_", "-"), encoding)).name
    try:
        compatible = ASCII.decode().encode(name) == ASCII
    except UnicodeError:
        compatible = False
    if not compatible:
        raise ValueError(f"{encoding!r} does not write ASCII as itself, so it cannot be in a URL")
    return name


@cache
def charset_named(name: str) -> Charset:
    """For a name that checked_encoding gave."""
    if name == "utf-8":
        return Charset(name, "utf-8", name, name)
    reads, writes = _AS_BROWSERS.get(name, (name, name))
    if reads in _MULTIBYTE:
        leads, longest, fits_table = _MULTIBYTE[reads]
        return Charset(name, "table" if fits_table else "codec", reads, writes, leads, longest)
    # Python's own decoders that hold nothing back are those of one byte to a character.
    decoder = codecs.lookup(name).incrementaldecoder
    is_pythons = decoder.__module__.startswith("encodings.")
    is_single_byte = is_pythons and getattr(decoder, "__base__", None) is codecs.IncrementalDecoder
    return Charset(name, "table" if is_single_byte else "codec", reads, writes)
