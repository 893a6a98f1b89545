"""Options, presets, and a URLEncoder as a value."""

import copy
import inspect
import pickle

import pytest

PRINTABLE = "".join(map(chr, range(32, 127)))


@pytest.mark.parametrize(
    ("options", "error", "why"),
    [
        ({"safe": "é"}, ValueError, "ASCII"),
        ({"unsafe": "é"}, ValueError, "ASCII"),
        ({"protect": "é"}, ValueError, "ASCII"),
        ({"safe": "/a", "unsafe": "/"}, ValueError, "both"),
        ({"safe": "%"}, ValueError, "keep_escapes"),
        ({"plus": True, "keep_escapes": True}, ValueError, "keep_escapes"),
        ({"plus": True, "normalize": True}, ValueError, "normalize"),
        ({"plus": True, "safe": "+"}, ValueError, "space"),
        ({"plus": True, "safe": " "}, ValueError, "space"),
        ({"encoding": "utf-16"}, ValueError, "ASCII as itself"),
        ({"encoding": "utf-8-sig"}, ValueError, "ASCII as itself"),
        ({"encoding": "utf-7"}, ValueError, "ASCII as itself"),
        ({"encoding": "cp037"}, ValueError, "ASCII as itself"),
        ({"encoding": "nonesuch"}, LookupError, "nonesuch"),
        ({"encoding": "base64"}, LookupError, "text encoding"),
        ({"errors": "nonesuch"}, LookupError, "nonesuch"),
        ({"safe": b"/"}, TypeError, "must be a str"),
        ({"safe": ["/"]}, TypeError, "must be a str"),
        ({"save": "/"}, TypeError, "save"),
    ],
)
def test_options_that_cannot_work(uc, options, error, why):
    for make in (uc.URLEncoder, uc.COMPONENT.with_options, lambda **kw: uc.encode("a", **kw)):
        with pytest.raises(error, match=why):
            make(**options)


@pytest.mark.parametrize(
    ("name", "left_alone", "protected"),
    [
        ("COMPONENT", "!'()*-._~", ""),
        ("RFC3986", "-._~", ""),
        ("FORM", "*-._", ""),
        ("PATH", "!$&'()*+,-./:;=@_~", "/"),
        ("URI", "!#$&'()*+,-./:;=?@_~", "#$&+,/:;=?@"),
    ],
)
def test_presets(uc, name, left_alone, protected):
    preset = getattr(uc, name)
    assert "".join(c for c in PRINTABLE if not c.isalnum() and preset.encode(c) == c) == left_alone
    assert "".join(c for c in PRINTABLE if preset.decode(f"%{ord(c):x}") != c) == protected


def test_with_options_adjusts_sets_and_replaces_the_rest(uc):
    changed = uc.PATH.with_options(unsafe="/", safe="?", protect="?", errors="keep")
    assert changed.encode("/?:") == "%2F?:"
    assert changed.decode("%2F%3F%") == "%2F%3F%"
    assert uc.RFC3986.with_options(safe="!*'()") == uc.COMPONENT
    assert uc.FORM.with_options(plus=False).encode("~ ") == "%7E%20"
    with pytest.raises(ValueError, match="space"):
        uc.PATH.with_options(plus=True)


def test_equality_and_repr(uc):
    assert uc.URLEncoder() == uc.URLEncoder.encoder() == uc.URLEncoder(safe="a", encoding="UTF8")
    assert uc.URLEncoder.encoder() is uc.COMPONENT
    assert len({uc.URLEncoder(safe="/:"), uc.URLEncoder(safe=":/"), uc.FORM}) == 2
    assert uc.COMPONENT != "COMPONENT"
    assert uc.URLEncoder(normalize=True) == uc.URLEncoder(normalize=True, keep_escapes=True)
    assert uc.URLEncoder(normalize=True).with_options(normalize=False) == uc.COMPONENT
    assert repr(uc.FORM) == 'URLEncoder(unsafe="!\'()~", plus=True)'
    assert eval(repr(uc.URI), vars(uc)) == uc.URI


def test_immutable(uc):
    encoder = uc.URLEncoder()
    with pytest.raises(AttributeError):
        encoder.safe = "/"
    with pytest.raises(TypeError, match="cannot be changed"):
        encoder.__init__(safe="/")
    assert (encoder.encode("/"), encoder) == ("%2F", uc.COMPONENT)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickle_and_copy(uc, protocol):
    encoder = uc.URLEncoder(safe="/", plus=True, encoding="latin-1", errors="keep")
    stored = pickle.dumps(encoder, protocol)
    assert b"urlcodec._" not in stored
    for twin in (pickle.loads(stored), copy.copy(encoder), copy.deepcopy(encoder)):
        assert (twin, twin.encode("é /")) == (encoder, "%E9+/")
    assert pickle.loads(pickle.dumps(encoder.encode, protocol))(" ") == "+"
    assert pickle.loads(pickle.dumps(uc.decode, protocol)) is uc.decode


def test_shortcuts_tell_options_apart(uc):
    for _ in range(2):
        assert uc.encode("/a", safe="/") == "/a"
        assert uc.encode("/a", unsafe="/") == "%2Fa"
        for code in range(300):
            assert uc.encode("/a", unsafe="a", protect=str(code)) == "%2F%61"


def test_signatures(uc):
    assert list(inspect.signature(uc.FORM.decode).parameters) == ["src", "offset", "length", "dst"]
    assert list(inspect.signature(uc.encode).parameters) == ["src", "options"]
