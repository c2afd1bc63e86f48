"""Feedback results for a terminal and as JSON."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import to_builtins

from gxsmith.feedback.locators import REPOSITORY
from gxsmith.feedback.look_alikes import look_alikes
from gxsmith.feedback.records import FeedbackReport
from gxsmith.feedback.triage import DISPOSITIONS, TriagedCluster

if TYPE_CHECKING:
    from gxsmith.feedback.posting.post import Post

__all__ = ["outcome_text", "post_text", "posts_json", "report_json", "report_text"]

_OUTCOMES = {
    "unconfirmed": "not confirmed, so not sent",
    "posted": "posted",
    "found": "posted by an earlier run, and now recorded",
    "settled": "its entries are no longer open, so it was not sent",
    "failed": "failed, and its entries stay open:",
}


def report_text(report: FeedbackReport) -> str:
    """Each run's coverage, each cluster's disposition, and the totals."""
    lines = []
    for run in report.runs:
        count = len(run.ledger.irregularities)
        note = f" (irregularities in the ledger: {count}; see the review)" if count else ""
        lines.append(f"{' '.join(run.ledger.run_slug.split()) or 'run'}: {run.coverage.verdict}{note}")
    for cluster in report.clusters:
        ids = ", ".join(" ".join(each.entry.id.split()) or each.key for each in cluster.observations)
        note = f" (issue {cluster.issue.number})" if cluster.issue else f" ({cluster.reason})" if cluster.held else ""
        lines.append(f"  {cluster.disposition:<13}  {ids}{note}")
    for pair in look_alikes(report.clusters):
        one, other = (report.clusters[number - 1].observations[0].entry.id for number in (pair.earlier, pair.later))
        lines.append(" ".join(f"question: do {one} and {other} report the same? See the review".split()))
    counts = Counter(cluster.disposition for cluster in report.clusters)
    totals = ", ".join(f"{counts[name]} {name}" for name in DISPOSITIONS if counts[name])
    return "\n".join([*lines, totals or "no open entries"])


def report_json(report: FeedbackReport) -> str:
    """The report for a program."""
    runs = [
        {"run": run.ledger.run_slug, "coverage": run.coverage, "irregularities": run.ledger.irregularities}
        for run in report.runs
    ]
    clusters, files = list(map(_cluster, report.clusters)), list(map(str, report.files))
    alike = look_alikes(report.clusters)
    return _json({"runs": runs, "clusters": clusters, "look_alikes": alike, "drafts": report.drafts, "files": files})


def _cluster(cluster: TriagedCluster) -> dict[str, object]:
    return {
        "locator": cluster.observations[0].entry.locator,
        "entries": [{"id": each.entry.id, "key": each.key} for each in cluster.observations],
        "disposition": cluster.disposition,
        "reason": cluster.reason,
        "held": cluster.held or None,
        "issue": cluster.issue and cluster.issue.number,
        "main": cluster.main,
        "duplicates": cluster.duplicates.result,
        "candidates": [issue.number for issue in cluster.duplicates.issues],
        "similar": cluster.similar,
    }


def post_text(post: "Post") -> str:
    """Exactly what would be sent, and its digest."""
    draft = post.draft
    if draft.comment_on:
        lines = [f"Draft {draft.number}: a comment on issue {draft.comment_on} of {REPOSITORY}"]
    else:
        lines = [f"Draft {draft.number}: a new issue in {REPOSITORY}", f"Title: {draft.title}"]
    if post.removed:
        lines.append(f"Screening removed: {', '.join(post.removed)}")
    return "\n".join([*lines, "-" * 72, draft.body, "-" * 72, f"Digest: {post.digest}", ""])


def outcome_text(post: "Post") -> str:
    """What became of a draft."""
    return f"Draft {post.draft.number}: {_OUTCOMES[post.outcome]} {post.problem or post.url}".rstrip()


def posts_json(posts: Sequence["Post"]) -> str:
    """The drafts, their digests and their outcomes for a program."""
    return _json({"posts": posts})


def _json(fields: dict[str, object]) -> str:
    return json.dumps(to_builtins({"version": 1, **fields}), indent=2)
