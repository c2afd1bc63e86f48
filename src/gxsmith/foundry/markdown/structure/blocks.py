"""A Markdown file as a tree of blocks, with the text of each split at its field labels."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from gxsmith.document import Place, parse
from gxsmith.errors import GxsmithError
from gxsmith.foundry.markdown.words import is_one_of, pattern_of, says
from gxsmith.patterns import lazy_regex

__all__ = ["CITED", "NUMBER", "Block", "mask_citations", "other_cell", "read_blocks"]

FIELDS = ("kind", "anchor", "target", "intent", "acceptance", "status")
CITED = lazy_regex(r'``.+?``|`[^`]+`|"[^"]*"|“[^“”]*”')
"""Text in backticks or quotes."""
NUMBER = lazy_regex(
    r"""[\s*_\[~`]*
    (?: (?:edit|entry|change|item|request)\s*\#?[A-Z]{0,3}-?(?P<named>\d{1,4})[a-z]?\b   # Edit 3
      | (?-i:[A-Z]{1,4}-?|\#)(?P<coded>\d{1,4})[a-z]?(?=[*_\]`]*(?:$|[.):]|\s+[^\w\s]))   # CS-03, E3, #3
      | \(?(?P<plain>\d{1,4})(?:\.\d+|[a-z])?(?=$|[.):\]](?!\d)|\s+[-\u2013\u2014·]|(?<=\.\d)\s)  # 3.
    )[\s.):\]\u2013\u2014·-]*""",
    re.VERBOSE | re.IGNORECASE,
)
_FRONT_MATTER = lazy_regex(r"\A---\n(?=[\w-]+:).*?\n(?:---|\.\.\.)\n", re.DOTALL)
_CODE_SPAN = lazy_regex(r"`[^`\n]+`")
_UNDERSCORE_MARK = lazy_regex(r"(?<![^\W_])_|_(?![^\W_])")  # _Acceptance_ means the same as *Acceptance*
_BARE_PIPE = lazy_regex(r"(?<!\\)\|")
_TABLE_RULE = lazy_regex(r"[\s>]*+\|?\s*+:?-++:?\s*+\|[\s|:-]*+")  # "|---|:-:|"
_BREAK_TAG = lazy_regex(r"<br\s*/?>|</?(?:details|summary|p|b|strong|em)>", re.IGNORECASE)
_OWN_LINE = lazy_regex(r"[*_]*[A-Za-z][\w -]{0,24}[*_]*:")  # "New value: 3" does not continue the line above
_BOLD_LINE = lazy_regex(r"\*\*[^*]+\*\*")
_ANCHOR_FIELD = lazy_regex(r'^[ {"-]*anchor"?:', re.IGNORECASE | re.MULTILINE)
_BOLD_HEADING_LEVEL = 7


class Block(Struct, eq=False):
    """A section with its heading, a list item, a paragraph, a table's row or a fence.

    ``parts`` is its own text, as pairs of a field's name and what follows it. Text before any label has no name.
    """

    role: Literal["section", "item", "paragraph", "row", "fence", "rule"]
    line: int
    parts: list[tuple[str, str]]
    children: "list[Block]" = []
    number: int | None = None
    level: int = 0

    @property
    def title(self) -> str:
        """The text before the first field."""
        return self.parts[0][1] if self.parts and not self.parts[0][0] else ""

    @property
    def text(self) -> str:
        """All of its own text."""
        return " ".join(text for _, text in self.parts)

    def walk(self) -> "Iterator[Block]":
        """This block and all below it."""
        yield self
        for child in self.children:
            yield from child.walk()


def read_blocks(text: str) -> Block:
    """The file as one section without a heading."""
    root = Block("section", 1, [])
    if front := _FRONT_MATTER.match(text):
        root.children.append(Block("paragraph", 1, [("", line) for line in front[0].splitlines()[1:-1]]))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    tree = SyntaxTreeNode(MarkdownIt("commonmark").enable("table").disable("inline").parse(_escape_pipes(text)))
    open_sections = [root]
    for block in _blocks(tree):
        if block.role == "paragraph" and block.number is not None:
            block.role, block.level = "section", _BOLD_HEADING_LEVEL
        if block.role == "rule":
            if open_sections[-1].number is not None and open_sections[-1].children:
                open_sections.pop()
            continue
        while block.level and open_sections[-1].level >= block.level:
            open_sections.pop()
        open_sections[-1].children.append(block)
        if block.level:
            open_sections.append(block)
    return root


def mask_citations(text: str) -> str:
    """The text at the same length, with all that is quoted turned into backticks."""
    return CITED.sub(lambda cited: "`" * len(cited[0]), text)


def field_named(label: str) -> str:
    """The field that a label or a column's heading stands for, or the empty text."""
    return next((field for field in FIELDS if is_one_of(label, f"field_{field}")), "")


def _escape_pipes(text: str) -> str:
    """Real tables leave the pipes of a parameter's name unescaped, which would split the cell."""
    lines = text.split("\n")
    columns = 0
    for index, line in enumerate(lines):
        if _TABLE_RULE.fullmatch(line):
            columns = len(line.strip(" >|").split("|"))
        elif "|" not in line:
            columns = 0
        elif columns:
            line = _CODE_SPAN.sub(lambda span: _BARE_PIPE.sub(r"\\|", span[0]), line)
            if len(_BARE_PIPE.split(line.strip(" >|"))) > columns:
                line = re.sub(r"(?<=[^\s\\])\|(?=\S)", r"\\|", line)
            cells = _BARE_PIPE.split(line.strip(" >|"))
            if len(cells) > columns:  # the parser would drop the spare cells
                line = "|" + "|".join(cells[:columns]) + " " + " ".join(cells[columns:]) + "|"
            lines[index] = line
    return "\n".join(lines)


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        line = _line(node)
        if node.type == "heading":
            yield from _heading(node)
        elif node.type == "paragraph":
            yield _text_block(node.children[0].content, line)
        elif node.type in ("bullet_list", "ordered_list"):
            yield from map(_item, node.children)
        elif node.type == "blockquote":
            yield from _quotation(node)
        elif node.type == "table":
            yield from _table(node)
        elif node.type == "hr":
            yield Block("rule", line, [])
        elif node.type == "fence":
            yield from _fence(node.content, line)
        elif node.type in ("code_block", "html_block"):
            yield _text_block(node.content, line)


def _heading(node: SyntaxTreeNode) -> list[Block]:
    """A heading opens a section, unless it is only the label of a field, as "#### Anchor" is.

    Markdown also takes fields for a heading if a rule follows them with no blank line.
    """
    block = _text_block(node.children[0].content, _line(node))
    if field := field_named(block.title):
        return [Block("paragraph", block.line, [(field, "")])]
    if node.markup in ("-", "=") and any(field for field, _ in block.parts):
        return [block, Block("rule", block.line, [])]
    block.role, block.level = "section", int(node.tag[1])
    return [block]


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def _fence(text: str, line: int) -> list[Block]:
    """A fence with an anchor holds entries' own fields, as YAML or as plain lines. It is a layout, and no YAML edit."""
    if not _ANCHOR_FIELD.search(text):
        return [Block("fence", line, [("", text)])]
    try:
        document = parse(text, "fence")
    except GxsmithError:
        chunks = re.split(r"\n(?=\n|- )", text)
        starts = accumulate((chunk.count("\n") + 1 for chunk in chunks), initial=line + 1)
        return [_text_block(re.sub(r"(?m)^ *- ", "", chunk), at) for chunk, at in zip(chunks, starts, strict=False)]
    place = Place(document, ())
    data = document.data
    if isinstance(data, dict) and not any(field_named(str(key)) == "anchor" for key in data):
        key = next((key for key, value in data.items() if isinstance(value, list)), None)
        place, data = (place, data) if key is None else (place / key, data[key])
    if isinstance(data, list) and all(isinstance(record, dict) for record in data):
        return [Block("row", line, list(_record(record, place / index))) for index, record in enumerate(data)]
    return [Block("paragraph", line, list(_record(data, place))) if isinstance(data, dict) else _text_block(text, line)]


def _record(record: dict[Any, Any], place: Place) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            text = ", ".join(f"{name} `{item}`" for name, item in value.items())
        elif isinstance(value, list):
            text = ", ".join(f"`{item}`" for item in value)
        else:
            text = value if isinstance(value, str) else place.document.written((*place.route, key)) or ""
        if field := field_named(str(key)):
            yield field, " ".join(text.split())
        elif not is_one_of(str(key), "number_column"):
            yield other_cell(str(key).replace("_", " "), text)


def _quotation(node: SyntaxTreeNode) -> Iterator[Block]:
    for block in _blocks(node):
        if block.role == "paragraph" and len(block.parts) == 1 and block.title and not CITED.search(block.title):
            block.parts = [("", f"> {block.title}")]
        yield block


def _item(node: SyntaxTreeNode) -> Block:
    children = list(_blocks(node))
    has_text = bool(children) and children[0].role in ("paragraph", "section")
    item = children.pop(0) if has_text else Block("item", _line(node), [])
    item.role, item.level, item.children = "item", 0, children
    if node.info and item.number is None:
        item.number = int(node.info)
    return item


def _text_block(text: str, line: int) -> Block:
    lines = [part.strip().removesuffix("\\") for part in _BREAK_TAG.sub("\n", text).strip().split("\n")]
    text = lines[0] + "".join(("\n" if _starts_anew(part, above) else " ") + part for above, part in pairwise(lines))
    text = re.sub(r"^\[[ xX]\] ", "", text)
    block = Block("paragraph", line, [])
    if number := NUMBER.match(text):
        block.number = int(number["named"] or number["coded"] or number["plain"])
        is_sentence = number["named"] and number[0][0].isalpha() and number[0].rstrip()[-1].isalnum()
        if is_sentence and text[number.end() :][:1].islower():  # "Edit 3 was withdrawn."
            block.number = None
        else:
            text = "".join(re.findall(r"[*~]", number[0])) + text[number.end() :]
    block.parts = list(_split_fields(text))
    return block


def _starts_anew(line: str, above: str) -> bool:
    is_below_heading = _BOLD_LINE.fullmatch(above) and NUMBER.match(above)
    return bool(is_below_heading or _OWN_LINE.match(line) or _label_pattern().match(line))


@cache
def _label_pattern() -> re.Pattern[str]:
    """Matches ``**Anchor.**``, ``*Anchor:*``, ``**Anchor** -`` and ``anchor:``."""
    label = pattern_of(*(f"field_{field}" for field in FIELDS))
    aside = r"(?:\ \([^()\n]{1,40}\))?"
    return re.compile(
        rf"""(?<![\w*])\*{{1,2}}(?P<bold>{label}){aside}(?:[:.]\*{{1,2}}|\*{{1,2}}\ ?[:.\u2013\u2014-]?)
        | (?:^|(?<=[.;,|·\u2013\u2014)`"”*]\ )|(?<=\())(?P<plain>{label}){aside}\ ?(?::|=\ |\u2014\ )""",
        re.VERBOSE | re.IGNORECASE | re.MULTILINE,
    )


def _split_fields(text: str) -> Iterator[tuple[str, str]]:
    masked = _UNDERSCORE_MARK.sub("*", mask_citations(text))
    field, start = "", 0
    for label in _label_pattern().finditer(masked):
        if field or text[start : label.start()].strip(" *_"):
            yield field, text[start : label.start()].strip().rstrip(" ;,|·\u2013\u2014")
        field, start = field_named(label["bold"] or label["plain"]), label.end()
    if field or text.strip():
        yield field, text[start:].strip()


def _table(node: SyntaxTreeNode) -> Iterator[Block]:
    rows = [row for group in node.children for row in group.children]
    header, *body = [[_BREAK_TAG.sub("\n", cell.children[0].content) for cell in row.children] for row in rows]
    fields = [field_named(name) or field_named(re.split(r" [(/]", name)[0]) for name in header]
    if "kind" not in fields:
        fields = [
            "kind" if is_one_of(name, "kind_column") else field for name, field in zip(header, fields, strict=True)
        ]
    is_upright = len(header) == 2 and any(field_named(cells[0]) for cells in body)
    if is_upright and fields[0] and not is_one_of(header[1], "filler"):
        yield Block("paragraph", _line(node), [(fields[0], header[1])])
    for row, cells in zip(rows[1:], body, strict=True):
        if is_upright:
            field = field_named(cells[0])
            yield Block("paragraph", _line(row), [(field, cells[1] if field else ": ".join(cells))])
        elif "kind" in fields or {"anchor", "intent"} <= set(fields):
            yield _row(header, fields, cells, _line(row))
        else:
            yield Block("paragraph", _line(row), [("", _row_as_text(header, cells))])


def _row_as_text(header: list[str], cells: list[str]) -> str:
    """A row of some other table: of keys with their values, say, or of verdicts on the entries."""
    pairs = [(name.strip("*_` "), cell) for name, cell in zip(header, cells, strict=True) if cell]
    has_verdict = says(" ".join([*header, *cells]), "field_status", "verdicts")
    if cells[0].isdecimal() and is_one_of(header[0], "number_column", "kind_column") and has_verdict:
        return f"Entry {', '.join(cells)}"
    return ", ".join(other_cell(name, cell)[1] for name, cell in pairs)


def _row(header: list[str], fields: list[str], cells: list[str], line: int) -> Block:
    row = Block("row", line, [])
    for name, field, cell in zip(header, fields, cells, strict=True):
        digits = re.search(r"\d{1,4}", cell)
        if digits and is_one_of(name, "number_column"):
            row.number = int(digits[0])
            row.parts.insert(0, ("", cell.replace(digits[0], "", 1) if "~~" in cell or "(" in cell else ""))
        elif field:
            row.parts.append((field, cell))
        elif cell.strip(" -\u2013\u2014"):
            row.parts.append(other_cell(name, cell))
    return row


def other_cell(heading: str, cell: str) -> tuple[str, str]:
    """A column of keys, values, labels or texts marks its cells off as well as backticks would."""
    heading = heading.strip("*_` ")
    is_bare = not CITED.search(cell) and not says(cell, "keeps", "unsettled", "hedges", "gone", "same_as_before")
    if says(heading, "key_column") and not says(heading, "new", "present") and "=" not in cell:
        noun = "port" if heading.lower() == "port" else "key"
        return "anchor", f"{noun} " + (re.sub(r"^(\S+)(?= \(|$)", r"`\1`", cell) if is_bare else cell)
    if is_one_of(heading, "step_column"):
        return "anchor", f"step {cell}" if heading.lower() == "step" else cell
    if is_one_of(heading, "text_heading") and is_bare and cell[:1].isupper() and not says(cell, "paraphrases"):
        return "detail", f"{heading}: `{cell}`"
    is_literal = (is_one_of(heading, "label_heading") and not re.search(r"[.;]( |$)", cell)) or (
        says(heading, "new", "present", "value_column") and re.fullmatch(r"[A-Za-z][\w-]*", cell)
    )
    return "detail", f"{heading}: `{cell}`" if is_bare and is_literal else f"{heading}: {cell}"
