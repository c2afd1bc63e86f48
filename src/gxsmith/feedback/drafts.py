"""Write the issue or comment for a cluster. It must make sense to someone who has not seen the run."""

import re
import textwrap
from collections.abc import Iterable

from msgspec import Struct

from gxsmith.artifacts.feedback_ledger import Entry
from gxsmith.document.markdown import code, fence
from gxsmith.feedback.likeness import sentences
from gxsmith.feedback.locators import identity, subject_name
from gxsmith.feedback.outbound import BODY_LIMIT, USER, defused, framed, without_other_trackers
from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.feedback.triage import Triaged

__all__ = ["Draft", "DraftEntry", "draft_for", "meanwhile_advice"]

_TITLE_WIDTH = 120
_OWN_ADVICE = re.compile(
    r"(?i)\b(?:meanwhile|in the meantime|until (?:then|that|this|it)"
    r"|(?:foundry|molds?|harness) (?:should|could|can|must))\b"
)


class DraftEntry(Struct, frozen=True):
    """An entry that a draft reports."""

    id: str
    key: str
    fingerprint: str


class Draft(Struct, frozen=True):
    """A new issue, or a comment on the issue with the number ``comment_on``."""

    number: int
    title: str
    body: str
    entries: tuple[DraftEntry, ...]
    comment_on: int | None = None


def draft_for(cluster: Triaged, number: int) -> Draft | None:
    """The draft, or None if even a list of the cluster's entries is more than GitHub takes."""
    entries = [observation.entry for observation in cluster.observations]
    listed = tuple(DraftEntry(each.entry.id, each.key, each.fingerprint) for each in cluster.observations)
    opening = ["Another Foundry run met this too."] if cluster.issue else []
    opening += _related_subject(cluster) if entries[0].related else _own_subject(cluster)
    in_full = len(entries)
    while True:
        sections = [*opening, *_observations(entries, in_full)]
        body = framed("\n\n".join(sections), USER, (entry.fingerprint for entry in listed))
        if len(body) <= BODY_LIMIT - 200:
            return Draft(number, _title(entries[0]), body, listed, cluster.issue.number if cluster.issue else None)
        if in_full == 1:
            return None
        in_full //= 2


def meanwhile_advice(cluster: Triaged) -> str:
    """What someone said that the Foundry should do until another project changes, in a decision or in an entry."""
    decided = [decision.text for each in cluster.observations for decision in each.decided("meanwhile")]
    said = (sentences(without_other_trackers(each.entry.expected)) for each in cluster.observations)
    return next(iter(decided), "") or next((it for some in said for it in some if _OWN_ADVICE.search(it)), "")


def _title(entry: Entry) -> str:
    expected = without_other_trackers(entry.expected) if entry.related else entry.expected
    usable = [text for text in (*sentences(expected), *sentences(entry.what)) if "left out]" not in text]
    summary = next((text for text in usable if not PLACEHOLDER.search(text)), entry.id)
    line = " ".join(f"{subject_name(entry.locator)}: {summary}".split()).rstrip(".")
    return defused(textwrap.shorten(line, _TITLE_WIDTH, placeholder="…", break_on_hyphens=False))


def _codes(values: Iterable[str]) -> str:
    return ", ".join(code(value) for value in dict.fromkeys(values) if value) or "not recorded"


def _own_subject(cluster: Triaged) -> list[str]:
    entries = [observation.entry for observation in cluster.observations]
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
    return ["### Subject", "\n".join(facts)]


def _related_subject(cluster: Triaged) -> list[str]:
    entries = [observation.entry for observation in cluster.observations]
    project = re.sub(r"/issues\b.*", "", identity(entries[0].locator))
    facts = [
        f"- Suspected upstream: {code(project)}",
        f"- Component: {_codes(entry.label for entry in entries)}",
        f"- Locator: {_codes(without_other_trackers(entry.locator) for entry in entries)}",
    ]
    molds = [entry.mold for entry in entries if entry.mold]
    place = f"in {_codes(molds)}, where the run met it" if molds else "where its Molds rely on this project"
    standard = (
        f"The Foundry should describe this behaviour and any way around it {place}, so that later runs expect it."
    )
    advice = meanwhile_advice(cluster)
    return [
        "### Subject",
        "\n".join(facts),
        "The cause seems to lie outside the Foundry. It is reported here because Foundry runs meet it.",
        "### What the Foundry should do meanwhile",
        fence(without_other_trackers(advice)) if advice else standard,
    ]


def _observations(entries: list[Entry], in_full: int) -> list[str]:
    sections = [section for entry in entries[:in_full] for section in _observation(entry)]
    if rest := entries[in_full:]:
        sections += ["### Further entries with the same correction", _codes(entry.id for entry in rest)]
    return sections


def _observation(entry: Entry) -> list[str]:
    seen = {"Mold": entry.mold, "path": entry.mold_path, "revision": entry.mold_revision}
    if not entry.related:
        seen |= {"hash": entry.mold_hash, "Foundry commit": entry.foundry_head, "subject hash": entry.subject_hash}
    facts = [
        f"- Kind and severity: {_codes([entry.kind, entry.severity])}",
        f"- Raised by: {_codes([entry.raised_by])}",
        "- Observed in: " + (", ".join(f"{name} {code(it)}" for name, it in seen.items() if it) or "not recorded"),
    ]
    sections = [f"### Entry {code(entry.id or 'without an id')}", "\n".join(facts)]
    texts = {"What happened": entry.what, "Expected correction": entry.expected, "Evidence": entry.evidence}
    for heading, text in texts.items():
        shown = without_other_trackers(text) if entry.related else text
        sections.append(f"**{heading}**\n\n{fence(shown) if shown else 'Not recorded.'}")
    return sections
