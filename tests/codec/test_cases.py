"""Small inputs whose right values are written out in cases.json."""

import json
from operator import attrgetter
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_case(uc, case):
    call, options = attrgetter(case["call"])(uc), case.get("options", {})
    if "result" in case:
        assert call(case["src"], **options) == case["result"]
        return
    name, _, position = case["raises"].partition(" at ")
    with pytest.raises(uc.DecodeError if position else UnicodeEncodeError) as caught:
        call(case["src"], **options)
    assert type(caught.value).__name__ == name
    if position:
        assert caught.value.position == int(position)
