"""Checks that a test's assertions will run. Planemo passes over what it does not understand, and stays green."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec.structs import replace

from gxsmith.document import Place
from gxsmith.errors import quoted, suggest
from gxsmith.phrases import counted
from gxsmith.submission.tests.parser import Assertion, Expectation, TestFile
from gxsmith.submission.tests.terms import ASSERTIONS, CASE_KEYS, COLLECTION_KEYS, COMPARISONS, FILE_KEYS
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog
from gxsmith.validation.subject import ERROR, WARNING, Subject, check

if TYPE_CHECKING:
    from gxsmith.submission.tests.ignored import IgnoredChecks

__all__ = ["MAY_FAIL", "fixed_by_enabling"]

MAY_FAIL = "checks that never ran will run now, and a revived check may fail; run the tests"

_CheckFunction = Callable[[Subject], Iterator[Finding]]

_KEYS = tuple(dict.fromkeys((*FILE_KEYS, *COLLECTION_KEYS)))
_MODIFIERS = ("delta", "negate", "eps", "sep", "comment")
_LIST_FORM = 'use the list form, with an item "- that: NAME" for each check; a revived check may fail'


class EnableChecks(FileChange, frozen=True):
    """Write checks that Planemo ignores in a form in which it runs them."""

    phase: ClassVar[Phase] = Phase.ASSERTIONS

    tests: TestFile
    groups: "list[IgnoredChecks]"

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Rewrite each test file once."""
        from gxsmith.submission.tests.editor import enable_checks

        chosen = {id(group) for change in changes for group in change.groups}
        for name, tests in {change.tests.document.name: change.tests for change in changes}.items():
            groups = [group for group in tests.ignored if id(group) in chosen]
            log.put(Path(name), enable_checks(tests, groups), f"revived the checks in {counted(len(groups), 'place')}")
            log.warn(f"{name}: {MAY_FAIL}")


def _enabling_fix(subject: Subject, place: Place) -> Fix | None:
    if subject.submission and subject.tests and (groups := subject.tests.ignored_at(place)):
        return Fix("unsafe", (EnableChecks(subject.tests, groups),))
    return None


def fixed_by_enabling(function: _CheckFunction) -> _CheckFunction:
    """Give a check's findings the fix that enables ignored checks, wherever it is clear what the author meant."""

    @wraps(function)
    def with_fixes(subject: Subject) -> Iterator[Finding]:
        for finding in function(subject):
            yield replace(finding, fix=_enabling_fix(subject, finding.at)) if isinstance(finding.at, Place) else finding

    return with_fixes


@check("assertion-hidden", ERROR)
@fixed_by_enabling
def assertion_hidden(subject: Subject) -> Iterator[Finding]:
    """No entry of a test file is hidden by a later one with the same key.

    YAML keeps only the last of two equal keys, so the first check never runs. The list form can hold a name twice.

    Fails:
        tests: |
          - job: {Sighting table: {class: File, path: test-data/sightings.tsv}}
            outputs:
              Top species:
                asserts: {has_text: {text: wren}, has_text: {text: mallard}}
    Passes:
        tests > 0 > outputs > Top species > asserts: [has_text: {text: wren}, has_text: {text: mallard}]
    """
    for document in subject.test_documents:
        for key in document.repeated_keys():
            name, line = quoted(key.route[-1]), key.overridden_at.line
            fix = _enabling_fix(subject, Place(document, key.route))
            if "asserts" in key.route[:-1]:
                message = f"{name} is overridden by the same key on line {line}, so this check never runs"
                yield Finding(message, key.at, hint=_LIST_FORM, fix=fix)
            else:
                message = f"{name} is overridden by the same key on line {line}, so this entry is dropped"
                yield Finding(message, key.at, hint="merge the two entries", fix=fix)
    for assertion in subject.assertions:
        if assertion.is_hidden:
            message = f"{quoted(assertion.name)} never runs, because another name follows in the same list item"
            yield Finding(message, assertion.place, hint='begin each check with its own "- "')


@check("assertion-misplaced", ERROR)
@fixed_by_enabling
def assertion_misplaced(subject: Subject) -> Iterator[Finding]:
    """Every check stands under `asserts`, on a dataset, and every key around it is spelt right.

    Planemo reads nothing else. A stray key that holds no check is a warning.

    Fails:
        tests > 0 > outputs > Top species: {assert: {has_text: {text: mallard}}}
    Passes:
        tests > 0 > outputs > Top species: {asserts: {has_text: {text: mallard}}}
    """
    for case in subject.cases:
        for key, value in case.strays.items():
            message, severity = f"{quoted(key)} means nothing in a test", WARNING
            if _is_check(key, value):
                message, severity = f"{message}, so nothing in it is checked", ERROR
            yield Finding(message, case.place / key, hint=suggest(str(key), CASE_KEYS), severity=severity)
    for found in subject.expectations:
        for key, value in found.strays.items():
            yield _stray(found, key, value)
        if found.kind == "collection" and found.assertions and (found.elements_key or found.path):
            message = f'{found.title} is a collection, so its own "asserts" never run'
            yield Finding(message, found.place / "asserts", hint="move them to an element")


def _is_check(key: Any, value: Any) -> bool:
    """Whether an entry is an assertion, or holds one."""
    if key in ASSERTIONS or key in ("asserts", "that", "file", "path", "location", "checksum"):
        return True
    if isinstance(value, list):
        return any(_is_check(None, item) for item in value)
    return isinstance(value, dict) and any(_is_check(*entry) for entry in value.items())


def _stray(found: Expectation, key: Any, value: Any) -> Finding:
    at = found.place / key
    if key in ASSERTIONS:
        message = f'{quoted(key)} is outside "asserts" in {found.title}, so it never runs'
        return Finding(message, at, hint='indent it under "asserts"')
    hint = suggest(str(key), _KEYS)
    if _is_check(key, value):
        if isinstance(value, dict) and any(inner in _KEYS for inner in value) and not hint:
            hint = 'if it is an element, put it under "element_tests"'
        return Finding(f"{quoted(key)} means nothing in {found.title}, so nothing in it is checked", at, hint=hint)
    if any(key in signature.arguments for signature in ASSERTIONS.values()):
        message = f"the argument {quoted(key)} is outside any assertion in {found.title}, so it is not checked"
        return Finding(message, at, hint="indent it under its assertion")
    severity = None if isinstance(value, dict | list) else WARNING
    return Finding(f"{quoted(key)} means nothing in {found.title}", at, hint=hint, severity=severity)


@check("assertion-unknown", ERROR)
@fixed_by_enabling
def assertion_unknown(subject: Subject) -> Iterator[Finding]:
    """Each assertion and comparison is one that Galaxy has.

    Any other name fails the test, after the whole workflow has run.

    Fails:
        tests > 0 > outputs > Top species > asserts: {has_txt: {text: mallard}}
    """
    for assertion in subject.assertions:
        if assertion.name not in ASSERTIONS:
            hint = suggest(_with_denial_first(assertion.name), ASSERTIONS)
            yield Finding(f"there is no assertion {quoted(assertion.name)}", assertion.place, hint=hint)
    for found in subject.expectations:
        if (compare := found.attributes.get("compare", "diff")) not in COMPARISONS and found.fixture:
            hint = suggest(str(compare), COMPARISONS)
            yield Finding(f"there is no comparison {quoted(compare)}", found.place / "compare", hint=hint)


@check("assertion-argument", ERROR)
@fixed_by_enabling
def assertion_argument(subject: Subject) -> Iterator[Finding]:
    """An assertion has the arguments that it needs, and no others.

    Planemo drops an argument that it does not know, so `has_n_lines` with `value` in place of `n` passes for any file.

    Fails:
        tests > 0 > outputs > Top species > asserts: {has_n_lines: {value: 3}}
    Passes:
        tests > 0 > outputs > Top species > asserts: {has_n_lines: {n: 3}}
    """
    broken = {fault.place for fault in subject.tests.faults} if subject.tests else set()
    for assertion in subject.assertions:
        if assertion.name in ASSERTIONS and not (broken and assertion.place in broken):
            yield from _arguments(assertion)


def _arguments(assertion: Assertion) -> Iterator[Finding]:
    signature, name = ASSERTIONS[assertion.name], f'"{assertion.name}"'
    unknown = [key for key in assertion.arguments if key not in signature.arguments]
    for key in unknown:
        hint = suggest(key, signature.arguments) or f"it takes {', '.join(signature.arguments) or 'no arguments'}"
        hint = "this is an assertion of its own; look at its indentation" if key in ASSERTIONS else hint
        yield Finding(f"{name} has no argument {quoted(key)}, so that is not checked", assertion.place / key, hint=hint)
    if assertion.children and "children" not in signature.arguments:
        yield Finding(f"{name} holds other assertions, which it never runs", assertion.place)
    if unknown:
        return
    for key in signature.required:
        if assertion.arguments.get(key) is None:
            yield Finding(f"{name} needs the argument {quoted(key)}", assertion.place)
    if signature.optional and not signature.required and all(key in _MODIFIERS for key in assertion.arguments):
        hint = f"give it {signature.optional[0]}, min or max"
        yield Finding(f"{name} has nothing to compare with", assertion.place, hint=hint)


def _with_denial_first(name: str) -> str:
    """A name as Galaxy would spell it, so that ``has_no_text`` is not taken for a slip of ``has_text``."""
    words = name.split("_")
    rest = [word for word in words if word not in ("no", "not")]
    return name if rest == words else "_".join(["not", *rest])
