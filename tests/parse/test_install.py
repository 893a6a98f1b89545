"""install() and uninstall(), each in a process of its own."""

import importlib.util

import pytest

pytestmark = pytest.mark.one_kernel

START = """
import functools, inspect, pickle, sys, urllib.parse as p, warnings
from unittest import mock

def frames_of(call):
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    call()
    sys.setprofile(None)
    return names[1:]
"""
LOWER = "q = p.quote; p.quote = lambda *a: q(*a).lower()"
NO_TILDE = "p._ALWAYS_SAFE -= {126}; p._ALWAYS_SAFE_BYTES = bytes(p._ALWAYS_SAFE)"


def test_each_function_stays_itself_and_runs_in_c(compiled, python):
    code = """
before = dict(vars(p))
codes = {name: value.__code__ for name, value in before.items() if inspect.isfunction(value)}
from urlcodec import parse
parse.install(), parse.install()
print(vars(p) == before, p.quote is parse.quote)
for name in ("quote", "quote_plus", "unquote", "unquote_plus", "unquote_to_bytes", "parse_qsl", "parse_qs"):
    assert frames_of(lambda: before[name]("a=%21 b")) == [name]
print(*frames_of(lambda: (p.quote_from_bytes(b" "), p.urlencode({"a": " "}, quote_via=p.quote))))
print(p.quote("a b", safe=[47]), p.parse_qs("a=1;;b=2", separator=";;"))
parse.uninstall(), parse.uninstall()
print(all(before[name].__code__ is code for name, code in codes.items()))
"""
    assert python(START + code).splitlines() == [
        "True False",
        "quote_from_bytes urlencode",
        "a%20b {'a': ['1'], 'b': ['2']}",
        "True",
    ]


def test_random_calls(compiled, python):
    code = f"""
sys.path.append({importlib.util.find_spec("parse_calls").origin.removesuffix("parse_calls.py")!r})
import random, parse_calls, urlcodec.parse

def outcomes():
    rng = random.Random(1)
    names = list(parse_calls.PARAMETERS) * 300
    return [parse_calls.outcome(p, name, *parse_calls.random_call(rng, name)) for name in names]

expected = outcomes()
urlcodec.parse.install()
print(outcomes() == expected)
"""
    assert python(START + code) == "True\n"


@pytest.mark.parametrize("is_before", [True, False], ids=["before", "after"])
@pytest.mark.parametrize(
    ("change", "expression"),
    [
        ("p.unquote._filter_name = 'as Django does'", "p.unquote('%21'), p.unquote._filter_name"),
        ("f = functools.partial(p.quote, safe='')", "pickle.loads(pickle.dumps(f))('/')"),
        ("S = type('S', (str,), {'quoted': p.quote})", "S('a/b').quoted('')"),
        (
            "p.urlencode.__defaults__ = (False, '', None, None, p.quote)",
            "p.urlencode({'k': 'a b'})",
        ),
        ("p.quote.__defaults__ = ('', None, None)", "p.quote('/'), p.quote_plus('/', '/')"),
        (LOWER, "p.urlencode({'k': '/'}), p.quote_plus('/'), q('/', '')"),
        ("p.quote_from_bytes.__code__ = (lambda bs, safe: 'x').__code__", "p.urlencode({1: 2})"),
        ("mock.patch.object(p, 'unquote', return_value='m').start()", "p.parse_qs('a=b')"),
        (NO_TILDE, "p.quote('~'), p.urlencode({'~': 1})"),
        ("", "inspect.getfullargspec(p.urlencode).args, inspect.signature(p.parse_qsl)"),
        ("", "inspect.getsource(p.quote), p.quote.__doc__, p.quote.__module__"),
        (
            "warnings.showwarning = lambda _, __, file, *___: print(file)",
            "p.parse_qs(0), p.parse_qsl([])",
        ),
    ],
)
def test_all_that_worked_still_works(python, change, expression, is_before):
    install = "import urlcodec.parse; urlcodec.parse.install()"
    steps = [change, install] if is_before else [install, change]
    show = f"print(ascii(({expression})))"
    assert python("\n".join([START, *steps, show])) == python("\n".join([START, change, show]))


def test_a_patch_that_has_ended_costs_nothing(compiled, python):
    code = """
import urlcodec.parse
urlcodec.parse.install()
with mock.patch.object(p, "quote", return_value="m"):
    print(p.quote_plus("a"))
print(*frames_of(lambda: p.quote_plus("a")))
"""
    assert python(START + code) == "m\nquote_plus\n"


@pytest.mark.parametrize("kernel", ["", "python"])
@pytest.mark.parametrize("inner", ["saved", "__import__('urlcodec.parse').parse.quote"])
def test_a_wrapper_from_before_is_left_alone_and_does_not_recurse(python, inner, kernel):
    code = f"""
saved = p.quote
p.quote = wrapper = functools.wraps(saved)(lambda *a, **k: {inner}(*a, **k))
from urlcodec import parse
parse.install()
print(p.quote is wrapper, p.quote("a b", [47]), parse.quote("a b", [47]), parse.quote_plus("a b", "é"))
"""
    assert python(START + code, URLCODEC_KERNEL=kernel, PYTHONUTF8="1") == "True a%20b a%20b a+b\n"


def test_cpython_s_own_tests(compiled, python):
    if not (importlib.util.find_spec("test") and importlib.util.find_spec("test.test_urlparse")):
        pytest.skip("this Python lacks its tests")
    code = """
import unittest, urlcodec.parse
urlcodec.parse.install()
from test import test_urllib, test_urlparse
load = unittest.defaultTestLoader
cases = [test_urllib.QuotingTests, test_urllib.UnquotingTests, test_urllib.urlencode_Tests]
suite = unittest.TestSuite([load.loadTestsFromModule(test_urlparse), *map(load.loadTestsFromTestCase, cases)])
result = suite.run(unittest.TestResult())
print(result.testsRun > 80, *[case.id() for case, _ in result.errors + result.failures])
"""
    assert python(code) == "True\n"
