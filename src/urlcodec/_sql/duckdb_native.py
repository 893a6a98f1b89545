"""The route into DuckDB through the extension of csrc/duckdb/."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import duckdb

from .._backend.kernels import kernel
from .._base.errors import REASONS, batch_note, decode_message
from .._base.packing import pack, pack_recipe
from .._base.transcoding import spell_name
from .duckdb_file import extension_file
from .duckdb_macros import GUARDED, PATTERN_LIST, unseen_functions
from .functions import SqlFunction

# A list of patterns, in the form that csrc/core/recipe.h describes.
_PACKED_PATTERNS = f"""case when names is not null then coalesce(array_to_string(
    [strlen(pattern_) || ':' || pattern_ for pattern_ in ({PATTERN_LIST})], ''), '') end"""


def native_bodies(
    connection: duckdb.DuckDBPyConnection,
    aside: duckdb.DuckDBPyConnection,
    functions: list[SqlFunction],
) -> list[str] | None:
    """The SQL that calls the extension for each function, or None if it cannot serve them all."""
    if not all(map(_needs_no_python, functions)) or not _load(aside):
        return None
    if unseen_functions(connection, ["urlcodec_encode"]):
        return None
    return [_body(function) for function in functions]


def _needs_no_python(function: SqlFunction) -> bool:
    recipe = function.call.recipe
    return recipe.options.encoding == "utf-8" and not recipe.leans_on_python


def _load(cursor: duckdb.DuckDBPyConnection) -> bool:
    """Load the extension if the database allows that, and say whether it is there."""
    library = find_spec(f"{__package__}.duckdb_library")
    ((is_allowed, platform),) = cursor.execute(
        "select current_setting('allow_unsigned_extensions'), platform from pragma_platform()"
    ).fetchall()
    if kernel() == "python" or not (is_allowed and library and library.origin):
        return False
    try:
        path = str(extension_file(Path(library.origin), platform))
        cursor.execute("load '" + path.replace("'", "''") + "'")
    except (duckdb.Error, OSError):  # such as external access being off, or a noexec folder
        return False
    return True


def _body(function: SqlFunction) -> str:
    """csrc/duckdb/constant.c reads the first argument."""
    recipe = function.call.recipe
    keep = pack(spell_name(name, "utf-8", True) for name in function.call.keep)
    constant = pack([pack_recipe(recipe, kernel()), keep, pack(_wordings(function))])
    text = GUARDED if recipe.can_fail else "{}"
    arguments = [
        _PACKED_PATTERNS if parameter == "names" else text.format(parameter)
        for parameter in function.parameters
    ]
    return f"urlcodec_{recipe.operation}(unhex('{constant.hex()}'), {', '.join(arguments)})"


def _wordings(function: SqlFunction) -> Iterator[bytes]:
    """Each kind of fault, and then its message."""
    row, position, written = "\1", "\2", "\3"
    yield b"too large"
    yield f"row {row}: {REASONS['too large']}".encode()
    for kind in ("stray percent", "invalid text"):
        reason = REASONS[kind].format(written=written, encoding="utf-8")
        yield kind.encode()
        yield (decode_message(reason, position, row) + batch_note(function.name)).encode()
