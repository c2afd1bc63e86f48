"""Show a ledger's text in an issue so that it is easy to read, and stays text."""

import textwrap

from markdown_it import MarkdownIt

from gxsmith.document.markdown import fence
from gxsmith.patterns import lazy_regex

__all__ = ["quotation"]

_WIDTH = 100
_GITHUB_MARKUP = lazy_regex(r"[~$&\\\n]|:\w+:|\[[!^]|://|www\.")  # ~a~, $x$, &amp;, :smile:, [!NOTE], addresses
_PARSER = MarkdownIt("commonmark")


def quotation(text: str) -> str:
    """A block quote if the text has no markup but code spans. Otherwise a fence, wrapped, as GitHub wraps none."""
    if _is_plain(text):
        return f"> {text}"
    lines = (textwrap.fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False) for line in text.split("\n"))
    return fence("\n".join(lines))


def _is_plain(text: str) -> bool:
    if _GITHUB_MARKUP.search(text):
        return False
    tokens = _PARSER.parse(text)
    if [token.type for token in tokens] != ["paragraph_open", "inline", "paragraph_close"]:
        return False
    return all(child.type in ("text", "code_inline") for child in tokens[1].children or ())
