"""Triage feedback ledgers into a run review and issue drafts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gxsmith.arguments import Paths, StrPath, as_paths, optional_path, several
from gxsmith.document.writing import write_files
from gxsmith.feedback.coverage import coverage_of
from gxsmith.feedback.decisions import read_decisions
from gxsmith.feedback.drafting.drafts import IssueDraft, draft_for
from gxsmith.feedback.drafting.drafts_file import drafts_text, edits_to_keep
from gxsmith.feedback.locators import REPOSITORY, subject_name, subject_of
from gxsmith.feedback.matching.clusters import clusters_of
from gxsmith.feedback.matching.duplicates import DuplicateFinder
from gxsmith.feedback.matching.issues import Issue, Issues, fetch_issues, read_issues
from gxsmith.feedback.matching.words import TermCounts, terms
from gxsmith.feedback.records import FeedbackReport, FeedbackRun
from gxsmith.feedback.redaction import PLACEHOLDER, Redactor
from gxsmith.feedback.review import review_text
from gxsmith.feedback.screening import Observation, redacted_errors, screen
from gxsmith.feedback.triage import TriagedCluster, triage
from gxsmith.feedback.upstream.main_check import SubjectOnMain
from gxsmith.feedback.upstream.source import Checkout, FoundrySource, MainOnGitHub
from gxsmith.foundry.files.names import ISSUE_DRAFTS, RUN_REVIEW

if TYPE_CHECKING:
    from gxsmith.remote.github import GitHub

__all__ = ["report_feedback"]


def report_feedback(
    ledgers: Paths,
    output: StrPath | None = None,
    *,
    checkout: StrPath | None = None,
    issues: StrPath | None = None,
    offline: bool = False,
    decisions: StrPath | None = None,
    redact: str | Sequence[str] = (),
    public: str | Sequence[str] = (),
    github: "GitHub | None" = None,
) -> FeedbackReport:
    """Triage one ledger or several, and write the review and the drafts into the folder ``output``, if one is given.

    GitHub is read for whatever ``checkout`` and ``issues`` do not supply, unless ``offline``. Nothing is posted.
    """
    output, checkout, issues, decisions = map(optional_path, (output, checkout, issues, decisions))
    paths, redact, public = as_paths(ledgers), several(redact), several(public)
    with ExitStack() as stack:
        source: FoundrySource | None = Checkout(checkout) if checkout else None
        if offline or (checkout and issues):
            github = None
        else:
            github = github or stack.enter_context(_connect())
            source = source or MainOnGitHub(github)
        with redacted_errors(redact):
            screened = screen(paths, read_decisions(decisions, paths), redact, public, source)
        groups: defaultdict[str, list[Observation]] = defaultdict(list)
        for observation in screened.by_key.values():
            if observation.entry.status == "open":
                groups[_group_of(observation)].append(observation)
        named = [each for name, group in groups.items() for each in group if name != each.key]
        subjects = dict.fromkeys(subject_name(each.entry.locator) for each in named)
        known = read_issues(issues) if issues else Issues(failure="no issues were given, and the run was offline")
        if groups and github and not issues:
            known = fetch_issues(github, subjects)
        clusters = _triage_all(groups.values(), source, DuplicateFinder(known, subjects), screened.redact)
    clusters, drafts = _drafted(clusters)
    cautions = "".join(f"; {caution}" for caution in known.cautions)
    supplied = f"the user supplied a list of {len(known.issues)} (`--issues`), which is taken to be complete{cautions}"
    report = FeedbackReport(
        runs=tuple(FeedbackRun(ledger, coverage_of(ledger)) for ledger in screened.ledgers),
        clusters=tuple(clusters),
        untriaged=tuple(each for each in screened.by_key.values() if each.entry.status != "open"),
        drafts=tuple(drafts),
        main_source="the user supplied a folder (`--checkout`), which is taken to be main"
        if checkout
        else _asked(offline),
        issue_source=supplied if issues else _asked(offline),
    )
    if output is None:
        return report
    texts = {output / RUN_REVIEW: review_text(report), output / ISSUE_DRAFTS: drafts_text(drafts)}
    texts |= edits_to_keep(output / ISSUE_DRAFTS)
    write_files(texts)
    return replace(report, files=tuple(texts))


def _connect() -> "GitHub":
    from gxsmith.remote.github import GitHub

    return GitHub()


def _asked(offline: bool) -> str:
    return "not checked, since the run was offline" if offline else f"GitHub was asked about {REPOSITORY}"


def _group_of(observation: Observation) -> str:
    """The entry's subject. Two locators that are missing or redacted need not be the same, so each is alone."""
    name = subject_of(observation.entry.locator)
    return name if name and not PLACEHOLDER.search(name) else observation.key


def _triage_all(
    groups: Collection[list[Observation]], source: FoundrySource | None, finder: DuplicateFinder, redact: Redactor
) -> list[TriagedCluster]:
    own = TermCounts()
    for observation in (observation for group in groups for observation in group):
        own.add(terms(f"{observation.written.what} {observation.written.expected}"))
    common = own.common() | finder.vocabulary.common()
    triaged = []
    for group in groups:
        subject = SubjectOnMain(source, [observation.entry for observation in group])
        for cluster in clusters_of(group, common):
            triaged.append(_redacted(triage(cluster, subject, finder), redact))
    return triaged


def _redacted(cluster: TriagedCluster, redact: Redactor) -> TriagedCluster:
    """Take the listed terms out of what the checks brought in from main and from the issues."""
    clean = redact.without_terms

    def heading(issue: Issue) -> Issue:
        return replace(issue, title=clean(issue.title), body="", comments=())

    main, duplicates = cluster.main, cluster.duplicates
    passage = main.passage and replace(main.passage, text=clean(main.passage.text), path=clean(main.passage.path))
    return replace(
        cluster,
        main=replace(main, passage=passage, detail=clean(main.detail), doubt=clean(main.doubt)),
        duplicates=replace(duplicates, issues=tuple(map(heading, duplicates.issues)), detail=clean(duplicates.detail)),
        issue=cluster.issue and heading(cluster.issue),
        reason=clean(cluster.reason),
    )


def _drafted(clusters: list[TriagedCluster]) -> tuple[list[TriagedCluster], list[IssueDraft]]:
    drafts: list[IssueDraft] = []
    for index, cluster in enumerate(clusters):
        if cluster.disposition in ("issue-draft", "comment-draft"):
            if draft := draft_for(cluster, len(drafts) + 1):
                drafts.append(draft)
            else:
                reason = "the draft would be longer than GitHub allows"
                clusters[index] = replace(cluster, disposition="local-only", held="oversize", reason=reason)
    return clusters, drafts
