"""Runs each test that takes `uc` once for each kernel, and once for the fallback."""

import importlib
import os
import random
import subprocess
import sys
import textwrap

import pytest

import urlcodec


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")
    parser.addoption("--emulated", action="store_true", help="this Python is not the machine's own")
    parser.addoption("--compiled-only", action="store_true", help="leave out the fallback")
    parser.addoption("--best-kernel", action="store_true", help="leave out the other C kernels")


def pytest_report_header():
    return f"urlcodec kernels: {', '.join(KERNELS)} ({os.path.dirname(urlcodec.__file__)})"


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))
        if item.get_closest_marker("needs_real_host") and config.getoption("--emulated"):
            item.add_marker(pytest.mark.skip(reason="--emulated"))


KERNELS = [urlcodec.kernel()] if os.environ.get("URLCODEC_KERNEL") else urlcodec.available_kernels()


def pytest_generate_tests(metafunc):
    if "uc" in metafunc.fixturenames:
        is_once = metafunc.definition.get_closest_marker("one_kernel")
        kernels = KERNELS[:1] if is_once else KERNELS
        if metafunc.config.getoption("--best-kernel"):
            kernels = [name for name in kernels if name in (KERNELS[0], "python")]
        metafunc.parametrize("uc", kernels, indirect=True, scope="session")


@pytest.fixture(scope="session")
def uc(request):
    """The package, imported afresh on one kernel. Child processes get the same kernel."""
    if request.param == "python" and request.config.getoption("--compiled-only"):
        pytest.skip("--compiled-only")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("URLCODEC_KERNEL", request.param)
        for name in [name for name in sys.modules if name.partition(".")[0] == "urlcodec"]:
            del sys.modules[name]
        package = importlib.import_module("urlcodec")
        importlib.import_module("urlcodec.parse")
        assert package.kernel() == request.param
        yield package


@pytest.fixture
def compiled(uc):
    """Like `uc`, for what only the C extension promises."""
    if uc.kernel() == "python":
        pytest.skip("needs the C extension")
    return uc


@pytest.fixture
def python(uc):
    """Runs code in a new process on the same kernel, and gives what it printed."""

    def run(code, **environment):
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def rng(request):
    return random.Random(request.node.originalname)
