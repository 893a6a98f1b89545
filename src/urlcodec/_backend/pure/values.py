"""One value: the twin of csrc/core/text.c, and where the fallback routes a character set."""

from functools import lru_cache
from typing import AnyStr

from ..._base.charsets import charset_named
from ..._base.errors import place_error, word_fault
from ..._base.options import OWN_POLICIES, Options
from ..._base.transcoding import HIDDEN_CONTROL, STRAY, CharsetDecoder, CharsetEncoder
from .escaping import STRAY_BYTE, Escaper


class Coding:
    def __init__(self, options: Options, hides_controls: bool = False) -> None:
        self._options = options
        self._hides_controls = hides_controls
        self._is_utf8 = charset_named(options.encoding).route == "utf-8"
        self._refuses_faults = options.refuses_faults
        self._encode_errors = options.encode_errors
        self._handler = "strict" if options.errors in OWN_POLICIES else options.errors
        escaper = Escaper(options)
        self._escape = escaper.escape
        self._unescape = escaper.unescape

    def encode(self, src: AnyStr) -> AnyStr:
        if isinstance(src, bytes):
            return self._escape(src).encode()
        try:
            if self._is_utf8 or src.isascii():
                return self._escape(src.encode("utf-8", self._encode_errors))
            return self._escape(CharsetEncoder(self._options).encode(src, final=True))
        except UnicodeError as error:
            place_error(error)
            raise

    def decode(self, src: AnyStr) -> AnyStr:
        if isinstance(src, bytes):
            if self._refuses_faults and (stray := STRAY_BYTE.search(src)):
                raise word_fault("stray percent", "", "", stray.start())
            return self._unescape(src)
        if "%" not in src:
            return src.replace("+", " ") if self._options.plus else src
        if self._is_utf8 and not (self._refuses_faults and STRAY.search(src)):
            # A handler must see each run of ASCII by itself, as in urllib.
            errors = self._handler if src.isascii() else "strict"
            try:
                text = self._unescape(src.encode()).decode("utf-8", errors)
            except UnicodeError as error:
                if errors != "strict":
                    place_error(error)
                    raise
            else:
                if not (self._hides_controls and HIDDEN_CONTROL.search(text)):
                    return text
        decoder = CharsetDecoder(self._options, self._unescape, self._hides_controls)
        return decoder.decode(src, final=True)[0]


coding_for = lru_cache(maxsize=256)(Coding)
