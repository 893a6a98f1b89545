"""The pure-Python twin of the compiled Codec, and the plainest statement of the rules."""

import re
from codecs import charmap_decode
from typing import Any

from ._charsets import ESCAPE, STRAY, STRAY_BYTE
from ._options import Settings

_HEX_DIGITS = b"0123456789ABCDEFabcdef"
_BYTE_OF = {
    b"%%%c%c" % (high, low): bytes([int(b"%c%c" % (high, low), 16)])
    for high in _HEX_DIGITS
    for low in _HEX_DIGITS
}
_ESCAPE_OF = [f"%{byte:02X}" for byte in range(256)]
_split_escapes = re.compile(ESCAPE.pattern.encode()).split


class Codec:
    """Converts whole values, and hands the rest to the methods that URLEncoder adds."""

    __slots__ = ("_byte_of", "_rules", "_written_as")

    _encode_any: Any
    _decode_any: Any
    _encode_rare: Any
    _decode_rare: Any

    def _configure(self, settings: Settings, direct: bool, /) -> None:
        if hasattr(self, "_rules"):
            raise TypeError("a URLEncoder cannot be changed")
        self._rules = settings
        self._written_as = _ESCAPE_OF.copy()
        for byte in settings.safe:
            self._written_as[byte] = chr(byte)
        if settings.plus:
            self._written_as[ord(" ")] = "+"
        self._byte_of = _BYTE_OF
        if settings.protect:
            self._byte_of = {
                escape: escape if byte in settings.protect else byte
                for escape, byte in _BYTE_OF.items()
            }

    def encode(self, src: Any, offset: Any = 0, length: Any = None, dst: Any = None) -> Any:
        """Percent-encode `length` items of `src` from `offset` on; see Encoder.encode."""
        if type(src) is str and length is dst is None and type(offset) is int and not offset:
            return self._encode(src)
        return self._encode_any(src, offset, length, dst)

    def decode(self, src: Any, offset: Any = 0, length: Any = None, dst: Any = None) -> Any:
        """Percent-decode `length` items of `src` from `offset` on; see Encoder.decode."""
        if type(src) is str and length is dst is None and type(offset) is int and not offset:
            return self._decode(src)
        return self._decode_any(src, offset, length, dst)

    def _encode(self, src: Any, /) -> Any:
        rules = self._rules
        if type(src) is bytes:
            return self._escape(src).encode()
        if type(src) is not str:
            return self._encode_any(src)
        if rules.shifts and rules.keep_escapes and not src.isascii():
            return self._encode_rare(src)
        return self._escape(src.encode(rules.encoding, rules.encode_errors))

    def _decode(self, src: Any, /) -> Any:
        rules = self._rules
        if type(src) is bytes:
            if rules.refuses_faults and STRAY_BYTE.search(src):
                return self._decode_rare(src)
            return self._unescape(src)
        if type(src) is not str:
            return self._decode_any(src)
        if "%" not in src:
            return src.replace("+", " ") if rules.plus else src
        if rules.encoding == "utf-8" and not (rules.refuses_faults and STRAY.search(src)):
            # A handler must see each run of ASCII by itself, as in urllib.
            errors = rules.decode_errors if src.isascii() else "strict"
            try:
                return self._unescape(src.encode()).decode("utf-8", errors)
            except UnicodeError:
                if errors != "strict":
                    raise
        return self._decode_rare(src)

    def _escape(self, data: bytes) -> str:
        if not data.rstrip(self._rules.safe):
            return data.decode()
        if not self._rules.keep_escapes:
            return self._spell(data)
        parts = _split_escapes(data)  # text, escape, text, ...
        return "".join(
            [part.decode() if index % 2 else self._spell(part) for index, part in enumerate(parts)]
        )

    def _spell(self, data: bytes) -> str:
        return charmap_decode(data, "strict", self._written_as)[0]

    def _unescape(self, data: bytes) -> bytes:
        parts = _split_escapes(data.replace(b"+", b" ") if self._rules.plus else data)
        parts[1::2] = map(self._byte_of.__getitem__, parts[1::2])
        return b"".join(parts)
