"""Putting our functions in the place of urllib's throughout the process, and back."""

import sys
from _thread import RLock
from collections.abc import Iterator
from types import ModuleType

from .originals import Functions, original_name


class Rebinding:
    def __init__(self, originals: Functions, ours: Functions) -> None:
        # The fallback's functions are urllib's own, which leaves nothing to do.
        self._ours = {name: ours[name] for name in ours if ours[name] is not originals[name]}
        self._our_names = {id(function): name for name, function in self._ours.items()}
        self._displaced: dict[str, object] = dict(originals)
        # The globals that held our functions by their own choice, or None while not installed.
        self._chosen: set[tuple[str, str]] | None = None
        self._lock = RLock()

    def install(self) -> None:
        if not self._ours:
            return
        with self._lock:
            is_first = self._chosen is None
            chosen = self._chosen = self._chosen or set()
            for module, namespace, key, value in _all_globals():
                if is_first and id(value) in self._our_names:
                    chosen.add((module, key))
                elif name := original_name(value):
                    self._displaced[name] = value
                    namespace[key] = self._ours[name]
            self._say_home_is("urllib.parse")

    def uninstall(self) -> None:
        with self._lock:
            if self._chosen is None:
                return
            for module, namespace, key, value in _all_globals():
                name = self._our_names.get(id(value))
                if name and (module, key) not in self._chosen:
                    namespace[key] = self._displaced[name]
            self._chosen = None
            self._say_home_is("urlcodec.parse")

    def _say_home_is(self, module_name: str) -> None:
        """So that a pickle of urllib's function loads where urlcodec is not installed."""
        for name, function in self._ours.items():
            if getattr(sys.modules.get(module_name), name, None) is function:
                function.__module__ = module_name


def _all_globals() -> Iterator[tuple[str, dict[str, object], str, object]]:
    """Each global of each module but ours. A lazy module or value is never asked for anything."""
    for module_name, module in list(sys.modules.items()):
        if not issubclass(type(module), ModuleType) or module_name.partition(".")[0] == "urlcodec":
            continue
        namespace = vars(ModuleType)["__dict__"].__get__(module)
        for key, value in list(namespace.items()):
            yield module_name, namespace, key, value
