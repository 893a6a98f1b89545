"""The backend that runs on the compiled module."""

from __future__ import annotations

from functools import wraps

from .. import _native
from .._codec.charsets import charset_named, spell_name
from .._codec.inputs import read_row
from .._codec.options import UNRESERVED
from .._codec.writers import finish_write
from .._errors import DecodeError, place_error, word_fault
from .._threads import run_on_threads
from .._typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from .._recipe import Recipe
    from .._task import Task
    from .._types import Names, Part, Result, Value
    from .protocol import ArrowColumn, Column_co, Function, Functions, Plan
    from .pure.plan import PurePlan

# Starting a thread costs about as much as converting a fifth of this.
_SIZE_FOR_A_THREAD = 2 << 20


class NativeBackend:
    codec_class = _native.Codec

    def __init__(self, kernel: str) -> None:
        self._kernel = kernel
        _native.bind(
            kernel=kernel,
            decode_error=DecodeError,
            word_fault=word_fault,
            place_error=place_error,
            read_row=read_row,
            spell_name=spell_name,
            finish_write=finish_write,
        )

    def adopt_methods(self, subclass: type, general: type) -> None:
        _native.adopt_methods(subclass, general)

    def make_plan(self, recipe: Recipe) -> Plan:
        return _native.Plan(
            **_settings(recipe),
            encoding=recipe.options.encoding,
            table=_table(recipe),
            slow_path=_SlowPath(recipe).convert,
        )

    def shortcut(self, general: Function, plan_for: Callable[..., Plan]) -> Function:
        return _native.bind_shortcut(general.__name__, general, plan_for)

    def convert_arrow(self, task: Task, column: ArrowColumn[Column_co]) -> Column_co:
        from .._columns.capsules import ArrowArray, ArrowStream

        source = column.export()
        labels = tuple(label.encode() for label in task.labels)
        job = _native.ColumnJob(
            plan=task.plan, names=task.names, keep=task.keep, labels=labels, source=source
        )
        # Threads that all wait for the GIL are slower than one.
        is_parallel = (
            _route(task.recipe) in ("utf-8", "table") and _policy(task.recipe) != "handler"
        )
        run_on_threads(job.work, job.stop, job.size() // _SIZE_FOR_A_THREAD if is_parallel else 1)
        exporter = ArrowArray if isinstance(source, tuple) else ArrowStream
        return column.import_result(exporter(job.finish()))

    def urllib_functions(self, originals: Functions) -> Functions:
        _native.bind_urllib(originals, UNRESERVED)
        functions = {}
        for name, original in originals.items():
            function = getattr(_native, name)
            if not function.__text_signature__:
                function = wraps(original)(_native.DropIn(function))
            function.__module__ = "urlcodec.parse"
            functions[name] = function
        return functions

    def duckdb_settings(self, recipe: Recipe) -> Mapping[str, object] | None:
        if _route(recipe) != "utf-8" or _policy(recipe) == "handler":
            return None
        return {"kernel": self._kernel, **_settings(recipe)}


class _SlowPath:
    """The fallback's way with what the core does not settle. Most programs never load it."""

    __slots__ = ("_plan", "_recipe")

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._plan: PurePlan | None = None

    def convert(self, part: Part, value: Value, names: Names, keep: Names, many: bool) -> Result:
        if self._plan is None:
            from .pure.plan import PurePlan

            self._plan = PurePlan(self._recipe)
        return self._plan.convert_part(part, value, names, keep, many)


def _settings(recipe: Recipe) -> dict[str, Any]:
    """The members of Settings in csrc/core/plan.h."""
    options = recipe.options
    return {
        "operation": recipe.operation,
        "policy": _policy(recipe),
        "route": _route(recipe),
        "safe": options.left_alone,
        "protect": options.protect.encode(),
        "plain": options.plain,
        "plus": options.plus,
        "keep_escapes": options.keeps_escapes,
        "normalize": options.normalize,
        "hides_controls": recipe.hides_controls,
        "bare_query": recipe.bare_query,
        "fragment": recipe.fragment,
        "ignore_case": recipe.ignore_case,
        "nulls_faults": recipe.nulls_faults,
    }


def _policy(recipe: Recipe) -> str:
    options = recipe.options
    # No handler has a say in these, but for a surrogate, which takes the slow path anyway.
    if options.refuses_faults or recipe.operation in ("encode", "remove"):
        return "strict"
    return options.errors if options.errors in ("keep", "replace") else "handler"


def _route(recipe: Recipe) -> str:
    return "override" if recipe.override else charset_named(recipe.options.encoding).route


def _table(recipe: Recipe) -> bytes:
    if _route(recipe) != "table":
        return b""
    from .._codec.tables import decoding_table, encoding_table

    table = encoding_table if recipe.operation == "encode" else decoding_table
    return table(charset_named(recipe.options.encoding))
