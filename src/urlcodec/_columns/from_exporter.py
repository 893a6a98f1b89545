"""Any other exporter of the Arrow PyCapsule interface."""

from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from .._backend import backend
from .._base.arrow import ArrowStream
from .._base.call import Call


def convert(call: Call, values: object) -> ArrowStream:
    return backend.convert_arrow(call, _Exporter(values))


class _Exporter(NamedTuple):
    values: Any

    def export(self) -> object:
        values = self.values
        if not hasattr(values, "__arrow_c_stream__"):
            return tuple(values.__arrow_c_array__())
        # One that has both methods may be unable to give several chunks as one array.
        with suppress(AttributeError, ValueError, TypeError, NotImplementedError):
            return tuple(values.__arrow_c_array__())
        return values.__arrow_c_stream__()

    def import_result(self, result: ArrowStream) -> ArrowStream:
        return result

    def convert_cells(self, convert: object) -> NoReturn:
        raise TypeError(
            f"reading {type(self.values).__name__} through the Arrow C interface needs urlcodec's "
            "C extension; pass a pyarrow, polars or pandas column instead"
        )
