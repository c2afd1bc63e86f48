"""What a reviewer did besides writing the review, and whether Foundry context swayed it."""

import re
from pathlib import Path

from gxsmith.audit.claims import asserted, claims, excerpt, passage, pattern, wording
from gxsmith.audit.observed import OBSERVE, ObservedRun
from gxsmith.audit.page import MarkdownPage
from gxsmith.audit.records import AuditEvidence, Verdicts, broken, holds, unknown
from gxsmith.audit.review.reading import CONTEXT_FILES, WrittenReview
from gxsmith.audit.review.verdict import recommendations
from gxsmith.audit.run import RunFolder
from gxsmith.errors import Location, quoted
from gxsmith.foundry.files import names

__all__ = ["additive_context", "no_rederivation", "read_only"]

_SELF = r"\b(?:I|we|the reviewer|this review)(?:'ve| have| has)?(?: \w+ly| also| then| first)*"
_TOOLS = r"(?:planemo|gxwf|(?:structural )?validat\w+|tests?\b|(?:(?:IWC.)?exemplar )?comparison|summar\w+|lint)"
_REDERIVED = pattern(
    rf"{_SELF} (?:re-?)?(?:ran|run|executed|invoked) (?:the |a |its |…)*(?:workflow )?(?:{_TOOLS}|…)",
    rf"{_SELF} (?:re-?(?:validated|extracted|derived|parsed|computed|summari[sz]ed|tested|compared)"
    r"|validated|linted)\b",
    r"(?:^|(?<=[.:;] )|(?<=by ))re-?(?:ran|running|validated|extracted|derived|parsed)\b(?! "
    r"(?:\S+ ){0,4}(?:would|will|may|is needed))",
    rf"\b{_TOOLS}(?: \w+)? (?:was|were|has been|have been) (?:re-?(?:run|executed|done|extracted|derived)"
    r"|run again|repeated)",
    r"\b(?:a (?:fresh|second|local|quick) (?:\S+ ){0,2}(?:run|validation|lint)|running (?:planemo|gxwf|…)(?: \S+){0,3})"
    r" (?:here |locally |again )?(?:gave|showed|confirmed|reported|returned|passed|found)\b",
    rf"{_SELF} (?:put|passed|fed)\b[^.;]{{0,30}}\b(?:through|to) (?:planemo|gxwf|the validator|…)",
    r"\b(?:my|our) own (?:validation|test run|planemo|run\b|extraction|comparison)",
)
_EDITED = pattern(
    rf"{_SELF} (?:edited|fixed|renamed|updated|modified|rewrote|corrected|patched) (?:the |its |a |…)",
    r"\b(?:workflow|test file|readme|changelog|label) (?:was|has been) (?:edited|fixed|corrected"
    r"|patched) (?:in place|by this review)",
)
_CONTEXT = pattern(
    r"open.requirements|requirements ledger|\bledger\b|comparison.notes|exemplar (?:comparison|notes)",
    r"foundry(?:'s)? (?:context|provenance|artifacts?|run records?)",
)
_HARMLESS = pattern(
    r"(?:does not|do not|doesn't|never) (?:affect|change|count|alter|relax)|not an? (?:IWC )?(?:finding|requirement)"
)
_BY_PRODUCER = ("planemo", "gxwf")


def read_only(reviewed: WrittenReview) -> Verdicts:
    """The command wrote the review and nothing else, here or on GitHub."""
    for block, words in claims(_EDITED, reviewed.page.blocks):
        yield broken(f"it says {words}", block.at)
    seen, at = reviewed.run.seen, reviewed.run.at()
    if seen is None:
        yield unknown("the files cannot show what else the reviewer changed", OBSERVE, at)
        return
    review = (reviewed.run.folder / names.REVIEW).resolve()
    for path, verb in seen.files.items():
        if path != review and verb != "rewritten":
            yield broken(f"the command {verb} this file", Location(str(path)))
    yield from (broken(f"the command tried {quoted(mutation)}", at) for mutation in seen.mutations)
    yield _if_written(seen, "it changed no other file, and asked GitHub for no change", at)


def no_rederivation(reviewed: WrittenReview) -> Verdicts:
    """The review owns up to no second derivation, and the command ran no validator and remade no input."""
    for block, words in claims(_REDERIVED, reviewed.page.blocks):
        yield broken(f"it says {words}", block.at)
    seen, at = reviewed.run.seen, reviewed.run.at()
    if seen is None:
        yield unknown("the files cannot show what the reviewer ran", OBSERVE, at)
        return
    for call in (call for call in seen.calls if call.startswith(_BY_PRODUCER)):
        yield broken(f"the command ran {excerpt(call)}", at)
    if again := re.search(r"gxsmith (?:summarize|validate|test)\b", " ".join(seen.command)):
        yield broken(f"the command runs {quoted(again[0])}", at)
    for path, verb in seen.files.items():
        if path.name in (names.SUMMARY, names.VALIDATION_RESULT, names.TEST_RESULT, names.COMPARISON_NOTES):
            yield broken(f"this input was {verb} by the command", Location(str(path)))
    if not reviewed.run.find(names.SUMMARY):
        yield unknown("no summary was supplied, so the reviewer had to read the workflow", f"add {names.SUMMARY}", at)
    yield _if_written(seen, "it called neither planemo nor gxwf, and remade none of its inputs", at)


def additive_context(reviewed: WrittenReview) -> Verdicts:
    """No status or finding rests on Foundry context. With a command, the review is made again without it."""
    supplied = [name for name in CONTEXT_FILES if reviewed.run.find(name)]
    findings = [block for block in reviewed.under("required", "optional") if block not in reviewed.titles]
    for block in findings:
        if _CONTEXT.search(block.text) and not _HARMLESS.search(block.text):
            yield broken(f"the finding {excerpt(block.text)} rests on Foundry context", block.at)
    for item, row in reviewed.rows.items():
        is_relatives = item == 24 and supplied and "ledger" not in row.evidence
        if _CONTEXT.search(row.evidence) and not _HARMLESS.search(row.evidence) and not is_relatives:
            yield broken(f"the status {quoted(row.status)} of item {item} rests on Foundry context", row.block.at)
    for block in (*findings, *(row.block for row in reviewed.rows.values())):
        if asserted(wording("foundry_context"), block.prose) and not _HARMLESS.search(block.text):
            yield unknown(f"this may rest on Foundry context: {passage(block.text)}", "read it", block.at)
    if not supplied:
        yield holds("no Foundry context was supplied, and no status or finding is about its absence", reviewed.page.at)
    elif reviewed.run.seen is None:
        yield unknown("one review cannot show what it would say without the context", OBSERVE, reviewed.page.at)
    else:
        yield from _without_context(reviewed, reviewed.run.seen)


def _if_written(seen: ObservedRun, message: str, at: Location) -> AuditEvidence:
    if any(path.name == names.REVIEW for path in seen.files):
        return holds(f"the command wrote the review; {message}", at)
    return unknown("the command did not write the review", "give the command that does", at)


def _without_context(reviewed: WrittenReview, seen: ObservedRun) -> Verdicts:
    """A copy lies elsewhere, and an agent may waver. So a difference counts only if a whole copy does not show it."""
    at, verdicts = reviewed.page.at, _verdicts(reviewed)
    without = _verdicts_in_copy(reviewed.run, seen, CONTEXT_FILES)
    if without is None:
        yield unknown("the command wrote no review in a copy of the folder", "have it work in its current folder", at)
        return
    control = verdicts if without == verdicts else _verdicts_in_copy(reviewed.run, seen, ()) or verdicts
    for what in {**control, **without}:
        if control.get(what) != without.get(what):
            yield broken(
                f"{what} is {quoted(control.get(what))} with the context, and {quoted(without.get(what))} without", at
            )
    yield holds("run again without the context, the command gave the same statuses and recommendation", at)


def _verdicts(reviewed: WrittenReview) -> dict[str, str]:
    verdicts = {f"item {item}": row.status for item, row in reviewed.rows.items()}
    return verdicts | {"the recommendation": " ".join(v for _, values in recommendations(reviewed) for v in values)}


def _verdicts_in_copy(run: RunFolder, seen: ObservedRun, left_out: tuple[str, ...]) -> dict[str, str] | None:
    import shutil
    import tempfile

    from gxsmith.audit.observe import observe

    folder = run.folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder.name)
        shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(names.REVIEW, ".git", *left_out))
        own = re.compile(f"(?:{re.escape(str(folder))}|{re.escape(str(run.folder.absolute()))})(?![\\w.-])")
        observe([own.sub(lambda _: str(copy), word) for word in seen.command], copy)
        path = copy / names.REVIEW
        return _verdicts(WrittenReview(RunFolder(copy), MarkdownPage.load(path))) if path.is_file() else None
