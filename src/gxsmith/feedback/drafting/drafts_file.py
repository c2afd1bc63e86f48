"""Write ``foundry-issue-drafts.md``, and read it back after someone may have edited it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from gxsmith.document.files import read_plain, read_text
from gxsmith.document.markdown import cell, code, fence
from gxsmith.errors import GxsmithError, Location
from gxsmith.feedback.drafting.drafts import DraftEntry, IssueDraft
from gxsmith.feedback.drafting.rescreening import screening_note
from gxsmith.feedback.locators import REPOSITORY
from gxsmith.feedback.outbound import defused
from gxsmith.patterns import lazy_regex

__all__ = ["drafts_text", "edits_to_keep", "read_drafts"]

_TITLE = "# Foundry issue drafts"
_HEADING = lazy_regex(r"Draft (\d+)\b")  # Draft 2: issue-draft
_FACT = lazy_regex(r"(\w+): *(.*)")  # Title: ...
_FENCE_LINES = 2
"""The opening and the closing line. The parser lets the end of the file close a fence too."""
_TARGET = lazy_regex(rf"(?:new issue in|comment on issue (\d+) of) {REPOSITORY}")
_ENTRY = lazy_regex(r"(.*) \(key ([0-9a-f]{10}), fingerprint ([0-9a-f]{12})\)")
_AGAIN = "undo the edit, or make the file again with gxsmith feedback report"


def drafts_text(drafts: Sequence[IssueDraft]) -> str:
    """The whole file: an index, then a section for each draft."""
    if not drafts:
        return _with_checksum(f"{_TITLE}\n\nThere is nothing to post. The run review gives the reasons.")
    index = ["| Draft | Target | Title |", "|---|---|---|"]
    index += [f"| {draft.number} | {_target(draft)} | {cell(draft.title)} |" for draft in drafts]
    note = (
        "Nothing here has been posted. You may edit a title or a body, or delete a draft. "
        "`gxsmith feedback post` fills in your name, screens each draft again and asks you to confirm it."
    )
    return _with_checksum("\n\n".join([_TITLE, note, "\n".join(index), *map(_section, drafts)]))


def edits_to_keep(path: Path) -> dict[Path, str]:
    """A free name for the file's present text, if that is not as a report left it."""
    if not path.is_file() or (text := read_plain(path)) == _with_checksum(text.rpartition("\n\n")[0]):
        return {}
    names = (path.with_name(f"{path.stem}.edited-{number}.md") for number in count(1))
    return {next(name for name in names if not name.exists()): read_text(path)}


def _with_checksum(text: str) -> str:
    return f"{text}\n\n<!-- as written: {hashlib.sha256(text.encode(errors='backslashreplace')).hexdigest()[:8]} -->\n"


def _target(draft: IssueDraft) -> str:
    return f"comment on issue {draft.comment_on} of {REPOSITORY}" if draft.comment_on else f"new issue in {REPOSITORY}"


def _section(draft: IssueDraft) -> str:
    facts = [f"- Target: {_target(draft)}", f"- Title: {code(draft.title)}"]
    for entry in draft.entries:
        facts.append(f"- Entry: {code(defused(entry.id))} (key {entry.key}, fingerprint {entry.fingerprint})")
    kind = "comment-draft" if draft.comment_on else "issue-draft"
    note = screening_note(draft.title, draft.body, *(entry.id for entry in draft.entries))
    return "\n\n".join([f"## Draft {draft.number}: {kind}", "\n".join(facts), fence(draft.body, "markdown"), note])


def read_drafts(path: Path) -> list[IssueDraft]:
    """The drafts that a file holds now."""
    text = read_plain(path)
    sections: list[tuple[Location, int, list[tuple[str, str]]]] = []
    for number, name, value in _items(text, str(path)):
        if name == "Draft":
            sections.append((Location(str(path), number), int(value), []))
        elif sections:
            sections[-1][2].append((name, value))
    if not sections and not text.lstrip().startswith(f"{_TITLE}\n\nThere is nothing"):
        raise GxsmithError("the file holds no draft", Location(str(path)), "give the file that feedback report wrote")
    return [_draft(*section) for section in sections]


def _items(text: str, file: str) -> Iterator[tuple[int, str, str]]:
    """Each heading, fact and body as (line, name, value). What stands inside a body is never taken for the others."""
    from markdown_it import MarkdownIt  # slow to import, and a report reads no drafts

    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "fence":
            body = token.content.removesuffix("\n")
            body_lines = body.count("\n") + 1 if token.content else 0
            if end - start - body_lines < _FENCE_LINES:
                raise GxsmithError("this fence is never closed", Location(file, start + 1), _AGAIN)
            yield start + 1, "body", body
        elif token.type == "heading_open" and token.tag == "h2":
            if heading := _HEADING.match(tokens[index + 1].content):
                yield start + 1, "Draft", heading[1]
        elif token.type == "list_item_open" and tokens[index + 1].type == "paragraph_open":
            lines = tokens[index + 2].content.split("\n")  # an editor may have wrapped it
            if fact := _FACT.fullmatch(" ".join(line.strip() for line in lines)):
                yield start + 1, fact[1].lower(), fact[2]


def _draft(at: Location, number: int, items: list[tuple[str, str]]) -> IssueDraft:
    def one(wanted: str) -> str:
        values = [value for name, value in items if name == wanted]
        if len(values) != 1 or not values[0].strip():
            raise GxsmithError(f"draft {number} needs exactly one {wanted}", at, _AGAIN)
        return values[0]

    target = _TARGET.fullmatch(one("target"))
    if not target:
        raise GxsmithError(f"draft {number} must be a new issue in {REPOSITORY}, or a comment there", at, _AGAIN)
    listed = [_ENTRY.fullmatch(value) for name, value in items if name == "entry"]
    entries = tuple(DraftEntry(_without_backticks(entry[1]), entry[2], entry[3]) for entry in listed if entry)
    if not entries or len(entries) < len(listed):
        raise GxsmithError(f"the list of entries of draft {number} is damaged", at, _AGAIN)
    return IssueDraft(
        number, _without_backticks(one("title")), one("body"), entries, int(target[1]) if target[1] else None
    )


def _without_backticks(text: str) -> str:
    span = re.fullmatch(r"(`++)(.*[^`])\1", text)
    return (span[2] if span else text).strip()
