"""Where the URLs and bare queries of a line are: the twin of csrc/core/lines/words.c."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from .sections import is_bare

_PATH = r"\\?/"
_SCHEME = re.compile(rf"[A-Za-z]++:{_PATH}")
_URL = re.compile(f"{_PATH}|{_SCHEME.pattern}")
_ANCHOR = re.compile("[?#;=]")
_BREAK = re.compile('[ \t"]')
_UP_TO_LAST_BREAK = re.compile('.*[ \t"]', re.DOTALL)
_STOP = re.compile(r"""\\+|[ \t"'()<>\[\]{},|:]""")
_AMPERSAND = re.compile(r"&|\\u0026")
_METHOD = re.compile(r"""(?<![A-Z])[A-Z]{3,}+(?=[ \t"'()<>\[\]{},|:\\])""")
_KNOWN_METHODS = ("GET", "POST", "HEAD", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE")
_AFTER_METHOD = re.compile(rf"""(?>(?:(?!{_PATH})[ \t,|"'\\])+)(?={_URL.pattern})""")
_PROTOCOL = re.compile(" HTTP/[0-9.]")
_QUOTED_PROTOCOL = re.compile(r""" HTTP/[0-9.]++(?:["'\\]|\Z)""")
_OPENER_OF = dict(zip(")>]}", "(<[{", strict=True))
_GAP = " \t\"'\\:=,|["
_LAST_WORD = re.compile(f"[^{re.escape(_GAP)}]*\\Z")
_STATUS_AND_SIZE = re.compile(r"(?<![0-9])[0-9]{3} +[0-9-]+\Z")
_WORD_OF_PATH = re.compile(rf"(?<![^ \t,|]){_PATH}")
_LOOKBACK_MAX = 256

Extent = tuple[int, int]


class Words:
    """Reads one line, less its line end, from left to right.

    `goes` says whether a name goes from a bare query. Without it, no bare query is listed.
    """

    def __init__(self, line: str, goes: Callable[[str], bool] | None = None) -> None:
        self._line = line
        self._goes = goes
        self._first_quote = line.find('"') if '"' in line else len(line)
        self._searched_to = 0  # no request starts before this
        self._counted_to = 0  # the next two are as of here
        self._open: Counter[str] = Counter()
        self._in_apostrophes = False

    def __iter__(self) -> Iterator[tuple[int, int, bool]]:
        """The start and end of each word, and whether it is a bare query."""
        line = self._line
        at, lead, label = 0, "", None
        while (anchor := self._next(_ANCHOR, at)) < len(line):
            methods = _METHOD.finditer(line, at, anchor)
            if request := next(filter(None, map(self._request_after, methods)), None):
                yield *request, False
                at, lead, label = request[1], "", None
                continue
            start, lead = self._find_start(at, anchor, lead)
            has_path = "/" in line[start:anchor]
            if label is not None and start > at:
                at = start - 1
                yield label, at, True
            elif has_path or line[anchor] in "?#":
                at = self._find_end(start, anchor, lead)
                is_url = has_path or "=" in line[anchor:at]
                if is_url or self._goes:
                    yield start, at, not is_url
            elif self._goes and not self._is_skipped(start, anchor):
                at = self._find_end(start, anchor, lead)
                yield start, at, True
            else:
                at = anchor + 1
                label = start if self._goes and line[anchor] == "=" else None
                continue
            lead, label = "", None

    def main_url(self, reads_fragments: bool) -> Extent | None:
        """The URL whose parameters are the line's own."""
        if url := self._url_after_method() or self._lone_query():
            return url
        self._searched_to = len(self._line)
        for start, end, _ in self:
            word = self._line[start:end]
            if ("?" in word or (reads_fragments and "#" in word)) and not self._is_referrer(start):
                return start, end
        return None

    def _next(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.search(self._line, start)
        return found.start() if found else len(self._line)

    def _after_last_break(self, floor: int, end: int) -> int:
        found = _UP_TO_LAST_BREAK.match(self._line, floor, end)
        return found.end() if found else floor

    def _escapes_a_break(self, run: re.Match[str]) -> bool:
        """Whether backslashes escape a quote, or inside quotes a line end or a tab."""
        escapable = ('"', "n", "r", "t") if self._first_quote < run.start() else '"'
        is_odd = run[0][0] == "\\" and len(run[0]) % 2 == 1
        return is_odd and self._line.startswith(escapable, run.end())

    def _count_open(self, place: int) -> None:
        """A double quote starts the count anew."""
        for stop in _STOP.finditer(self._line, self._counted_to, place):
            mark = stop[0]
            if mark == '"':
                self._open.clear()
                self._in_apostrophes = False
            elif mark == "'":
                before = self._line[max(stop.start() - 1, 0) : stop.start()]
                follows_word = before.isascii() and before.isalnum()
                self._in_apostrophes = not (self._in_apostrophes or follows_word)
            elif mark not in _OPENER_OF:
                self._open[mark] += 1
            elif self._open[_OPENER_OF[mark]]:
                self._open[_OPENER_OF[mark]] -= 1
        self._counted_to = place

    def _find_start(self, floor: int, anchor: int, lead: str) -> tuple[int, str]:
        """Where the word starts that has its first anchor at `anchor`, and what leads into it."""
        line = self._line
        start = self._after_last_break(floor, anchor)
        lead = lead if start == floor else ""
        is_url = _URL.match(line, start, anchor)
        last_closer = line.rfind("]", start, anchor)  # of a name such as user[id]
        for stop in _STOP.finditer(line, start, anchor):
            mark = stop[0]
            if self._escapes_a_break(stop):
                start, lead = stop.end() + 1, ""
                is_url = _URL.match(line, start, anchor)
            if mark not in ":,|'(<[{":
                continue
            opens_url = _URL.match(line, stop.end(), anchor)
            if mark == ":":
                starts_anew = not is_url
            elif is_url:
                starts_anew = bool(opens_url) or (mark == lead and mark in ",|")
            else:
                starts_anew = bool(opens_url) or mark != "[" or last_closer < stop.start()
            if starts_anew:
                start, is_url = stop.end(), opens_url
                lead = lead if mark == ":" else mark
        return start, lead

    def _field_after(self, space: int) -> int:
        """The next "=", if "&name" comes right before it and only words lie between. Else -1."""
        line = self._line
        equals = self._next(_ANCHOR, space)
        between = line[space:equals]
        if not line.startswith("=", equals) or '"' in between or "\t" in between:
            return -1
        return (
            equals
            if _AMPERSAND.search(line, self._after_last_break(space, equals), equals - 1)
            else -1
        )

    def _find_end(self, start: int, anchor: int, lead: str) -> int:
        own: Counter[str] = Counter()  # the brackets that are open in the word itself
        runs_to = anchor  # over spaces
        for stop in _STOP.finditer(self._line, start):
            mark, at = stop[0], stop.start()
            if mark == " " and at > runs_to:
                runs_to = self._field_after(at)
            if mark in '"\t' or runs_to < 0 or self._escapes_a_break(stop):
                return at
            if mark in "(<[{":
                own[mark] += 1
            elif mark in _OPENER_OF and own[_OPENER_OF[mark]]:
                own[_OPENER_OF[mark]] -= 1
            elif at > anchor and self._ends_word(start, lead, mark):
                return at
        return len(self._line)

    def _ends_word(self, start: int, lead: str, mark: str) -> bool:
        if mark in ",|":
            return mark == lead or (mark, lead) == ("|", "{")
        if mark != "'" and mark not in _OPENER_OF:
            return False
        self._count_open(start)
        if mark == "'":
            return lead == mark or self._in_apostrophes
        return self._open[_OPENER_OF[mark]] > 0

    def _request_after(self, method: re.Match[str]) -> Extent | None:
        """Its URL, if the request is in quotes or starts the line, and has its protocol."""
        line, url = self._line, method.end() + 1
        is_quoted = method.start() > 0
        if (
            line[method.end()] != " "
            or method.end() < self._searched_to
            or not _URL.match(line, url)
        ):
            return None
        if is_quoted and line[method.start() - 1] not in "\"'":
            return None
        protocol = _QUOTED_PROTOCOL if is_quoted else _PROTOCOL
        at = url
        while (at := self._next(_BREAK, at)) < len(line):
            if protocol.match(line, at):
                return url, at
            closes = line.startswith(('",', '"}', '" '), at) and not protocol.match(line, at + 1)
            if closes or line[at] == "\t":
                break
            at += 1
        self._searched_to = at
        return None

    def _is_skipped(self, start: int, anchor: int) -> bool:
        """Whether "name=" only labels a value with its own anchor, or a URL follows ";"."""
        line = self._line
        if line[anchor] == ";":
            return bool(_URL.match(line, anchor + 1))
        later = self._next(_ANCHOR, anchor + 1)
        if (
            later == len(line)
            or _BREAK.search(line, anchor, later)
            or _AMPERSAND.search(line, start, later)
        ):
            return False
        return not (self._goes and self._goes(line[start:anchor]))

    def _url_after_method(self) -> Extent | None:
        for method in _METHOD.finditer(self._line):
            if request := self._request_after(method):
                return request
            if method[0] in _KNOWN_METHODS and (
                gap := _AFTER_METHOD.match(self._line, method.end())
            ):
                return gap.end(), self._find_end(gap.end(), gap.end(), gap[0][-1])
        return None

    def _lone_query(self) -> Extent | None:
        """A line that is nothing but a bare query, or has no anchor after one."""
        line = self._line
        equals = self._next(_ANCHOR, 0)
        if (
            _BREAK.search(line, 0, equals)
            or not is_bare(line, 0, equals + 1)
            or self._is_skipped(0, equals)
        ):
            return None
        end = self._find_end(0, equals, "")
        return None if _ANCHOR.search(line, end) else (0, end)

    def _is_referrer(self, start: int) -> bool:
        """By its label, or as it has a scheme and follows a path, or a status and a size."""
        before = self._line[max(start - _LOOKBACK_MAX, 0) : start]
        trimmed = before.rstrip(_GAP)
        found = _LAST_WORD.search(trimmed)
        label = found[0].lower() if found else ""
        if "/" not in label and ("refer" in label or label == "ref"):
            return True
        if not _SCHEME.match(self._line, start):
            return False
        if _WORD_OF_PATH.search(self._line, start - len(before), start):
            return True
        return before.endswith('"') and bool(_STATUS_AND_SIZE.search(trimmed))
