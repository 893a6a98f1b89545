"""The options of a URLEncoder: their checks, and the character sets that they come to."""

import codecs
from functools import lru_cache
from typing import NamedTuple, Unpack

from ._types import OptionArguments

ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
UNRESERVED = ALPHANUMERIC + "-_.~"
DEFAULT_SAFE = frozenset(UNRESERVED + "!*'()")

# The policies that are ours, not handlers registered with `codecs`.
OWN_POLICIES = ("strict", "keep", "null")
LOSSLESS_HANDLERS = ("surrogateescape", "surrogatepass")
ASCII = bytes(range(128))


class Settings(NamedTuple):
    """What a backend runs on. csrc/codec.c reads the fields in this order."""

    safe: bytes
    protect: bytes
    plus: bool
    keep_escapes: bool
    encoding: str
    shifts: bool  # in some of the encoding's states, ASCII bytes are parts of other characters
    errors: str
    encode_errors: str  # the handlers for Python's own codecs
    decode_errors: str

    @property
    def refuses_faults(self) -> bool:
        return self.errors in ("strict", "null")


class Options(NamedTuple):
    """Options in one spelling, so that those that behave alike compare equal."""

    safe: str = ""
    unsafe: str = ""
    plus: bool = False
    keep_escapes: bool = False
    protect: str = ""
    encoding: str = "utf-8"
    errors: str = "strict"

    def changed(self, changes: OptionArguments) -> "Options":
        """Adjust the three sets, replace the rest, and check the outcome."""
        if unknown := changes.keys() - self._fields:
            raise TypeError(
                f"unknown option {min(unknown)!r}; choose from {', '.join(self._fields)}"
            )
        for name, value in changes.items():
            if not isinstance(value, str) and name not in ("plus", "keep_escapes"):
                raise TypeError(f"{name} must be a str, not {type(value).__name__}")
        return _changed(self, **changes)


DEFAULTS = Options()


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
        encoding=_checked_encoding(changes.get("encoding", old.encoding)),
        errors=_checked_errors(changes.get("errors", old.errors)),
    )
    _check_together(options)
    return options


@lru_cache(maxsize=256)
def settings_of(options: Options) -> Settings:
    return Settings(
        safe=_spell(_left_alone(options)).encode(),
        protect=options.protect.encode(),
        plus=options.plus,
        keep_escapes=options.keep_escapes,
        encoding=options.encoding,
        shifts=options.encoding.startswith("iso2022"),
        errors=options.errors,
        encode_errors=options.errors if options.errors in LOSSLESS_HANDLERS else "strict",
        decode_errors="strict" if options.errors in OWN_POLICIES else options.errors,
    )


def _left_alone(options: Options) -> frozenset[str]:
    return DEFAULT_SAFE.union(options.safe).difference(options.unsafe)


def _check_together(options: Options) -> None:
    if "%" in options.safe:
        raise ValueError(
            "'%' cannot be safe, as the result could not be decoded; "
            "keep_escapes=True leaves valid escapes alone"
        )
    if options.plus and options.keep_escapes:
        raise ValueError(
            "plus cannot go with keep_escapes: a '+' in text that is already "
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


def _checked_encoding(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    try:
        compatible = ASCII.decode().encode(name) == ASCII
    except UnicodeError:
        compatible = False
    if not compatible:
        raise ValueError(f"{encoding!r} does not write ASCII as itself, so it cannot be in a URL")
    return name


def _checked_errors(errors: str) -> str:
    if errors not in OWN_POLICIES:
        codecs.lookup_error(errors)
    return str(errors)
