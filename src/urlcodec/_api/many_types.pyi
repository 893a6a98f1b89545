"""What the *_many functions give for each kind of input.

Inputs are told apart by their shape, as a class from a library that is not installed would match
every argument.
"""
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false, reportMissingImports=false

from collections.abc import Callable, Iterable
from typing import (
    Any,
    Concatenate,
    Literal,
    Never,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypeVar,
    overload,
)

import numpy as np
import pandas as pd
import pyarrow as pa

from .._base.arrow import ArrowArray, ArrowStream
from .._base.types import Binary

class _Pandas(Protocol):
    @property
    def hasnans(self) -> object: ...

class _Polars(Protocol):
    def alias(self, name: str) -> object: ...

class _NumPy(Protocol):
    @property
    def __array_interface__(self) -> object: ...

class _PyArrowChunks(Protocol):
    def combine_chunks(self) -> object: ...

class _PyArrowArray(Protocol):
    def dictionary_encode(self) -> object: ...

class _ArrayExporter(Protocol):
    def __arrow_c_array__(self) -> object: ...

class _StreamExporter(Protocol):
    def __arrow_c_stream__(self) -> object: ...

P = ParamSpec("P")
Column = TypeVar("Column", bound=_Pandas | _Polars | _PyArrowChunks | _PyArrowArray)
Polars = TypeVar("Polars", bound=_Polars)
Missing = TypeVar("Missing")
NumPyResult: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.generic]]
TextPairs: TypeAlias = list[tuple[str, str]]
BytesPairs: TypeAlias = list[tuple[bytes, bytes]]
Row: TypeAlias = str | Binary | float | None

class SameKind(Protocol[P, Missing]):
    @overload
    def __call__(self, values: Column, /, *args: P.args, **kwargs: P.kwargs) -> Column: ...
    @overload
    def __call__(self, values: _NumPy, /, *args: P.args, **kwargs: P.kwargs) -> NumPyResult: ...
    @overload
    def __call__(
        self, values: _ArrayExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowArray: ...
    @overload
    def __call__(
        self, values: _StreamExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowStream: ...
    @overload
    def __call__(
        self, values: Iterable[str], /, *, errors: Literal["null"], **options: object
    ) -> list[str | None]: ...
    @overload
    def __call__(
        self, values: Iterable[Binary], /, *, errors: Literal["null"], **options: object
    ) -> list[bytes | None]: ...
    @overload
    def __call__(
        self, values: Iterable[str], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[str | Missing]: ...
    @overload
    def __call__(
        self, values: Iterable[Binary], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[bytes | Missing]: ...
    @overload
    def __call__(
        self, values: Iterable[str | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[str | None]: ...
    @overload
    def __call__(
        self, values: Iterable[Binary | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[bytes | None]: ...
    @overload
    def __call__(
        self, values: Iterable[Row], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[str | bytes | float | None]: ...

class Params(Protocol[P]):
    @overload
    def __call__(self, urls: _Pandas, /, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame: ...
    @overload
    def __call__(self, urls: Polars, /, *args: P.args, **kwargs: P.kwargs) -> Polars: ...
    @overload
    def __call__(
        self, urls: _PyArrowChunks, /, *args: P.args, **kwargs: P.kwargs
    ) -> pa.ChunkedArray: ...
    @overload
    def __call__(
        self, urls: _PyArrowArray, /, *args: P.args, **kwargs: P.kwargs
    ) -> pa.StructArray: ...
    @overload
    def __call__(self, urls: _NumPy, /, *args: P.args, **kwargs: P.kwargs) -> NumPyResult: ...
    @overload
    def __call__(
        self, urls: _ArrayExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowArray: ...
    @overload
    def __call__(
        self, urls: _StreamExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowStream: ...
    @overload
    def __call__(
        self, urls: Iterable[str | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[dict[str, str | None]]: ...
    @overload
    def __call__(
        self, urls: Iterable[Binary | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[dict[str | bytes, bytes | None]]: ...

class Pairs(Protocol[P]):
    @overload
    def __call__(self, urls: _Pandas, /, *args: P.args, **kwargs: P.kwargs) -> pd.Series[Any]: ...
    @overload
    def __call__(self, urls: Polars, /, *args: P.args, **kwargs: P.kwargs) -> Polars: ...
    @overload
    def __call__(
        self, urls: _PyArrowChunks, /, *args: P.args, **kwargs: P.kwargs
    ) -> pa.ChunkedArray: ...
    @overload
    def __call__(self, urls: _PyArrowArray, /, *args: P.args, **kwargs: P.kwargs) -> pa.Array: ...
    @overload
    def __call__(self, urls: _NumPy, /, *args: P.args, **kwargs: P.kwargs) -> NumPyResult: ...
    @overload
    def __call__(
        self, urls: _ArrayExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowArray: ...
    @overload
    def __call__(
        self, urls: _StreamExporter, /, *args: P.args, **kwargs: P.kwargs
    ) -> ArrowStream: ...
    @overload
    def __call__(
        self, urls: Iterable[str], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[TextPairs]: ...
    @overload
    def __call__(
        self, urls: Iterable[Binary], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[BytesPairs]: ...
    @overload
    def __call__(
        self, urls: Iterable[str | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[TextPairs | None]: ...
    @overload
    def __call__(
        self, urls: Iterable[Binary | None], /, *args: P.args, **kwargs: P.kwargs
    ) -> list[BytesPairs | None]: ...

# Decorators that change nothing but a function's type.
def gives_same_kind(function: Callable[Concatenate[object, P], object]) -> SameKind[P, Never]: ...
def gives_values(function: Callable[Concatenate[object, P], object]) -> SameKind[P, None]: ...
def gives_params(function: Callable[Concatenate[object, P], object]) -> Params[P]: ...
def gives_pairs(function: Callable[Concatenate[object, P], object]) -> Pairs[P]: ...
def method_on_many(method: Callable[[Any, object], object]) -> SameKind[[], Never]: ...
