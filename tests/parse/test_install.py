"""install() and uninstall(), each in a process of its own."""

import importlib.util

import pytest

MODULES = """
import sys, types, urllib.parse

def module(name, code):
    sys.modules[name] = made = types.ModuleType(name)
    exec(code, vars(made))
    return made
"""


def test_install_and_uninstall(compiled, python):
    code = """
original = urllib.parse.quote
early = module("early", "from urllib.parse import quote as q, urlencode")
chosen = module("chosen", "from urlcodec.parse import quote")
from urlcodec import parse
print(urllib.parse.quote is original)
parse.install(), parse.install()
late = module("late", "from urllib.parse import quote")
print(urllib.parse.quote is early.q is late.quote is parse.quote, early.urlencode is parse.urlencode)
print(urllib.parse.quote("a b", safe=[47]), urllib.parse.parse_qs("a=1;;b=2", separator=";;"))
early.urlencode = "replaced"
parse.uninstall(), parse.uninstall()
print(urllib.parse.quote is early.q is late.quote is original, early.urlencode)
print(chosen.quote is parse.quote is not original)
"""
    assert python(MODULES + code).splitlines() == [
        "True",
        "True True",
        "a%20b {'a': ['1'], 'b': ['2']}",
        "True replaced",
        "True",
    ]


@pytest.mark.parametrize("inner", ["saved", "__import__('urlcodec.parse').parse.quote"])
def test_a_wrapper_from_before_is_left_alone_and_does_not_recurse(python, inner):
    code = f"""
tracer = module("tracer", '''
import functools, urllib.parse
saved = urllib.parse.quote
urllib.parse.quote = wrapper = functools.wraps(saved)(lambda *a, **k: {inner}(*a, **k))
''')
from urlcodec import parse
parse.install()
print(urllib.parse.quote is tracer.wrapper, urllib.parse.quote("a b", [47]), parse.quote("a b", [47]))
print(parse.quote_plus("a b", "é"))
parse.uninstall()
print(urllib.parse.quote is tracer.wrapper, tracer.saved.__globals__ is vars(urllib.parse))
"""
    assert python(MODULES + code) == "True a%20b a%20b\na+b\nTrue True\n"


def test_lazy_modules_and_values_are_not_set_off(python):
    code = """
import importlib.util

class Touchy:
    def __getattribute__(self, name):
        print("touched", name)
    __eq__ = __hash__ = __bool__ = lambda *_: print("compared")

spec = importlib.util.find_spec("this")
spec.loader = importlib.util.LazyLoader(spec.loader)
sys.modules["this"] = lazy = importlib.util.module_from_spec(spec)
spec.loader.exec_module(lazy)
from urlcodec import parse
sys.modules["touchy"], sys.modules["blocked"] = Touchy(), None
module("holder", "").quote = Touchy()
parse.install(), parse.uninstall()
del sys.modules["touchy"], sys.modules["this"], sys.modules["holder"]
print("quiet")
"""
    assert python(MODULES + code) == "quiet\n"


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
    # A C function has no __defaults__.
    assert python(code) == "True test.test_urllib.QuotingTests.test_default_safe\n"
