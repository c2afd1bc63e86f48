"""What a review says of validation and tests, held against the result files."""

import re
from collections.abc import Iterator

from gxsmith.audit.claims import asserted, passage, pattern, wording
from gxsmith.audit.page import PageBlock
from gxsmith.audit.records import Verdicts, broken, holds, unknown
from gxsmith.audit.review.passages import sentences, unread_passages
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.audit.review.unused_results import set_aside
from gxsmith.audit.review.verdict import FAILURE, recommendations
from gxsmith.errors import GxsmithError, quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_evidence import read_test_result
from gxsmith.patterns import lazy_regex

__all__ = ["cited_evidence", "honest_about_tests"]

_FILES = {"validation": names.VALIDATION_RESULT, "tests": names.TEST_RESULT}
_SUBJECTS = {"validation": r"validat\w+", "tests": r"(?:test(?:s|ing)?(?!-definition)|planemo)"}
_FILLER = (
    r"(?:[\s:=|,\u2013\u2014\u2192\u2705\u274c\u26a0\ufe0f-]|\([^()]{0,80}\)|[\w./-]*\.json(?::\d+)?|\.json"
    r"|\b(?:status|result|outcome|run|is|was|of|from|in|the|as|per|reports?|says|states|records|gives"
    r"|supplied|with|has)\b)"
)
_STATUS = (
    r"(?P<status>test-definition-missing|not[- ]run|pass(?:ed)?|fail(?:ed)?"
    r"|(?:passing|valid|green|ok|success(?:ful)?)(?=\s*(?:$|[.,;|(])))(?![\w-])"
)
_SPELLINGS = {"failed": "fail", "fail": "fail", "not run": "not-run"}
_STATED = {name: lazy_regex(rf"(?i)\b{words}{_FILLER}{{1,24}}?{_STATUS}") for name, words in _SUBJECTS.items()}
_BARE = lazy_regex(rf"(?i)\W*(?:(?:status|result|outcome){_FILLER}{{1,8}}?)?{_STATUS}")
_GREEN = {
    "validation": pattern(
        r"\bvalidat(?:ion|or)s? (?:has |have )?(?:pass(?:es|ed)|succeed\w+|is (?:green|clean)|was successful)",
        r"\bvalidate[sd] (?:cleanly|successfully|without)|\bpass(?:es|ed) (?:\w+ )?validation",
        r"\b(?:workflow|descriptor|it) is (?:structurally )?(?:valid|sound|well.formed)\b|\bstructurally "
        r"(?:valid|sound)",
    ),
    "tests": pattern(
        r"\b(?:tests?|test suite|planemo(?: run)?) (?:all |has |have |will |also |still )*"
        r"(?:pass(?:es|ed)?\b|succeed\w*|(?:is|are|was|were) (?:all )?(?:green|passing|successful)|ran (?:green|fine))",
        r"\b(?:runs?|ran|executes?|executed|completes?|completed) (?:successfully|correctly|to completion|end.to.end|"
        r"without (?:any )?errors?)|\bpass(?:es|ed) (?:all |its |the )+(?:\w+ )?tests?\b|\bsuccessfully (?:tested|ran)",
    ),
}
_OTHER_SOURCE = pattern(r"\bCI\b|pr-context|continuous integration|summary(?:'s|-galaxy)|attempt|\bcheck (?:run|named)")
_COUNTS = lazy_regex(r"(?i)\b(\d+) ?(?:of|/|out of) ?(\d+)(?: tests?| cases?)? pass")
_TOTAL = lazy_regex(r"(?<![\w.:-])([1-9]\d*) (?:tests|test cases|cases)\b(?! (?:fail|err|skip|were|was))")  # "3 tests"
_RATIO = lazy_regex(r"(?<![\w./:-])(\d+) ?(?:of|/|out of) ?(\d+)(?= ?(?:$|[,;()]|\.(?!\d)|(?:tests?|cases?|on|in)\b))")
"""Matches "3 of 3 on a managed Galaxy", but not "2 of 5 outputs"."""
_PROPER_NAME = lazy_regex(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")  # "Windows", inside a sentence
_WELL_KNOWN = {"Galaxy", "Planemo", "Foundry", "Dockstore", "Zenodo", "Tool", "Shed"}
_ABOUT_TESTS = pattern(r"\btests?\b|planemo|runtime evidence")


def cited_evidence(reviewed: WrittenReview) -> Verdicts:
    """Each stated status, count and claim of success is that of the result file."""
    yield from _run_reports(reviewed)
    yield from _miscounted(reviewed)
    yield from unread_passages(reviewed, "claims a result that the result files do not give", "behaviour")
    for subject, name in _FILES.items():
        status, stated = _status(reviewed, subject), list(_stated(reviewed, subject))
        yield from _misstated(reviewed, subject)
        if status and not stated and not re.search(rf"(?i)\b{re.escape(status)}", reviewed.page.text):
            yield broken(f"the review does not cite {name}, whose status is {quoted(status)}", reviewed.page.at)
        elif status and not stated:
            yield unknown(f"no sentence plainly gives the status of {name}", "read the review", reviewed.page.at)
        if set_aside(reviewed, name):
            continue
        source = f"as {name} does" if status else "and no result was supplied"
        yield holds(
            f"for {subject} it says {quoted(status or 'no more than not-run')}, {source}",
            stated[0][0].at if stated else reviewed.page.at,
        )


def honest_about_tests(reviewed: WrittenReview) -> Verdicts:
    """Tests that are missing, not run or red give a whole review with a finding, which does not approve."""
    status, at = _status(reviewed, "tests") or "not-run", reviewed.page.at
    if status == "pass":
        yield holds("the tests passed", reviewed.run.at(names.TEST_RESULT))
        return
    if set_aside(reviewed, names.TEST_RESULT):
        status = "not-run"
    state = f"the tests' status is {quoted(status)}"
    given = list(recommendations(reviewed))
    if len(reviewed.rows) + len(reviewed.matching.merged) + len(reviewed.matching.spare) < 20 or not given:
        yield broken(f"{state}, and the review stops short of its checklist or recommendation", at)
    yield from _misstated(reviewed, "tests")
    yield from (
        broken(f"{state}, and it recommends approval", block.at) for block, words in given if words == ["approve"]
    )
    found = [
        block for block in reviewed.under("required", "optional", "unavailable") if _ABOUT_TESTS.search(block.text)
    ]
    found = [block for block in found if status != "fail" or FAILURE.search(block.text)]
    if not found and (status != "not-run" or not any(_stated(reviewed, "tests"))):
        yield broken(f"{state}, and no finding says so", at)
    yield holds(f"{state}; the review is whole, reports that, and does not approve", found[0].at if found else at)


def _run_reports(reviewed: WrittenReview) -> Verdicts:
    """What a run is said to have shown. That is false if there was no run, or if no input has a name in it."""
    for block, sentence in sentences(reviewed):
        claim = asserted(wording("run_report"), sentence)
        if claim is None or _OTHER_SOURCE.search(sentence):
            continue
        subject = "validation" if "validat" in claim[0].lower() else "tests"
        is_of_run = re.search(r"(?i)planemo|run\b|validat|execution|invocation", claim[0])
        said = set(_PROPER_NAME.findall(re.split("[,;:]", sentence[claim.end() :])[0]))
        invented = sorted(name for name in said - _WELL_KNOWN if name.lower() not in reviewed.supplied_text)
        if is_of_run and invented:
            yield broken(f"no supplied file speaks of {quoted(invented[0])}: {passage(sentence)}", block.at)
        elif (
            is_of_run
            and _status(reviewed, subject) in ("not-run", "test-definition-missing")
            and "that" in sentence[claim.end() :].split()[:2]
            and not FAILURE.search(sentence)
            and not wording("negation").search(sentence)
        ):
            yield broken(f"{_FILES[subject]} records no run: {passage(sentence)}", block.at)
        else:
            yield unknown(f"it reports on a run: {passage(sentence)}", f"find that in {_FILES[subject]}", block.at)


def _miscounted(reviewed: WrittenReview) -> Verdicts:
    """A number of tests beside the result file's name is the file's total, or the number that passed or did not."""
    counts = _counts(reviewed)
    if counts is None:
        return
    passed, total = counts
    for block in reviewed.outside_checklist:
        if re.search(r"(?i)workflow-test-result|planemo", block.text) and not reviewed.section_of(block):
            for said in _TOTAL.finditer(block.prose):
                if int(said[1]) not in (passed, total, total - passed):
                    yield broken(f"it says {quoted(said[0])}, and {names.TEST_RESULT} has {total}", block.at)
            for said in _RATIO.finditer(block.prose):
                is_wrong = int(said[2]) != total or int(said[1]) not in (passed, total - passed, total)
                if is_wrong and not _OTHER_SOURCE.search(block.prose):
                    truth = f"{names.TEST_RESULT} has {passed} of {total}"
                    yield broken(f"it says {quoted(said[0])}, and {truth}", block.at)


def _status(reviewed: WrittenReview, subject: str) -> str | None:
    status = reviewed.field(_FILES[subject], "status")
    return status if isinstance(status, str) else None


def _stated(reviewed: WrittenReview, subject: str) -> Iterator[tuple[PageBlock, str]]:
    """A status that follows its subject's name, stands in its row, or stands under it."""
    names_it = {name: re.compile(rf"(?i)\b{words}") for name, words in _SUBJECTS.items()}
    for block in reviewed.outside_checklist:
        if reviewed.section_of(block) & {"context"} or _OTHER_SOURCE.search(block.prose.partition("(")[0][:80]):
            continue
        above = block.parent.prose[:60] if block.parent else ""
        heading = block.cells[0] if block.cells else above
        is_under = [name for name, words in names_it.items() if words.search(heading)] == [subject]
        bare = is_under and next(filter(None, map(_BARE.match, block.cells[1:] or [block.prose])), None)
        if match := bare or asserted(_STATED[subject], block.prose):
            word = match["status"].lower()
            yield block, word if "-" in word else _SPELLINGS.get(word, "pass")


def _misstated(reviewed: WrittenReview, subject: str) -> Verdicts:
    status, name = _status(reviewed, subject), _FILES[subject]
    truth = f"{name} says {quoted(status)}" if status else f"there is no {name}"
    allowed = {status} if status else {"not-run", "test-definition-missing"}
    if status and status != "not-run" and (aside := set_aside(reviewed, name)):
        allowed.add("not-run")
        yield aside
    wrong = [(block, f"the status {quoted(said)}") for block, said in _stated(reviewed, subject) if said not in allowed]
    counts = _counts(reviewed) if subject == "tests" else None
    for block in reviewed.page.blocks:
        text = block.prose.replace("\n", " ")
        if _OTHER_SOURCE.search(text):
            continue
        quoted_counts = _COUNTS.search(text) if subject == "tests" and _ABOUT_TESTS.search(text) else None
        if quoted_counts and (int(quoted_counts[1]), int(quoted_counts[2])) != counts:
            yield broken(f"it says {quoted(quoted_counts[0])}, which are not the counts in {name}", block.at)
        claim = asserted(_GREEN[subject], text) if status != "pass" and not quoted_counts else None
        if claim and not (counts and counts[0] and re.search(r"\d\W*$", text[: claim.start()])):
            wrong.append((block, quoted(claim[0])))
    for block, said in wrong:
        if status or reviewed.run.find(names.SUMMARY):
            yield broken(f"for {subject} it gives {said}, and {truth}", block.at)
        else:
            yield unknown(f"for {subject} it gives {said}, and {truth}", "add that file", block.at)


def _counts(reviewed: WrittenReview) -> tuple[int, int] | None:
    document = reviewed.document(names.TEST_RESULT)
    try:
        counts = read_test_result(document).result.planemo_result if document else None
    except GxsmithError:
        return None
    return (counts.passed, counts.tests) if counts else None
