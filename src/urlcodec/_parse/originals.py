"""urllib's own nine functions, whatever has been done to them, and what each depends on."""

import urllib.parse
from collections.abc import Iterator, Mapping
from importlib.util import module_from_spec
from types import CodeType, FunctionType

# Each comes after those that it may call.
NAMES = (
    "quote_from_bytes",
    "quote",
    "quote_plus",
    "urlencode",
    "unquote_to_bytes",
    "unquote",
    "unquote_plus",
    "parse_qsl",
    "parse_qs",
)


def load_afresh() -> dict[str, object]:
    """The globals of a private urllib.parse, which nobody has changed."""
    spec = urllib.parse.__spec__
    if not (spec and spec.loader):
        raise ImportError("urllib.parse has been altered, and cannot be loaded afresh")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def find_originals() -> dict[str, FunctionType]:
    """Unusual calls go to these. Were one a wrapper, it might call us back without end."""
    found = {name: getattr(urllib.parse, name) for name in NAMES}
    replaced = [name for name in NAMES if not _is_defined_there(found[name], name)]
    fresh = load_afresh() if replaced else {}
    found.update((name, fresh[name]) for name in replaced)
    return found


def _is_defined_there(value: object, name: str) -> bool:
    if type(value) is not FunctionType:
        return False
    return value.__globals__ is vars(urllib.parse) and value.__code__.co_name == name


def copy_of(function: FunctionType) -> FunctionType:
    """A twin that keeps the code when install() gives the function another."""
    twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def globals_behind(name: str, fresh: Mapping[str, object]) -> set[str]:
    """Those that a function uses, directly or not."""
    found: set[str] = set()
    waiting = [name]
    while waiting:
        used = set(_names_in(fresh[waiting.pop()])) & fresh.keys()
        waiting += used - found
        found |= used
    return found - {name}


def _names_in(value: object) -> Iterator[str]:
    if isinstance(value, CodeType):
        yield from value.co_names
        parts = list(value.co_consts)
    elif isinstance(value, FunctionType):
        defaults = value.__defaults__ or ()
        yield from (each.__name__ for each in defaults if isinstance(each, FunctionType))
        parts = [value.__code__]
    elif isinstance(value, type):
        parts = [member for member in vars(value).values() if isinstance(member, FunctionType)]
    else:
        parts = [value.__wrapped__] if hasattr(value, "__wrapped__") else []
    for part in parts:
        yield from _names_in(part)


def is_as_written(name: str, fresh: Mapping[str, object]) -> bool:
    """Whether a global of urllib.parse is what its source says. Its caches count as such."""
    value, expected = vars(urllib.parse).get(name), fresh[name]
    if isinstance(expected, FunctionType):
        return (
            isinstance(value, FunctionType)
            and _is_defined_there(value, expected.__code__.co_name)
            and value.__code__ == expected.__code__
            and _plain_defaults(value) == _plain_defaults(expected)
        )
    if isinstance(expected, str | bytes | frozenset):
        return value == expected
    return not callable(expected) or getattr(value, "__module__", None) == expected.__module__


def _plain_defaults(function: FunctionType) -> list[object]:
    """A function among them is passed on with each call, so it may be any."""
    return [each for each in function.__defaults__ or () if not callable(each)]
