"""Recipes and names as bytes, which the core reads for Python and for DuckDB alike."""

from collections.abc import Iterable
from functools import lru_cache

from .charsets import charset_named
from .recipe import Recipe


def pack(items: Iterable[bytes | None]) -> bytes:
    """A list, in the form that csrc/core/recipe.h describes."""
    return b"".join([b":" if item is None else b"%d:%s" % (len(item), item) for item in items])


@lru_cache(maxsize=256)
def pack_recipe(recipe: Recipe, kernel: str) -> bytes:
    """Every option is in it, and the core refuses one that it does not know."""
    options = recipe.options
    entries = options._asdict()
    del entries["unsafe"]  # "safe" then lists all that is left alone
    entries.update(
        safe=options.left_alone,
        plain=options.plain,
        errors=recipe.policy,
        encoding=charset_named(options.encoding).route,
        operation=recipe.operation,
        kernel=kernel,
        for_lines=recipe.for_lines,
        hides_controls=recipe.hides_controls,
        nulls_faults=recipe.nulls_faults,
    )
    return pack(_as_item(part) for entry in entries.items() for part in entry)


def _as_item(value: str | bytes | bool | None) -> bytes | None:
    if isinstance(value, bool):
        return b"on" if value else None
    return value.encode() if isinstance(value, str) else value
