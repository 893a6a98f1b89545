"""The compiled module or the fallback. native.py says what each function is for."""

from typing import TYPE_CHECKING

from .kernels import kernel

if TYPE_CHECKING or kernel() != "python":
    from . import native as backend
else:
    from . import pure as backend

__all__ = ["backend"]
