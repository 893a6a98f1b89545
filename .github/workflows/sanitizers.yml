name: Sanitizers

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  sanitize:
    runs-on: ubuntu-latest
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install ".[test]" atheris
      - run: .ci/sanitizers
      - run: .ci/fuzz 60

  emulated-cpus:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - run: .ci/install-tools debian
      - run: .ci/kernels
