"""Paging loses nothing, and keeps a bounded amount."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.errors import GxsmithError
from gxsmith.mcp.pages import PAGE, Pages

lines = st.lists(st.integers(0, 2 * PAGE).map(lambda length: "x" * length), max_size=8)


@given(lines | lines.map("\n".join))
def test_the_pages_add_up_to_the_value(value):
    pages = Pages()
    result = pages.shorten({"page": value})
    whole = result["page"]
    while "more" in result:
        assert result["more"][0]["left"] == len(value) - len(whole)
        result = pages.following(result["more"][0]["cursor"])
        assert 0 < len(result["page"]) <= PAGE
        whole += result["page"]
    assert whole == value


def test_old_cursors_are_dropped():
    pages = Pages()
    cursors = [pages.shorten({"text": "x" * PAGE + "y"})["more"][0]["cursor"] for _ in range(65)]
    assert pages.following(cursors[1]) == {"page": "y"}
    with pytest.raises(GxsmithError, match="too old"):
        pages.following(cursors[0])
