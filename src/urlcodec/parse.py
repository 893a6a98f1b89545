"""urllib.parse, with faster quoting and query strings: the same signatures, results and errors."""

import urllib.parse
from types import ModuleType
from urllib.parse import *  # noqa: F403

from ._backend import backend
from ._parse.installation import Installation
from ._parse.originals import copy_of, find_originals

__all__ = ["install", "uninstall"]
__all__ += urllib.parse.__all__

# The public names that urllib.parse does not list, such as uses_netloc.
globals().update(
    (name, value)
    for name, value in vars(urllib.parse).items()
    if not name.startswith("_") and not isinstance(value, ModuleType)
)

# Type checkers see urllib's own nine functions.
_originals = find_originals()
_copies = {name: copy_of(function) for name, function in _originals.items()}
_functions = backend.urllib_functions(_originals, _copies)
globals().update(_functions)
_installation = Installation(_functions)


def install() -> None:
    """Make urllib's own nine functions faster, for the whole process.

    They stay the same objects. Where someone has replaced or changed one, before or after, those
    that call it still do.
    """
    _installation.install()


def uninstall() -> None:
    """Undo install()."""
    _installation.uninstall()
