"""A ledger's text is shown as a block quote only if Markdown leaves it as it is."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gxsmith.feedback.drafting.quoting import quotation

PARSER = MarkdownIt("commonmark")
PIECES = ["a", "b1", " ", "`", "`", "``", "_", "_", "*", "<b>", "<", ">", "[a]", "(b)", ":", "#", "\r", "-", ".", "1."]


@settings(max_examples=1000, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join))
def test_a_block_quote_has_no_markup_but_code(text):
    if quotation(text).startswith("> "):
        tokens = PARSER.parse(text)
        assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
        assert {child.type for child in tokens[1].children} <= {"text", "code_inline"}


def test_code_and_snake_case_stay_in_a_block_quote():
    assert quotation("`*a*` sets tool_state") == "> `*a*` sets tool_state"
