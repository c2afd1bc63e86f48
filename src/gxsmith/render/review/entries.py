"""The entries of a review's lists in Markdown: findings, evidence and changes, as short as they have to be."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from gxsmith.document.markdown import code, escape
from gxsmith.errors import Location
from gxsmith.patterns import lazy_regex
from gxsmith.review.record import Cause, Difference, Evidence, ReviewFinding, by_cause

__all__ = ["Entries", "Limits", "bullets", "folded"]

_QUOTED = lazy_regex(r'"(?<![^ (]")([^"\n]+)"(?![^ .,;:)?])')
"""A quotation that stands apart, as in ``the output "a_b" has``, so that no two code spans touch."""
_OPEN_FINDINGS = 3
"""How many findings of one cause are not folded away."""
_NAMED_PARTS = 3
"""How many steps are named for a change that several of them share."""
_TOOL_CHANGES = ("tool-version", "replace-tool")
_INTERFACE_CHANGES = ("add-input", "remove-input", "remove-output", "relabel")


class Limits(Struct, frozen=True):
    """How many entries a list may have, and how many characters a text. None is no limit."""

    required: int | None = None
    others: int | None = None
    text: int | None = None


class Entries:
    """Writes the entries for one review. Paths start at the workflow's folder."""

    def __init__(self, descriptor: str, limits: Limits) -> None:
        folder = os.path.dirname(descriptor)  # noqa: PTH120
        self._prefix, self.limits = folder and folder + os.sep, limits

    def clipped(self, text: str) -> str:
        """A text within the limit."""
        most = self.limits.text
        return text if most is None or len(text) <= most else f"{text[:most]}…"

    def text(self, text: str) -> str:
        """A sentence whose quoted parts are code spans, so that a label reads in the source as it is written."""
        return _with_code_spans(self.clipped(text))

    def at(self, at: Location) -> str:
        """A file and line."""
        return code(self.clipped(str(at).removeprefix(self._prefix)))

    def evidence(self, evidence: Evidence) -> str:
        """A statement with its place."""
        return f"{self.text(evidence.text)} ({self.at(evidence.at)})" if evidence.at else self.text(evidence.text)

    def some(self, evidence: Sequence[Evidence], most: int) -> str:
        """The first few statements, on one line."""
        most = min(most, self.limits.others or most)
        more = [f"and {len(evidence) - most} more"] if len(evidence) > most else []
        return "; ".join([*map(self.evidence, evidence[:most]), *more])

    def finding(self, finding: ReviewFinding) -> str:
        """A finding that stands alone."""
        return f"{self._fault(finding)} ({self._tags(finding)}).{self._remedy(finding)}"

    def causes(self, findings: Sequence[ReviewFinding], most: int | None) -> list[str]:
        """One entry for each cause, with at most ``most`` causes, and as many findings under each."""
        causes = by_cause(findings)
        entries = [self._cause(cause, most) for cause in causes[:most]]
        return entries + _left_out(sum(len(cause.findings) for cause in causes[len(entries) :]))

    def changes(self, changes: Sequence[Difference]) -> list[str]:
        """The weightiest come first. What happens alike to several steps is one entry."""
        alike: dict[tuple[bool, str], list[Difference]] = {}
        for change in _weightiest_first(changes):
            alike.setdefault((change.behaviour, change.message), []).append(change)
        return self.within_limit([self._change(group) for group in alike.values()])

    def within_limit(self, entries: list[str]) -> list[str]:
        """A list of anything but required fixes."""
        kept = entries[: self.limits.others]
        return kept + _left_out(len(entries) - len(kept))

    def _change(self, group: list[Difference]) -> str:
        first = group[0]
        subjects = ", ".join(self.text(change.subject) for change in group[:_NAMED_PARTS])
        if others := group[_NAMED_PARTS:]:
            subjects += f" and {len(others)} more"
        remark = "" if first.behaviour else " (no change in behaviour)"
        return f"{self.at(Location(first.file, first.line))}: {subjects}: {self.text(first.message)}{remark}"

    def _cause(self, cause: Cause, most: int | None) -> str:
        first = cause.findings[0]
        if len(cause.findings) == 1:
            return self.finding(first)
        is_one_remedy = len({(one.hint, one.fix) for one in cause.findings}) == 1
        places = [
            f"{self._fault(one)}." + ("" if is_one_remedy else self._remedy(one)) for one in cause.findings[:most]
        ]
        places += _left_out(len(cause.findings) - len(places))
        lines = bullets(places)
        if len(places) > _OPEN_FINDINGS + 1:  # a fold takes a line too
            fold = folded(f"{len(cause.findings) - _OPEN_FINDINGS} more", lines[_OPEN_FINDINGS:])
            lines = [*lines[:_OPEN_FINDINGS], "", *fold]
        title = f"Not met in {len(cause.findings)} places: **{self.text(cause.title)}** ({self._tags(first)})."
        remedy = self._remedy(first) if is_one_remedy else ""
        return "\n".join([title + remedy, *(f"  {line}" if line else "" for line in lines)])

    def _fault(self, finding: ReviewFinding) -> str:
        age = " (it was there before)" if finding.new is False and finding.counts else ""
        return f"{self.at(finding.location)}: {self.text(finding.message)}{age}"

    def _tags(self, finding: ReviewFinding) -> str:
        return (f"item {finding.item}, " if finding.item else "") + code(self.clipped(finding.check))

    def _remedy(self, finding: ReviewFinding) -> str:
        remedy = ""
        if finding.hint:
            stop = "" if finding.hint.endswith(("?", ".")) else "."
            remedy = f" Hint: {self.text(finding.hint.replace('`', chr(34)))}{stop}"
        return f"{remedy} Fixable with {code(finding.fix_command)}." if finding.fix_command else remedy


def bullets(entries: Sequence[str]) -> list[str]:
    """The lines of a list."""
    return [f"- {entry}" for entry in entries]


def folded(summary: str, lines: Sequence[str]) -> Iterator[str]:
    """Lines that GitHub shows on a click. ``summary`` is HTML, so it never holds a submission's text."""
    yield from (f"<details><summary>{summary}</summary>", "", *lines, "", "</details>", "")


def _weightiest_first(changes: Sequence[Difference]) -> list[Difference]:
    """Inputs and outputs, then what changes behaviour. Each step gets one line before any step gets a second."""
    leading: dict[str, Difference] = {}
    for change in sorted(changes, key=lambda change: change.kind not in _TOOL_CHANGES):
        if change.behaviour:
            leading.setdefault(change.subject, change)

    def rank(change: Difference) -> int:
        if change.kind in _INTERFACE_CHANGES and change.subject.startswith(("input", "output")):
            return 0
        if change.behaviour:
            return 1 if leading[change.subject] is change else 2
        return 3

    return sorted(changes, key=rank)


def _left_out(count: int) -> list[str]:
    return [f"{count} more, which do not fit here. `--format json` lists them all."] if count else []


@lru_cache(maxsize=4096)
def _with_code_spans(text: str) -> str:
    parts = _QUOTED.split(text)
    parts[::2] = map(_keeping_edges, parts[::2])
    parts[1::2] = map(code, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=4096)
def _keeping_edges(text: str) -> str:
    """``escape`` strips a text, and here its outer spaces part it from the code spans beside it."""
    if not text.strip():
        return text[:1].replace("\n", " ")
    before = " " if text.startswith(" ") else ""
    after = " " if text.endswith(" ") else ""
    return before + escape(text) + after
