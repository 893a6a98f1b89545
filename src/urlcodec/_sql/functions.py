"""The functions, and what each makes of register's options."""

from typing import NamedTuple

from .._base.options import DEFAULTS, EncoderOptions, QueryOptions
from .._base.recipe import OPERATIONS, Recipe, recipe_for
from .._base.types import Operation

_NAMES: dict[Operation, str] = {
    "encode": "pct_encode",
    "decode": "pct_decode",
    "param": "url_param",
    "pairs": "url_pairs",
    "remove": "url_remove_params",
}


class SqlOptions(EncoderOptions, QueryOptions, total=False):
    pass


class SqlFunction(NamedTuple):
    name: str
    recipe: Recipe

    @property
    def takes_names(self) -> bool:
        return self.recipe.operation in ("param", "remove")

    @property
    def parameters(self) -> str:
        return "url, names" if self.takes_names else "url"


def sql_functions(prefix: str, options: SqlOptions) -> list[SqlFunction]:
    if not isinstance(prefix, str):
        raise TypeError(f"prefix must be a str, not {type(prefix).__name__}")
    DEFAULTS.changed(options, SqlOptions)  # refuses what no function takes
    functions = []
    for operation, name in _NAMES.items():
        allowed = OPERATIONS[operation][0].__annotations__
        its_own = {option: value for option, value in options.items() if option in allowed}
        functions.append(SqlFunction(prefix + name, recipe_for(operation, its_own)))
    return functions
