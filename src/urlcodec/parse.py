"""urllib.parse, with faster quoting and query strings: the same signatures, results and errors."""

import urllib.parse
from types import ModuleType
from urllib.parse import *  # noqa: F403

from ._backend import backend
from ._parse.originals import find_originals
from ._parse.rebinding import Rebinding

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
_functions = backend.urllib_functions(_originals)
globals().update(_functions)
_rebinding = Rebinding(_originals, _functions)


def install() -> None:
    """Make the whole process use these functions in place of urllib's nine.

    They are rebound in urllib.parse, and in the globals of each module that has imported them. A
    name that someone else has replaced is left alone.
    """
    _rebinding.install()


def uninstall() -> None:
    """Undo install(), also in the modules that have been imported since."""
    _rebinding.uninstall()
