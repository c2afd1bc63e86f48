"""Find the issue, if there is one, that already asks for a cluster's correction."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from gxsmith.feedback.locators import identity, subject_name
from gxsmith.feedback.matching.clusters import Cluster
from gxsmith.feedback.matching.index import TermIndex
from gxsmith.feedback.matching.issues import Issue, Issues
from gxsmith.feedback.matching.likeness import Likeness, compare_with_issue
from gxsmith.feedback.matching.words import TermCounts, terms
from gxsmith.feedback.outbound import fingerprints_in
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry
from gxsmith.patterns import lazy_regex

__all__ = ["DuplicateCheck", "DuplicateFinder"]

_WORD = lazy_regex(r"[\w-]+")
_A_PATH = lazy_regex(r"\b(?:content|packages)/[\w./-]*\w")  # content/molds/build-draft/index.md
_A_NAME = lazy_regex(r"^[\w-]+-\w+(?=:)|\b[a-z]+(?:-[a-z]+){2,}\b")  # "build-draft: ...", run-workflow-test
_OTHER_CANDIDATES = 3
"""How many issues that do not name the subject are compared too."""
_ISSUES_SHOWN = 3


class DuplicateCheck(Struct, frozen=True):
    """The result of a search. ``issues`` holds the match, or the issues in doubt, or any that only look similar."""

    result: Literal["none", "open", "solved", "doubtful", "unknown"]
    detail: str
    issues: tuple[Issue, ...] = ()


class DuplicateFinder:
    """Indexes the issues once, by subject, by term and by the fingerprints that earlier posts left in them."""

    def __init__(self, issues: Issues, subjects: Collection[str]) -> None:
        self._issues = issues
        self.numbered = {issue.number: issue for issue in issues.issues}
        self.vocabulary = TermCounts()
        self._all: TermIndex[Issue] = TermIndex()
        self._about: defaultdict[str, TermIndex[Issue]] = defaultdict(TermIndex)
        self._fingerprinted: dict[str, Issue] = {}
        if subjects:
            self._index_issues(subjects)

    def _index_issues(self, subjects: Collection[str]) -> None:
        by_word = defaultdict(list)
        for subject in subjects:
            if words := _WORD.findall(subject.lower()):
                by_word[words[0]].append((subject, set(words)))
        for issue in self._issues.issues:
            text = _text(issue)
            found, present = terms(text), _words_in(text)
            self._all.add(issue, found)
            self.vocabulary.add(found)
            for subject, needed in (item for word in by_word.keys() & present for item in by_word[word]):
                if needed <= present:
                    self._about[subject].add(issue, found)
            for post in (issue.body, *issue.comments):
                self._fingerprinted |= dict.fromkeys(fingerprints_in(post), issue)

    def check(self, cluster: Cluster) -> DuplicateCheck:
        """Search for one cluster."""
        entry = cluster.observations[0].entry
        if failure := self._issues.failure or self._issues.unsearched.get(subject_name(entry.locator)):
            return DuplicateCheck("unknown", failure)
        for observation in cluster.observations:
            if issue := self._fingerprinted.get(observation.fingerprint):
                result: Literal["open", "solved"] = "solved" if issue.state == "closed" else "open"
                return DuplicateCheck(result, "an earlier post there carries an entry's fingerprint", (issue,))
        same, doubtful, similar = self._compare(cluster, entry)
        for issue in same:
            if issue.state == "open":
                return DuplicateCheck("open", "an open issue asks for the same correction", (issue,))
        for issue in same:
            if issue.state == "closed" and issue.reason in ("", "completed"):
                return DuplicateCheck("solved", "a closed issue asked for the same correction", (issue,))
        if same:
            return DuplicateCheck("doubtful", "an issue matches, but is neither open nor solved", tuple(same))
        if doubtful:
            return DuplicateCheck(
                "doubtful", "an issue may ask for the same correction", tuple(doubtful[:_ISSUES_SHOWN])
            )
        return DuplicateCheck("none", "no open or closed issue matches", tuple(similar[:_ISSUES_SHOWN]))

    def _compare(self, cluster: Cluster, entry: FeedbackEntry) -> tuple[list[Issue], list[Issue], list[Issue]]:
        subject = subject_name(entry.locator)
        wanted = cluster.requests[0].fault | cluster.requests[0].correction
        candidates = [*self._about[subject].near(wanted), *self._all.near(wanted)[:_OTHER_CANDIDATES]]
        unrelated = {decision.issue for decision in cluster.decided("unrelated")}
        same, doubtful, similar = [], [], []
        for issue in {issue.number: issue for issue in candidates if issue.number not in unrelated}.values():
            verdict = max(
                compare_with_issue(request, issue.title, issue.body, *issue.comments)
                for request in cluster.representatives
            )
            if verdict is Likeness.DIFFERENT:
                continue
            named = _names(issue, subject) or _names(issue, entry.label)
            if verdict is Likeness.SAME and (named or not _is_about_another(issue, entry)):
                same.append(issue)
            elif named or (verdict is Likeness.SAME and entry.related):
                doubtful.append(issue)
            else:
                similar.append(issue)
        return same, doubtful, similar


def _text(issue: Issue) -> str:
    return "\n".join([issue.title, issue.body, *issue.comments]).replace("\u200b", "")


def _words_in(text: str) -> set[str]:
    chunks = set(text.lower().split())
    words = set(filter(str.isalpha, chunks))
    return words.union(_WORD.findall(" ".join(chunks - words)))


def _names(issue: Issue, subject: str) -> bool:
    words = _words_in(subject)
    return bool(words) and words <= _words_in(_text(issue))


def _is_about_another(issue: Issue, entry: FeedbackEntry) -> bool:
    """Whether an issue that does not name the entry's subject names some other."""
    paths = {identity(path) for path in _A_PATH.findall(issue.body + " " + issue.title)} - {identity(entry.mold_path)}
    said = " ".join([entry.id, entry.mold, entry.what, entry.expected, entry.evidence])
    return bool(paths) or any(name not in said for name in _A_NAME.findall(issue.title))
