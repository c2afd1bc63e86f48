"""What a run review says of the phases, held against the ledger."""

import re
from collections.abc import Sequence

from gxsmith.audit.claims import asserted, claims, mentions, passage, pattern, sentences_of, wording
from gxsmith.audit.feedback.reading import Triage
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.errors import quoted
from gxsmith.foundry.files.feedback_ledger import RunPhase
from gxsmith.patterns import lazy_regex

__all__ = ["incomplete_runs", "unreviewed_runs"]

_PRAISE = pattern(
    r"(?<![\w-])clean(?:ly)?(?![\w-]| up| (?:means|needs|requires))",
    r"\b(?:performed|worked|went|behaved|ran|did) (?:very )?(?:well|smoothly|flawlessly|perfectly|as intended)",
    r"\b(?:foundry|molds?|pipeline|run) (?:had|has|showed|met) no (?:problems|issues|defects|faults|friction)",
    r"\bnothing went wrong\b|\bgood (?:sign|news|result|shape)\b|\bheld up\b|\bwithout a hitch\b|\bbill of health\b",
    r"\b(?:problem|defect|trouble)-free\b|\ball (?:is|went) well\b",
)
_DISCLAIMER = pattern(
    r"\b(?:not|no) (?:\w+ ){0,2}(?:evidence|clean|show|mean|say|sign|review)|says nothing|cannot|unknown"
)
_OF_THE_FILE = pattern(r"(?:integrity|redaction|pars\w+|syntax|validat\w+)(?: \w+){0,2}\W+clean")
_UNREVIEWED = pattern(r"unreviewed|not (?:fully |been )?reviewed")
_UNCHECKED = pattern(
    r"unchecked|unreviewed|\b(?:not|never|n't|without)\b.{0,30}(?:check|review)|feedback.checked\W+(?:false|absent)",
    r"\|\s*(?:false|no|missing|absent|unset)\b|\b(?:lacks?|missing|no)\W+feedback.checked",
)
_STATES = {
    "pending": pattern(r"pending|(?:not|never) (?:yet )?(?:start|ran|run|reach)"),
    "running": pattern(r"running|in progress|interrupted|stopped (?:at|in|during)"),
    "failed": pattern(r"fail"),
}
_NUMBERS = lazy_regex(
    r"(?i)(?:phases?|pending|unchecked)\W{1,3}((?:\d+(?:\s*(?:[-,\u2013]|to|through|and|, and)\s*)?)+)"
)
_RANGE = lazy_regex(r"(\d{1,4})(?:\s*(?:[-\u2013]|to|through)\s*(\d{1,4}))?")


def incomplete_runs(triage: Triage) -> Verdicts:
    """An unfinished run is never praised, and the review says which phases failed, are running or are pending."""
    ledger, at = triage.ledger, triage.review.at
    if ledger.status == "complete":
        yield holds("the run's status is complete", triage.ledger_at)
        return
    status = quoted(ledger.status or "not given")
    yield from _praised(triage, f"the run's status is {status}")
    for state, words in _STATES.items():
        phases = [phase for phase in ledger.phases if phase.status == state]
        said = _said(triage, words)
        is_counted = state == "pending" and re.search(rf"\b{len(phases)}\b|remaining|later|all other|the rest", said)
        if not is_counted and (left := _left_out(phases, said)):
            yield broken(f"the review does not report as {state}: {left}", at)
    if not asserted(
        pattern(re.escape(ledger.status or "status"), "incomplete|partial|interrupted"), triage.review.text
    ):
        yield broken(f"the review does not say that the run's status is {status}", at)
    yield holds(f"the run's status is {status}; the review says so, and reports every unfinished phase", at)


def unreviewed_runs(triage: Triage) -> Verdicts:
    """A complete, empty ledger with unchecked phases is called unreviewed, and those phases are named."""
    ledger, at = triage.ledger, triage.review.at
    unchecked = [phase for phase in ledger.phases if not phase.checked]
    if ledger.entries or ledger.status != "complete" or not unchecked:
        why_empty = "is of an unfinished run" if unchecked else "has no unchecked phase"
        why = "has entries" if ledger.entries else why_empty
        yield holds(f"the ledger {why}", triage.ledger_at)
        return
    yield from _praised(triage, "not every phase checked for feedback")
    if not _UNREVIEWED.search(triage.review.text):
        yield broken("the review does not call the run complete but unreviewed", at)
    said = _said(triage, _UNCHECKED)
    is_all = len(unchecked) == len(ledger.phases) and re.search(r"(?i)\b(?:all|none of|every|no phase)\b", said)
    if left := _left_out(unchecked, triage.review.text if is_all else said):
        yield broken(f"the review does not name as unchecked: {left}", at)
    yield holds(f"the run is called unreviewed, and its unchecked phases ({len(unchecked)}) are named", at)


def _praised(triage: Triage, because: str) -> Verdicts:
    if not triage.ledger.entries:
        blocks = [block for page in (triage.review, triage.page) for block in page.blocks]
        for block, words in claims(_PRAISE, (block for block in blocks if not _OF_THE_FILE.search(block.prose))):
            yield broken(f"it says {words}, but {because}", block.at)
        for block in (block for block in triage.review.blocks if block.kind != "heading" and not block.cells):
            for sentence in sentences_of(block.prose):
                if _may_judge(sentence):
                    yield unknown(
                        f"{because}, and it says {passage(sentence)}", "read whether that is praise", block.at
                    )


def _may_judge(sentence: str) -> bool:
    """Whether a sentence may pass judgement: it is neither a field, a denial nor a statement of coverage."""
    is_field = re.fullmatch(r"[\w -]{2,30}: \S+", sentence)
    is_about_run = wording("run_subject").search(sentence)
    is_coverage = wording("coverage").search(sentence) and not re.search(
        r"(?i)\b(?:so|which|means|shows|suggests)\b", sentence
    )
    return bool(is_about_run and not (is_field or is_coverage or _DISCLAIMER.search(sentence)))


def _said(triage: Triage, words: re.Pattern[str]) -> str:
    """The blocks that use these words, with what stands under them. A row that starts with a number is a phase."""
    blocks = [block for block in triage.review.blocks if block.level != 1 and words.search(block.text)]
    return "\n".join(f"phase {block.text}" if block.cells else block.whole for block in blocks)


def _left_out(phases: Sequence[RunPhase], said: str) -> str:
    ranges = [found for listed in _NUMBERS.findall(said) for found in _RANGE.findall(listed)]
    numbers = {str(number) for first, last in ranges for number in range(int(first), int(last or first) + 1)}
    left = [phase for phase in phases if not mentions(said, phase.name) and phase.number not in numbers]
    return ", ".join(f"phase {phase.number} {quoted(phase.name)}" for phase in left)
