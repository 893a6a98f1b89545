"""An operation with its options, and each operation's defaults."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .charsets import charset_named
from .options import DEFAULTS, EncoderOptions, Options, QueryOptions, RemovalOptions, SortingOptions
from .types import Operation, Result, Value

# Browsers send "?q=100%" as typed, so a bad escape is no error in a query.
_FOR_LOOKUP = Options(plus=True, errors="keep")
# What removal leaves behind may be private.
_FOR_REMOVAL = _FOR_LOOKUP._replace(fragment=True, ignore_case=True)
_FOR_SORTING = _FOR_LOOKUP._replace(unsafe="!'()*")  # as RFC3986

# The options that each operation takes, and their defaults.
OPERATIONS: dict[Operation, tuple[type, Options]] = {
    "encode": (EncoderOptions, DEFAULTS),
    "decode": (EncoderOptions, DEFAULTS),
    "param": (QueryOptions, _FOR_LOOKUP),
    "params": (QueryOptions, _FOR_LOOKUP),
    "pairs": (QueryOptions, _FOR_LOOKUP),
    "remove": (RemovalOptions, _FOR_REMOVAL),
    "sort": (SortingOptions, _FOR_SORTING),
}


class Recipe(NamedTuple):
    """All that is to be done to a value or to each row, with its options checked."""

    operation: Operation
    options: Options = DEFAULTS
    for_lines: bool = False  # raw bytes pass through, and JSON's "\u0026" is "&"
    hides_controls: bool = False  # decoding leaves C1 controls, U+2028 and U+2029 as written
    forgiving: bool = False  # a bad row gives a null, whatever the policy
    override: Callable[[Value], Result] | None = None  # users' code, which does all the work

    @property
    def nulls_faults(self) -> bool:
        return self.forgiving or self.options.errors == "null"

    @property
    def policy(self) -> str:
        """What the core does about a bad escape."""
        options = self.options
        # No handler has a say in these, but for a surrogate, which takes the slow path anyway.
        if options.refuses_faults or self.operation in ("encode", "remove", "sort"):
            return "strict"
        return options.errors if options.errors in ("keep", "replace") else "handler"

    @property
    def leans_on_python(self) -> bool:
        """Whether ordinary rows may take the slow path."""
        has_no_table = charset_named(self.options.encoding).route == "codec"
        return bool(self.override) or has_no_table or self.policy == "handler"

    @property
    def can_fail(self) -> bool:
        """Whether valid text in a column may be an error."""
        options = self.options
        if self.override:
            return True
        if self.nulls_faults or self.operation in ("remove", "sort"):
            return False
        if self.operation == "encode":
            return options.encoding != "utf-8"
        return options.errors not in ("keep", "replace")


def recipe_for(operation: Operation, given: Mapping[str, object]) -> Recipe:
    allowed, defaults = OPERATIONS[operation]
    return Recipe(operation, defaults.changed(given, allowed) if given else defaults)
