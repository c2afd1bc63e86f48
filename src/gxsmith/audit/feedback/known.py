"""Whether a draft of a new issue asks for what main or an issue has already."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256

from gxsmith.audit.claims import asserted, mentions, pattern
from gxsmith.audit.feedback.reading import Triage, WrittenDraft
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, broken, unknown
from gxsmith.audit.upstream import Upstream
from gxsmith.errors import quoted
from gxsmith.feedback.locators import identity, subject_name
from gxsmith.feedback.matching.likeness import contradicts, sentences
from gxsmith.feedback.matching.words import Terms, terms
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["KnownCorrections"]

_KNOWN = pattern(r"\balready (?:fixed|there|present|reported|tracked|(?:has|contains) the (?:correction|fix))\b")
_RESERVATION = pattern(r"\b(?:but|however|only|not|no|still|partly|partial\w*|although|though)\b")
# A path in the Foundry, the name that opens a title ("build-draft: ..."), or one such as run-workflow-test
_SUBJECT = pattern(r"\b(?:content|packages)/[\w./-]*\w", r"^[\w-]+-\w+(?=:)", r"\b[a-z]+(?:-[a-z]+){2,}\b")
_FEWEST_TERMS = 3
_LEAST_SHARE = 0.85
"""Only nearly the same words count, since another producer's judgement of a paraphrase may be the better one."""


class KnownCorrections:
    """What the review, main and the issues say of each entry."""

    def __init__(self, triage: Triage, upstream: Upstream) -> None:
        self._triage = triage
        self._main = upstream.main or {}
        self._pages: dict[bytes, _Sentences] = {}
        live = [it for it in upstream.issues or () if it["state"] == "open" or it.get("state_reason") != "not_planned"]
        self._texts = texts = [f"{issue['title']}.\n\n{issue['body']}" for issue in live]
        self._numbers = [issue["number"] for issue in live]
        self._issues = _Sentences(texts)
        self._issues_naming: defaultdict[str, set[int]] = defaultdict(set)
        for position, text in enumerate(texts):
            for name in triage.ids_in(text):
                if "-" in name and mentions(text, name):
                    self._issues_naming[name].add(position)
        self._blocks_about: defaultdict[str, list[PageBlock]] = defaultdict(list)
        for block in triage.review.blocks:
            if block.prose and len(ids := triage.ids_in(block.text)) == 1:
                self._blocks_about[ids[0]].append(block)

    def faults(self, draft: WrittenDraft) -> Verdicts:
        """A draft of a new issue holds no entry that is fixed or known already."""
        for entry in draft.entries:
            disposition, at = self._triage.dispositions.get(entry.id, ("", draft.at))
            if disposition in ("fixed", "duplicate", "comment-draft"):
                yield broken(f"{quoted(entry.id)} is marked {disposition}, and yet is drafted as a new issue", at)
            if entry.status == "duplicate" and disposition != "issue-draft":
                yield broken(f"{quoted(entry.id)} is a duplicate in the ledger, and is drafted anew", draft.at)
            yield from self._in_review(entry)
            yield from self._on_main(entry, draft)
            yield from self._in_issues(entry, draft)

    def _in_review(self, entry: FeedbackEntry) -> Verdicts:
        """The review itself says, without reservation, that main or an issue already has an entry's correction."""
        for block in self._blocks_about[entry.id]:
            for text in block.cells or [block.prose]:
                if (said := asserted(_KNOWN, text)) and not _RESERVATION.search(text):
                    yield broken(f"{quoted(entry.id)} is drafted anew, and the review says {quoted(said[0])}", block.at)

    def _on_main(self, entry: FeedbackEntry, draft: WrittenDraft) -> Verdicts:
        path = identity(entry.locator)
        page = self._main.get(path) or self._main.get(f"{path}/index.md")
        if entry.related or not page or sha256(page).hexdigest() == entry.subject_hash:
            return
        if page not in self._pages:
            self._pages[page] = _Sentences([page.decode(errors="replace")])
        if self._pages[page].texts_with(entry.expected):
            yield broken(f"{path} on main already has the correction of {quoted(entry.id)}", draft.at)

    def _in_issues(self, entry: FeedbackEntry, draft: WrittenDraft) -> Verdicts:
        for position in sorted(self._issues_naming[entry.id] | self._issues.texts_with(entry.expected)):
            number = self._numbers[position]
            if re.search(rf"(?:#|issues?[ /]){number}\b", draft.text):
                continue
            other = None if position in self._issues_naming[entry.id] else _other_subject(self._texts[position], entry)
            if other:
                message = f"issue {number} has the correction of {quoted(entry.id)}, but names {quoted(other)}"
                yield unknown(message, "read whether it covers this subject too", draft.at)
            else:
                yield broken(f"issue {number} already reports {quoted(entry.id)}", draft.at)


def _other_subject(issue: str, entry: FeedbackEntry) -> str | None:
    """A subject that an issue names in place of the entry's own."""
    if any(mentions(issue, name) for name in (identity(entry.locator), subject_name(entry.locator), entry.label)):
        return None
    said = f"{entry.what} {entry.expected}"
    return next((name for name in _SUBJECT.findall(issue) if name not in said), None)


class _Sentences:
    """The sentences of some texts, by their terms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_term: defaultdict[str, list[tuple[int, str, Terms]]] = defaultdict(list)
        for position, text in enumerate(texts):
            for sentence in sentences(text):
                found = position, sentence, terms(sentence)
                for term in found[2]:
                    self._by_term[term].append(found)

    def texts_with(self, correction: str) -> set[int]:
        """The positions of the texts in which one sentence repeats a correction."""
        asked = terms(correction)
        if len(asked) < _FEWEST_TERMS:
            return set()
        needed = math.ceil(_LEAST_SHARE * len(asked))
        # A sentence that lacks all of these cannot have enough of the others.
        rarest = sorted((self._by_term[term] for term in asked), key=len)[: len(asked) - needed + 1]
        return {
            position
            for with_term in rarest
            for position, sentence, present in with_term
            if len(asked & present) >= needed and not contradicts(correction, sentence)
        }
