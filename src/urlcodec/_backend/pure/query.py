"""Query strings: the twin of csrc/core/query/."""

import re
from collections.abc import Iterator
from functools import partial
from typing import AnyStr

from ..._base.call import Call
from ..._base.errors import FAULTS, place_error
from ..._base.inputs import as_characters
from ..._base.options import Options
from ..._base.recipe import OPERATIONS
from ..._base.types import Value
from .names import Matcher, matcher_for
from .removal import Verdict, clean
from .sections import sections_of
from .values import Coding, coding_for

_BRACKETED_PART = re.compile(rb"[^\[\]]+")
_FOR_SORTING = Coding(OPERATIONS["sort"][1]._replace(plus=False))


class Queries:
    def __init__(self, call: Call, values: Coding) -> None:
        options = call.recipe.options
        self._call = call
        self._options = options
        self._values = values
        self._matchers: dict[bool, tuple[Matcher, Matcher]] = {}
        # A fault in another field's name is no error.
        self.names = coding_for(
            Options(plus=options.plus, encoding=options.encoding, errors="keep")
        )

    def params(self, url: AnyStr, forgives: bool) -> dict[Value, AnyStr | None]:
        wanted, _ = self._matchers_for(isinstance(url, str))
        places: dict[int, tuple[int, AnyStr]] = {}
        for _, name, value_start, value in self._fields(url):
            index = wanted.index_of(_as_compared(self.names.decode(name)))
            if index is not None:
                places.setdefault(index, (value_start, value))
        found: dict[Value, AnyStr | None] = dict.fromkeys(self._call.names)
        for index in sorted(places):
            try:
                found[self._call.names[index]] = self._decode(*places[index])
            except FAULTS:
                if not forgives:
                    raise
        return found

    def pairs(self, url: AnyStr) -> list[tuple[AnyStr, AnyStr]]:
        return [
            (self._decode(start, name), self._decode(value_start, value))
            for start, name, value_start, value in self._fields(url)
        ]

    def remove(self, url: AnyStr) -> AnyStr:
        judge = partial(self.judge, isinstance(url, str))
        return _like(url, clean(as_characters(url), self._call.recipe, judge))

    def judge(self, is_text: bool, written: str, level: int, uses_star: bool) -> Verdict:
        """A name in a URL inside another may be escaped once more for each level."""
        unwanted, kept = self._matchers_for(is_text)
        decoded = written if is_text else written.encode("latin-1")
        for _ in range(level + 1):
            decoded = self.names.decode(decoded)  # type: ignore[type-var]
            name = _as_compared(decoded)
            if kept.takes_all or kept.fits_a_pattern(name):
                return "is kept"
            if (uses_star and unwanted.takes_all) or unwanted.fits_a_pattern(name):
                return "goes"
            if b"[" in name and any(map(unwanted.fits_a_pattern, _BRACKETED_PART.findall(name))):
                return "goes"
        return "other"

    def sort(self, url: AnyStr) -> AnyStr:
        text = as_characters(url)
        for opener, start, end in sections_of(text, self._options):
            pairs = [
                (self._respell(name), self._respell(value))
                for _, name, _, value in self._fields(url)
            ]
            query = "&".join(map("=".join, sorted(pairs, key=lambda pair: pair[0])))
            text = text[: start if query else opener] + query + text[end:]
        return _like(url, text)

    def _respell(self, part: Value) -> str:
        try:
            data = part.encode("utf-8", "surrogateescape") if isinstance(part, str) else part
        except UnicodeError as error:
            place_error(error)
            raise
        return _FOR_SORTING.encode(self.names.decode(data)).decode()

    def _matchers_for(self, is_text: bool) -> tuple[Matcher, Matcher]:
        """Of the call's names, and of its `keep`."""
        if is_text not in self._matchers:
            recipe, names, keep = self._call
            matchers = matcher_for(recipe, names, is_text), matcher_for(recipe, keep, is_text)
            self._matchers[is_text] = matchers
        return self._matchers[is_text]

    def _fields(self, url: AnyStr) -> Iterator[tuple[int, AnyStr, int, AnyStr]]:
        """Each name and value as written, after the place where it starts."""
        separator, equals = _like(url, "&"), _like(url, "=")
        for _, start, end in sections_of(as_characters(url), self._options):
            for field in url[start:end].split(separator):
                if field:
                    name, _, value = field.partition(equals)
                    yield start, name, start + len(name) + 1, value
                start += len(field) + 1

    def _decode(self, start: int, part: AnyStr) -> AnyStr:
        try:
            return self._values.decode(part)
        except FAULTS as error:
            place_error(error, start)
            raise


def _like(url: AnyStr, text: str) -> AnyStr:
    return text if isinstance(url, str) else text.encode("latin-1")


def _as_compared(name: Value) -> bytes:
    return name.encode("utf-8", "surrogatepass") if isinstance(name, str) else name
