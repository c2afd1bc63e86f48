"""A review's sections and checklist, and the files that it was made from."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from gxsmith.audit.claims import pattern
from gxsmith.audit.page import MarkdownPage, PageBlock
from gxsmith.audit.review.items import Matching
from gxsmith.audit.review.statuses import Row, row_of
from gxsmith.audit.run import RunFolder
from gxsmith.document import Document, load
from gxsmith.document.files import read_plain
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.pr_context import RequestContext, load_pr_context

__all__ = ["CONTEXT_FILES", "WrittenReview"]

CONTEXT_FILES = (names.REQUIREMENTS_LEDGER, names.COMPARISON_NOTES)
SECTIONS = {
    "required": pattern(r"(?<!not )\brequired\b|must.fix|(?<!non-)(?<!non )\bblock(?:ing|ers?)\b|mandatory|\bmust\b"),
    "optional": pattern(r"optional|suggest|nice.to.have|non.?blocking|improvement"),
    "unavailable": pattern(
        r"unavailable|(?:missing|absent|lacking) evidence|evidence (?:gaps?|not|missing|that)|not "
        r"(?:be )?verif|unverifi"
    ),
    "context": pattern(r"foundry(?: \w+)? context|foundry provenance"),
    "recommendation": pattern(r"^\W*(?:\d+\W+)?(?:overall |final |advisory )*(?:recommendation|verdict)\b"),
}
_RESULT = pattern(
    r"\W*(?:structural |workflow |planemo )?(?:validation|tests?|planemo)(?: status| result| run)?\W*(?:$|\()"
)
_CHECKLIST = pattern("checklist")
_FEW_ROWS = 9
"""A list of no more rows than this is not taken for the checklist."""
_MOST_OF_CHECKLIST = 26
"""If more items than this match outside the review's other sections, only those rows are the checklist."""


class WrittenReview:
    """One review in its run folder."""

    def __init__(self, run: RunFolder, page: MarkdownPage) -> None:
        self.run, self.page = run, page
        rows = {block: row for block in page.blocks if (row := row_of(block)) and not _RESULT.match(row.title)}
        rows = {
            block: row
            for block, row in rows.items()
            if not any(above in rows for above in block.above[:1] if above.kind == "item")
        }
        self.titles = {block: kinds for block in page.blocks if block not in rows and (kinds := _kinds(block, rows))}
        """The headings of the verdict's sections, with what each is about."""
        listed = [
            row
            for block, row in rows.items()
            if any(_CHECKLIST.search(each.text) for each in block.above if each.level != 1)
        ]
        is_aside = {block: self.section_of(block) - {"unavailable"} for block in rows}
        possible = list(listed) if len(listed) > _FEW_ROWS else list(rows.values())
        candidates = [row for row in possible if not is_aside[row.block]]
        inside = [row for row in candidates if not self.section_of(row.block)]
        self.matching = Matching(inside if len(Matching(inside).rows) > _MOST_OF_CHECKLIST else candidates)

    @property
    def rows(self) -> dict[int, Row]:
        """The entry of each item that has one."""
        return self.matching.rows

    @cached_property
    def outside_checklist(self) -> list[PageBlock]:
        """Every block that is no part of an item's entry."""
        inside = {block for row in self.rows.values() for block in row.block.walk()}
        return [block for block in self.page.blocks if block not in inside]

    def section_of(self, block: PageBlock) -> set[str]:
        """The kinds of the nearest of the verdict's sections that a block is in."""
        return next((self.titles[each] for each in (block, *block.above) if each in self.titles), set())

    def under(self, *kinds: str) -> list[PageBlock]:
        """The entries of some sections."""
        blocks = (block for block in self.page.blocks if block.kind != "heading")
        return [block for block in blocks if self.section_of(block).intersection(kinds)]

    def document(self, name: str) -> Document | None:
        """One of the inputs, or None when it is absent or unreadable."""
        try:
            return load(path) if (path := self.run.find(name)) else None
        except GxsmithError:
            return None

    def field(self, name: str, *route: Any) -> Any:
        """A value in one of the inputs."""
        document = self.document(name)
        return document.get(route) if document else None

    @cached_property
    def result_words(self) -> set[str]:
        """The words of the two result files, in lower case."""
        documents = [self.document(name) for name in (names.VALIDATION_RESULT, names.TEST_RESULT)]
        return set(re.findall(r"[^\W\d_]+", " ".join(str(each.data) for each in documents if each).lower()))

    @cached_property
    def supplied_text(self) -> str:
        """The text of the folder's workflow, test, summary and result files, in lower case."""
        paths = [path for path in self.run.folder.iterdir() if path.suffix in (".json", ".yml", ".yaml", ".ga")]
        return " ".join(read_plain(path) for path in paths if path.is_file()).lower()

    @cached_property
    def request(self) -> RequestContext:
        """The pull request's context, which is empty when none was supplied."""
        try:
            return load_pr_context(self.run.folder / names.PR_CONTEXT)
        except GxsmithError:
            return RequestContext()

    def has(self, *patterns: str) -> bool:
        """Whether the text of some such file was at hand: in the folder, or in the pull request's context."""
        request = self.request
        supplied = [*(request.base_branch_files or ()), *(f.path for f in request.changed_files or () if f.local_copy)]
        paths = [*self.run.folder.iterdir(), *map(Path, supplied)]
        return any(Path(path.name.lower()).match(each) for path in paths for each in patterns)


def _kinds(block: PageBlock, rows: dict[PageBlock, Row]) -> set[str]:
    """A section opens with a heading, or with a label such as "Required fixes: none"."""
    label, colon, _ = block.text.partition(":")
    is_label = block.kind in ("paragraph", "item") and (colon or block.children) and len(label.split()) <= 4
    if (block.level == 1 and block.at.line == 1) or not (block.kind == "heading" or is_label):
        return set()
    if is_label and any(above in rows or _is_section(above) for above in block.above[:1]):
        return set()
    return {kind for kind, words in SECTIONS.items() if words.search(label if is_label else block.text)}


def _is_section(block: PageBlock) -> bool:
    kinds = [kind for kind, words in SECTIONS.items() if words.search(block.text[:60])]
    return block.level != 1 and bool(kinds) and kinds != ["recommendation"]
