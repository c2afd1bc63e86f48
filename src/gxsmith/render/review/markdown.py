"""``galaxy-workflow-review.md``, with its parts in the Foundry's order."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gxsmith.document.markdown import code, escape
from gxsmith.errors import Location
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Evidence, Review, ReviewFinding

__all__ = ["review_markdown"]

_VERDICT_WORDS = re.compile("approve|request changes|needs discussion")
_QUOTED = re.compile(r'(?<![^ (])"([^"\n]+)"(?![^ .,;:)?])')  # set apart, so that no two code spans touch
_SHOWN = 3


def review_markdown(review: Review) -> str:
    """The whole document. Scripts search it for the recommendation's words, so only one line has them."""
    body = _without_recommendation_words("\n".join(_Page(review).lines()))
    return (
        f"{body}\n## Recommendation\n\n"
        f"Advisory recommendation: **{review.recommendation}**\n\n"
        f"Why: {_without_recommendation_words(escape(review.reason))}. This is advice for a person to weigh. "
        "gxsmith has changed no file of the submission, and has done nothing on GitHub.\n"
    )


def _without_recommendation_words(text: str) -> str:
    """The text with an invisible joiner inside any of a recommendation's words that the submission has."""
    if not _VERDICT_WORDS.search(text.lower()):
        return text
    return re.sub(
        _VERDICT_WORDS.pattern, lambda words: f"{words[0][:3]}\u2060{words[0][3:]}", text, flags=re.IGNORECASE
    )


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    """A sentence whose quoted parts are code spans, so that a label reads in the source as it is written."""
    parts = _QUOTED.split(text)
    return "".join(code(part) if index % 2 else _keeping_edges(part) for index, part in enumerate(parts))


@lru_cache(maxsize=4096)
def _keeping_edges(text: str) -> str:
    return _escape_keeping_spaces(text) if text.strip() else text[:1].replace("\n", " ")


class _Page:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._folder = os.path.dirname(review.descriptor)  # noqa: PTH120

    def lines(self) -> Iterator[str]:
        review = self._review
        yield from self._header()
        yield from self._results()
        yield from self._changes()
        yield from self._checklist()
        if review.foundry:
            yield "## Foundry context\n\nThis adds to the review. It changes no status and no finding.\n"
            for topic, entries in review.foundry.items():
                yield from _section(f"### {topic}", [self._evidence(entry) for entry in entries])
        yield from _section("## Required fixes", [self._finding(one) for one in review.findings_of("required")])
        yield from _section("## Optional improvements", list(self._optional()))
        if review.waived:
            waived = [
                f"{self._finding(one.finding)}\n  - Reason, from {self._at(one.at)}: {escape(one.reason)}"
                for one in review.waived
            ]
            yield from _section("## Waived by the submission", waived)
        unverified = [
            f"Item {item.item}, {escape(item.title)}: {self._some(item.evidence, 20)}" for item in review.unverified
        ]
        yield from _section("## Unavailable evidence", unverified + [self._evidence(one) for one in review.missing])

    def _header(self) -> Iterator[str]:
        review, origin, policy = self._review, self._review.origin, self._review.policy
        request = origin.pull_request and f"{origin.pull_request}{f', {escape(origin.title)}' if origin.title else ''}"
        role = "Primary descriptor" if review.is_primary else "Reviewed file"
        facts = {
            "Repository": code(origin.repository) if origin.repository else "not known",
            "Pull request": request or "none supplied",
            "Head SHA": code(origin.head) if origin.head else "none supplied; the files were read as they are on disk",
            "Compared with": origin.base and code(origin.base),
            "Workflow folder": review.descriptor and code(origin.folder),
            "Profile": f"{POLICY.profiles[review.profile].title} ({_text(review.profile_reason)})",
            role: review.descriptor and f"{code(review.descriptor)} ({_text(review.descriptor_reason)})",
            "Policy": f"{code(policy.resource)}, restated from {code(policy.path)} of {code(policy.repository)} "
            f"at commit {code(policy.commit)}, sha256 {code(policy.sha256)}",
        }
        yield f"# Review of {escape(review.name or os.path.basename(review.descriptor))}\n"  # noqa: PTH119
        yield from (f"- **{name}:** {value}" for name, value in facts.items() if value)
        yield ""
        yield from (f"{self._evidence(note)}\n" for note in review.notes)

    def _results(self) -> Iterator[str]:
        yield "## Validation and tests\n"
        for name, outcome in (("Validation", self._review.validation), ("Tests", self._review.tests)):
            yield f"- **{name}:** {code(outcome.status)}"
            yield from (f"  - {self._evidence(evidence)}" for evidence in outcome.evidence)
        yield ""

    def _changes(self) -> Iterator[str]:
        if (diff := self._review.diff) is None:
            return
        entries = [
            f"{self._at(Location(one.file, one.line))}: {_text(one.subject)}: {_text(one.message)}"
            + ("" if one.behaviour else " (no change in behaviour)")
            for one in diff.changes
        ]
        if diff.presentation:
            apart = ", ".join(f"{name} ({number})" for name, number in diff.presentation.items())
            entries.append(f"Presentation only: {escape(apart)}")
        yield from _section(f"## Changes since {code(self._review.origin.base or '')}", entries)

    def _checklist(self) -> Iterator[str]:
        yield "## Checklist\n\n| # | Item | Status | Evidence |\n|---|---|---|---|"
        for item in self._review.items:
            status = f"**{item.status}**" if item.status == "needs attention" else item.status
            evidence = re.sub(r"(?<!\\)\|", r"\\|", self._some(item.evidence, _SHOWN))
            yield f"| {item.item} | {item.group}: {escape(item.title)} | {status} | {evidence} |"
        yield ""

    def _optional(self) -> Iterator[str]:
        """One of validation's warnings can come hundreds of times. Its first few stand for the rest."""
        by_check: dict[str, list[ReviewFinding]] = {}
        for finding in self._review.findings_of("optional"):
            if finding.item:
                yield self._finding(finding)
            else:
                by_check.setdefault(finding.check, []).append(finding)
        for check, findings in by_check.items():
            yield from map(self._finding, findings[:_SHOWN])
            if rest := findings[_SHOWN:]:
                places = ", ".join(dict.fromkeys(self._at(finding.location) for finding in rest))
                yield f"{len(rest)} more from {code(check)}, which `--format text` lists: {places}"

    def _some(self, evidence: Sequence[Evidence], most: int) -> str:
        more = [f"and {len(evidence) - most} more"] if len(evidence) > most else []
        return "; ".join([*map(self._evidence, evidence[:most]), *more])

    def _evidence(self, evidence: Evidence) -> str:
        return f"{_text(evidence.text)} ({self._at(evidence.at)})" if evidence.at else _text(evidence.text)

    def _finding(self, finding: ReviewFinding) -> str:
        tag = f"item {finding.item}, " if finding.item else ""
        stop = "" if finding.hint and finding.hint.endswith(("?", ".")) else "."
        hint = f" Hint: {_text(finding.hint.replace('`', chr(34)))}{stop}" if finding.hint else ""
        hint += f" Fixable with {code(finding.fix_command)}." if finding.fix_command else ""
        return f"{self._at(finding.location)}: {_text(finding.message)} ({tag}{code(finding.check)}).{hint}"

    def _at(self, at: Location) -> str:
        """A place, by its path from the workflow's folder if it is in there."""
        return code(str(at).removeprefix(self._folder + os.sep) if self._folder else str(at))


def _section(heading: str, entries: Sequence[str]) -> Iterator[str]:
    yield f"{heading}\n"
    yield from (f"- {entry}" for entry in entries) if entries else ("None.",)
    yield ""


def _escape_keeping_spaces(text: str) -> str:
    """``escape`` strips a text, and here its outer spaces part it from the code spans beside it."""
    before = " " if text.startswith(" ") else ""
    after = " " if text.endswith(" ") else ""
    return before + escape(text) + after
