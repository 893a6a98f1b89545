"""The manual's examples."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SLOW = re.compile("pyspark|dask")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def python_examples():
    for page in PAGES:
        examples = blocks(page, "pycon")
        quick = [example for example in examples if not SLOW.search(example)]
        if quick:
            yield pytest.param("".join(quick), id=page.name)
        if quick != examples:
            yield pytest.param("".join(examples), id=f"all of {page.name}", marks=pytest.mark.slow)


@pytest.mark.parametrize("source", list(python_examples()))
def test_python_examples(uc, monkeypatch, source):
    for library in re.findall("pandas|polars|pyarrow|duckdb", source):
        pytest.importorskip(library)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    test = doctest.DocTestParser().get_doctest(source, {}, "example", None, 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted
    assert not results.failed


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_shell_examples(uc):
    transcript = "".join(block for page in PAGES for block in blocks(page, "console"))
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)
    assert examples
    for command, expected in examples:
        script = f'urlcodec() {{ {shlex.quote(sys.executable)} -m urlcodec "$@" 2>&1; }}; {command}'
        assert subprocess.run(script, shell=True, capture_output=True).stdout.decode() == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
