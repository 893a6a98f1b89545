"""The public query functions. docs/queries.md describes their options."""

from collections.abc import Iterable
from typing import AnyStr, Unpack, overload

from .._backend import backend
from .._base.call import Call, pairs_call, param_call, params_call, removal_call, sorting_call
from .._base.inputs import whole_value
from .._base.options import QueryOptions, RemovalOptions, SortingOptions
from .._base.types import Binary, Patterns, Result, Value
from .._columns.dispatch import convert_many
from .many_types import gives_pairs, gives_params, gives_same_kind, gives_values
from .shortcuts import with_c_twin


def _convert_one(call: Call, url: object, twin: str) -> Result:
    value = whole_value(url)
    if value is None:
        raise TypeError(f"expected str or bytes, not {type(url).__name__}; see {twin}")
    return backend.prepare(call).convert(value)


@overload
def query_param(url: str, name: Value, **options: Unpack[QueryOptions]) -> str | None: ...
@overload
def query_param(url: Binary, name: Value, **options: Unpack[QueryOptions]) -> bytes | None: ...
@with_c_twin(param_call)
def query_param(url: str | Binary, name: Value, **options: Unpack[QueryOptions]) -> Result:
    """The first value of the parameter `name`, decoded, or None if there is none."""
    return _convert_one(param_call(name, **options), url, "query_param_many")


@overload
def query_params(
    url: str, names: Iterable[AnyStr], **options: Unpack[QueryOptions]
) -> dict[AnyStr, str | None]: ...
@overload
def query_params(
    url: Binary, names: Iterable[AnyStr], **options: Unpack[QueryOptions]
) -> dict[AnyStr, bytes | None]: ...
@with_c_twin(params_call)
def query_params(
    url: str | Binary, names: Iterable[AnyStr], **options: Unpack[QueryOptions]
) -> Result:
    """A dict of each name's first value, or None, in the order of `names`."""
    return _convert_one(params_call(names, **options), url, "query_params_many")


@overload
def query_pairs(url: str, **options: Unpack[QueryOptions]) -> list[tuple[str, str]]: ...
@overload
def query_pairs(url: Binary, **options: Unpack[QueryOptions]) -> list[tuple[bytes, bytes]]: ...
@with_c_twin(pairs_call)
def query_pairs(url: str | Binary, **options: Unpack[QueryOptions]) -> Result:
    """The (name, value) of each field in order, with repeats and blank values."""
    return _convert_one(pairs_call(**options), url, "query_pairs_many")


@overload
def remove_params(
    url: str, names: Patterns, *, keep: Patterns = (), **options: Unpack[RemovalOptions]
) -> str: ...
@overload
def remove_params(
    url: Binary, names: Patterns, *, keep: Patterns = (), **options: Unpack[RemovalOptions]
) -> bytes: ...
@with_c_twin(removal_call)
def remove_params(
    url: str | Binary, names: Patterns, *, keep: Patterns = (), **options: Unpack[RemovalOptions]
) -> Result:
    """The URL less each field whose name matches `names` and not `keep`, wherever it is.

    Each "*" is a wildcard. With `mask`, the name stays and its value is replaced by that text.
    """
    return _convert_one(removal_call(names, keep, **options), url, "remove_params_many")


@overload
def sort_params(url: str, **options: Unpack[SortingOptions]) -> str: ...
@overload
def sort_params(url: Binary, **options: Unpack[SortingOptions]) -> bytes: ...
@with_c_twin(sorting_call)
def sort_params(url: str | Binary, **options: Unpack[SortingOptions]) -> Result:
    """The URL with the fields of its query sorted by name, and each in its one spelling."""
    return _convert_one(sorting_call(**options), url, "sort_params_many")


@gives_values
def query_param_many(urls: object, name: Value, **options: Unpack[QueryOptions]) -> object:
    """query_param for each row of a list or column, giving back the same kind of thing."""
    return convert_many(param_call(name, **options), urls)


@gives_params
def query_params_many(
    urls: object, names: Iterable[Value], **options: Unpack[QueryOptions]
) -> object:
    """query_params for each row: a struct column, a pandas DataFrame, or a dict for each row."""
    return convert_many(params_call(names, **options), urls)


@gives_pairs
def query_pairs_many(urls: object, **options: Unpack[QueryOptions]) -> object:
    """query_pairs for each row: lists of structs in Arrow and polars, and otherwise of tuples."""
    return convert_many(pairs_call(**options), urls)


@gives_same_kind
def remove_params_many(
    urls: object, names: Patterns, *, keep: Patterns = (), **options: Unpack[RemovalOptions]
) -> object:
    """remove_params for each row of a list or column, giving back the same kind of thing."""
    return convert_many(removal_call(names, keep, **options), urls)


@gives_same_kind
def sort_params_many(urls: object, **options: Unpack[SortingOptions]) -> object:
    """sort_params for each row of a list or column, giving back the same kind of thing."""
    return convert_many(sorting_call(**options), urls)
