"""The "did you mean" hint."""

from hypothesis import given
from hypothesis import strategies as st

from gxsmith.errors import suggest

WORDS = st.text("abcd_", min_size=4, max_size=9)
UNRELATED = [f"xyz {number:040}" for number in range(1000)]


@given(WORDS, st.lists(WORDS, max_size=3))
def test_a_hint_does_not_depend_on_how_many_other_choices_there_are(word, choices):
    assert suggest(word, choices + UNRELATED) == suggest(word, choices)
