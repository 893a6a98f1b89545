"""Each benchmark times one contender in one row of a table. report.py puts the rows together."""

import pytest

import urlcodec


def pytest_addoption(parser):
    parser.addoption("--scale", type=float, default=1.0, help="shrinks the largest inputs")


@pytest.fixture(autouse=True)
def default_threads():
    urlcodec.set_threads(None)


@pytest.fixture
def scaled(request):
    return lambda size: max(int(size * request.config.getoption("--scale")), 1)


@pytest.fixture
def measure(benchmark):
    def measure(row, contender, job, *, per=1, unit="value", rounds=None):
        """Time job(), which handles `per` of `unit`, and give its result."""
        benchmark.group = row
        benchmark.extra_info.update(contender=contender, per=per, unit=unit)
        return benchmark.pedantic(job, rounds=rounds) if rounds else benchmark(job)

    return measure
