"""Loading the DuckDB extension of csrc/duckdb/, and calling it."""

import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import duckdb

from .._backend.kernels import kernel
from .._base.errors import REASONS, batch_note, decode_message
from .._base.packing import pack, pack_recipe
from .._base.versions import VERSION
from .functions import SqlFunction

_API_VERSION = "v1.2.0"
_FOOTER_VERSION = "4"

# A list of patterns, in the form that csrc/core/recipe.h describes.
_JOINED_NAMES = """case when names is not null then coalesce(array_to_string(
    [strlen(pattern_) || ':' || pattern_ for pattern_ in names::varchar[]], ''), '') end"""

# For each platform, a private folder that lasts as long as the process.
_folders: dict[str, tempfile.TemporaryDirectory[str]] = {}


def load_extension(connection: duckdb.DuckDBPyConnection) -> bool:
    """Load it if the database allows that, and say whether it is there."""
    library = find_spec(f"{__package__}.duckdb_library")
    ((is_allowed, platform),) = connection.execute(
        "select current_setting('allow_unsigned_extensions'), platform from pragma_platform()"
    ).fetchall()
    if not (is_allowed and library and library.origin):
        return False
    # On a cursor of its own, a failure cannot spoil the user's transaction.
    try:
        with connection.cursor() as cursor:
            path = str(_extension_file(Path(library.origin), platform))
            cursor.execute("load '" + path.replace("'", "''") + "'")
    except (duckdb.Error, OSError):  # such as external access being off, or a noexec folder
        return False
    return True


def _extension_file(library: Path, platform: str) -> Path:
    """The library with the footer that DuckDB asks for.

    That names the platform, which releases of DuckDB spell differently, so a wheel cannot hold it.
    """
    folder = _folders.get(platform)
    if folder and (path := Path(folder.name, "urlcodec.duckdb_extension")).exists():
        return path
    folder = tempfile.TemporaryDirectory(prefix="urlcodec-", ignore_cleanup_errors=True)
    fields = ["", "", "", "C_STRUCT", VERSION, _API_VERSION, platform, _FOOTER_VERSION]
    footer = b"".join(field.encode().ljust(32, b"\0") for field in fields) + bytes(256)
    path = Path(folder.name, "urlcodec.duckdb_extension")
    path.write_bytes(library.read_bytes() + footer)
    _folders[platform] = folder
    return path


def can_run_natively(function: SqlFunction) -> bool:
    recipe = function.recipe
    is_utf8 = recipe.options.encoding == "utf-8"
    return kernel() != "python" and is_utf8 and not recipe.leans_on_python


def native_call(function: SqlFunction) -> str:
    """SQL that calls the extension. csrc/duckdb/constant.c reads its first argument."""
    constant = pack([pack_recipe(function.recipe, kernel()), pack(_wordings(function))])
    is_removal = function.recipe.operation == "remove"
    arguments = f"url, {_JOINED_NAMES}" if is_removal else function.parameters
    return f"urlcodec_{function.recipe.operation}(unhex('{constant.hex()}'), {arguments})"


def _wordings(function: SqlFunction) -> Iterator[bytes]:
    """Each kind of fault, and then its message."""
    row, position, written = "\1", "\2", "\3"
    yield b"too large"
    yield f"row {row}: {REASONS['too large']}".encode()
    for kind in ("stray percent", "invalid text"):
        reason = REASONS[kind].format(written=written, encoding="utf-8")
        yield kind.encode()
        yield (decode_message(reason, position, row) + batch_note(function.name)).encode()
