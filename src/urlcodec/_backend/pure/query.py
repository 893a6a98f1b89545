"""Query strings: the twin of csrc/core/query/."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import AnyStr, NamedTuple

from ..._base.call import Call
from ..._base.errors import FAULTS, place_error
from ..._base.options import Options
from ..._base.recipe import Recipe
from ..._base.transcoding import spell_name
from ..._base.types import Value
from .values import Coding, coding_for


class Section(NamedTuple):
    """A query, or the part of a fragment that has fields."""

    opener: int  # where its "?" or "#" is, or `start` if it has none
    start: int
    end: int


class Queries:
    def __init__(self, call: Call, values: Coding) -> None:
        options = call.recipe.options
        self._call = call
        self._options = options
        self._values = values
        # A fault in another field's name is no error.
        self.names = coding_for(
            Options(plus=options.plus, encoding=options.encoding, errors="keep")
        )

    def params(self, url: AnyStr, forgives: bool) -> dict[Value, AnyStr | None]:
        wanted = self._call.names
        match = self._matcher(wanted, url)
        places: dict[int, tuple[int, AnyStr]] = {}
        for _, name, value_start, value in self._fields(url):
            index = match(name)
            if index is not None:
                places.setdefault(index, (value_start, value))
        found: dict[Value, AnyStr | None] = dict.fromkeys(wanted)
        for index in sorted(places):
            try:
                found[wanted[index]] = self._decode(*places[index])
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
        unwanted = self._matcher(self._call.names, url)
        kept = self._matcher(self._call.keep, url)
        separator, equals = _like(url, "&"), _like(url, "=")

        def stays(field: AnyStr) -> bool:
            name = field.partition(equals)[0]
            return not field or unwanted(name) is None or kept(name) is not None

        for opener, start, end in reversed(self._sections(url)):
            fields = url[start:end].split(separator)
            left = [field for field in fields if stays(field)]
            if len(left) < len(fields):
                rest = url[opener:start] + separator.join(left) if any(left) else url[:0]
                url = url[:opener] + rest + url[end:]
        return url

    def _sections(self, url: AnyStr) -> list[Section]:
        question = _like(url, "?")
        if self._options.bare_query:
            return [Section(0, int(url.startswith(question)), len(url))]
        hash_mark = url.find(_like(url, "#"))
        query_end = len(url) if hash_mark < 0 else hash_mark
        mark = url.find(question, 0, query_end)
        sections = [Section(mark, mark + 1, query_end)] if mark >= 0 else []
        if self._options.fragment and hash_mark >= 0:
            mark = url.find(question, hash_mark)
            if mark >= 0:
                sections.append(Section(mark, mark + 1, len(url)))
            elif url.find(_like(url, "="), hash_mark) >= 0:
                sections.append(Section(hash_mark, hash_mark + 1, len(url)))
        return sections

    def _fields(self, url: AnyStr) -> Iterator[tuple[int, AnyStr, int, AnyStr]]:
        """Each name and value as written, after the place where it starts."""
        separator, equals = _like(url, "&"), _like(url, "=")
        for _, start, end in self._sections(url):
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

    def _matcher(self, names: tuple[Value, ...], url: AnyStr) -> Callable[[AnyStr], int | None]:
        """Gives the index of a name that matches a field's."""
        exact, prefixes = _patterns(self._call.recipe, names, isinstance(url, str))
        ignore_case, decode = self._options.ignore_case, self.names.decode

        def match(written: AnyStr) -> int | None:
            decoded = decode(written)
            name = decoded.encode("utf-8", "surrogatepass") if isinstance(decoded, str) else decoded
            if ignore_case:
                name = name.lower()
            return 0 if name.startswith(prefixes) else exact.get(name)

        return match


@lru_cache(maxsize=256)
def _patterns(
    recipe: Recipe, names: tuple[Value, ...], is_text: bool
) -> tuple[dict[bytes, int], tuple[bytes, ...]]:
    exact: dict[bytes, int] = {}
    prefixes = []
    for index, name in enumerate(names):
        spelled = spell_name(name, recipe.options.encoding, is_text)
        if spelled is None:
            continue
        if recipe.options.ignore_case:
            spelled = spelled.lower()
        if recipe.operation == "remove" and spelled.endswith(b"*"):
            prefixes.append(spelled[:-1])
        else:
            exact.setdefault(spelled, index)
    return exact, tuple(prefixes)


def _like(url: AnyStr, character: str) -> AnyStr:
    return character if isinstance(url, str) else character.encode()
