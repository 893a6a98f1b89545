"""encode_many and decode_many on plain iterables."""

import oracle
import pytest
import samples
from oracle import outcome


@pytest.mark.parametrize("errors", ["keep", "null", "replace", "surrogateescape"])
def test_random_rows(uc, rng, errors):
    rows = [samples.escaped(rng, 0.1, surrogates=True) for _ in range(400)]
    rows += [row.encode("utf-8", "surrogatepass") for row in rows[:50]]
    expected = [outcome(oracle.decode, row, errors=errors) for row in rows]
    assert uc.decode_many(rows, errors=errors) == [
        None if isinstance(value, tuple) else value for value in expected
    ]


def test_any_iterable_gives_a_new_list(uc):
    rows = ["a b"]
    for values in (rows, tuple(rows), iter(rows), set(rows), dict.fromkeys(rows).keys()):
        assert uc.encode_many(values) == ["a%20b"]
    assert rows == ["a b"]
    assert uc.encode_many([]) == []


def test_nulls_and_kinds_of_item(uc):
    class Text(str):
        pass

    nan = float("nan")
    results = uc.encode_many([None, nan, Text("a"), bytearray(b" "), memoryview(b" ")])
    assert results == [None, nan, "a", b"%20", b"%20"]
    assert type(results[2]) is str


@pytest.mark.parametrize("values", ["ab", b"ab", bytearray(b"a"), {"a": "b"}, 5, None], ids=type)
def test_what_is_not_many_values(uc, values):
    with pytest.raises(TypeError, match="expected"):
        uc.encode_many(values)


@pytest.mark.parametrize("item", [5, 1.5, ["a"], object()], ids=type)
def test_item_of_the_wrong_type(uc, item):
    with pytest.raises(TypeError, match="row 1"):
        uc.decode_many(["a", item], errors="null")


def test_errors_name_the_row(uc):
    with pytest.raises(uc.DecodeError) as caught:
        uc.decode_many(["a", None, "b%FF"])
    assert (caught.value.row, caught.value.position) == (2, 1)
    with pytest.raises(UnicodeEncodeError, match="row 1"):
        uc.encode_many(["a", "\ud800"])
    assert uc.encode_many(["é", "€"], encoding="latin-1", errors="null") == ["%E9", None]
    assert uc.decode_many(["%83z", "%83"], encoding="shift_jis", errors="null") == ["ホ", None]


def test_an_object_that_claims_every_attribute(uc):
    class Expression:
        def __getattr__(self, name):
            return lambda *arguments: self

    with pytest.raises(TypeError, match="expression"):
        uc.encode_many(Expression())
