name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
        extras: ["[test]"]
        include:
          - { os: ubuntu-latest, python: "3.12", extras: "[test]" }
          - { os: ubuntu-latest, python: "3.13", extras: "[test]" }
          - { os: ubuntu-latest, python: "3.14t", extras: "" }
          - { os: ubuntu-latest, python: "3.15", extras: "" }
          - { os: ubuntu-latest, python: "3.15t", extras: "" }
    runs-on: ${{ matrix.os }}
    env:
      URLCODEC_REQUIRE_C: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".${{ matrix.extras }}" pytest
      - run: python -m pytest

  lint-and-engines:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - run: python -m pip install ".[lint,test-engines]"
      - run: PYTHON=python .ci/lint
      - run: python -m pytest --slow tests/sql tests/columns/test_dask.py tests/test_docs.py
