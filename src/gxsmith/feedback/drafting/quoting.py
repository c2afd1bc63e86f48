"""Show a ledger's text in an issue so that it is easy to read, and stays text."""

import textwrap
from functools import cache
from typing import TYPE_CHECKING

from gxsmith.document.markdown import fence
from gxsmith.patterns import lazy_regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

__all__ = ["quotation"]

_WIDTH = 100
_GITHUB_MARKUP = lazy_regex(r"[~$&\\\n]|:\w+:|\[[!^]|://|www\.")  # ~a~, $x$, &amp;, :smile:, [!NOTE], addresses
_MAY_OPEN_MARKUP = lazy_regex(r"[`*_<\[\r]|^(?![A-Za-z])")  # `a`, *a*, <b>, [a](b); "# " or "1. " at the start
_SURELY_NO_MARKUP = lazy_regex(r"(?<!`)`[^`\r]+`(?!`)|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])|\[[A-Za-z :]+\](?![(:])")
"""Matches `a b`, the line in snake_case, and [redacted: name]. With these and a tag, most texts need no parser."""
_TAG = lazy_regex(r"<[a-z]+>")  # <run>


def quotation(text: str) -> str:
    """A block quote if the text has no markup but code spans. Otherwise a fence, wrapped, as GitHub wraps none."""
    if _is_plain(text):
        return f"> {text}"
    lines = (textwrap.fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False) for line in text.split("\n"))
    return fence("\n".join(lines))


def _is_plain(text: str) -> bool:
    if _GITHUB_MARKUP.search(text):
        return False
    rest = _SURELY_NO_MARKUP.sub("x", text)
    if not _MAY_OPEN_MARKUP.search(rest):
        return True
    if "`" not in rest and _TAG.search(rest):
        return False
    tokens = _parser().parse(text)
    if [token.type for token in tokens] != ["paragraph_open", "inline", "paragraph_close"]:
        return False
    return all(child.type in ("text", "code_inline") for child in tokens[1].children or ())


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt("commonmark")
