"""urlcodec.parse against the running interpreter's urllib.parse."""

import contextlib
import inspect
import pickle
import pydoc
import sys
import tracemalloc
import urllib.parse

import parse_calls
import pytest
from parse_calls import outcome

functions = pytest.mark.parametrize("name", parse_calls.PARAMETERS)


@functions
def test_random_calls(compiled, rng, name):
    for _ in range(2500):
        call = parse_calls.random_call(rng, name)
        assert outcome(compiled.parse, name, *call) == outcome(urllib.parse, name, *call), call


@functions
def test_introspection(uc, name):
    ours = getattr(uc.parse, name)
    assert inspect.signature(ours) == inspect.signature(getattr(urllib.parse, name))
    assert ours.__name__ == name
    assert pickle.loads(pickle.dumps(ours)) is ours
    assert f"\n{name}(" in pydoc.render_doc(ours, renderer=pydoc.plaintext)
    with pytest.raises(TypeError):
        ours()


def test_a_space_byte_without_a_space(uc):
    assert uc.parse.quote_plus("€", encoding="utf-16-be") == "%20%AC"
    assert uc.parse.urlencode({"€": "€ "}, encoding="utf-16-be") == "%20%AC=+%AC%00+"


def test_long_values(uc):
    text = "é я&=+ 😀%41" * 5000
    for query in ({text: text}, [(b"k", [text, text.encode()])], {n: n for n in range(9000)}):
        body = uc.parse.urlencode(query, doseq=True)
        assert body == urllib.parse.urlencode(query, doseq=True)
        assert uc.parse.parse_qs(body) == urllib.parse.parse_qs(body)
    raw = "я%20" * 9000
    assert uc.parse.parse_qsl(f"a={raw}%FF") == urllib.parse.parse_qsl(f"a={raw}%FF")
    assert uc.parse.unquote(raw.encode()) == urllib.parse.unquote(raw.encode())


def changing_queries():
    class Meddler:
        def __init__(self, change):
            self.change = change

        def __str__(self):
            self.change()
            return "m"

    for change in ("clear", "pop"):
        pairs = [("a", "1"), ("b", "2"), ("c", "3")]
        pairs.insert(1, (Meddler(getattr(pairs, change)), "x y" * 20))
        yield pairs
        values = ["1", "2", "3"]
        values.insert(1, Meddler(getattr(values, change)))
        yield {"a": values}
    growing = [("a", Meddler(lambda: growing.append(("z", "9"))))]
    yield growing
    mapping = {"a": Meddler(lambda: mapping.clear()), "b": "2"}
    yield mapping


def test_containers_that_change_while_read(uc):
    for ours, theirs in zip(changing_queries(), changing_queries(), strict=True):
        expected = outcome(urllib.parse, "urlencode", [theirs, True], {})
        assert outcome(uc.parse, "urlencode", [ours, True], {}) == expected


def test_too_many_fields_are_refused_before_any_is_built(uc):
    body = "a=bc&" * 200_000
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="Max number of fields"):
            uc.parse.parse_qsl(body, max_num_fields=199_999)
        assert tracemalloc.get_traced_memory()[1] < 50_000
    finally:
        tracemalloc.stop()


def test_usual_calls_run_no_python_frame(compiled):
    parse, frames = compiled.parse, []
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame.f_code.co_name))
    try:
        parse.quote("é /", safe=b"%/"), parse.quote_plus("a b"), parse.quote_from_bytes(b"\xff")
        parse.unquote("é%FF"), parse.unquote_plus("a+b"), parse.unquote_to_bytes("%FF")
        parse.parse_qsl("a=é&b", keep_blank_values=True, encoding="utf-8", max_num_fields=10)
        parse.parse_qs("a=%C3%A9", errors="test.requote"), parse.parse_qsl(b"a=%41")
        parse.urlencode({"a": [1, "é"], b"b": None}, doseq=True, safe="/")
        parse.urlencode([("a", " ")], quote_via=parse.quote)
        parse.urlencode([("a", " ")], quote_via=urllib.parse.quote)
    finally:
        sys.setprofile(None)
    assert frames == []


def test_urllib_is_left_alone(uc):
    assert all(inspect.isfunction(getattr(urllib.parse, name)) for name in parse_calls.PARAMETERS)


def test_the_rest_of_urllib_is_there_unchanged(uc):
    for name in {*urllib.parse.__all__, "uses_netloc", "unwrap"} - set(parse_calls.PARAMETERS):
        assert getattr(uc.parse, name) is getattr(urllib.parse, name)
    assert set(uc.parse.__all__) == {*urllib.parse.__all__, "install", "uninstall"}


class Safe(str):
    def __str__(self):
        return self


def subclasses():
    overrides = {
        "encode": lambda self, *_: b"other bytes",
        "replace": lambda self, *_: "other%21",
        "__len__": lambda self: 0,
        "__bool__": lambda self: False,
        "__contains__": lambda self, _: False,
        "__getitem__": lambda self, _: "?",
    }
    yield Safe
    yield from (type("Odd", (Safe,), {name: method}) for name, method in overrides.items())

    def with_own_encode(text):
        value = Safe(text)
        value.encode = lambda *_: b"its own"
        return value

    yield with_own_encode
    with contextlib.suppress(ImportError):
        from markupsafe import Markup

        yield Markup


@pytest.mark.parametrize("text", ["", "plain", "a b/é", "<a%20+b>é"])
def test_subclasses_of_str(uc, text):
    for make in subclasses():
        calls = [(name, [make(text)]) for name in parse_calls.PARAMETERS]
        calls += [("urlencode", [{make(text): make(text)}, doseq]) for doseq in (False, True)]
        for name, args in calls:
            assert outcome(uc.parse, name, args, {}) == outcome(urllib.parse, name, args, {}), name


def test_plain_subclasses_run_no_python_frame(compiled):
    text, frames = parse_calls.Text("a b%21"), []
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame.f_code.co_name))
    try:
        for name in ("quote", "quote_plus", "unquote", "unquote_plus", "unquote_to_bytes"):
            getattr(compiled.parse, name)(text)
        compiled.parse.urlencode({"a": text}, doseq=True)
    finally:
        sys.setprofile(None)
    assert frames == []
