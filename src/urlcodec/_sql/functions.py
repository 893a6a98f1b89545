"""The functions, and what each makes of register's options."""

from typing import NamedTuple

from .._base.call import Call
from .._base.options import DEFAULTS, EncoderOptions, QueryOptions
from .._base.recipe import OPERATIONS, recipe_for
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
    call: Call  # which lacks the names that SQL gives

    @property
    def parameters(self) -> list[str]:
        more = {"param": ["name"], "remove": ["names"]}
        return ["url", *more.get(self.call.recipe.operation, [])]


def sql_functions(prefix: str, options: SqlOptions) -> list[SqlFunction]:
    if not isinstance(prefix, str):
        raise TypeError(f"prefix must be a str, not {type(prefix).__name__}")
    DEFAULTS.changed(options, SqlOptions)  # refuses what no function takes
    functions = []
    for operation, name in _NAMES.items():
        allowed = OPERATIONS[operation][0].__annotations__
        its_own = {option: value for option, value in options.items() if option in allowed}
        functions.append(SqlFunction(prefix + name, Call(recipe_for(operation, its_own))))
    return functions
