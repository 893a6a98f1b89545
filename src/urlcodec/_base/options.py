"""The options: what they are, who takes which, and their checks."""

import codecs
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

from .charsets import checked_encoding

ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
UNRESERVED = ALPHANUMERIC + "-_.~"
DEFAULT_SAFE = frozenset(UNRESERVED + "!*'()")

# The policies that are ours, not handlers registered with `codecs`.
OWN_POLICIES = ("strict", "keep", "null")
_LOSSLESS_HANDLERS = ("surrogateescape", "surrogatepass")


class _CodingOptions(TypedDict, total=False):
    plus: bool
    protect: str
    encoding: str
    errors: str


class EncoderOptions(_CodingOptions, total=False):
    safe: str
    unsafe: str
    keep_escapes: bool
    normalize: bool


class QueryOptions(_CodingOptions, total=False):
    bare_query: bool
    ignore_case: bool
    fragment: bool


class RemovalOptions(QueryOptions, total=False):
    mask: str | None


class SortingOptions(TypedDict, total=False):
    bare_query: bool
    plus: bool


class Options(NamedTuple):
    """Every option, in one spelling. The twin of EACH_RECIPE_ENTRY in csrc/core/recipe.h."""

    safe: str = ""
    unsafe: str = ""
    plus: bool = False
    keep_escapes: bool = False
    protect: str = ""
    encoding: str = "utf-8"
    errors: str = "strict"
    normalize: bool = False
    bare_query: bool = False
    fragment: bool = False
    ignore_case: bool = False
    mask: str | None = None

    def changed(self, changes: Mapping[str, object], allowed: type) -> "Options":
        """Adjust the three sets, replace the rest, and check the outcome.

        `allowed` is one of the classes above.
        """
        refuse_unknown(changes, allowed)
        return _changed(self, **{name: _typed(name, value) for name, value in changes.items()})

    def among(self, allowed: type) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in self._fields if name in allowed.__annotations__
        }

    @property
    def left_alone(self) -> bytes:
        return _spell(_left_alone(self)).encode()

    @property
    def plain(self) -> bytes:
        """The characters whose escapes normalizing undoes."""
        return _spell(_left_alone(self).intersection(UNRESERVED)).encode()

    @property
    def keeps_escapes(self) -> bool:
        return self.keep_escapes or self.normalize

    @property
    def refuses_faults(self) -> bool:
        return self.errors in ("strict", "null")

    @property
    def encode_errors(self) -> str:
        """The handler for Python's own codecs."""
        return self.errors if self.errors in _LOSSLESS_HANDLERS else "strict"


DEFAULTS = Options()


def refuse_unknown(given: Mapping[str, object], allowed: type) -> None:
    if unknown := given.keys() - allowed.__annotations__:
        known = ", ".join(allowed.__annotations__)
        raise TypeError(f"unknown option {min(unknown)!r}; choose from {known}")


def _typed(name: str, value: object) -> object:
    if isinstance(getattr(DEFAULTS, name), bool):
        return bool(value)
    if not isinstance(value, str) and not (value is None and getattr(DEFAULTS, name) is None):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


# Checking options takes far longer than encoding a value, and some callers do both each time.
@lru_cache(maxsize=256)
def _changed(old: Options, **changes: Any) -> Options:
    safe = _ascii_set("safe", changes.get("safe", ""))
    unsafe = _ascii_set("unsafe", changes.get("unsafe", ""))
    protect = _ascii_set("protect", changes.get("protect", ""))
    if both := safe & unsafe:
        raise ValueError(f"{_spell(both)!r} cannot be both safe and unsafe")
    left_alone = (_left_alone(old) | safe) - unsafe
    given = old._replace(**changes)
    options = given._replace(
        safe=_spell(left_alone - DEFAULT_SAFE),
        unsafe=_spell(DEFAULT_SAFE - left_alone),
        protect=_spell(protect | set(old.protect)),
        encoding=checked_encoding(given.encoding),
        errors=_checked_errors(given.errors),
    )
    _check_together(options)
    return options


def _left_alone(options: Options) -> frozenset[str]:
    return DEFAULT_SAFE.union(options.safe).difference(options.unsafe)


def _check_together(options: Options) -> None:
    if unfit := set(options.mask or "") - DEFAULT_SAFE:
        raise ValueError(
            f"a mask cannot hold {min(unfit)!r}, only letters, digits and - _ . ! ~ * ' ( )"
        )
    if "%" in options.safe:
        raise ValueError(
            "'%' cannot be safe, as the result could not be decoded; "
            "keep_escapes=True leaves valid escapes alone"
        )
    if options.plus and options.keeps_escapes:
        raise ValueError(
            "plus cannot go with keep_escapes or normalize: a '+' in text that is already "
            "partly encoded could be a space or a plus"
        )
    if options.plus and ("+" in options.safe or " " in options.safe):
        raise ValueError("with plus, '+' stands for a space, so neither of them can be safe")


def _spell(characters: frozenset[str]) -> str:
    return "".join(sorted(characters))


def _ascii_set(option: str, characters: str) -> frozenset[str]:
    if not characters.isascii():
        found = next(character for character in characters if not character.isascii())
        raise ValueError(f"{option} takes only ASCII characters, not {found!r}")
    return frozenset(characters)


def _checked_errors(errors: str) -> str:
    if errors not in OWN_POLICIES:
        codecs.lookup_error(errors)
    return str(errors)
