"""JSON has two readers, a quick one and Python's own. Whichever is used, values and lines are the same."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import parse

TEXTS = st.text(alphabet='a:,"\\{]é😀 \n', max_size=4)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXTS
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3))


@given(before=VALUES, inside=VALUES, ascii_only=st.booleans(), indent=st.sampled_from([0, 2, "\t"]))
def test_a_key_is_found_after_any_value(before, inside, ascii_only, indent):
    data = {"before": before, "steps": [inside, {"inside": inside, "wanted": 1.50}]}
    text = json.dumps(data, ensure_ascii=ascii_only, indent=indent)
    document = parse(text, "a.json")
    assert json.dumps(document.data) == json.dumps(data)
    assert document.repeated_keys() == []
    assert document.locate(("steps", 1, "wanted")).line == text[: text.index('"wanted"')].count("\n") + 1
    assert document.written(("steps", 1, "wanted")) == "1.5"


@pytest.mark.parametrize("winner", ['"b"', r'"\u003a"', r'"\u003A"', "NaN"])
def test_no_spelling_hides_a_repeated_key(winner):
    [repeat] = parse(f'{{"key": "a",\n"key": {winner}}}', "a.json").repeated_keys()
    assert (repeat.route, repeat.at.line, repeat.overridden_at.line) == (("key",), 1, 2)
