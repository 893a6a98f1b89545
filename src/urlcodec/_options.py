"""The options of a URLEncoder: their checks, and the character sets that they come to."""

import codecs
from typing import NamedTuple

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
        safe = _ascii_set("safe", changes.get("safe", ""))
        unsafe = _ascii_set("unsafe", changes.get("unsafe", ""))
        protect = _ascii_set("protect", changes.get("protect", ""))
        if both := safe & unsafe:
            raise ValueError(f"{_spell(both)!r} cannot be both safe and unsafe")
        left_alone = (self._left_alone() | safe) - unsafe
        options = Options(
            safe=_spell(left_alone - DEFAULT_SAFE),
            unsafe=_spell(DEFAULT_SAFE - left_alone),
            plus=bool(changes.get("plus", self.plus)),
            keep_escapes=bool(changes.get("keep_escapes", self.keep_escapes)),
            protect=_spell(protect | set(self.protect)),
            encoding=_checked_encoding(changes.get("encoding", self.encoding)),
            errors=_checked_errors(changes.get("errors", self.errors)),
        )
        options._check_together()
        return options

    def settings(self) -> Settings:
        return Settings(
            safe=_spell(self._left_alone()).encode(),
            protect=self.protect.encode(),
            plus=self.plus,
            keep_escapes=self.keep_escapes,
            encoding=self.encoding,
            shifts=self.encoding.startswith("iso2022"),
            errors=self.errors,
            encode_errors=self.errors if self.errors in LOSSLESS_HANDLERS else "strict",
            decode_errors="strict" if self.errors in OWN_POLICIES else self.errors,
        )

    def _left_alone(self) -> frozenset[str]:
        return DEFAULT_SAFE.union(self.safe).difference(self.unsafe)

    def _check_together(self) -> None:
        if "%" in self.safe:
            raise ValueError(
                "'%' cannot be safe, as the result could not be decoded; "
                "keep_escapes=True leaves valid escapes alone"
            )
        if self.plus and self.keep_escapes:
            raise ValueError(
                "plus cannot go with keep_escapes: a '+' in text that is already "
                "partly encoded could be a space or a plus"
            )
        if self.plus and ("+" in self.safe or " " in self.safe):
            raise ValueError("with plus, '+' stands for a space, so neither of them can be safe")


def _spell(characters: frozenset[str]) -> str:
    return "".join(sorted(characters))


def _ascii_set(option: str, characters: object) -> frozenset[str]:
    if not isinstance(characters, str):
        raise TypeError(f"{option} must be a str, not {type(characters).__name__}")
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
