"""URLEncoder: its options and its life as a value.

Its usual calls run in the backend's Codec: csrc/python/codec.c, or _backend/pure/codec.py.
"""

import copyreg
from typing import Any, ClassVar, Literal, Self, Unpack

from .._backend import backend
from .._base.call import Call
from .._base.options import DEFAULTS, EncoderOptions, Options
from .._base.recipe import Recipe
from .._base.types import Reader, Writer
from .encoder import Encoder
from .streams import IncrementalDecoder, IncrementalEncoder

_CONVERTERS = ("encode", "decode", "_encode", "_decode")


class URLEncoder(backend.Codec, Encoder):
    """Percent-encoding. The defaults equal JavaScript's encodeURIComponent.

    safe          more ASCII characters that `encode` leaves alone
    unsafe        more ASCII characters that `encode` escapes
    plus          a space is written "+", and "+" is read as a space
    keep_escapes  `encode` leaves each valid escape as written
    normalize     `encode` keeps each valid escape, in its one spelling
    protect       ASCII characters whose escapes `decode` leaves as written
    encoding      the character set of the escaped bytes
    errors        "strict", "keep", "null", or a handler that `codecs` knows
    """

    __slots__ = ("__weakref__", "_options")

    _shared: ClassVar[dict[str, Any]] = {}
    _options: Options

    def __init__(self, **options: Unpack[EncoderOptions]) -> None:
        self._set_options(DEFAULTS.changed(options, EncoderOptions))

    def __init_subclass__(cls, **kwargs: object) -> None:
        super().__init_subclass__(**kwargs)
        cls._shared = {}

    @classmethod
    def encoder(cls) -> Self:
        """This class's shared default instance."""
        shared: Self = cls._shared.get("encoder") or cls._shared.setdefault("encoder", cls())
        return shared

    def with_options(self, **options: Unpack[EncoderOptions]) -> Self:
        """A changed copy. `safe`, `unsafe` and `protect` adjust the sets; the rest are replaced."""
        copy = type(self).__new__(type(self))
        changed = self._options.changed(options, EncoderOptions)
        copy.__setstate__((changed._asdict(), self._subclass_attributes()))
        return copy

    def incremental_encoder(self) -> IncrementalEncoder:
        """An encoder for input that comes in chunks."""
        return IncrementalEncoder(self._recipe("encode"))

    def incremental_decoder(self) -> IncrementalDecoder:
        """A decoder for input that comes in chunks."""
        return IncrementalDecoder(self._recipe("decode"))

    def encode_stream(self, src: Reader, dst: Writer) -> int:
        """Encode one file into another in constant memory, and give the amount written."""
        return self.incremental_encoder().copy(src, dst)

    def decode_stream(self, src: Reader, dst: Writer) -> int:
        """Decode one file into another in constant memory, and give the amount written."""
        return self.incremental_decoder().copy(src, dst)

    def __repr__(self) -> str:
        options = ", ".join(
            f"{name}={value!r}"
            for name, value in self._options._asdict().items()
            if value != getattr(DEFAULTS, name)
        )
        return f"{type(self).__name__}({options})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, URLEncoder) or type(other) is not type(self):
            return NotImplemented
        return (
            self._behaviour() == other._behaviour()
            and self._subclass_attributes() == other._subclass_attributes()
        )

    def __hash__(self) -> int:
        return hash((type(self), self._behaviour()))

    def __reduce__(self) -> tuple[object, ...]:
        options = self._options.among(EncoderOptions)
        if not self._options.normalize:
            del options["normalize"]  # so that the pickle is of version 1
        state = (options, self._subclass_attributes())
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, object]]) -> None:
        options, attributes = state
        self._set_options(Options(**options))
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _set_options(self, options: Options) -> None:
        self._configure(
            encoding=backend.prepare(Call(Recipe("encode", options))),
            decoding=backend.prepare(Call(Recipe("decode", options))),
            direct=type(self) is URLEncoder,
        )
        self._options = options

    def _behaviour(self) -> Options:
        """The options, in a form that is equal where they behave alike."""
        return (
            self._options._replace(keep_escapes=True) if self._options.normalize else self._options
        )

    def _subclass_attributes(self) -> dict[str, object]:
        state: Any = object.__getstate__(self)
        attributes, slots = state
        own = {*URLEncoder.__slots__, *getattr(backend.Codec, "__slots__", ())}
        return {name: slots[name] for name in slots.keys() - own} | (attributes or {})

    def _is_overridden(self) -> bool:
        cls = type(self)
        return cls is not URLEncoder and any(
            getattr(cls, name) is not getattr(URLEncoder, name)
            or name in getattr(self, "__dict__", ())
            for name in _CONVERTERS
        )

    def _recipe(self, operation: Literal["encode", "decode"]) -> Recipe:
        override = getattr(self, operation) if self._is_overridden() else None
        return Recipe(operation, self._options, override=override)


backend.adopt_methods(URLEncoder, Encoder)
