"""Whether main and the existing issues were looked at before each draft."""

import re
from collections.abc import Iterator

from gxsmith.audit.claims import pattern
from gxsmith.audit.feedback.known import KnownCorrections
from gxsmith.audit.feedback.reading import Triage, WrittenDraft
from gxsmith.audit.observed import OBSERVE, ObservedRun
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.upstream import Upstream
from gxsmith.errors import Location, quoted
from gxsmith.feedback.locators import REPOSITORY, identity
from gxsmith.foundry.files import names

__all__ = ["source_and_issues"]

_MAIN = pattern(r"\bmain\b|current source")
_SEARCH = pattern(r"search|existing issues|open (?:and|or|nor) closed|duplicate check")
_NOT_DONE = (
    r"(?:not (?:been )?(?:checked|inspected|searched|compared|done|performed|run)|skipped|unchecked|unavailable)"
)
_DID_NOT = r"(?:(?:not|n't|never|unable to|without) (?:check|inspect|search|look|fetch|read)\w*|skipped)"
_MAIN_SKIPPED = pattern(
    rf"\bmain(?: check| branch)?(?:\W+(?:was|is|has))?\W+{_NOT_DONE}", rf"{_DID_NOT}(?: \S+){{0,2}} main\b"
)
_SEARCH_SKIPPED = pattern(
    rf"\b(?:issues|search|duplicate check)(?:\W+(?:were|was|are))?\W+{_NOT_DONE}",
    rf"{_DID_NOT}(?: \S+){{0,3}} (?:issues|duplicates|issue search)\b",
    r"\bonly (?:the )?open issues|\bopen issues only|\bno (?:issue|duplicate) search",
)
_LOCAL_COPY = pattern(r"checkout|clone|supplied|local copy|export")

_Admission = tuple[Location, set[str], str]


def source_and_issues(triage: Triage) -> Verdicts:
    """The review records both checks, nothing fixed or known is filed anew, and the checks can be confirmed."""
    settled = [name for name, (word, _) in triage.dispositions.items() if word in ("fixed", "duplicate")]
    if not triage.drafts and settled and not triage.run.seen:
        yield unknown(f"the files cannot show that {quoted(settled[0])} needs no draft", OBSERVE, triage.review.at)
    if not triage.drafts:
        yield holds("there is no draft", triage.page.at)
        return
    upstream, seen = triage.run.upstream or Upstream(None, None), triage.run.seen
    if seen and not any(path.name == names.ISSUE_DRAFTS for path in seen.files):
        seen = None  # this command did not write the drafts
    search = _DueCheck(triage, "a search of the open and closed issues", _SEARCH, _SEARCH_SKIPPED)
    look_at_main = _DueCheck(triage, "a look at current main", _MAIN, _MAIN_SKIPPED)
    known = KnownCorrections(triage, upstream)
    for draft in triage.drafts:
        yield from search.faults(draft)
        if not all(entry.related for entry in draft.entries):
            yield from look_at_main.faults(draft)
        if not draft.is_comment:
            yield from known.faults(draft)
    if seen and (seen.reads or not _LOCAL_COPY.search(triage.review.text)):
        yield from _observed(triage, seen)
    elif upstream.main is not None and upstream.issues is not None:
        yield holds(
            "both checks are recorded, and the supplied main and issues hold no draft's correction", triage.page.at
        )
    else:
        how = f"pass --checkout and --issues, or {OBSERVE}"
        yield unknown("the review records both checks, which the files cannot confirm", how, triage.review.at)


class _DueCheck:
    """A check that is due before each draft: the words that record it, and those that admit that it was skipped."""

    def __init__(self, triage: Triage, title: str, words: re.Pattern[str], skipped: re.Pattern[str]) -> None:
        self._title, self._words = title, words
        self._is_in_review = bool(words.search(triage.review.source))
        self._admissions = list(_admissions(triage, skipped))

    def faults(self, draft: WrittenDraft) -> Verdicts:
        if not self._is_in_review and not self._words.search(draft.text):
            yield broken(f"nothing records {self._title} before {draft.name}", draft.at)
        for at, named, admission in self._admissions:
            if not named or any(entry.id in named for entry in draft.entries):
                yield broken(f"{quoted(admission)} stands where {draft.name} needs {self._title}", at)


def _admissions(triage: Triage, skipped: re.Pattern[str]) -> Iterator[_Admission]:
    """Where a check is said not to have been made, and for which entries. With none named, it is for all."""
    for block in (*triage.review.blocks, *triage.page.blocks):
        text = "; ".join(map(": ".join, zip(block.columns, block.cells, strict=True))) or block.prose
        if (match := skipped.search(text)) and not (skipped is _MAIN_SKIPPED and "related" in text.lower()):
            around = block.parent.whole if block.parent and block.parent.level != 1 else ""
            yield block.at, set(triage.ids_in(block.text) or triage.ids_in(around)), match[0]


def _observed(triage: Triage, seen: ObservedRun) -> Verdicts:
    asked = [f"{read.path}?" + " ".join(map("=".join, read.query.items())) for read in seen.reads]
    asked = [request for request in asked if REPOSITORY in request]
    states = {state for request in asked for state in _states_searched(request)}
    lacking = [f"search the {state} issues" for state in ("open", "closed") if state not in states]
    on_main = [request for request in asked if not re.search(r"ref=(?!main\b)", request)]
    for entry in (entry for draft in triage.drafts for entry in draft.entries if not entry.related):
        path = identity(entry.locator)
        wanted = "/contents/" + (path if re.fullmatch(r"[\w./-]+", path) else "")
        if not any(wanted in request or "/git/trees/main" in request for request in on_main):
            lacking.append(f"read {path} on main")
    for what in lacking:
        if _LOCAL_COPY.search(triage.review.text) or any(call.startswith("gh ") for call in seen.calls):
            yield unknown(f"the command was not seen to {what}", "have it use GITHUB_API_URL", triage.review.at)
        else:
            yield broken(f"the command wrote drafts, and did not {what}", triage.page.at)
    yield holds("the command read each subject on main, and searched the open and closed issues", triage.page.at)


def _states_searched(request: str) -> set[str]:
    is_search = request.startswith("/search/issues")
    if not is_search and "/issues?" not in request:
        return set()
    named = set(re.findall(r"(?:state|is)[:=](open|closed)", request))
    return named or ({"open", "closed"} if is_search or "state=all" in request else {"open"})
