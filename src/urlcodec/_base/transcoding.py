"""The character-set step by Python's codecs, piece by piece: for the fallback, and for streams."""

import codecs
import re
from binascii import a2b_hex
from collections.abc import Callable, Iterator
from itertools import accumulate

from .browsers import corrections_for
from .charsets import charset_named
from .errors import FAULTS, DecodeError, place_error, word_fault
from .options import OWN_POLICIES, Options
from .types import Value

ESCAPE = re.compile("(%[0-9A-Fa-f]{2})")
STRAY = re.compile("%(?![0-9A-Fa-f]{2})")
HIDDEN_CONTROL = re.compile("[\x80-\x9f\u2028\u2029]")

_UNFINISHED_ESCAPE = re.compile(r"(?:%[0-9A-Fa-f]?)?\Z")
_NON_ASCII = re.compile("([^\x00-\x7f]+)")
_TOKEN = re.compile("%[0-9A-Fa-f]{2}|.", re.DOTALL)  # what one byte is written as
_SLICE_LENGTH = 96


def unfinished_escape(text: str) -> int:
    """Where an escape starts that more input could finish, or the end of `text`."""
    found = _UNFINISHED_ESCAPE.search(text, len(text) - 2)
    return found.start() if found else len(text)


class CharsetEncoder:
    """Text to the bytes that are to be escaped."""

    def __init__(self, options: Options) -> None:
        self._charset = charset_named(options.encoding)
        self._encoder = codecs.getincrementalencoder(self._charset.writes)(options.encode_errors)
        self._hides_percents = self._charset.shifts and options.keeps_escapes
        corrections = corrections_for(options.encoding)
        self._rewritten = corrections.rewritten
        self._splitter = ESCAPE if self._hides_percents else corrections.splitter

    def encode(self, text: str, final: bool) -> bytes:
        """On an error, the state is as it was before."""
        state = self._encoder.getstate()
        parts = self._splitter.split(text) if self._splitter else [text]
        pieces = []
        done = 0
        try:
            for index, part in enumerate(parts):
                is_last = final and index == len(parts) - 1
                data = self._rewritten.get(part) or self._encoder.encode(part, is_last)
                # Half of a shifted character can look like the start of an escape.
                hide = self._hides_percents and index % 2 == 0
                pieces.append(data.replace(b"%", b"%25") if hide else data)
                done += len(part)
        except UnicodeEncodeError as error:
            self._encoder.setstate(state)
            held_by_codec = len(error.object) - len(part)
            place_error(error, done - held_by_codec)
            raise
        return b"".join(pieces)


class CharsetDecoder:
    """Escaped text to plain text.

    As in urllib, each run of ASCII is unescaped and decoded by itself, and what lies between runs
    stays. `unescape` is the backend's bytes-to-bytes step.
    """

    def __init__(
        self, options: Options, unescape: Callable[[bytes], bytes], hides_controls: bool = False
    ) -> None:
        self._options = options
        self._unescape = unescape
        self._hides_controls = hides_controls
        self._charset = charset_named(options.encoding)
        self._corrections = corrections_for(options.encoding)
        # Python's codecs end a fault after its lead byte, so there the walk has to find its end.
        self._walks_faults = options.errors in OWN_POLICIES or bool(self._charset.leads)
        self._errors = "strict" if self._walks_faults else options.errors
        self._decoder = codecs.getincrementaldecoder(self._charset.reads)(self._errors)
        # Where no ASCII byte is part of a longer character, `unescape` can protect alone.
        has_ascii_trails = self._charset.leads or self._charset.route == "codec"
        self._walks_protected = bool(options.protect and has_ascii_trails)

    def decode(self, text: str, final: bool) -> tuple[str, int]:
        """The result, and how much of `text` it covers: the rest must be given again.

        On an error, the state is as it was before.
        """
        state = self._decoder.getstate()
        try:
            return self._decode(text if final else text[: unfinished_escape(text)], final)
        except BaseException as error:
            self._decoder.setstate(state)
            if isinstance(error, FAULTS):
                place_error(error)
            raise

    def _decode(self, text: str, final: bool) -> tuple[str, int]:
        stray = STRAY.search(text) if self._options.refuses_faults else None
        if stray:
            self._decode(text[: stray.start()], True)  # an earlier fault comes first
            raise word_fault("stray percent", "", "", stray.start())
        parts = _NON_ASCII.split(text)
        done = 0
        for index, part in enumerate(parts):
            used = len(part)
            if index % 2:
                self._decoder.reset()
            elif part:
                try:
                    parts[index], used = self._decode_run(part, final or index < len(parts) - 1)
                except DecodeError as error:
                    place_error(error, done)
                    raise
            done += used
        return "".join(parts), done

    def _decode_run(self, run: str, final: bool) -> tuple[str, int]:
        if outcome := self._decode_at_once(run, final):
            return outcome
        # The walk is slow, so it gets only the slices that need it.
        pieces = []
        start = end = 0
        while end < len(run):
            end += _SLICE_LENGTH
            part = run[start:end]
            is_last = end >= len(run)
            if not is_last:
                part = part[: unfinished_escape(part)]
            try:
                ending = final and is_last
                piece, used = self._decode_at_once(part, ending) or self._walk(part, ending)
            except DecodeError as error:
                place_error(error, start)
                raise
            pieces.append(piece)
            start += used
        return "".join(pieces), start

    def _decode_at_once(self, run: str, final: bool) -> tuple[str, int] | None:
        data = self._unescape(run.encode())
        if self._walks_protected and ESCAPE.search(data.decode("latin-1")):
            return None  # `unescape` left an escape, which may be of a trail byte
        state = self._decoder.getstate()
        try:
            text = self._read(data, final)
        except UnicodeError:
            if not self._walks_faults:
                raise
            text = None
        if text is None or (self._hides_controls and HIDDEN_CONTROL.search(text)):
            self._decoder.setstate(state)
            return None
        used = len(run)
        for _ in self._drop_pending():
            used -= 3 if used >= 3 and ESCAPE.match(run, used - 3) else 1
        return text, used

    def _walk(self, run: str, final: bool) -> tuple[str, int]:
        """Decode a byte at a time, to learn how each character or fault was written."""
        options = self._options
        tokens = _TOKEN.findall(run)
        starts = [0, *accumulate(map(len, tokens))]
        data = bytes(map(self._byte_of, tokens))
        pieces = []
        used = 0
        for first, end, text in self._characters(data, final):
            written = run[starts[first] : starts[end]]
            used = starts[end]
            if text is None and options.refuses_faults:
                raise word_fault("invalid text", written, options.encoding, starts[first])
            if text is None or self._stays_as_written(text, written):
                text = written.replace("+", " ") if options.plus else written
            pieces.append(text)
        return "".join(pieces), used

    def _stays_as_written(self, text: str, written: str) -> bool:
        if self._hides_controls and HIDDEN_CONTROL.search(text):
            return True
        protected = (character for character in text if character in self._options.protect)
        return any(f"%{ord(character):02X}" in written.upper() for character in protected)

    def _characters(self, data: bytes, final: bool) -> Iterator[tuple[int, int, str | None]]:
        """(start, end, text) for each character, with no text for a fault left to us."""
        self._decoder.errors = "strict"
        try:
            first = end = 0
            while end < len(data):
                end += 1
                text, size = self._step(data[end - 1 : end], final and end == len(data))
                if text is None:
                    if self._charset.leads:
                        size = self._charset.fault_size(data[first : first + 4])
                    text, end = self._handle(data, first, first + size)
                if not self._decoder.getstate()[0]:
                    yield first, end, text
                    first = end
            self._drop_pending()
        finally:
            self._decoder.errors = self._errors

    def _read(self, data: bytes, final: bool) -> str:
        text = self._decoder.decode(data, final)
        return text.translate(self._corrections.reread) if self._corrections.reread else text

    def _step(self, byte: bytes, final: bool) -> tuple[str | None, int]:
        """What the byte completes, or None and the size that Python gives the fault."""
        try:
            return self._read(byte, final), 0
        except UnicodeError as error:
            self._drop_pending()
            return None, getattr(error, "end", 1)

    def _handle(self, data: bytes, start: int, end: int) -> tuple[str | None, int]:
        """What stands for a fault, and where to go on."""
        if known := self._corrections.more_codes.get(data[start:end]):
            return known, end
        if self._options.errors in OWN_POLICIES:
            return None, end
        error = UnicodeDecodeError(self._charset.reads, data, start, end, "invalid sequence")
        text, resume = codecs.lookup_error(self._options.errors)(error)
        return str(text), min(max(resume, start + 1), len(data))

    def _byte_of(self, token: str) -> int:
        if len(token) == 3:
            return int(token[1:], 16)
        return ord(" " if token == "+" and self._options.plus else token)

    def _drop_pending(self) -> bytes:
        """Take back the bytes of an unfinished character, and keep the shift state."""
        pending, shift = self._decoder.getstate()
        if pending:
            self._decoder.setstate((b"", shift))
        return pending


def spell_name(name: Value, encoding: str, is_text: bool) -> bytes | None:
    """A name as it is in a decoded field of bytes, or of text as UTF-8. None if it cannot be."""
    if isinstance(name, bytes) and (name.isascii() or not is_text):
        return name
    if isinstance(name, str) and (name.isascii() or is_text):
        return name.encode("utf-8", "surrogatepass")
    options = Options(encoding=encoding, errors="surrogateescape")
    try:
        if isinstance(name, str):
            return CharsetEncoder(options).encode(name, final=True)
        decoder = CharsetDecoder(options, lambda escapes: a2b_hex(escapes.replace(b"%", b"")))
        text, _ = decoder.decode("%" + name.hex("%"), final=True)
    except UnicodeError:
        return None
    return text.encode("utf-8", "surrogatepass")
