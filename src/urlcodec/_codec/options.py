"""The options of a URLEncoder: their checks, and what they come to."""

from __future__ import annotations

import codecs
from functools import lru_cache

from .._typing import TYPE_CHECKING, NamedTuple
from .charsets import checked_encoding

if TYPE_CHECKING:
    from typing import Unpack

    from .._types import OptionArguments

ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
UNRESERVED = ALPHANUMERIC + "-_.~"
DEFAULT_SAFE = frozenset(UNRESERVED + "!*'()")

# The policies that are ours, not handlers registered with `codecs`.
OWN_POLICIES = ("strict", "keep", "null")
_LOSSLESS_HANDLERS = ("surrogateescape", "surrogatepass")
_SWITCHES = ("plus", "keep_escapes", "normalize")


class Options(NamedTuple):
    """Options in one spelling."""

    safe: str = ""
    unsafe: str = ""
    plus: bool = False
    keep_escapes: bool = False
    protect: str = ""
    encoding: str = "utf-8"
    errors: str = "strict"
    normalize: bool = False

    def changed(self, changes: OptionArguments) -> Options:
        """Adjust the three sets, replace the rest, and check the outcome."""
        if unknown := changes.keys() - self._fields:
            raise unknown_option(min(unknown), self._fields)
        for name, value in changes.items():
            if not isinstance(value, str) and name not in _SWITCHES:
                raise TypeError(f"{name} must be a str, not {type(value).__name__}")
        return _changed(self, **changes)

    @property
    def left_alone(self) -> bytes:
        return _spell(_left_alone(self)).encode()

    @property
    def plain(self) -> bytes:
        """The characters whose escapes normalizing undoes."""
        return (
            _spell(_left_alone(self).intersection(UNRESERVED)).encode() if self.normalize else b""
        )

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


def unknown_option(name: str, known: tuple[str, ...]) -> TypeError:
    return TypeError(f"unknown option {name!r}; choose from {', '.join(known)}")


# Checking options takes far longer than encoding a value, and some callers do both each time.
@lru_cache(maxsize=256)
def _changed(old: Options, **changes: Unpack[OptionArguments]) -> Options:
    safe = _ascii_set("safe", changes.get("safe", ""))
    unsafe = _ascii_set("unsafe", changes.get("unsafe", ""))
    protect = _ascii_set("protect", changes.get("protect", ""))
    if both := safe & unsafe:
        raise ValueError(f"{_spell(both)!r} cannot be both safe and unsafe")
    left_alone = (_left_alone(old) | safe) - unsafe
    options = Options(
        safe=_spell(left_alone - DEFAULT_SAFE),
        unsafe=_spell(DEFAULT_SAFE - left_alone),
        plus=bool(changes.get("plus", old.plus)),
        keep_escapes=bool(changes.get("keep_escapes", old.keep_escapes)),
        protect=_spell(protect | set(old.protect)),
        encoding=checked_encoding(changes.get("encoding", old.encoding)),
        errors=_checked_errors(changes.get("errors", old.errors)),
        normalize=bool(changes.get("normalize", old.normalize)),
    )
    _check_together(options)
    return options


def _left_alone(options: Options) -> frozenset[str]:
    return DEFAULT_SAFE.union(options.safe).difference(options.unsafe)


def _check_together(options: Options) -> None:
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
