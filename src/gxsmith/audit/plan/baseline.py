"""Find the existing tests and their checks again in a plan."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from gxsmith.audit.plan.bounds import bounds_kept
from gxsmith.audit.values import alike
from gxsmith.errors import quoted
from gxsmith.foundry.files.test_plan import TOLERANCES, AssertionIntent, PlannedCase, PlannedOutput
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.parser import Case
from gxsmith.submission.tests.statements import Check, checks_of
from gxsmith.submission.tests.terms import ASSERTIONS

__all__ = ["Carried", "carried_cases", "has_value"]

_FILE = lazy_regex(r"[\w.-]+(?:/[\w.-]*\w)+|[\w.-]+\.[A-Za-z]\w*")  # test-data/counts, counts.tsv


class Carried(Struct):
    """An existing test, and the position of the planned case that continues it.

    ``kept`` has the output and assertion positions of the checks that are there unchanged. ``lost`` has the others.
    """

    case: Case
    position: int | None = None
    kept: set[tuple[int, int]] = set()
    lost: list[tuple[str, Check]] = []
    unbounded: list[tuple[str, Check]] = []
    """The kept checks whose bounds the plan does not give."""
    absent: list[str] = []
    """The outputs that it checked, and that the planned case does not list."""


def carried_cases(cases: list[Case], planned: list[PlannedCase], labels: Mapping[str, str | None]) -> list[Carried]:
    """Pair tests with planned cases, the best fit first. ``labels`` has each output's new label, or None."""
    found = _in_same_position(cases, planned, labels)
    taken = {trial.position for trial in found.values()}
    scored = []
    for case in cases:
        if case in found:
            continue
        for position, other in enumerate(planned):
            trial = _carry(case, position, other, labels)
            is_named = bool(case.doc) and case.doc.strip() == other.doc.strip()
            if other.derived_from != "intent" or is_named or len(planned) <= len(cases):
                fit = other.derived_from != "intent", -len(trial.lost), is_named, position == case.index
                scored.append((fit, trial))
    for _, trial in sorted(scored, key=lambda pair: pair[0], reverse=True):
        if trial.case not in found and trial.position not in taken:
            found[trial.case] = trial
            taken.add(trial.position)
    return [found.get(case) or Carried(case) for case in cases]


def _in_same_position(
    cases: list[Case], planned: list[PlannedCase], labels: Mapping[str, str | None]
) -> dict[Case, Carried]:
    """The tests that the case in their own position continues: it has their ``doc``, or keeps all their checks.

    Most tests are, which spares trying each with every case.
    """
    docs = Counter(case.doc.strip() for case in cases if case.doc)
    shared_docs = docs.keys() & {other.doc.strip() for other in planned}
    found = {}
    for case in cases:
        if case.index >= len(planned) or (other := planned[case.index]).derived_from == "intent":
            continue
        own, given = case.doc.strip(), other.doc.strip()
        if own == given or shared_docs.isdisjoint((own, given)):
            trial = _carry(case, case.index, other, labels)
            if not trial.lost or (own == given and docs[own] == 1):
                found[case] = trial
    return found


def has_value(assertion: AssertionIntent, value: Any) -> bool:
    """Whether an assertion has a value: in its slot or, where that is empty, in its text."""
    spellings = (
        value,
        quoted(value),
        str(value).strip(),
        *([",".join(map(str, value))] if type(value) is list else ()),
    )
    if assertion.expected_value is not None:
        return any(alike(assertion.expected_value, spelling) for spelling in spellings)
    return assertion.evidence != "intent" and any(_is_in(str(spelling), assertion.intent) for spelling in spellings)


def _is_in(value: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text))


def _carry(case: Case, position: int, planned: PlannedCase, labels: Mapping[str, str | None]) -> Carried:
    carried = Carried(case, position)
    for expected in case.outputs:
        label = labels.get(expected.name, expected.name)
        if label is None:
            continue
        outputs = {at: output for at, output in enumerate(planned.expected_outputs) if output.workflow_label == label}
        carried.absent += [] if outputs else [label]
        free = {(at, n): each for at, output in outputs.items() for n, each in enumerate(output.assertion_intent)}
        for check in checks_of(expected):
            if key := _best_fit(check, free):
                carried.kept.add(key)
                if bounds_kept(check.statement, free[key]) == "not given":
                    carried.unbounded.append((label, check))
                del free[key]
            elif not any(_is_described(check, output) for output in outputs.values()):
                carried.lost.append((label, check))
    return carried


def _best_fit(check: Check, free: dict[tuple[int, int], AssertionIntent]) -> tuple[int, int] | None:
    """The first assertion that repeats a check. One of the same family, and then one with evidence, goes before."""
    element, flaws = "/".join(check.expectation.path), {}
    for key, assertion in free.items():
        if _is_same(check, assertion, element):
            flaws[key] = assertion.family != check.statement.family, assertion.evidence == "intent"
            if not any(flaws[key]):
                break
    return min(flaws, key=flaws.__getitem__, default=None)


def _is_same(check: Check, assertion: AssertionIntent, element: str) -> bool:
    statement, named = check.statement, assertion.element_identifier or ""
    if named != element and not (named and element.endswith(f"/{named}")):
        return False
    if "description" in statement.arguments or (statement.is_assertion and statement.family not in ASSERTIONS):
        return _restates(f"{statement.family} {statement.arguments.get('description', statement.value)}", assertion)
    if assertion.family != statement.family and (statement.is_assertion or assertion.family in ASSERTIONS):
        return False
    is_bounded = statement.value is None and bounds_kept(statement, assertion) == "same"
    if _is_wider(statement.arguments, assertion) and not is_bounded:
        return False
    bounds = bounds_kept(statement, assertion)
    if bounds == "other" or (bounds == "not given" and statement.value is None and assertion.evidence == "intent"):
        return False
    if statement.value is None:
        return assertion.family == statement.family
    is_file = statement.is_comparison and assertion.evidence != "intent"
    return has_value(assertion, statement.value) or (is_file and _names_file(assertion, str(statement.value)))


def _names_file(assertion: AssertionIntent, path: str) -> bool:
    """Whether an assertion's text has an expected file, and its value names no other file."""
    named = _FILE.findall(str(assertion.expected_value or ""))
    is_same = any(f"/{path}".endswith(f"/{each}") or each.endswith(f"/{path}") for each in named)
    return _is_in(path, assertion.intent) and (is_same or not named or _is_in(path, str(assertion.expected_value)))


def _is_wider(arguments: dict[str, Any], assertion: AssertionIntent) -> bool:
    tolerance = assertion.tolerance
    if tolerance is None or tolerance.kind not in TOLERANCES or not tolerance.magnitude:
        return False
    try:
        return float(tolerance.magnitude) > float(arguments.get(tolerance.kind) or 0) and (
            tolerance.kind in arguments or arguments.get("compare") != "sim_size"
        )
    except (TypeError, ValueError):
        return False


def _restates(sentence: str, assertion: AssertionIntent) -> bool:
    """Another producer's summary may give a check in prose. Its numbers and most of its words must come again."""
    said = set(re.findall(r"[^\W_]+", f"{assertion.family} {assertion.intent} {assertion.expected_value}".lower()))
    words = set(re.findall(r"[^\W_]+", sentence.lower()))
    return {word for word in words if word.isdecimal()} <= said and 2 * len(words & said) >= len(words)


def _is_described(check: Check, output: PlannedOutput) -> bool:
    """An older schema had no family for a datatype, so a plan may give that in words."""
    return check.statement.family == "ftype" and _is_in(str(check.statement.value), output.description)
