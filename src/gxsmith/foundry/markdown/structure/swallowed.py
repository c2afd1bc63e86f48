"""Find the entries that a slip in the Markdown has made a part of something else, where they would go unread."""

import re
from collections.abc import Iterator

from gxsmith.edit.kinds import KINDS
from gxsmith.foundry.markdown.structure.blocks import Block, field_named
from gxsmith.patterns import lazy_regex

__all__ = ["swallowed_entries"]

_FENCE_MARK = lazy_regex("```|~~~")
_OPENING_CELLS = lazy_regex(r"[\s>]*\|([^|]*)\|([^|]*)\|([^|]*)")  # | 3 | rewire | step `Sort`
_BOLD_LABEL = lazy_regex(r"[\s>-]*(?:\* )?\*\*([\w ]{1,30}?)[:.]?\*\*")  # - **Anchor:**
_HEADING = lazy_regex(r"\s*#{2,6} ")  # ### 2. rewire


def swallowed_entries(text: str, root: Block) -> Iterator[tuple[int, str]]:
    """The number and text of each line of an entry that stands in a fence, and of each row that is in no table."""
    lines = dict(enumerate(text.split("\n"), 1))
    blocks = list(root.walk())
    for fence in (block for block in blocks if block.role == "fence"):
        closing = fence.line + fence.text.count("\n") + 1
        inside = {number: lines.pop(number, "").strip() for number in range(fence.line + 1, closing)}
        is_closed = _FENCE_MARK.search(lines.get(closing, ""))
        for number, line in inside.items():
            if _belongs_to_entry(line) or (line.startswith("|") and not is_closed):
                yield number, line
                break
    # A table gives each of its rows a block, whose text no longer has the pipes.
    starts = {block.line for block in blocks if not block.text.startswith("|")}
    for number, line in lines.items():
        if number not in starts and _is_row_of_entry(line):
            yield number, line.strip()


def _belongs_to_entry(line: str) -> bool:
    """A heading counts only if it names a kind of edit, since in YAML or a script it is a comment."""
    if label := _BOLD_LABEL.match(line):
        return bool(field_named(label[1]))
    if _HEADING.match(line):
        return not KINDS.keys().isdisjoint(re.findall(r"[a-z-]+", line))
    return _is_row_of_entry(line)


def _is_row_of_entry(line: str) -> bool:
    """Whether a line is written as a table's row with one kind of edit. A header may list several."""
    cells = _OPENING_CELLS.match(line)
    return cells is not None and sum(cell.strip(" `*").lower() in KINDS for cell in cells.groups()) == 1
