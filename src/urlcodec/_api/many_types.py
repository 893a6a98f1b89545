"""Decorators that change nothing but a function's type, which many_types.pyi gives."""


def _unchanged(function):
    return function


gives_pairs = gives_params = gives_same_kind = gives_values = method_on_many = _unchanged
