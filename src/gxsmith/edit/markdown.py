"""Find the entries of the Foundry's Markdown change-sets: under headings, in table rows, or as list items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gxsmith.document.limits import check_prose
from gxsmith.document.lines import plain
from gxsmith.document.outline import Section, sections
from gxsmith.edit.changeset import ChangeSet, Entry
from gxsmith.edit.kinds import KINDS
from gxsmith.edit.prose import Prose, read_prose
from gxsmith.errors import GxsmithError, Location

__all__ = ["read_markdown"]

_KIND = "|".join(sorted((kind.replace("-", "[-_ ]") for kind in KINDS), key=len, reverse=True))
_NUMBER = r"(?:(?:edit|entry|change)\s*)?#?[A-Z]?(?<!\d)\d++[a-z]?\s*+[.):\u2013\u2014-]?\s*+"
_OPENING = re.compile(rf"(?:{_NUMBER})?[*_`\[]*(?P<kind>{_KIND})\b[*_`\]]*[\s:\u2013\u2014-]*(?P<rest>.*)", re.I)
_NUMBERED = re.compile(_NUMBER, re.IGNORECASE)
_FIELD = re.compile(r"\s*(?:[-*+]\s+)?[*_]*(kind|anchors?|intent|acceptance)(?: note)?[*_]*\s*:[*_]*\s*(.*)", re.I)
_LIST_ITEM = re.compile(r"(?:\d+[.)]|[-*+])\s+(.*)")
_NO_EDITS = re.compile(
    r"left unchanged|unchanged|out of scope|applied diff|not (?:changed|applied|proposed)|carried|rejected|deferred",
    re.IGNORECASE,
)
_PIPES = re.compile(r"``.*?``|`[^`]*`|\\.|(\|)")
_RULE = re.compile(r"[\s|:-]+")


def read_markdown(text: str, name: str) -> ChangeSet:
    """Every entry becomes edits, or stands as unreadable. Only an entry that says to leave something alone is none."""
    check_prose(text, name)
    lines = plain(text).split("\n")
    parts = sections(lines)
    title = parts[0].title if parts and parts[0].level == 1 else None
    for part in parts:
        if part.level > 1 and _NO_EDITS.match(_NUMBERED.sub("", part.title, 1)) and not _OPENING.match(part.title):
            lines[part.line - 1 : part.end] = [""] * (part.end - part.line + 1)
    found = [*_under_headings(lines), *_in_tables(lines)]
    found += _in_lists(lines)
    if not found and (line := next((n for n, text in enumerate(lines, 1) if re.match(r"\s*+-? *kind:", text)), None)):
        raise GxsmithError("these edits are YAML, in a Markdown file", Location(name, line), "save them as a .yml file")
    entries: list[Entry] = []
    for line, prose in sorted(found, key=lambda item: item[0]):
        entries += read_prose(prose, Location(name, line))
    return ChangeSet(entries, title, name)


def _under_headings(lines: list[str]) -> Iterator[tuple[int, Prose]]:
    """Each entry's lines are blanked once they are read, so that nothing in them counts twice."""
    parts = sections(lines)
    ranks = {part.level for part in parts if _NUMBERED.match(part.title) and _OPENING.match(part.title)}
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        body = lines[part.line : following.line - 1 if following else part.end]
        body = body[: _first_table_of_edits(body)]
        prose = _prose(part.title, body)
        is_entry = prose.kind or (part.level in ranks and _NUMBERED.match(part.title))
        if is_entry and not _only_names_a_kind(part, prose, body):
            lines[part.line : part.line + len(body)] = [""] * len(body)
            yield part.line, prose


def _first_table_of_edits(body: list[str]) -> int | None:
    """Such a table is no part of the entry above it."""
    return next(
        (number - 3 for number, prose in _in_tables(body) if prose.kind and _RULE.fullmatch(body[number - 2])), None
    )


def _only_names_a_kind(part: Section, prose: Prose, body: list[str]) -> bool:
    """A heading such as "Relabel edits" groups entries, and is none itself."""
    has_entries = any(_OPENING.match(item[1]) for line in body if (item := _LIST_ITEM.match(line)))
    is_group = has_entries or not "".join(body).strip() or any("|" in line and "kind" in line.lower() for line in body)
    return is_group and not _NUMBERED.match(part.title) and "`" not in prose.anchor


def _prose(opening: str, body: list[str]) -> Prose:
    match = _OPENING.match(opening)
    fields = {"kind": [match["kind"] if match else ""], "anchor": [match["rest"] if match else opening], "decision": []}
    current = "decision"
    for line in body:
        if field := _FIELD.match(line):
            current = field[1].lower().rstrip("s")
            keeps_heading = current == "anchor" and "`" not in field[2] and "`" in fields["anchor"][0]
            fields[current] = fields["anchor"] if keeps_heading else [field[2]]
            continue
        if not line.startswith((" ", "\t")) or current in ("kind", "anchor"):
            current = "decision"
        fields[current].append(line)
    kind = _OPENING.match(fields.pop("kind")[0].strip())
    return Prose(_kind(kind), **{key: "\n".join(lines).strip() for key, lines in fields.items()})


def _kind(match: re.Match[str] | None) -> str:
    return re.sub("[_ ]", "-", match["kind"].lower()) if match else ""


def _in_tables(lines: list[str]) -> Iterator[tuple[int, Prose]]:
    header: list[str] = []
    for number, line in enumerate(lines, 1):
        if "|" not in line:
            header = []
        elif not header:
            names = [cell.strip("*_` ").lower() for cell in _cells(line)]
            is_header = number < len(lines) and _RULE.fullmatch(lines[number]) and "kind" in map(_column, names)
            header = [_column(name) for name in names] if is_header else []
        elif not _RULE.fullmatch(line):
            yield number, _row(header, _cells(line))


def _column(name: str) -> str:
    for column, words in (("kind", "kind|type|edit$"), ("anchor", "anchor|target"), ("intent", "intent|why|rationale")):
        if re.match(f"(?:edit )?(?:{words})", name):
            return column
    return "acceptance" if name.startswith("acceptance") else "" if name in ("#", "n", "no.", "id") else "decision"


def _cells(line: str) -> list[str]:
    """Real tables leave the pipes in a parameter's name unescaped, so a code span is never split."""
    inner = line.strip().removeprefix("|")
    inner = inner if inner.endswith("\\|") else inner.removesuffix("|")
    ends = [-1, *(match.start() for match in _PIPES.finditer(inner) if match[1]), len(inner)]
    return [inner[start + 1 : end].strip().replace("\\|", "|") for start, end in pairwise(ends)]


def _row(header: list[str], cells: list[str]) -> Prose:
    if (spare := len(cells) - len(header)) > 0:  # a bare pipe in the prose
        at = header.index("decision") if "decision" in header else len(header) - 1
        cells[at : at + spare + 1] = ["|".join(cells[at : at + spare + 1])]
    fields = dict.fromkeys(("kind", "anchor", "decision", "intent", "acceptance"), "")
    for column, cell in zip(header, cells, strict=False):
        if column:
            fields[column] = f"{fields[column]} {cell}".strip()
    written = fields.pop("kind")
    kind = _kind(_OPENING.match(written))
    return Prose(kind, **(fields if kind else fields | {"decision": f"{written}: {fields['decision']}"}))


def _in_lists(lines: list[str]) -> Iterator[tuple[int, Prose]]:
    for number, line in enumerate(lines, 1):
        item = _LIST_ITEM.match(line)
        opening = item and _OPENING.match(item[1])
        # "- Relabel nothing else" is a sentence. An entry marks or hyphenates its kind, or cites a name.
        if item and opening and ("`" in item[1] or "-" in opening["kind"] or item[1][0] in "*_["):
            end = number
            while end < len(lines) and lines[end].startswith((" ", "\t")):
                end += 1
            anchor, *decision = re.split(r"(?<=[`)])\s*(?:[:.\u2013\u2014]|-)\s", item[1], maxsplit=1)
            yield number, _prose(anchor, [*decision, *(text.strip() for text in lines[number:end])])
