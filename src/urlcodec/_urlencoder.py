"""URLEncoder: the options and the rare paths, over a backend's Codec."""

import copyreg
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

from ._backend import native
from ._charsets import STRAY_BYTE, CharsetDecoder, CharsetEncoder, refuse_utf8_faults
from ._encoder import Encoder
from ._errors import stray_percent
from ._options import DEFAULTS, Options, Settings, settings_of
from ._streams import IncrementalDecoder, IncrementalEncoder, copy_stream
from ._task import Task
from ._types import OptionArguments, Reader, Value, Writer
from ._writers import finish_write

if TYPE_CHECKING or not native:
    from ._fallback import Codec
else:
    Codec = native.Codec

_CONVERTERS = ("encode", "decode", "_encode", "_decode")


class URLEncoder(Codec, Encoder):
    """Percent-encoding. The defaults equal JavaScript's encodeURIComponent.

    safe          more ASCII characters that `encode` leaves alone
    unsafe        more ASCII characters that `encode` escapes
    plus          a space is written "+", and "+" is read as a space
    keep_escapes  `encode` leaves each valid escape as written
    protect       ASCII characters whose escapes `decode` leaves as written
    encoding      the character set of the escaped bytes
    errors        "strict", "keep", "null", or a handler that `codecs` knows
    """

    __slots__ = ("__weakref__", "_options", "_settings", "_tasks")

    _shared: ClassVar[dict[str, Any]] = {}
    _options: Options
    _settings: Settings
    _tasks: dict[bool, Task]

    _encode_any = Encoder.encode
    _decode_any = Encoder.decode
    _finish_write = staticmethod(finish_write)
    if TYPE_CHECKING:  # Codec's methods take the same arguments
        encode = Encoder.encode
        decode = Encoder.decode

    def __init__(
        self,
        *,
        safe: str = "",
        unsafe: str = "",
        plus: bool = False,
        keep_escapes: bool = False,
        protect: str = "",
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> None:
        self._set_options(
            DEFAULTS.changed(
                {
                    "safe": safe,
                    "unsafe": unsafe,
                    "plus": plus,
                    "keep_escapes": keep_escapes,
                    "protect": protect,
                    "encoding": encoding,
                    "errors": errors,
                }
            )
        )

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._shared = {}

    @classmethod
    def encoder(cls) -> Self:
        """This class's shared default instance."""
        shared: Self = cls._shared.get("encoder") or cls._shared.setdefault("encoder", cls())
        return shared

    def with_options(self, **options: Unpack[OptionArguments]) -> Self:
        """A changed copy. `safe`, `unsafe` and `protect` adjust the sets; the rest are replaced."""
        copy = type(self).__new__(type(self))
        copy.__setstate__((self._options.changed(options)._asdict(), self._subclass_attributes()))
        return copy

    def incremental_encoder(self) -> IncrementalEncoder:
        """An encoder for input that comes in chunks."""
        return IncrementalEncoder(self)

    def incremental_decoder(self) -> IncrementalDecoder:
        """A decoder for input that comes in chunks."""
        return IncrementalDecoder(self)

    def encode_stream(self, src: Reader, dst: Writer) -> int:
        """Encode one file into another in constant memory, and give the amount written."""
        return copy_stream(self.incremental_encoder(), src, dst)

    def decode_stream(self, src: Reader, dst: Writer) -> int:
        """Decode one file into another in constant memory, and give the amount written."""
        return copy_stream(self.incremental_decoder(), src, dst)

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
            self._options == other._options
            and self._subclass_attributes() == other._subclass_attributes()
        )

    def __hash__(self) -> int:
        return hash((type(self), self._options))

    def __reduce__(self) -> tuple[Any, ...]:
        state = (self._options._asdict(), self._subclass_attributes())
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        options, attributes = state
        self._set_options(Options(**options))
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _set_options(self, options: Options) -> None:
        settings = settings_of(options)
        self._configure(settings, type(self) is URLEncoder)
        self._options, self._settings, self._tasks = options, settings, {}

    def _subclass_attributes(self) -> dict[str, Any]:
        state: Any = object.__getstate__(self)
        attributes, slots = state
        own = {*URLEncoder.__slots__, *getattr(Codec, "__slots__", ())}
        return {name: slots[name] for name in slots.keys() - own} | (attributes or {})

    def _is_overridden(self) -> bool:
        cls = type(self)
        return cls is not URLEncoder and any(
            getattr(cls, name) is not getattr(URLEncoder, name)
            or name in getattr(self, "__dict__", ())
            for name in _CONVERTERS
        )

    def _task(self, decodes: bool) -> Task:
        task = self._tasks.get(decodes)
        if task is None:
            codec = None if self._is_overridden() else self
            convert = self.decode if decodes else self.encode
            task = Task(convert, codec, decodes, self._settings.errors == "null")
            if type(self) is URLEncoder:  # a subclass may yet gain an override
                self._tasks[decodes] = task
        return task

    def _escape_bytes(self, data: bytes) -> str:
        return str(Codec._encode(self, data), "ascii")

    def _unescape_bytes(self, data: bytes) -> bytes:
        return bytes(Codec._decode(self, data))

    def _encode_rare(self, src: str) -> str:
        return self._escape_bytes(CharsetEncoder(self._settings).encode(src, final=True))

    def _decode_rare(self, src: Value) -> str:
        if isinstance(src, bytes):  # declined only for a stray
            raise stray_percent(next(STRAY_BYTE.finditer(src)).start())
        if self._settings.refuses_faults and self._settings.encoding == "utf-8":
            refuse_utf8_faults(src, self._unescape_bytes)
        return CharsetDecoder(self._settings, self._unescape_bytes).decode(src, final=True)[0]


if native:
    native.adopt_methods(URLEncoder)
