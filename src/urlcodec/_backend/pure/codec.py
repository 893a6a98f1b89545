"""The fallback's base of URLEncoder."""

from collections.abc import Callable
from typing import Any

from ..._base.types import Result
from .call import PureCall


class Codec:
    """Takes the usual call itself, and leaves the rest to the next base, Encoder."""

    __slots__ = ("_decode_value", "_encode_value")

    def _configure(self, *, encoding: PureCall, decoding: PureCall, direct: bool) -> None:
        if hasattr(self, "_encode_value"):
            raise TypeError("a URLEncoder cannot be changed")
        self._encode_value: Callable[[Any], Result] = encoding.values.encode
        self._decode_value: Callable[[Any], Result] = decoding.values.decode

    def encode(self, src: Any, offset: Any = 0, length: Any = None, dst: Any = None) -> Result:
        """Percent-encode `length` items of `src` from `offset` on; see Encoder.encode."""
        if type(src) is str and length is dst is None and type(offset) is int and not offset:
            return self._encode(src)
        return super().encode(src, offset, length, dst)  # type: ignore[misc]

    def decode(self, src: Any, offset: Any = 0, length: Any = None, dst: Any = None) -> Result:
        """Percent-decode `length` items of `src` from `offset` on; see Encoder.decode."""
        if type(src) is str and length is dst is None and type(offset) is int and not offset:
            return self._decode(src)
        return super().decode(src, offset, length, dst)  # type: ignore[misc]

    def _encode(self, src: Any, /) -> Result:
        if type(src) is str or type(src) is bytes:
            return self._encode_value(src)
        return super().encode(src)  # type: ignore[misc]

    def _decode(self, src: Any, /) -> Result:
        if type(src) is str or type(src) is bytes:
            return self._decode_value(src)
        return super().decode(src)  # type: ignore[misc]
