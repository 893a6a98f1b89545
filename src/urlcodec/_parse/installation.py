"""Making urllib's functions faster where they stand, and undoing that.

Each gets new code with the same parameters. That calls ours while all that the function depends on
is still urllib's own, and otherwise its old code.
"""

import urllib.parse
from collections.abc import Callable, Mapping
from threading import RLock
from types import CodeType, FunctionType
from typing import NamedTuple

from .._backend import backend
from .originals import NAMES, copy_of, globals_behind, is_as_written, load_afresh

_TEMPLATE = """\
def {name}({parameters}):
    {first_step}
    guarded = "<guarded>"
    return guarded({arguments})
"""
# From Python 3.14, these warn of a false value such as 0, and the warning must name their caller.
_IF_FALSE = "if not (isinstance(qs, str) or hasattr(qs, '__buffer__') or qs):"
_FIRST_STEPS = {
    "parse_qsl": _IF_FALSE + " old = '<old>'; return old({}, _stacklevel=_stacklevel + 1)",
    "parse_qs": _IF_FALSE + " return dict(parse_qsl({}, _stacklevel=2))",
}


class _Swap(NamedTuple):
    function: FunctionType
    old_code: CodeType
    new_code: CodeType


class Installation:
    def __init__(self, ours: Mapping[str, Callable[..., object]]) -> None:
        self._ours = ours
        self._swaps: dict[str, _Swap] = {}
        self._lock = RLock()

    def install(self) -> None:
        with self._lock:
            self.uninstall()
            fresh = load_afresh()
            needs = {name: globals_behind(name, fresh) for name in NAMES}
            ready = [
                name
                for name in NAMES
                if all(is_as_written(each, fresh) for each in {name, *needs[name]})
            ]
            warns = bool(getattr(fresh["parse_qsl"], "__kwdefaults__", None))
            for name in ready:
                self._swap(name, needs[name], _FIRST_STEPS.get(name, "") if warns else "")

    def uninstall(self) -> None:
        with self._lock:
            for function, old_code, new_code in self._swaps.values():
                if function.__code__ is new_code:
                    function.__code__ = old_code
            self._swaps.clear()

    def _swap(self, name: str, needs: set[str], first_step: str) -> None:
        namespace = vars(urllib.parse)
        function = namespace[name]
        watched = {
            each: namespace[each]
            for each in needs
            if each in NAMES or isinstance(namespace[each], bytes | frozenset)
        }
        old = copy_of(function)
        guarded = backend.guarded(self._ours[name], old, namespace, watched)
        if guarded:
            code = _code_like(old.__code__, first_step, {"<guarded>": guarded, "<old>": old})
            self._swaps[name] = _Swap(function, old.__code__, code)
            function.__code__ = code


def _code_like(old: CodeType, first_step: str, constants: Mapping[object, object]) -> CodeType:
    """It holds what it calls as constants, so urllib.parse needs no new global."""
    positional = old.co_varnames[: old.co_argcount]
    by_keyword = old.co_varnames[old.co_argcount :][: old.co_kwonlyargcount]
    arguments = ", ".join(positional)
    source = _TEMPLATE.format(
        name=old.co_name,
        parameters=", ".join([arguments, "*", *by_keyword]) if by_keyword else arguments,
        first_step=first_step.format(arguments),
        arguments=arguments,
    )
    module = compile(source, old.co_filename, "exec")
    code = next(each for each in module.co_consts if isinstance(each, CodeType))
    return code.replace(
        co_consts=tuple(constants.get(each, each) for each in code.co_consts),
        co_firstlineno=old.co_firstlineno,  # so that inspect finds the source
    )
