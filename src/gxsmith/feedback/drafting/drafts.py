"""Write the issue or comment for a cluster. It must make sense to someone who has not seen the run."""

import re
from collections.abc import Iterable

from msgspec import Struct

from gxsmith.document.markdown import code
from gxsmith.feedback.drafting.quoting import quotation
from gxsmith.feedback.drafting.titles import title_of
from gxsmith.feedback.drafting.workarounds import workaround_of
from gxsmith.feedback.locators import identity
from gxsmith.feedback.outbound import BODY_LIMIT, USER, framed, without_other_trackers
from gxsmith.feedback.triage import TriagedCluster
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["DraftEntry", "IssueDraft", "draft_for"]

_ROOM_FOR_A_NAME = 200
_HEADINGS = {"what": "Problem", "expected": "Proposed correction", "evidence": "Evidence"}


class DraftEntry(Struct, frozen=True):
    """An entry that a draft reports."""

    id: str
    key: str
    fingerprint: str


class IssueDraft(Struct, frozen=True):
    """A new issue, or a comment on the issue with the number ``comment_on``."""

    number: int
    title: str
    body: str
    entries: tuple[DraftEntry, ...]
    comment_on: int | None = None


def draft_for(cluster: TriagedCluster, number: int) -> IssueDraft | None:
    """The draft, or None if even a list of the cluster's entries is more than GitHub takes."""
    entries = [observation.entry for observation in cluster.observations]
    listed = tuple(DraftEntry(each.entry.id, each.key, each.fingerprint) for each in cluster.observations)
    in_full = len(entries)
    while True:
        body = framed("\n\n".join(_sections(cluster, entries, in_full)), USER, (entry.fingerprint for entry in listed))
        if len(body) <= BODY_LIMIT - _ROOM_FOR_A_NAME:
            return IssueDraft(number, title_of(entries), body, listed, cluster.issue.number if cluster.issue else None)
        if in_full == 1:
            return None
        in_full //= 2


def _sections(cluster: TriagedCluster, entries: list[FeedbackEntry], in_full: int) -> list[str]:
    """What a maintainer needs comes first, and where it was seen comes last."""
    is_outside = cluster.main.state == "exempt"
    sections = ["Another Foundry run met this too."] if cluster.issue else []
    if len(entries) > 1:
        sections.append(f"{len(entries)} entries ask for this correction. They are quoted in the order listed below.")
    for field, heading in _HEADINGS.items():
        texts = [text for entry in entries[:in_full] if (text := getattr(entry, field))]
        quotations = [quotation(without_other_trackers(text) if is_outside else text) for text in dict.fromkeys(texts)]
        sections += [f"### {heading}", *(quotations or ["Not recorded."])]
    if is_outside:
        sections += ["### What the Foundry should do meanwhile", *_meanwhile(cluster, entries)]
    sections += ["### Subject", _outside_subject(entries) if is_outside else _own_subject(cluster, entries)]
    sections += ["### Where it was seen", "\n".join(map(_origin, entries[:in_full]))]
    if rest := entries[in_full:]:
        sections.append(f"Further entries with the same correction: {_codes(entry.id for entry in rest)}")
    return sections


def _codes(values: Iterable[str]) -> str:
    return ", ".join(code(value) for value in dict.fromkeys(values) if value) or "not recorded"


def _meanwhile(cluster: TriagedCluster, entries: list[FeedbackEntry]) -> list[str]:
    found = workaround_of(cluster.observations)
    if found and found.is_advice:
        return [quotation(found.text)]
    molds = [entry.mold for entry in entries if entry.mold]
    place = _codes(molds) if molds else "the Molds that rely on this project"
    if found:
        return [f"The Foundry should describe the run's own workaround in {place}:", quotation(found.text)]
    return [f"The Foundry should warn of this problem in {place}, so that later runs expect it."]


def _own_subject(cluster: TriagedCluster, entries: list[FeedbackEntry]) -> str:
    main = cluster.main
    # Only the path in the detail is somebody's text.
    detail = re.sub(r"(?<=^it is now ).+(?=, and )", lambda path: code(path[0]), main.detail)
    facts = [
        f"- Locator: {_codes(entry.locator for entry in entries)}",
        f"- Label: {_codes(entry.label for entry in entries)}",
        f"- Kind: {_codes(entry.subject_kind for entry in entries)}",
        f"- Observed hash: {_codes(entry.subject_hash for entry in entries)}",
        f"- On main: {main.state} ({detail})",
    ]
    return "\n".join(facts)


def _outside_subject(entries: list[FeedbackEntry]) -> str:
    locator = entries[0].locator
    project = locator.partition("#")[0] if locator.startswith("package://") else identity(locator)
    project = re.sub(r"/issues\b.*", "", project)
    facts = [
        "The cause seems to lie outside the Foundry. It is reported here because Foundry runs meet it.\n",
        f"- Suspected upstream: {code(project)}",
        f"- Component: {_codes(entry.label for entry in entries)}",
    ]
    if any(entry.locator != project for entry in entries):
        facts.append(f"- Locator: {_codes(without_other_trackers(entry.locator) for entry in entries)}")
    return "\n".join(facts)


def _origin(entry: FeedbackEntry) -> str:
    seen = {"Mold": entry.mold, "path": entry.mold_path, "revision": entry.mold_revision}
    if entry.raised_by != entry.mold:
        seen["raised by"] = entry.raised_by
    if not entry.related:
        seen |= {"hash": entry.mold_hash, "Foundry commit": entry.foundry_head, "subject hash": entry.subject_hash}
    where = ", ".join(f"{name} {code(value)}" for name, value in seen.items() if value) or "not recorded"
    return f"- Entry {code(entry.id or 'without an id')} ({_codes([entry.kind, entry.severity])}): {where}"
