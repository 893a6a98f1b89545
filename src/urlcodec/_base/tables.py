"""The core's tables of a character set, made from Python's codecs. See csrc/core/charset.h."""

from array import array
from functools import cache
from itertools import chain, islice, product

from .browsers import corrections_for, read_each
from .charsets import Charset

_INVALID, _LEAD, _STARTS_THREE, _STARTS_FOUR = range(4)
_LONGER_COUNT = 39420
_DIGITS = range(ord("0"), ord("9") + 1)
_EUC_TRAILS = range(0xA1, 0xFF)


def _index(lead: int, trail: int) -> int:
    return 128 + (lead - 0x80) * 256 + trail


def _points(sequences: list[bytes], charset: Charset) -> list[int]:
    """The code point of each sequence, or _INVALID."""
    corrections = corrections_for(charset.name)
    texts = read_each(sequences, charset.reads)
    if corrections.more_codes:
        texts = list(map(corrections.more_codes.get, sequences, texts))
    points = [ord(text) if text else _INVALID for text in texts]
    return list(map(corrections.reread.get, points, points))


@cache
def decoding_table(charset: Charset) -> bytes:
    table = array("H", _points([bytes([byte]) for byte in range(0x80, 0x100)], charset))
    table.frombytes(bytes(128 * 256 * table.itemsize))
    trails = range(0x31 if charset.name == "johab" else 0x40, 0x100)
    endings = [bytes([trail]) for trail in trails]
    for lead in charset.leads:
        table[lead - 0x80] = _LEAD
        start = bytes([lead])
        points = _points([start + ending for ending in endings], charset)
        table[_index(lead, trails.start) : _index(lead, trails.stop)] = array("H", points)
        if charset.longest == 4:
            for digit in _DIGITS:
                table[_index(lead, digit)] = _STARTS_FOUR
    if charset.longest == 3:
        for second in _EUC_TRAILS:
            table[_index(0x8F, second)] = _STARTS_THREE
    longer = array("H", _longer_points(charset))
    return table.tobytes() + longer.tobytes().ljust(_LONGER_COUNT * longer.itemsize, b"\0")


def _longer_points(charset: Charset) -> list[int]:
    if charset.longest == 3:
        return _points(list(map(bytes, product([0x8F], _EUC_TRAILS, _EUC_TRAILS))), charset)
    if charset.longest == 4:  # all of these are characters
        sequences = islice(product(charset.leads, _DIGITS, repeat=2), _LONGER_COUNT)
        text = bytes(chain.from_iterable(sequences)).decode(charset.reads)
        return list(map(ord, text.translate(corrections_for(charset.name).reread)))
    return []


@cache
def encoding_table(charset: Charset) -> bytes:
    """Of the characters that can be read. The slow path knows a few more that can be written."""
    points = [point for point in set(array("H", decoding_table(charset))) if point >= 0x80]
    lines = "".join([chr(point) + "\n" for point in points])
    written = lines.encode(charset.writes, "ignore").split(b"\n")[:-1]
    table = array("H", [0]) * 0x10000
    for point, data in zip(points, written, strict=True):
        if len(data) <= 2:
            table[point] = int.from_bytes(data)
    for character, data in corrections_for(charset.name).rewritten.items():
        table[ord(character)] = int.from_bytes(data)
    return table.tobytes()
