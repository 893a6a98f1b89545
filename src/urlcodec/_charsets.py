"""The character-set step in full, for both backends: what the fast paths decline, and streams."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice

from ._errors import DecodeError, invalid_text, move, stray_percent
from ._options import ASCII, OWN_POLICIES, Settings

ESCAPE = re.compile("(%[0-9A-Fa-f]{2})")
STRAY = re.compile("%(?![0-9A-Fa-f]{2})")
STRAY_BYTE = re.compile(STRAY.pattern.encode())
UNFINISHED_ESCAPE = re.compile(r"(?:%[0-9A-Fa-f]?)?\Z")

_HIGH_ESCAPE = re.compile("%[89A-Fa-f]")
_NON_ASCII = re.compile("([^\x00-\x7f]+)")
_TOKEN = re.compile("%[0-9A-Fa-f]{2}|.", re.DOTALL)  # what one byte is written as
_SLICE_LENGTH = 96


class CharsetEncoder:
    """Text to the bytes that are to be escaped, piece by piece."""

    def __init__(self, settings: Settings) -> None:
        self._encoder = codecs.getincrementalencoder(settings.encoding)(settings.encode_errors)
        self._hides_percents = settings.shifts and settings.keep_escapes

    def encode(self, text: str, final: bool) -> bytes:
        """On an error, the state is as it was before."""
        state, done, pieces = self._encoder.getstate(), 0, []
        parts = ESCAPE.split(text) if self._hides_percents else [text]
        try:
            for index, part in enumerate(parts):
                data = self._encoder.encode(part, final and index == len(parts) - 1)
                # Half of a shifted character can look like the start of an escape.
                hide = self._hides_percents and index % 2 == 0
                pieces.append(data.replace(b"%", b"%25") if hide else data)
                done += len(part)
        except UnicodeEncodeError as error:
            self._encoder.setstate(state)
            move(error, done - (len(error.object) - len(part)))  # less what the codec had held
            raise
        return b"".join(pieces)


class CharsetDecoder:
    """Escaped text to plain text, piece by piece.

    As in urllib, each run of ASCII is unescaped and decoded by itself, and what lies between runs
    stays. `unescape` is the backend's bytes-to-bytes step.
    """

    def __init__(self, settings: Settings, unescape: Callable[[bytes], bytes]) -> None:
        self._settings = settings
        self._unescape = unescape
        self._decoder = codecs.getincrementaldecoder(settings.encoding)(settings.decode_errors)
        # In UTF-8 no ASCII byte is part of a longer character, so `unescape` can protect alone.
        self._walks_protected = bool(settings.protect) and settings.encoding != "utf-8"

    def decode(self, text: str, final: bool) -> tuple[str, int]:
        """The result, and how much of `text` it covers: the rest must be given again.

        On an error, the state is as it was before.
        """
        state = self._decoder.getstate()
        try:
            return self._decode(text if final else text[: unfinished_escape(text)], final)
        except BaseException:
            self._decoder.setstate(state)
            raise

    def _decode(self, text: str, final: bool) -> tuple[str, int]:
        stray = STRAY.search(text) if self._settings.refuses_faults else None
        if stray:
            self._decode(text[: stray.start()], True)  # an earlier fault comes first
            raise stray_percent(stray.start())
        parts, done = _NON_ASCII.split(text), 0
        for index, part in enumerate(parts):
            used = len(part)
            if index % 2:
                self._decoder.reset()
            elif part:
                try:
                    parts[index], used = self._decode_run(part, final or index < len(parts) - 1)
                except DecodeError as error:
                    move(error, done)
                    raise
            done += used
        return "".join(parts), done

    def _decode_run(self, run: str, final: bool) -> tuple[str, int]:
        if outcome := self._decode_at_once(run, final):
            return outcome
        # The walk is slow, so it gets only the slices that need it.
        pieces, start, end = [], 0, 0
        while end < len(run):
            end += _SLICE_LENGTH
            part, last = run[start:end], end >= len(run)
            if not last:
                part = part[: unfinished_escape(part)]
            try:
                ending = final and last
                piece, used = self._decode_at_once(part, ending) or self._walk(part, ending)
            except DecodeError as error:
                move(error, start)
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
            text = self._decoder.decode(data, final)
        except UnicodeError:
            if self._settings.errors not in OWN_POLICIES:
                raise
            self._decoder.setstate(state)
            return None
        used = len(run)
        for _ in self._drop_pending():
            used -= 3 if used >= 3 and ESCAPE.match(run, used - 3) else 1
        return text, used

    def _walk(self, run: str, final: bool) -> tuple[str, int]:
        """Decode a byte at a time, to learn how each character or fault was written."""
        settings = self._settings
        tokens = _TOKEN.findall(run)
        starts = [0, *accumulate(map(len, tokens))]
        data = bytes(map(self._byte_of, tokens))
        pieces, used = [], 0
        for first, end, text in self._characters(data, final):
            written, used = run[starts[first] : starts[end]], starts[end]
            if text is None and settings.refuses_faults:
                raise invalid_text(written, settings.encoding, starts[first])
            if text is None:
                text = written.replace("+", " ") if settings.plus else written
            elif len(written) == 3 and end - first == 1 and data[first] in settings.protect:
                text = written
            pieces.append(text)
        return "".join(pieces), used

    def _characters(self, data: bytes, final: bool) -> Iterator[tuple[int, int, str | None]]:
        """(start, end, text) for each character, with no text for a fault left to us."""
        self._decoder.errors = "strict"
        try:
            first = end = 0
            text: str | None
            while end < len(data):
                end += 1
                try:
                    text = self._decoder.decode(data[end - 1 : end], final and end == len(data))
                except UnicodeError as error:
                    self._drop_pending()
                    text, end = self._handle(data, first, first + getattr(error, "end", 1))
                if not self._decoder.getstate()[0]:
                    yield first, end, text
                    first = end
            self._drop_pending()
        finally:
            self._decoder.errors = self._settings.decode_errors

    def _handle(self, data: bytes, start: int, end: int) -> tuple[str | None, int]:
        """What stands for a fault, and where to go on."""
        if self._settings.errors in OWN_POLICIES:
            return None, end
        error = UnicodeDecodeError(self._settings.encoding, data, start, end, "invalid sequence")
        text, resume = codecs.lookup_error(self._settings.errors)(error)
        return str(text), min(max(resume, start + 1), len(data))

    def _byte_of(self, token: str) -> int:
        if len(token) == 3:
            return int(token[1:], 16)
        return ord(" " if token == "+" and self._settings.plus else token)

    def _drop_pending(self) -> bytes:
        """Take back the bytes of an unfinished character, and keep the shift state."""
        pending, shift = self._decoder.getstate()
        if pending:
            self._decoder.setstate((b"", shift))
        return pending


def refuse_utf8_faults(text: str, unescape: Callable[[bytes], bytes]) -> None:
    """Raise for the first fault, if any, many times sooner than CharsetDecoder would."""
    stray = STRAY.search(text)
    data = unescape(text[: stray.start() if stray else None].encode("ascii", "replace"))
    try:
        data.decode()
    except UnicodeDecodeError as error:
        start, end = error.start, error.end
    else:
        if stray:
            raise stray_percent(stray.start())
        return
    # Every byte from 0x80 up was an escape, so counting them leads back to the text.
    earlier = len(data[:start].translate(None, ASCII))
    position = next(islice(_HIGH_ESCAPE.finditer(text), earlier, None)).start()
    raise invalid_text(text[position : position + 3 * (end - start)], "utf-8", position)


def unfinished_escape(text: str) -> int:
    """Where an escape starts that more input could finish, or the end of `text`."""
    found = UNFINISHED_ESCAPE.search(text, len(text) - 2)
    return found.start() if found else len(text)
