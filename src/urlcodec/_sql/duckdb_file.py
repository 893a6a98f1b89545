"""The file that DuckDB loads: a temporary copy of the library, with a footer.

The footer names the platform, which DuckDB's releases spell differently, so no wheel can hold it.
"""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from .._base.versions import VERSION

_API_VERSION = "v1.2.0"
_FOOTER_VERSION = "4"
_FOLDER_PREFIX = "urlcodec-"
_FILE_NAME = "urlcodec.duckdb_extension"

# For each platform, a private folder that lasts as long as the process.
_folders: dict[str, tempfile.TemporaryDirectory[str]] = {}


def extension_file(library: Path, platform: str) -> Path:
    folder = _folders.get(platform)
    if folder and (path := Path(folder.name, _FILE_NAME)).exists():
        return path
    folder = tempfile.TemporaryDirectory(prefix=_FOLDER_PREFIX, ignore_cleanup_errors=True)
    fields = ["", "", "", "C_STRUCT", VERSION, _API_VERSION, platform, _FOOTER_VERSION]
    footer = b"".join(field.encode().ljust(32, b"\0") for field in fields) + bytes(256)
    path = Path(folder.name, _FILE_NAME)
    with path.open("wb") as file:
        file.write(library.read_bytes() + footer)
        if os.name == "nt":
            os.open(path, os.O_RDONLY)  # kept open, so that no other process deletes it
            _delete_copies_of_ended_processes()
    _folders[platform] = folder
    return path


def _delete_copies_of_ended_processes() -> None:
    """Windows deletes no file that is open or loaded, so a process cannot delete its own copy."""
    for path in Path(tempfile.gettempdir()).glob(f"{_FOLDER_PREFIX}*/{_FILE_NAME}"):
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()
