"""The five functions, and what each makes of register's options."""

from typing import NamedTuple, cast

from .._codec.options import DEFAULTS, Options, unknown_option
from .._query.tasks import LOOKUP_OPTIONS, query_recipe
from .._recipe import Recipe
from .._types import LookupArguments, OptionArguments, SqlArguments

_OPTIONS = tuple(dict.fromkeys(Options._fields + LOOKUP_OPTIONS))


class SqlFunction(NamedTuple):
    name: str
    recipe: Recipe

    @property
    def takes_names(self) -> bool:
        return self.recipe.operation in ("param", "remove")

    @property
    def parameters(self) -> str:
        return "url, names" if self.takes_names else "url"


def sql_functions(prefix: str, bare_query: bool, options: SqlArguments) -> list[SqlFunction]:
    if not isinstance(prefix, str):
        raise TypeError(f"prefix must be a str, not {type(prefix).__name__}")
    if unknown := options.keys() - _OPTIONS:
        raise unknown_option(min(unknown), _OPTIONS)
    for_values = {name: value for name, value in options.items() if name in Options._fields}
    for_queries = {name: value for name, value in options.items() if name in LOOKUP_OPTIONS}
    coding = DEFAULTS.changed(cast(OptionArguments, for_values))
    lookup = cast(LookupArguments, {**for_queries, "bare_query": bare_query})
    return [
        SqlFunction(f"{prefix}pct_encode", Recipe("encode", coding)),
        SqlFunction(f"{prefix}pct_decode", Recipe("decode", coding)),
        SqlFunction(f"{prefix}url_param", query_recipe("param", lookup)),
        SqlFunction(f"{prefix}url_pairs", query_recipe("pairs", lookup)),
        SqlFunction(f"{prefix}url_remove_params", query_recipe("remove", lookup)),
    ]
