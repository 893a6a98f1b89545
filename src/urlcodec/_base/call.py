"""A recipe with the names that a caller gives. Names are checked here, and nowhere else."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from .inputs import whole_value
from .recipe import Recipe, recipe_for
from .transcoding import spell_name
from .types import Patterns, Result, Value


class Call(NamedTuple):
    recipe: Recipe
    names: tuple[Value, ...] = ()  # to find or to remove
    keep: tuple[Value, ...] = ()

    @property
    def field_names(self) -> tuple[Value, ...]:
        """The names of the parts of each row's result, if it has parts."""
        if self.recipe.operation == "params":
            return self.names
        return ("name", "value") if self.recipe.operation == "pairs" else ()

    @property
    def labels(self) -> list[str]:
        """The same, as a column's type can hold them."""
        encoding = self.recipe.options.encoding
        labels = [
            name if isinstance(name, str) else name.decode(encoding, "backslashreplace")
            for name in self.field_names
        ]
        if any("\0" in label for label in labels):
            raise ValueError(
                "an Arrow field's name cannot hold a NUL; use query_param_many for that name"
            )
        return labels

    def forgiving(self) -> "Call":
        """The same call, with a null for each bad row."""
        return self._replace(recipe=self.recipe._replace(forgiving=True))


class PreparedCall(Protocol):
    """What a backend makes of a call: a plan for its recipe, and its names ready to compare."""

    def convert(self, value: Value, /) -> Result: ...

    def convert_list(self, values: Iterable[object], /) -> list[Result]: ...

    def unsettled(self, data: bytes, is_text: bool, /) -> int:
        """How many bytes at the end of `data`, all ASCII, more input could change."""


def encode_call(**options: object) -> Call:
    return Call(recipe_for("encode", options))


def decode_call(**options: object) -> Call:
    return Call(recipe_for("decode", options))


def pairs_call(**options: object) -> Call:
    return Call(recipe_for("pairs", options))


def sorting_call(**options: object) -> Call:
    return Call(recipe_for("sort", options))


def param_call(name: Value, /, **options: object) -> Call:
    if isinstance(name, list | tuple | set):
        raise TypeError(
            f"name must be str or bytes, not {type(name).__name__}; "
            "for several names, use query_params or query_params_many"
        )
    return Call(recipe_for("param", options), (_checked_name(name),))


def params_call(names: Patterns, /, **options: object) -> Call:
    if isinstance(names, str | bytes):
        raise TypeError(
            f"names must be a list of names, not one {type(names).__name__}; "
            "for one name, use query_param or query_param_many"
        )
    recipe = recipe_for("params", options)
    checked = checked_names(names, "names")
    if not checked:
        raise ValueError("names is empty; query_pairs gives every parameter")
    seen = set()
    for name in checked:
        spelled = spell_name(name, recipe.options.encoding, True) or b""
        key = spelled.lower() if recipe.options.ignore_case else spelled
        if key in seen:
            raise ValueError(f"the name {name!r} is given twice")
        seen.add(key)
    return Call(recipe, checked)


def removal_call(names: Patterns, /, keep: Patterns = (), **options: object) -> Call:
    recipe = recipe_for("remove", options)
    return Call(recipe, checked_names(names, "names"), checked_names(keep, "keep"))


def checked_names(names: Patterns, argument: str) -> tuple[Value, ...]:
    if isinstance(names, str | bytes):
        return (_checked_name(names),)
    if not hasattr(names, "__iter__"):
        raise TypeError(f"{argument} must be names, not {type(names).__name__}")
    return tuple(map(_checked_name, names))


def _checked_name(name: object) -> Value:
    value = whole_value(name) if isinstance(name, str | bytes) else None
    if value is None:
        raise TypeError(f"a name must be str or bytes, not {type(name).__name__}")
    return value
