"""Bytes to escapes and back: the twin of the kernels."""

import re
from binascii import a2b_qp
from codecs import charmap_decode

from ..._base.options import Options
from ..._base.transcoding import ESCAPE, STRAY

STRAY_BYTE = re.compile(STRAY.pattern.encode())

_ESCAPE_OF = [f"%{byte:02X}" for byte in range(256)]
_split_escapes = re.compile(ESCAPE.pattern.encode()).split


class Escaper:
    def __init__(self, options: Options) -> None:
        self._safe = options.left_alone
        self._plus = options.plus
        self._keeps_escapes = options.keeps_escapes
        self._written_as = _spellings(self._safe)
        if options.plus:
            self._written_as[ord(" ")] = "+"
        self._normal_form = _spellings(options.plain) if options.normalize else None
        # Each "%" that decoding copies: strays, unless they are refused, and protected escapes.
        protected = b"|".join(b"%02X" % byte for byte in options.protect.encode())
        copied = [b"%%(?=%s)" % protected] if protected else []
        copied += [] if options.refuses_faults else [STRAY_BYTE.pattern]
        self._literal_percent = re.compile(b"|".join(copied), re.IGNORECASE) if copied else None

    def escape(self, data: bytes) -> str:
        if not data.rstrip(self._safe):
            return data.decode()
        if not self._keeps_escapes:
            return self._spell(data)
        parts = _split_escapes(data)  # text, escape, text, ...
        return "".join(
            [
                self._keep(part) if index % 2 else self._spell(part)
                for index, part in enumerate(parts)
            ]
        )

    def unescape(self, data: bytes) -> bytes:
        """Where strays are refused, `data` must have none."""
        if self._plus:
            data = data.replace(b"+", b" ")
        if self._literal_percent:
            data = self._literal_percent.sub(b"%25", data)
        # Now every "%" starts an escape, and quoted-printable writes the same with "=".
        return a2b_qp(data.replace(b"=", b"=3D").replace(b"%", b"="))

    def _spell(self, data: bytes) -> str:
        return charmap_decode(data, "strict", self._written_as)[0]

    def _keep(self, escape: bytes) -> str:
        return self._normal_form[int(escape[1:], 16)] if self._normal_form else escape.decode()


def _spellings(as_themselves: bytes) -> list[str]:
    spellings = _ESCAPE_OF.copy()
    for byte in as_themselves:
        spellings[byte] = chr(byte)
    return spellings
