"""A recipe together with the names that a call gives, and the plan that carries it out."""

from __future__ import annotations

from functools import lru_cache

from ._backend import backend
from ._typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ._backend.protocol import Plan
    from ._recipe import Recipe
    from ._types import Names, Result, Value

# Making a plan takes far longer than converting a value, and some callers do both each time.
plan_for = lru_cache(maxsize=256)(backend.make_plan)


class Task(NamedTuple):
    recipe: Recipe
    names: Names = None
    keep: Names = None

    @property
    def plan(self) -> Plan:
        return backend.make_plan(self.recipe) if self.recipe.override else plan_for(self.recipe)

    @property
    def field_names(self) -> tuple[Value, ...]:
        """The names of the parts of each row's result, if it has parts."""
        if self.recipe.operation == "params" and isinstance(self.names, tuple):
            return self.names
        return ("name", "value") if self.recipe.operation == "pairs" else ()

    @property
    def labels(self) -> list[str]:
        """The same, as a column's type can hold them."""
        encoding = self.recipe.options.encoding
        return [
            name if isinstance(name, str) else name.decode(encoding, "backslashreplace")
            for name in self.field_names
        ]

    def convert(self, value: Value) -> Result:
        return self.plan.convert(value, self.names, self.keep)

    def convert_list(self, values: Iterable[object]) -> list[Result]:
        return self.plan.convert_list(values, self.names, self.keep)

    def forgiving(self) -> Task:
        """The same task, with a null for each bad row."""
        return self._replace(recipe=self.recipe._replace(forgiving=True))
