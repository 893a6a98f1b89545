"""The backend that needs no compiled module."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from .codec import Codec
from .plan import PurePlan

if TYPE_CHECKING:
    from ..._recipe import Recipe
    from ..._task import Task
    from ..protocol import ArrowColumn, Column_co, Function, Functions, Plan


class PureBackend:
    codec_class = Codec

    def adopt_methods(self, subclass: type, general: type) -> None:
        """Unusual calls reach `general` by inheritance."""

    def make_plan(self, recipe: Recipe) -> Plan:
        return PurePlan(recipe)

    def shortcut(self, general: Function, plan_for: Callable[..., Plan]) -> Function:
        return general

    def convert_arrow(self, task: Task, column: ArrowColumn[Column_co]) -> Column_co:
        return column.convert_cells(partial(cast(PurePlan, task.plan).convert_cells, task))

    def urllib_functions(self, originals: Functions) -> Functions:
        return originals

    def duckdb_settings(self, recipe: Recipe) -> None:
        return None
