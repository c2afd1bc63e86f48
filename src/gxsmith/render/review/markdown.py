"""``galaxy-workflow-review.md``, to paste into a pull request: the answer first, and the rest folded away."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from gxsmith.document.markdown import code, escape
from gxsmith.phrases import counted
from gxsmith.render.review.entries import Entries, Limits, bullets, folded
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Review

__all__ = ["COMMENT_SIZE", "fits", "review_markdown"]

COMMENT_SIZE = 65_000
"""GitHub takes 65,536 characters. This is in bytes, and leaves room for a line or two more."""

_SHORTER_AND_SHORTER = (
    Limits(),
    Limits(text=1000),
    Limits(others=30, text=1000),
    Limits(others=10, text=500),
    Limits(others=3, text=300),
    Limits(required=30, others=3, text=300),
    Limits(required=10, others=2, text=200),
    Limits(required=4, others=1, text=100),
    Limits(required=2, others=1, text=40),
)
_VERDICTS = ("approve", "request changes", "needs discussion")
_EVIDENCE_IN_A_ROW = 3
_EVIDENCE_OF_UNVERIFIED = 20
_OPEN_CHANGES = 8
"""How many changes in meaning are not folded away."""


def review_markdown(review: Review, size: int = COMMENT_SIZE) -> str:
    """The whole document. One that would be larger than ``size`` gets shorter lists, with required fixes cut last."""
    for limits in _SHORTER_AND_SHORTER:
        text = _Page(review, limits).text()
        if fits(text, size):
            break
    return text


def fits(text: str, size: int = COMMENT_SIZE) -> bool:
    """Whether a text has at most so many bytes."""
    return len(text.encode(errors="backslashreplace")) <= size


def _without_recommendation_words(text: str) -> str:
    """The text with an invisible joiner inside any of a recommendation's words that the submission has."""
    lower = text.lower()
    if not any(verdict in lower for verdict in _VERDICTS):
        return text
    return re.sub("|".join(_VERDICTS), lambda words: f"{words[0][:3]}\u2060{words[0][3:]}", text, flags=re.IGNORECASE)


class _Page:
    def __init__(self, review: Review, limits: Limits) -> None:
        self._review, self._entries = review, Entries(review.descriptor, limits)

    def text(self) -> str:
        """Scripts search the document for the recommendation's words, so only one line has them."""
        review, clipped = self._review, self._entries.clipped
        title = f"# Review of {escape(clipped(review.name or os.path.basename(review.descriptor)))}"  # noqa: PTH119
        reason = f"Why: {escape(clipped(review.reason))}. This is advice for a person to weigh.\n"
        body = "\n".join([reason, *self._to_read(), *self._folded_away()])
        recommendation = f"Advisory recommendation: **{review.recommendation}**"
        return f"{_without_recommendation_words(title)}\n\n{recommendation}\n\n{_without_recommendation_words(body)}"

    def _to_read(self) -> Iterator[str]:
        review, entries = self._review, self._entries
        yield from _section("## Required fixes", entries.causes(review.required_fixes, entries.limits.required))
        if review.questions:
            yield from _section("## For the reviewer", entries.within_limit([*map(entries.evidence, review.questions)]))
        if review.diff is None:
            return
        changes = entries.changes(review.diff.changes)
        if review.diff.presentation:
            apart = ", ".join(f"{name} ({number})" for name, number in review.diff.presentation.items())
            changes.append(f"Presentation only: {escape(apart)}")
        yield from _section(f"## Changes since {self._code(review.origin.base or '')}", changes[:_OPEN_CHANGES])
        if rest := changes[_OPEN_CHANGES:]:
            yield from folded(counted(len(rest), "more change"), bullets(rest))

    def _folded_away(self) -> Iterator[str]:
        review, entries = self._review, self._entries
        improvements = entries.causes(review.improvements, entries.limits.others)
        yield from _folded_section("Optional improvements", len(review.improvements), improvements)
        if review.older_findings:
            yield from _fold(f"Older findings ({len(review.older_findings)})", self._older())
        if review.waived:
            waived = [
                f"{entries.finding(one.finding)}\n  - Reason, from {entries.at(one.at)}: "
                + escape(entries.clipped(one.reason))
                for one in review.waived
            ]
            yield from _folded_section("Waived by the submission", len(waived), entries.within_limit(waived))
        unverified = [
            f"Item {item.item}, {escape(item.title)}: {entries.some(item.evidence, _EVIDENCE_OF_UNVERIFIED)}"
            for item in review.unverified
        ]
        missing = [entries.evidence(one) for one in review.missing if one not in review.questions]
        unavailable = unverified + entries.within_limit(missing)
        yield from _folded_section("Unavailable evidence", len(unverified) + len(missing), unavailable)
        yield from _fold("Checklist", self._checklist())
        if review.foundry:
            yield from _fold("Foundry context", self._foundry())
        yield from _fold("Provenance", [*self._provenance(), *self._results()])

    def _older(self) -> Iterator[str]:
        yield "## Older findings\n\nThese were there before the change, and do not count.\n"
        for severity in ("required", "optional"):
            if findings := [finding for finding in self._review.older_findings if finding.severity == severity]:
                entries = self._entries.causes(findings, self._entries.limits.others)
                yield from _section(f"### {severity.capitalize()} in a new workflow", entries)

    def _checklist(self) -> Iterator[str]:
        yield "## Checklist\n\n| # | Item | Status | Evidence |\n|---|---|---|---|"
        for item in self._review.items:
            status = f"**{item.status}**" if item.status == "needs attention" else item.status
            evidence = self._entries.some(item.evidence, _EVIDENCE_IN_A_ROW)
            evidence = evidence.replace("\\|", "|").replace("|", "\\|")  # a bare pipe would end the cell
            yield f"| {item.item} | {item.group}: {escape(item.title)} | {status} | {evidence} |"

    def _foundry(self) -> Iterator[str]:
        yield "## Foundry context\n\nThis adds to the review. It changes no status and no finding.\n"
        for topic, evidence in self._review.foundry.items():
            yield from _section(f"### {topic}", self._entries.within_limit([*map(self._entries.evidence, evidence)]))

    def _provenance(self) -> Iterator[str]:
        review, origin, policy = self._review, self._review.origin, self._review.policy
        entries, text = self._entries, self._entries.text
        title = f", {escape(entries.clipped(origin.title))}" if origin.title else ""
        role = "Primary descriptor" if review.is_primary else "Reviewed file"
        facts = {
            "Repository": self._code(origin.repository) if origin.repository else "not known",
            "Pull request": f"{origin.pull_request}{title}" if origin.pull_request else "none supplied",
            "Head SHA": self._code(origin.head)
            if origin.head
            else "none supplied; the files were read as they are on disk",
            "Compared with": origin.base and self._code(origin.base),
            "Workflow folder": review.descriptor and self._code(origin.folder),
            "Profile": f"{POLICY.profiles[review.profile].title} ({text(review.profile_reason)})",
            role: review.descriptor and f"{self._code(review.descriptor)} ({text(review.descriptor_reason)})",
            "Policy": f"{code(policy.resource)}, restated from {code(policy.path)} of {code(policy.repository)} "
            f"at commit {code(policy.commit)}, sha256 {code(policy.sha256)}",
        }
        yield "## Provenance\n"
        yield from (f"- **{name}:** {value}" for name, value in facts.items() if value)
        yield ""
        yield from (f"{note}\n" for note in entries.within_limit([*map(entries.evidence, review.notes)]))
        yield "gxsmith has changed no file of the submission.\n"

    def _results(self) -> Iterator[str]:
        yield "## Validation and tests\n"
        for name, outcome in (("Validation", self._review.validation), ("Tests", self._review.tests)):
            yield f"- **{name}:** {self._code(outcome.status)}"
            evidence = self._entries.within_limit([*map(self._entries.evidence, outcome.evidence)])
            yield from (f"  - {one}" for one in evidence)

    def _code(self, text: str) -> str:
        return code(self._entries.clipped(text))


def _section(heading: str, entries: Sequence[str]) -> list[str]:
    return [f"{heading}\n", *(bullets(entries) or ["None."]), ""]


def _fold(summary: str, lines: Iterable[str]) -> Iterator[str]:
    return folded(summary, ["\n".join(lines).rstrip("\n")])


def _folded_section(title: str, count: int, entries: Sequence[str]) -> Iterator[str]:
    """The heading is inside too, for readers that know Markdown and no HTML."""
    return _fold(f"{title} ({count})", _section(f"## {title}", entries))
