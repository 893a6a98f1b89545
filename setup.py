"""Builds the C extension, and the one for DuckDB. Everything else is in pyproject.toml."""

import os
from functools import cached_property
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Without a compiler, a user's install gets the pure-Python fallback. A wheel or a CI run must not.
REQUIRED = any(
    os.environ.get(name, "").lower() not in ("", "0", "false")
    for name in ("URLCODEC_REQUIRE_C", "CIBUILDWHEEL", "CI")
)
DUCKDB_EXTENSION = "urlcodec._sql.duckdb_library"


def c_files(folder: str, pattern: str = "*.c") -> list[str]:
    return sorted(path.as_posix() for path in Path(folder).rglob(pattern))


class BuildOnCore(build_ext):
    @property
    def flags(self) -> list[str]:
        # No -m or /arch flags: each kernel names its own instruction set, function by function.
        if self.compiler.compiler_type == "msvc":
            return ["/std:c11"]
        # Python's own flags ask for debug symbols, which would be four fifths of the wheel.
        wants_symbols = self.debug or "-g" in os.environ.get("CFLAGS", "").split()
        return ["-std=c11", "-O3", "-fvisibility=hidden", "-g" if wants_symbols else "-g0"]

    @cached_property
    def core_objects(self) -> list[str]:
        return self.compiler.compile(
            c_files("csrc/core"), output_dir=self.build_temp, extra_postargs=self.flags
        )

    def build_extension(self, ext: Extension) -> None:
        ext.extra_compile_args = self.flags
        if os.name == "posix":
            ext.extra_link_args = ["-pthread"]
        ext.extra_objects = self.core_objects
        super().build_extension(ext)

    def get_export_symbols(self, ext: Extension) -> list[str]:
        """DuckDB's is a plain shared library, with no module to initialise."""
        return [] if ext.name == DUCKDB_EXTENSION else super().get_export_symbols(ext)


setup(
    ext_modules=[
        Extension(name, c_files(folder), depends=c_files("csrc", "*.[ch]"), optional=not REQUIRED)
        for name, folder in (("urlcodec._native", "csrc/python"), (DUCKDB_EXTENSION, "csrc/duckdb"))
    ],
    cmdclass={"build_ext": BuildOnCore},
)
