"""The fallback: the one deliberate twin of csrc/, and the plainest statement of the rules."""

from collections.abc import Callable, Mapping

from ..._base.arrow import ArrowColumn, Column_co
from ..._base.call import Call, PreparedCall
from ..._base.types import Function
from .call import PureCall
from .codec import Codec
from .lines import convert_lines

__all__ = ["Codec", "convert_lines"]


def adopt_methods(subclass: type, general: type, /) -> None:
    """Unusual calls reach `general` by inheritance."""


def prepare(call: Call) -> PreparedCall:
    return PureCall(call)


def with_shortcut(general: Function, make_call: Callable[..., Call]) -> Function:
    return general


def convert_arrow(call: Call, column: ArrowColumn[Column_co]) -> Column_co:
    return column.convert_cells(PureCall(call).convert_cells)


def urllib_functions(
    originals: Mapping[str, Callable[..., object]], copies: Mapping[str, Callable[..., object]]
) -> Mapping[str, Callable[..., object]]:
    return originals


def guarded(ours: object, old: object, namespace: object, watched: object, /) -> None:
    """urllib's functions are ours, which leaves install() nothing to do."""
