"""Give each cluster its disposition, from the two checks and any decision."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.errors import GxsmithError
from gxsmith.feedback.decisions import Decision
from gxsmith.feedback.locators import identity
from gxsmith.feedback.matching.clusters import Cluster
from gxsmith.feedback.matching.duplicates import DuplicateCheck, DuplicateFinder
from gxsmith.feedback.matching.issues import Issue
from gxsmith.feedback.matching.words import ABOUT_SECRETS, terms, total_weight
from gxsmith.feedback.redaction import PLACEHOLDER
from gxsmith.feedback.screening import Observation
from gxsmith.feedback.upstream.main_check import MainCheck, SubjectOnMain
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["DISPOSITIONS", "Disposition", "TriagedCluster", "triage"]

Disposition = Literal["issue-draft", "comment-draft", "fixed", "duplicate", "local-only"]
DISPOSITIONS: tuple[Disposition, ...] = ("issue-draft", "comment-draft", "fixed", "duplicate", "local-only")
_LEAST_WEIGHT_LEFT = {"what": 2, "expected": 1.2, "evidence": 3}
"""For each field of an entry, the weight of the terms that must remain once something was withheld from it."""


class TriagedCluster(Struct, frozen=True):
    """A cluster and what is to become of it. ``held`` says what kind of thing keeps it ``local-only``."""

    observations: tuple[Observation, ...]
    similar: tuple[str, ...]
    main: MainCheck
    duplicates: DuplicateCheck
    disposition: Disposition
    reason: str
    issue: Issue | None = None
    held: Literal["", "unsafe", "unchecked", "doubtful", "oversize"] = ""
    similar_keys: tuple[str, ...] = ()
    """The keys of the entries whose ids are in ``similar``."""


def too_little_left(entry: FeedbackEntry) -> str:
    """Why a maintainer could not check a redacted entry, or nothing if they could."""
    if not identity(entry.locator) or PLACEHOLDER.search(identity(entry.locator)):
        return "its locator is private" if entry.locator else "it has no locator"
    for name, least in _LEAST_WEIGHT_LEFT.items():
        text = getattr(entry, name)
        if not text and name != "evidence":
            return f"it has no {name}"
        if PLACEHOLDER.search(text) and total_weight(terms(text) - ABOUT_SECRETS) < least:
            return f"too little of its {name} is left after redaction"
    return ""


def triage(cluster: Cluster, subject: SubjectOnMain, finder: DuplicateFinder) -> TriagedCluster:
    """Choose a cluster's disposition. A decision is used only where the checks have been made."""
    main, duplicates = subject.check(cluster), finder.check(cluster)
    ids, keys = tuple(each.entry.id for each in cluster.similar), tuple(each.key for each in cluster.similar)
    held = TriagedCluster(tuple(cluster.observations), ids, main, duplicates, "local-only", "", similar_keys=keys)
    lacks = [too_little_left(observation.entry) for observation in cluster.observations]
    if main.fixed:
        return replace(held, disposition="fixed", reason="main holds the correction")
    if all(lacks):
        return replace(held, held="unsafe", reason=lacks[0])
    if main.state == "unknown":
        return replace(held, held="unchecked", reason=f"main was not checked: {main.detail}")
    decision = _one_decision(cluster)
    if decision and decision.kind == "fixed":
        return _decided_fixed(held, decision, subject)
    return _by_duplicates(held, decision, finder)


def _by_duplicates(held: TriagedCluster, decision: Decision | None, finder: DuplicateFinder) -> TriagedCluster:
    """The disposition of a cluster that main has not fixed."""
    main, duplicates = held.main, held.duplicates
    if duplicates.result == "unknown":
        return replace(held, held="unchecked", reason=f"duplicates are unknown: {duplicates.detail}")
    if decision and decision.kind == "duplicate":
        if (issue := finder.numbered.get(decision.issue)) is None:
            raise GxsmithError(f"issue {decision.issue} is not among the Foundry's issues", decision.at)
        return _matched(held, issue, "a decision names this issue")
    if duplicates.result == "solved":
        return _matched(held, duplicates.issues[0], duplicates.detail)
    doubts = [main.doubt, duplicates.detail if duplicates.result == "doubtful" else ""]
    if any(doubts) and not decision:
        return replace(held, held="doubtful", reason="; ".join(filter(None, doubts)))
    if duplicates.result == "open":
        return _matched(held, duplicates.issues[0], duplicates.detail)
    reason = "a decision settles the doubt" if any(doubts) else duplicates.detail
    return replace(held, disposition="issue-draft", reason=reason)


def _one_decision(cluster: Cluster) -> Decision | None:
    decisions = [decision for kind in ("file", "fixed", "duplicate") for decision in cluster.decided(kind)]
    for other in decisions[1:]:
        if (other.kind, other.issue) != (decisions[0].kind, decisions[0].issue):
            message = f"this decision contradicts the one at {decisions[0].at}, which is about the same cluster"
            raise GxsmithError(message, other.at, "remove one, or split the cluster")
    return decisions[0] if decisions else None


def _decided_fixed(held: TriagedCluster, decision: Decision, subject: SubjectOnMain) -> TriagedCluster:
    main = held.main
    if main.state == "unchanged":
        return replace(held, held="doubtful", reason="a decision calls it solved, but the subject has not changed")
    passage = subject.passage_with(decision.text) if decision.text else main.passage
    if decision.text and passage is None:
        return replace(held, held="doubtful", reason="the decision's quote is not in the subject on main")
    if passage is None and not main.doubt and main.state not in ("gone", "exempt"):
        return replace(held, held="doubtful", reason="the decision needs a quote of the correction on main")
    return replace(held, main=replace(main, passage=passage), disposition="fixed", reason="a decision says so")


def _matched(held: TriagedCluster, issue: Issue, reason: str) -> TriagedCluster:
    disposition = "duplicate" if issue.state == "closed" else "comment-draft"
    return replace(held, disposition=disposition, reason=reason, issue=issue)
