"""The pure-Python twin of the compiled Codec, and the plainest statement of the rules."""

import re
from binascii import a2b_qp
from codecs import charmap_decode
from typing import Any

from ._charsets import ESCAPE, STRAY, STRAY_BYTE
from ._options import Settings

_ESCAPE_OF = [f"%{byte:02X}" for byte in range(256)]
_split_escapes = re.compile(ESCAPE.pattern.encode()).split


class Codec:
    """Converts whole values, and hands the rest to the methods that URLEncoder adds."""

    __slots__ = ("_literal_percent", "_rules", "_written_as")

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
        # Each "%" that decoding copies: strays, unless they are refused, and protected escapes.
        protected = b"|".join(b"%02X" % byte for byte in settings.protect)
        copied = [b"%%(?=%s)" % protected] if protected else []
        copied += [] if settings.refuses_faults else [STRAY_BYTE.pattern]
        self._literal_percent = re.compile(b"|".join(copied), re.IGNORECASE) if copied else None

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
        if self._rules.plus:
            data = data.replace(b"+", b" ")
        if self._literal_percent:
            data = self._literal_percent.sub(b"%25", data)
        # Now every "%" starts an escape, and quoted-printable writes the same with "=".
        return a2b_qp(data.replace(b"=", b"=3D").replace(b"%", b"="))
