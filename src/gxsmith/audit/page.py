"""Markdown by its structure: every heading, paragraph, list item, table row and fence, with what it stands under."""

from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from gxsmith.document.files import read_plain
from gxsmith.errors import Location
from gxsmith.patterns import lazy_regex

__all__ = ["MarkdownPage", "PageBlock"]

_PARSER = MarkdownIt("commonmark").enable("table")
_TERM = lazy_regex(r"(?i)[\w./:#+=-]+|status: \S+|needs \w+|not \w+|request changes")
_CAPTION = lazy_regex(r"\W{0,3}(\*\*|__)[^*_\n]{1,70}\1:?|[^\n.:]{1,50}:")
_TAG = lazy_regex(r"<[^>]*>")
_INFO = lazy_regex("\u2139\ufe0f?")
"""A symbol that reviews use, and that Unicode counts as a letter."""
_CAPTION_LEVEL = 7


class PageBlock(Struct, eq=False):
    """One heading, paragraph, list item, table row or fence.

    ``prose`` is ``text`` without the code spans that quote somebody, so that a quotation is never a claim.
    """

    kind: str
    """``heading``, ``paragraph``, ``item``, ``row`` or ``fence``."""
    at: Location
    text: str
    prose: str
    level: int = 0
    parent: "PageBlock | None" = None
    children: "list[PageBlock]" = []
    cells: list[str] = []
    columns: list[str] = []
    is_quoted: bool = False
    marked: list[str] = []
    """The text with its backticks kept: one string, or one for each cell of a row."""

    @property
    def above(self) -> "list[PageBlock]":
        """The list items and headings that it stands under, the nearest first."""
        return [self.parent, *self.parent.above] if self.parent else []

    def walk(self) -> "Iterator[PageBlock]":
        """This block and all that stand under it."""
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def whole(self) -> str:
        """Its text, with that of the blocks under it."""
        return "\n".join(block.text for block in self.walk())


class MarkdownPage:
    """One Markdown text. A line in bold, or a short one that ends in a colon, counts as the lowest heading."""

    def __init__(self, text: str, name: str) -> None:
        self.source = text
        self.at = Location(name)
        self.blocks: list[PageBlock] = []
        self._headings: list[PageBlock] = []
        self._items: list[PageBlock | None] = []
        self._quotes = 0
        self._read(_PARSER.parse(text))
        self.text = "\n".join(block.text for block in self.blocks)

    @classmethod
    def load(cls, path: Path) -> "MarkdownPage":
        """Read a file."""
        return cls(read_plain(path), str(path))

    def _read(self, tokens: list[Token]) -> None:
        columns: list[str] = []
        row: list[Token] = []
        for index, token in enumerate(tokens):
            before = tokens[index - 1]
            if token.type in ("blockquote_open", "blockquote_close", "list_item_open", "list_item_close"):
                self._nest(token)
            elif token.type in ("fence", "code_block"):
                self._add("fence", token, token.content, "")
            elif token.type == "html_block":
                self._html(token)
            elif token.type == "table_open":
                columns = []
            elif token.type == "inline" and before.type in ("th_open", "td_open"):
                row.append(token)
            elif token.type == "tr_close":
                columns, row = self._row(row, columns), []
            elif token.type == "inline":
                self._inline(token, int(before.tag[1]) if before.type == "heading_open" else 0)

    def _nest(self, token: Token) -> None:
        """Enter or leave a block quote or a list item."""
        if token.type == "list_item_open":
            self._items.append(None)
        elif token.type == "list_item_close":
            self._items.pop()
        else:
            self._quotes += token.nesting

    def _html(self, token: Token) -> None:
        text = _TAG.sub(" ", token.content).strip()
        if text and "<summary" in token.content:
            self._add("heading", token, text, text, _CAPTION_LEVEL)
        elif text:
            self._add("paragraph", token, text, text)

    def _row(self, row: list[Token], columns: list[str]) -> list[str]:
        cells, proses = zip(*map(_texts, row), strict=True)
        if not columns:
            return list(cells)
        block = self._add("row", row[0], " | ".join(cells), " | ".join(proses))
        block.cells, block.columns = list(cells), columns
        block.marked = [_marked(cell) for cell in row]
        return columns

    def _inline(self, token: Token, level: int) -> None:
        text, prose = _texts(token)
        if self._items and self._items[-1] is None:
            self._items[-1] = self._add("item", token, text, prose)
        elif level or (not self._items and _CAPTION.fullmatch(token.content)):
            self._add("heading", token, text, prose, level or _CAPTION_LEVEL)
        else:
            self._add("paragraph", token, text, prose)

    def _add(self, kind: str, token: Token, text: str, prose: str, level: int = 0) -> PageBlock:
        opens_section = level and not self._quotes and not self._items
        while opens_section and self._headings and self._headings[-1].level >= level:
            self._headings.pop()
        parent = next(filter(None, reversed([*self._headings, *self._items])), None)
        at = Location(self.at.file, token.map[0] + 1 if token.map else None)
        marked = _marked(token) if token.children else text
        block = PageBlock(kind, at, text, prose, level, parent, is_quoted=self._quotes > 0, marked=[marked])
        self.blocks.append(block)
        if parent:
            parent.children.append(block)
        if opens_section:
            self._headings.append(block)
        return block


def _marked(inline: Token) -> str:
    """Underscores are kept even where Markdown takes them for emphasis, since names such as __index__ have them."""
    pieces = []
    for token in inline.children or ():
        if token.type == "code_inline":
            pieces.append(f"`{token.content}`")
        elif token.type.endswith("break") or token.content.startswith("<br"):
            pieces.append("\n")
        else:
            pieces.append(token.markup if token.markup.startswith("_") else token.content)
    return "".join(pieces).strip()


def _texts(inline: Token) -> tuple[str, str]:
    text, prose = [], []
    for token in inline.children or ():
        content = "\n" if token.type.endswith("break") else token.content
        if token.type == "html_inline" and content.startswith(("<br", "<!--")):
            content = " "
        text.append(content)
        prose.append("…" if token.type == "code_inline" and not _TERM.fullmatch(content) else content)
    return _INFO.sub("", "".join(text)).strip(), _INFO.sub("", "".join(prose)).strip()
