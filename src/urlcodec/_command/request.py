"""What the command line asks for, once it has been checked."""

from __future__ import annotations

import codecs

from .._typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable

    from .._task import Task
    from .._types import Result, Value

# Decoded, these could split a record or drive a terminal.
_CONTROLS = "".join(map(chr, [*range(32), 127]))


class Request(NamedTuple):
    task: Task  # for an exact value
    values: list[str]
    inputs: list[str]  # "-" is standard input
    whole: bool
    is_text: bool
    input_encoding: str
    fields: tuple[int, ...]  # counted from 0, in order
    delimiter: str
    delimiter_is_given: bool
    csv: bool

    @property
    def is_query(self) -> bool:
        return self.task.recipe.operation in ("params", "remove")

    @property
    def reads_utf8(self) -> bool:
        return codecs.lookup(self.input_encoding).name in ("utf-8", "utf-8-sig")

    @property
    def line_task(self) -> Task:
        """The task for a part of a line, whose result must not change the shape of the output."""
        recipe = self.task.recipe
        if recipe.operation in ("encode", "remove"):
            return self.task
        splits_output = self.fields and not self.csv and recipe.operation == "decode"
        options = recipe.options.changed(
            {"protect": _CONTROLS + self.delimiter * bool(splits_output)}
        )
        return self.task._replace(recipe=recipe._replace(options=options, hides_controls=True))


def converter_for(task: Task) -> Callable[[Value], Result]:
    """Converts one value as a row, so that --errors null applies, but names no row in an error."""
    plan, names, keep = task.plan, task.names, task.keep
    if task.recipe.nulls_faults:
        return lambda value: plan.convert_list([value], names, keep)[0]
    return lambda value: plan.convert(value, names, keep)
