"""What a plan is made from."""

from __future__ import annotations

from ._codec.options import DEFAULTS, Options
from ._typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable

    from ._types import Operation, Result, Value


class Recipe(NamedTuple):
    """All that is to be done to a value or to each row, with its options checked."""

    operation: Operation
    options: Options = DEFAULTS
    bare_query: bool = False
    fragment: bool = False
    ignore_case: bool = False
    hides_controls: bool = False  # decoding leaves C1 controls, U+2028 and U+2029 as written
    forgiving: bool = False  # a bad row gives a null, whatever the policy
    override: Callable[[Value], Result] | None = None  # users' code, which does all the work

    @property
    def nulls_faults(self) -> bool:
        return self.forgiving or self.options.errors == "null"

    @property
    def can_fail(self) -> bool:
        """Whether valid text in a column may be an error."""
        options = self.options
        if self.override:
            return True
        if self.nulls_faults or self.operation == "remove":
            return False
        if self.operation == "encode":
            return options.encoding != "utf-8"
        return options.errors not in ("keep", "replace")
