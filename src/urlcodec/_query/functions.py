"""The public query functions. docs/queries.md describes their options."""

from __future__ import annotations

from functools import lru_cache, partial

from .._backend import backend
from .._codec.inputs import whole_value
from .._columns.dispatch import convert_many
from .._task import Task, plan_for
from .._typing import (
    TYPE_CHECKING,
    gives_pairs,
    gives_params,
    gives_same_kind,
    gives_values,
    overload,
)
from .tasks import param_task, params_task, query_recipe, removal_task

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import AnyStr, Unpack

    from .._backend.protocol import Function, Plan
    from .._types import Binary, LookupArguments, Operation, Patterns, Result, Value


def _shortcut(operation: Operation) -> Callable[[Function], Function]:
    def plan_for_options(**options: Unpack[LookupArguments]) -> Plan:
        return plan_for(query_recipe(operation, options))

    return partial(backend.shortcut, plan_for=lru_cache(maxsize=256)(plan_for_options))


def _convert_one(task: Task, url: object, twin: str) -> Result:
    value = whole_value(url)
    if value is None:
        raise TypeError(f"expected str or bytes, not {type(url).__name__}; see {twin}")
    return task.convert(value)


@overload
def query_param(url: str, name: Value, **options: Unpack[LookupArguments]) -> str | None: ...
@overload
def query_param(url: Binary, name: Value, **options: Unpack[LookupArguments]) -> bytes | None: ...
@_shortcut("param")
def query_param(url: str | Binary, name: Value, **options: Unpack[LookupArguments]) -> Result:
    """The first value of the parameter `name`, decoded, or None if there is none."""
    return _convert_one(param_task(name, options), url, "query_param_many")


@overload
def query_params(
    url: str, names: Iterable[AnyStr], **options: Unpack[LookupArguments]
) -> dict[AnyStr, str | None]: ...
@overload
def query_params(
    url: Binary, names: Iterable[AnyStr], **options: Unpack[LookupArguments]
) -> dict[AnyStr, bytes | None]: ...
@_shortcut("params")
def query_params(
    url: str | Binary, names: Iterable[AnyStr], **options: Unpack[LookupArguments]
) -> Result:
    """A dict of each name's first value, or None, in the order of `names`."""
    return _convert_one(params_task(names, options), url, "query_params_many")


@overload
def query_pairs(url: str, **options: Unpack[LookupArguments]) -> list[tuple[str, str]]: ...
@overload
def query_pairs(url: Binary, **options: Unpack[LookupArguments]) -> list[tuple[bytes, bytes]]: ...
@_shortcut("pairs")
def query_pairs(url: str | Binary, **options: Unpack[LookupArguments]) -> Result:
    """The (name, value) of each field in order, with repeats and blank values."""
    return _convert_one(Task(query_recipe("pairs", options)), url, "query_pairs_many")


@overload
def remove_params(
    url: str, names: Patterns, *, keep: Patterns = (), **options: Unpack[LookupArguments]
) -> str: ...
@overload
def remove_params(
    url: Binary, names: Patterns, *, keep: Patterns = (), **options: Unpack[LookupArguments]
) -> bytes: ...
@_shortcut("remove")
def remove_params(
    url: str | Binary, names: Patterns, *, keep: Patterns = (), **options: Unpack[LookupArguments]
) -> Result:
    """The URL less each field whose name matches `names` and not `keep`."""
    return _convert_one(removal_task(names, keep, options), url, "remove_params_many")


@gives_values
def query_param_many(urls: object, name: Value, **options: Unpack[LookupArguments]) -> object:
    """query_param for each row of a list or column, giving back the same kind of thing."""
    return convert_many(param_task(name, options), urls)


@gives_params
def query_params_many(
    urls: object, names: Iterable[Value], **options: Unpack[LookupArguments]
) -> object:
    """query_params for each row: a struct column, a pandas DataFrame, or a dict for each row."""
    return convert_many(params_task(names, options), urls)


@gives_pairs
def query_pairs_many(urls: object, **options: Unpack[LookupArguments]) -> object:
    """query_pairs for each row: lists of structs in Arrow and polars, and otherwise of tuples."""
    return convert_many(Task(query_recipe("pairs", options)), urls)


@gives_same_kind
def remove_params_many(
    urls: object, names: Patterns, *, keep: Patterns = (), **options: Unpack[LookupArguments]
) -> object:
    """remove_params for each row of a list or column, giving back the same kind of thing."""
    return convert_many(removal_task(names, keep, options), urls)
