"""urllib.parse, with faster quoting and query strings: the same signatures, results and errors."""

import urllib.parse
from urllib.parse import *  # noqa: F403

from ._backend import backend
from ._parse.originals import find_originals
from ._parse.rebinding import Rebinding

__all__ = ["install", "uninstall"]
__all__ += urllib.parse.__all__

# The import above is what type checkers see.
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


def __getattr__(name: str) -> object:
    """The names that urllib.parse has but does not list, such as uses_netloc."""
    if name.startswith("_") or not hasattr(urllib.parse, name):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(urllib.parse, name)
