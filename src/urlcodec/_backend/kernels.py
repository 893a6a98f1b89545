"""Which kernels can run here, and which one does."""

import os
import sys
import warnings

try:
    from .._native import available_kernels as _compiled_kernels
except ImportError as error:
    _available, _absence = ["python"], str(error)
else:
    _available, _absence = [*_compiled_kernels(), "python"], ""

_forced = os.environ.get("URLCODEC_KERNEL")
_kernel = _forced or _available[0]
if _kernel not in _available:
    raise ImportError(
        f"URLCODEC_KERNEL is {_kernel!r}, which cannot run here; "
        f"unset it or choose from {', '.join(_available)}"
    )
if _absence and not _forced and sys.implementation.name == "cpython":
    warnings.warn(
        f"urlcodec runs on its slow pure-Python fallback, as its C extension is missing "
        f"({_absence}); reinstall it with a C compiler, or set URLCODEC_KERNEL=python",
        RuntimeWarning,
        stacklevel=2,
    )


def kernel() -> str:
    """The code in use: "avx512", "avx2", "neon", "scalar" or "python"."""
    return _kernel


def available_kernels() -> list[str]:
    """The kernels that can run here, best first."""
    return list(_available)
