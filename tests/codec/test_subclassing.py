"""Subclasses of Encoder and of URLEncoder."""

import copy
import io

import pytest


def test_encoder_is_abstract(uc):
    with pytest.raises(TypeError, match="abstract"):
        uc.Encoder()
    assert isinstance(uc.COMPONENT, uc.Encoder)


def test_two_methods_give_the_rest(uc):
    class Case(uc.Encoder):
        def _encode(self, src):
            return src.upper()

        def _decode(self, src):
            return src.lower()

    out = io.StringIO()
    assert Case().encode(list("abcd"), 1, 2, out) == 2
    assert out.getvalue() == "BC"
    assert Case().decode(bytearray(b"AB")) == b"ab"
    assert Case().encode_many(("a", None, b"b")) == ["A", None, b"B"]


@pytest.mark.parametrize("method", ["_encode", "encode"])
@pytest.mark.parametrize("late", [False, True])
def test_no_path_bypasses_an_override(uc, method, late):
    class Lower(uc.URLEncoder):
        pass

    def override(self, src):
        return getattr(super(Lower, self), method)(src).lower()

    made_before = Lower() if late else None
    setattr(Lower, method, override)
    encoder, out = made_before or Lower(), io.StringIO()
    assert encoder.encode("/") == "%2f"
    assert encoder.encode(b"/") == b"%2f"
    assert encoder.encode_many(["/", None]) == ["%2f", None]
    assert encoder.with_options(safe=":").encode(":/") == ":%2f"
    encoder.encode_stream(io.StringIO("/"), out)
    assert out.getvalue() == "%2f"
    if method == "_encode":
        assert encoder.encode("a/", 1, 1) == encoder.encode(["/"]) == "%2f"


def test_each_class_has_its_own_shared_instance(uc):
    class Child(uc.URLEncoder):
        pass

    class Grandchild(Child):
        pass

    assert Child.encoder() is Child.encoder()
    assert [type(cls.encoder()) for cls in (Grandchild, Child)] == [Grandchild, Child]
    assert Child.encoder() != uc.COMPONENT
    assert Child.encoder().decode_many(["%41"]) == ["A"]


def test_copies_keep_a_subclass_s_own_state(uc):
    class Tagged(uc.URLEncoder):
        __slots__ = ("__dict__", "close")

        def __init__(self, tag):
            super().__init__(safe="/")
            self.open, self.close = f"<{tag}>", f"</{tag}>"

        def _encode(self, src):
            return self.open + super()._encode(src) + self.close

    assert Tagged("a").with_options(plus=True).encode("/ ") == "<a>/+</a>"
    assert copy.deepcopy(Tagged("a")) == Tagged("a") != Tagged("b")


def test_forgetting_init_is_an_error(compiled):
    class Forgetful(compiled.URLEncoder):
        def __init__(self):
            pass

    with pytest.raises(TypeError, match="__init__"):
        Forgetful().encode("a")
