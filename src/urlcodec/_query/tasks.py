"""The checks on a query function's names and options."""

from __future__ import annotations

from functools import cache

from .._codec.charsets import spell_name
from .._codec.inputs import whole_value
from .._codec.options import Options, unknown_option
from .._recipe import Recipe
from .._task import Task
from .._typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._types import LookupArguments, Operation, OptionArguments, Patterns, Value

LOOKUP_OPTIONS = ("bare_query", "encoding", "errors", "plus", "protect", "ignore_case", "fragment")

# Browsers send "?q=100%" as typed, so a bad escape is no error here.
_DEFAULTS = Options(plus=True, errors="keep")


def query_recipe(operation: Operation, given: LookupArguments) -> Recipe:
    return _checked_recipe(operation, given) if given else _default_recipe(operation)


@cache
def _default_recipe(operation: Operation) -> Recipe:
    return _checked_recipe(operation, {})


def _checked_recipe(operation: Operation, given: LookupArguments) -> Recipe:
    if unknown := given.keys() - LOOKUP_OPTIONS:
        raise unknown_option(min(unknown), LOOKUP_OPTIONS)
    coding: OptionArguments = {name: given[name] for name in given.keys() & Options._fields}  # type: ignore[assignment, literal-required]
    is_thorough = operation == "remove"  # what that leaves behind may be private
    return Recipe(
        operation,
        _DEFAULTS.changed(coding),
        bare_query=bool(given.get("bare_query", False)),
        fragment=bool(given.get("fragment", is_thorough)),
        ignore_case=bool(given.get("ignore_case", is_thorough)),
    )


def param_task(name: Value, options: LookupArguments) -> Task:
    if isinstance(name, list | tuple | set):
        raise TypeError(
            f"name must be str or bytes, not {type(name).__name__}; "
            "for several names, use query_params or query_params_many"
        )
    return Task(query_recipe("param", options), _checked_name(name))


def params_task(names: Patterns, options: LookupArguments) -> Task:
    if isinstance(names, str | bytes):
        raise TypeError(
            f"names must be a list of names, not one {type(names).__name__}; "
            "for one name, use query_param or query_param_many"
        )
    return distinct_names_task(query_recipe("params", options), names)


def distinct_names_task(recipe: Recipe, names: Patterns) -> Task:
    checked = _checked_names(names, "names")
    if not checked:
        raise ValueError("names is empty; query_pairs gives every parameter")
    seen = set()
    for name in checked:
        spelled = spell_name(name, recipe.options.encoding, True) or b""
        key = spelled.lower() if recipe.ignore_case else spelled
        if key in seen:
            raise ValueError(f"the name {name!r} is given twice")
        seen.add(key)
    return Task(recipe, checked)


def removal_task(names: Patterns, keep: Patterns, options: LookupArguments) -> Task:
    recipe = query_recipe("remove", options)
    return Task(recipe, _checked_names(names, "names"), _checked_names(keep, "keep"))


def _checked_names(names: Patterns, argument: str) -> tuple[Value, ...]:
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
