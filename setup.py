"""Builds the C extension. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Without a compiler, a user's install gets the pure-Python fallback. A wheel or a CI run must not.
REQUIRED = any(
    os.environ.get(name, "").lower() not in ("", "0", "false")
    for name in ("URLCODEC_REQUIRE_C", "CIBUILDWHEEL", "CI")
)


class BuildWithFlags(build_ext):
    def build_extension(self, ext: Extension) -> None:
        # No -m or /arch flags: each kernel names its own instruction set, function by function.
        msvc = self.compiler.compiler_type == "msvc"
        ext.extra_compile_args = (
            ["/std:c11"] if msvc else ["-std=c11", "-O3", "-fvisibility=hidden"]
        )
        super().build_extension(ext)


def c_files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").rglob(pattern))


setup(
    ext_modules=[
        Extension("urlcodec._native", c_files("*.c"), depends=c_files("*.h"), optional=not REQUIRED)
    ],
    cmdclass={"build_ext": BuildWithFlags},
)
