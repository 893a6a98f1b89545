"""Runs the command in this process, on input that comes whole and a byte at a time."""

import importlib
import io
import sys

import pytest


class Trickle(io.BytesIO):
    def read1(self, size):
        return self.read(1)


@pytest.fixture(params=[io.BytesIO, Trickle])
def run(request, uc, monkeypatch, capfdbinary):
    def run(arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(request.param(stdin)))
        words = arguments.split() if isinstance(arguments, str) else arguments
        try:
            status = importlib.import_module("urlcodec._command").main(words)
        except SystemExit as stop:
            status = stop.code
        out, err = capfdbinary.readouterr()
        return status, out, err.decode()

    return run
