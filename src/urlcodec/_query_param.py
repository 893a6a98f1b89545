"""One parameter out of a URL's query."""

from functools import lru_cache
from typing import Any, cast, overload

from ._backend import native
from ._errors import DecodeError, move
from ._inputs import whole_value
from ._many import convert_many
from ._presets import FORM
from ._task import Task
from ._types import Binary, Value
from ._urlencoder import URLEncoder


@overload
def query_param(
    url: str,
    name: Value,
    *,
    bare_query: bool = False,
    encoding: str = "utf-8",
    errors: str = "keep",
) -> str | None: ...
@overload
def query_param(
    url: Binary,
    name: Value,
    *,
    bare_query: bool = False,
    encoding: str = "utf-8",
    errors: str = "keep",
) -> bytes | None: ...
def query_param(
    url: str | Binary,
    name: Value,
    *,
    bare_query: bool = False,
    encoding: str = "utf-8",
    errors: str = "keep",
) -> Value | None:
    """The first value of the parameter `name`, decoded as FORM does, or None if there is none.

    The query runs from the first "?" to the "#". With `bare_query`, it is the whole of `url`.
    """
    task = _param_task(name, bare_query, encoding, errors)
    found: Value | None = native.try_value(task, url) if native else NotImplemented
    if found is not NotImplemented and (found is not None or errors != "null"):
        return found  # under "null", None may stand for an error that a single call must raise
    value = whole_value(url)
    if value is None:
        raise TypeError(f"expected str or bytes, not {type(url).__name__}; see query_param_many")
    return cast("Value | None", task.convert(value))


def query_param_many(
    urls: Any,
    name: Value,
    *,
    bare_query: bool = False,
    encoding: str = "utf-8",
    errors: str = "keep",
) -> Any:
    """query_param for each row of a list or column, giving back the same kind of thing."""
    return convert_many(_param_task(name, bare_query, encoding, errors), urls)


@lru_cache(maxsize=256)
def _param_task(name: Value, bare_query: bool, encoding: str, errors: str) -> Task:
    return param_task(FORM.with_options(encoding=encoding, errors=errors), name, bare_query)


def param_task(values: URLEncoder, name: Value, bare_query: bool) -> Task:
    """The task that finds `name`, and decodes its value with `values`."""
    if not isinstance(name, str | bytes):
        raise TypeError(f"name must be str or bytes, not {type(name).__name__}")
    encoding = values._settings.encoding
    names = FORM.with_options(encoding=encoding, errors="keep")  # other fields may have faults
    text_name = name if isinstance(name, str) else name.decode(encoding, "surrogateescape")
    try:
        raw_name = name if isinstance(name, bytes) else name.encode(encoding, "surrogateescape")
    except UnicodeEncodeError:
        raw_name = None

    def find(url: Any) -> Any:
        wanted, text = (
            (text_name, url) if isinstance(url, str) else (raw_name, url.decode("latin-1"))
        )
        start, query = (0, text) if bare_query else _locate_query(text)
        for field in query.split("&"):
            equals = start + len(field.partition("=")[0])
            if field and names.decode(url[start:equals]) == wanted:
                try:
                    return values.decode(url[equals + 1 : start + len(field)])
                except DecodeError as error:
                    move(error, equals + 1)
                    raise
            start += len(field) + 1
        return None

    # The kernels compare names as unescaped bytes, which comes to the same for all but odd names.
    on_kernels = encoding == "utf-8" and text_name.isprintable() and "%" not in text_name
    nulls_errors = values._settings.errors == "null"
    return Task(
        find, values if on_kernels else None, True, nulls_errors, raw_name, bool(bare_query)
    )


def _locate_query(url: str) -> tuple[int, str]:
    before, _, query = url.partition("#")[0].partition("?")
    return len(before) + 1, query
