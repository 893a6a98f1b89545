"""What the command line asks for, once it has been checked."""

from __future__ import annotations

import codecs

from .._typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .._task import Task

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
        options = recipe.options.changed({"protect": _CONTROLS + self.delimiter * bool(splits_output)})
        return self.task._replace(recipe=recipe._replace(options=options, hides_controls=True))
