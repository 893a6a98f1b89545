"""Removing and masking: the twin of csrc/core/query/cleaning.c, which has the reasons."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from ..._base.recipe import Recipe
from .sections import is_bare

DEPTH_MAX = 3
NESTING_MAX = 8

Verdict: TypeAlias = Literal["goes", "is kept", "other"]
# Takes a name as it is written, its level, and whether a lone "*" counts.
Judge: TypeAlias = Callable[[str, int, bool], Verdict]

_CODES = "(3[fbd]|2[36f])"
_MARK = re.compile(rf"(?i)([?#&;=/])|%((?:25){{0,2}}){_CODES}")
_MARK_IN_LINES = re.compile(rf"{_MARK.pattern}|\\\\?(?:(?-i:u)00{_CODES}|(/))|\\\\")
_AMP = re.compile("(?:amp(?:;|%(?:25){0,2}3[Bb]))*")
_PATH_AND_QUERY = re.compile(r"([^?#;=\\]*)\?([^?#;\\]*)")
_ESCAPED_RARE_MARK = re.compile("(?i)%(?:2[35]|3[bf])")


class Mark(NamedTuple):
    start: int
    end: int
    sign: str = "$"  # that of the two at the ends
    depth: int = 0  # how many times it is escaped


def clean(url: str, recipe: Recipe, judge: Judge) -> str:
    plain = None if recipe.options.bare_query else _PATH_AND_QUERY.fullmatch(url)
    if plain and not _ESCAPED_RARE_MARK.search(url):
        return _clean_plain(plain[1], plain[2], recipe.options.mask, judge)
    while (cleaned := _Pass(url, recipe, judge).run()) != url:
        url = cleaned
    return url


def _clean_plain(path: str, query: str, mask: str | None, judge: Judge) -> str:
    """Most URLs have only fields that "&" separates, as in csrc/core/query/removal.c."""
    fields = query.split("&")
    left = []
    for field in fields:
        name, equals, _ = field.partition("=")
        if not field or judge(name, 0, True) != "goes":
            left.append(field)
        elif mask is not None:
            left.append(name + equals + mask if equals else field)
    has_lost_all = len(left) < len(fields) and not any(left)
    return path if has_lost_all else f"{path}?{'&'.join(left)}"


def _marks_in(text: str, for_lines: bool) -> list[Mark]:
    search = (_MARK_IN_LINES if for_lines else _MARK).search
    marks = [Mark(0, 0)]
    end = 0
    while found := search(text, end):
        end = found.end()
        if not found.lastindex:  # an escaped backslash
            continue
        written = found[found.lastindex]
        sign = chr(int(written, 16)) if len(written) == 2 else written
        if sign == "&" and (amps := _AMP.match(text, end)):
            end = amps.end()
        depth = 0 if found[2] is None else 1 + len(found[2]) // 2
        marks.append(Mark(found.start(), end, sign, depth))
    return [*marks, Mark(len(text), len(text))]


class _Place(NamedTuple):
    level: int = 0  # marks of this depth or less count
    nesting: int = 0
    uses_star: bool = True


class _Pass:
    """A stretch of the text is given by the indices of the marks before and after it."""

    def __init__(self, text: str, recipe: Recipe, judge: Judge) -> None:
        self._text = text
        self._options = recipe.options
        self._judge = judge
        self._marks = _marks_in(text, recipe.for_lines)
        self._edits: list[tuple[int, int, str]] = []

    def run(self) -> str:
        end = len(self._marks) - 1
        if self._options.bare_query or is_bare(self._text):
            self._section(int(self._text.startswith("?")), end, "&", _Place())
        else:
            opener = self._find("?#", 0, end, 0)
            self._path(opener)
            self._sections(opener, end, _Place())
        pieces = []
        done = 0
        for start, stop, replacement in self._edits:
            pieces += [self._text[done:start], replacement]
            done = stop
        return "".join(pieces) + self._text[done:]

    def _find(self, signs: str, after: int, end: int, level: int) -> int:
        for index in range(after + 1, end):
            if self._marks[index].sign in signs and self._marks[index].depth <= level:
                return index
        return end

    def _is(self, sign: str, index: int, end: int) -> bool:
        return index < end and self._marks[index].sign == sign

    def _verdict(self, before: int, after: int, place: _Place) -> Verdict:
        name = self._text[self._marks[before].end : self._marks[after].start]
        return self._judge(name, place.level, place.uses_star)

    def _own_depth(self, before: int, equals: int) -> int:
        return max(self._marks[before].depth, self._marks[equals].depth)

    def _take(self, before: int, equals: int, after: int) -> None:
        mask = self._options.mask
        start = self._marks[before].start if mask is None else self._marks[equals].end
        self._edits.append((start, self._marks[after].start, mask or ""))

    def _path(self, end: int) -> None:
        place = _Place(uses_star=False)
        before = self._find(";", 0, end, 0)
        while before < end:
            after = self._find(";/", before, end, 0)
            equals = self._find("=", before, after, 0)
            verdict = self._verdict(before, equals, place) if equals < after else "other"
            if verdict == "goes":
                self._take(before, equals, after)
            elif verdict == "other":
                self._inside(before, after, place)
            before = self._find(";", after - 1, end, 0)

    def _sections(self, opener: int, end: int, place: _Place) -> None:
        """The query and the fragment, from the mark that opens the first."""
        hash_mark = (
            self._section(opener, end, "&#", place) if self._is("?", opener, end) else opener
        )
        if hash_mark == end or not (place.nesting or self._options.fragment):
            return
        first = self._find("=?", hash_mark, end, place.level)
        if self._is("=", first, end):
            self._section(hash_mark, end, "&", place)
            return
        if place.nesting:
            self._inside(hash_mark, first, place)
        if first < end:
            self._section(first, end, "&", place)

    def _section(self, opener: int, end: int, stops: str, place: _Place) -> int:
        """Gives the mark that ends it."""
        marks = self._marks
        edits_before = len(self._edits)
        leads, has_lost, has_left = True, False, False
        after = opener
        while after == opener or self._is("&", after, end):
            before = after
            after, goes = self._field(before, end, stops, place)
            if goes and leads:
                self._edits.append((marks[before].end, marks[after].end, ""))
            elif goes:
                self._edits.append((marks[before].start, marks[after].start, ""))
            leads &= goes
            has_lost |= goes
            has_left |= not goes and marks[before].end < marks[after].start
        if has_lost and not has_left:
            self._edits[edits_before:] = [(marks[opener].start, marks[after].start, "")]
        return after

    def _field(self, before: int, end: int, stops: str, place: _Place) -> tuple[int, bool]:
        """Gives the mark that ends it, and whether the caller is to remove it."""
        after = self._find(stops, before, end, place.level)
        if self._marks[before].end == self._marks[after].start:
            return after, False
        equals = self._find("=", before, after, place.level)
        has_value = equals < after
        verdict = self._verdict(before, equals, place)
        if has_value:
            sure_end = self._find(stops, after - 1, end, self._own_depth(before, equals))
            if sure_end > after and (
                verdict != "other" or self._may_hold_secret(before, after, place)
            ):
                after = sure_end
        if verdict == "goes" and self._options.mask is None:
            return after, True
        if verdict == "goes" and has_value:
            self._inside(before, equals, place)
            self._take(before, equals, after)
        elif verdict != "is kept":
            self._inside(before, after, place)
        return after, False

    def _may_hold_secret(self, before: int, end: int, place: _Place) -> bool:
        """Whether a field holds a URL, or a ";name=value" that goes."""
        if self._find("?#", before, end, DEPTH_MAX) < end:
            return True
        at = before
        while (at := self._find(";", at, end, place.level)) < end:
            equals = self._find("=;", at, end, place.level)
            if self._is("=", equals, end) and self._verdict(at, equals, place) == "goes":
                return True
        return False

    def _inside(self, before: int, end: int, outer: _Place) -> None:
        """The ";name=value" fields in a field, and the URL in it."""
        if outer.nesting == NESTING_MAX:
            self._too_deep(before, end, outer._replace(level=DEPTH_MAX))
            return
        slash = self._find("/", before, end, DEPTH_MAX)
        opener = at = before
        while True:
            if opener <= at:
                opener = self._find("?#", at, end, DEPTH_MAX)
            place = outer
            if opener < end:
                level = min(max(outer.level + 1, self._marks[opener].depth), DEPTH_MAX)
                place = outer._replace(level=level, nesting=outer.nesting + 1)
            at = self._find(";", at, opener, place.level)
            if at == opener:
                break
            equals = self._find("=;/", at, opener, place.level)
            verdict = self._verdict(at, equals, place) if self._is("=", equals, opener) else "other"
            if verdict != "other":
                stops = ";/?#" if slash < at and opener < end else ";"
                after = self._find(stops, equals, end, self._own_depth(at, equals))
                if verdict == "goes":
                    self._take(at, equals, after)
                at = after - 1
        if opener < end:
            self._sections(opener, end, place)

    def _too_deep(self, before: int, end: int, place: _Place) -> None:
        at = self._find("?#&;", before, end, DEPTH_MAX)
        while at < end:
            equals = self._find("=?#&;", at, end, DEPTH_MAX)
            if self._is("=", equals, end) and self._verdict(at, equals, place) == "goes":
                self._take(at, equals, end)
                return
            at = self._find("?#&;", at, end, DEPTH_MAX)
