"""urllib's own nine functions, whatever has been put in their places."""

import urllib.parse
from collections.abc import Callable, Mapping
from importlib.util import module_from_spec
from types import FunctionType

Functions = Mapping[str, Callable[..., object]]

NAMES = (
    "parse_qs",
    "parse_qsl",
    "quote",
    "quote_from_bytes",
    "quote_plus",
    "unquote",
    "unquote_plus",
    "unquote_to_bytes",
    "urlencode",
)


def original_name(value: object) -> str | None:
    """Which of the nine `value` is, as urllib defined it. No code of its own runs."""
    if type(value) is not FunctionType or value.__globals__ is not vars(urllib.parse):
        return None
    return value.__code__.co_name if value.__code__.co_name in NAMES else None


def find_originals() -> Functions:
    """Unusual calls go to these. Were one a wrapper, it might call us back without end."""
    found = {name: getattr(urllib.parse, name) for name in NAMES}
    replaced = [name for name in NAMES if original_name(found[name]) != name]
    if replaced:
        spec = urllib.parse.__spec__
        if not (spec and spec.loader):
            raise ImportError("urllib.parse has been altered, and cannot be loaded afresh")
        private_copy = module_from_spec(spec)
        spec.loader.exec_module(private_copy)
        found.update((name, getattr(private_copy, name)) for name in replaced)
    return found
