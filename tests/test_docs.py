"""The manual's examples."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.one_kernel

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
def test_python_examples(python, tmp_path, source):
    """In a process of their own, as some change the whole of it."""
    for library in re.findall("pandas|polars|pyarrow|duckdb|sqlalchemy", source):
        pytest.importorskip(library)
    (tmp_path / "examples").write_text(source, encoding="utf-8")
    code = f"""
        import doctest, os
        os.chdir({str(tmp_path)!r})
        results = doctest.testfile("examples", False, encoding="utf-8")
        print(results.attempted > 0, results.failed)
    """
    environment = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    assert python(code, **environment, PYTHONUTF8="1") == "True 0\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_shell_examples(uc, tmp_path):
    transcript = "".join(block for page in PAGES for block in blocks(page, "console"))
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)
    assert examples
    for command, expected in examples:
        script = f'urlcodec() {{ {shlex.quote(sys.executable)} -m urlcodec "$@" 2>&1; }}; {command}'
        assert (
            subprocess.run(script, shell=True, capture_output=True, cwd=tmp_path).stdout.decode()
            == expected
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
