"""The functions, and what each makes of register's options."""

from typing import NamedTuple

from .._api.presets import COMPONENT
from .._api.urlencoder import URLEncoder
from .._base.call import Call, checked_names
from .._base.options import EncoderOptions, RemovalOptions, refuse_unknown
from .._base.recipe import OPERATIONS, Recipe
from .._base.types import Operation, Patterns

_NAMES: dict[Operation, str] = {
    "encode": "pct_encode",
    "decode": "pct_decode",
    "param": "url_param",
    "pairs": "url_pairs",
    "remove": "url_remove_params",
    "sort": "url_sort_params",
}


class SqlOptions(EncoderOptions, RemovalOptions, total=False):
    keep: Patterns
    preset: URLEncoder


class SqlFunction(NamedTuple):
    name: str
    call: Call  # which lacks the names that SQL gives

    @property
    def parameters(self) -> list[str]:
        more = {"param": ["name"], "remove": ["names"]}
        return ["url", *more.get(self.call.recipe.operation, [])]


def sql_functions(prefix: str, options: SqlOptions) -> list[SqlFunction]:
    if not isinstance(prefix, str):
        raise TypeError(f"prefix must be a str, not {type(prefix).__name__}")
    refuse_unknown(options, SqlOptions)
    preset = options.get("preset", COMPONENT)
    if not isinstance(preset, URLEncoder) or preset._is_overridden():
        raise TypeError("preset must be a URLEncoder that overrides nothing, such as urlcodec.URI")
    keep = checked_names(options.get("keep", ()), "keep")
    functions = []
    for operation, name in _NAMES.items():
        allowed, defaults = OPERATIONS[operation]
        base = preset._options if allowed is EncoderOptions else defaults
        given = {key: value for key, value in options.items() if key in allowed.__annotations__}
        recipe = Recipe(operation, base.changed(given, allowed))
        call = Call(recipe, keep=keep if operation == "remove" else ())
        functions.append(SqlFunction(prefix + name, call))
    return functions
