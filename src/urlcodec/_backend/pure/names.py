"""The names that a query function looks for: the twin of csrc/core/query/names.c."""

from collections import defaultdict
from functools import lru_cache

from ..._base.recipe import Recipe
from ..._base.transcoding import spell_name
from ..._base.types import Value


class Matcher:
    def __init__(self, recipe: Recipe, names: tuple[Value, ...], is_text: bool) -> None:
        self._ignore_case = recipe.options.ignore_case
        self.takes_all = False  # there is a lone "*", which is not among the patterns
        self._exact: dict[bytes, int] = {}
        # The pieces after each star, by what comes before the first.
        self._pieces: dict[bytes, list[list[bytes]]] = defaultdict(list)
        for index, name in enumerate(names):
            spelled = spell_name(name, recipe.options.encoding, is_text)
            if spelled is None:
                continue
            head, *pieces = self._folded(spelled).split(b"*")
            if recipe.operation != "remove" or not pieces:
                self._exact.setdefault(self._folded(spelled), index)
            elif head or any(pieces):
                self._pieces[head].append(pieces)
            else:
                self.takes_all = True
        self._head_sizes = set(map(len, self._pieces))

    def index_of(self, name: bytes) -> int | None:
        return self._exact.get(self._folded(name))

    def fits_a_pattern(self, name: bytes) -> bool:
        name = self._folded(name)
        if name in self._exact:
            return True
        return bool(self._pieces) and any(
            _holds_in_turn(name, size, pieces)
            for size in self._head_sizes
            for pieces in self._pieces.get(name[:size], ())
            if size <= len(name)
        )

    def _folded(self, name: bytes) -> bytes:
        return name.lower() if self._ignore_case else name


matcher_for = lru_cache(maxsize=256)(Matcher)


def _holds_in_turn(name: bytes, start: int, pieces: list[bytes]) -> bool:
    """The last piece must end it."""
    for piece in pieces[:-1]:
        found = name.find(piece, start)
        if found < 0:
            return False
        start = found + len(piece)
    return name.endswith(pieces[-1], start)
