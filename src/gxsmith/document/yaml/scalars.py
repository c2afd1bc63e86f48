"""Change part of a YAML string, and keep its quotes, escapes and line folds."""

from itertools import accumulate

import yaml

from gxsmith.document.alignment import changed_parts
from gxsmith.document.yaml.nodes import Node
from gxsmith.document.yaml.style import double_quoted
from gxsmith.patterns import lazy_regex

__all__ = ["content_start", "spliced", "visible_spans"]

_PROPERTIES = lazy_regex(r"(?:[&!][^\s,\[\]{}]*(?:\s+|(?=[,\]}])|\Z))*")
"""The ``&name !!str `` before a value."""
_BLOCK_HEADER = lazy_regex(r"[^\r\n]*")
"""The first line of a block scalar, such as ``|- # a comment``."""
_VISIBLE = {
    '"': lazy_regex(r"\\[\snrtvfNLP_]|(\\x..|\\u....|\\U........|\\.|\S)"),
    "'": lazy_regex(r"(''|\S)"),
}
r"""By kind of quote, one character that is not white space, as it is written: ``a``, ``\x41`` or ``''``."""
_ANY_VISIBLE = lazy_regex(r"(\S)")
"""The same without quotes, where ``a`` is always written ``a``."""


def content_start(text: str, node: Node) -> int:
    """Where a node begins, past its anchor and tag."""
    match = _PROPERTIES.match(text, node.start, node.end)
    return match.end() if match else node.start


def visible_spans(text: str, node: Node) -> list[tuple[int, int]]:
    """For each character of a string that is not white space, the span that spells it."""
    start, end = content_start(text, node), node.end
    if node.style in _VISIBLE:
        start, end = start + 1, end - 1
    elif node.style and (header := _BLOCK_HEADER.match(text, start)):
        start = header.end()
    return [match.span() for match in _VISIBLE.get(node.style, _ANY_VISIBLE).finditer(text, start, end) if match[1]]


def spliced(text: str, node: Node, new: str, column: int) -> str | None:
    """The node's text with only the changed words replaced, or None when that would not read back as ``new``."""
    old = node.value
    spans = visible_spans(text, node)
    seen = [0, *accumulate(not character.isspace() for character in old)]
    if seen[-1] != len(spans) or not spans:
        return None
    parts, position = [], content_start(text, node)
    for first, stop, replacement in changed_parts(old, new):
        # Widen the change until a visible character stands at each of its ends.
        start, end = first, stop
        while start > 0 and (start == end or old[start].isspace()):
            start -= 1
        while end < len(old) and (start == end or old[end - 1].isspace()):
            end += 1
        words = old[start:first] + replacement + old[stop:end]
        if seen[start] == seen[end]:
            return None
        if node.style == '"':
            words = double_quoted(words)
        elif node.style == "'":
            words = words.replace("'", "''")
        parts += [text[position : spans[seen[start]][0]], words]
        position = spans[seen[end] - 1][1]
    result = "".join([*parts, text[position : node.end]])
    try:
        return result if yaml.load(f"{' ' * column}k: {result}\n", yaml.CSafeLoader) == {"k": new} else None
    except (yaml.YAMLError, ValueError):
        return None
