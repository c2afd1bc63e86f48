"""Checks that a test's assertions will run. Planemo passes over what it does not understand, and stays green."""

from collections.abc import Iterator
from typing import Any

from gxsmith.errors import quoted, suggest
from gxsmith.submission.tests.parser import Assertion, Expectation
from gxsmith.submission.tests.terms import ASSERTIONS, CASE_KEYS, COLLECTION_KEYS, COMPARISONS, FILE_KEYS
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check

__all__: list[str] = []

_KEYS = tuple(dict.fromkeys((*FILE_KEYS, *COLLECTION_KEYS)))
_MODIFIERS = ("delta", "negate", "eps", "sep", "comment")
_LIST_FORM = 'use the list form, with an item "- that: NAME" for each check; a revived check may fail'


def _expectations(subject: Subject) -> Iterator[Expectation]:
    return (expectation for case in subject.cases for expectation in case.expectations())


def _assertions(subject: Subject) -> Iterator[Assertion]:
    return (inner for found in _expectations(subject) for outer in found.assertions for inner in outer.walk())


@check("assertion-hidden", ERROR)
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
    for document in subject.tests.documents if subject.tests else ():
        for key in document.repeated_keys():
            name, line = quoted(key.route[-1]), key.overridden_at.line
            if "asserts" in key.route[:-1]:
                message = f"{name} is overridden by the same key on line {line}, so this check never runs"
                yield Finding(message, key.at, hint=_LIST_FORM)
            else:
                message = f"{name} is overridden by the same key on line {line}, so this entry is dropped"
                yield Finding(message, key.at, hint="merge the two entries")
    for assertion in _assertions(subject):
        if assertion.is_hidden:
            message = f"{quoted(assertion.name)} never runs, because another name follows in the same list item"
            yield Finding(message, assertion.place, hint='begin each check with its own "- "')


@check("assertion-misplaced", ERROR)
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
            message = f"{quoted(key)} means nothing in a test" + ", so nothing in it is checked" * _is_check(key, value)
            severity = None if _is_check(key, value) else WARNING
            yield Finding(message, case.place / key, hint=suggest(str(key), CASE_KEYS), severity=severity)
    for found in _expectations(subject):
        yield from (_stray(found, key, value) for key, value in found.strays.items())
        if found.elements_key and found.assertions:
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
def assertion_unknown(subject: Subject) -> Iterator[Finding]:
    """Each assertion and comparison is one that Galaxy has.

    Any other name fails the test, after the whole workflow has run.

    Fails:
        tests > 0 > outputs > Top species > asserts: {has_txt: {text: mallard}}
    """
    for assertion in _assertions(subject):
        if assertion.name not in ASSERTIONS:
            hint = suggest(assertion.name, ASSERTIONS)
            yield Finding(f"there is no assertion {quoted(assertion.name)}", assertion.place, hint=hint)
    for found in _expectations(subject):
        if (compare := found.attributes.get("compare", "diff")) not in COMPARISONS and found.fixture:
            hint = suggest(str(compare), COMPARISONS)
            yield Finding(f"there is no comparison {quoted(compare)}", found.place / "compare", hint=hint)


@check("assertion-argument", ERROR)
def assertion_argument(subject: Subject) -> Iterator[Finding]:
    """An assertion has the arguments that it needs, and no others.

    Planemo drops an argument that it does not know, so `has_n_lines` with `value` in place of `n` passes for any file.

    Fails:
        tests > 0 > outputs > Top species > asserts: {has_n_lines: {value: 3}}
    Passes:
        tests > 0 > outputs > Top species > asserts: {has_n_lines: {n: 3}}
    """
    broken = {fault.place for fault in subject.tests.faults} if subject.tests else set()
    for assertion in _assertions(subject):
        if assertion.name in ASSERTIONS and assertion.place not in broken:
            yield from _arguments(assertion)


def _arguments(assertion: Assertion) -> Iterator[Finding]:
    signature, name = ASSERTIONS[assertion.name], quoted(assertion.name)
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


@check("collection-spelling", WARNING)
def collection_spelling(subject: Subject) -> Iterator[Finding]:
    """A check of a collection is spelt so that both Planemo and Galaxy's schema accept it.

    Planemo knows such a check only by `element_tests`, and the schema only by `class: Collection`. Each test gets one
    warning for all its outputs that lack the class.

    Fails:
        tests > 0 > outputs > Top species: {class: Collection, elements: {east: {asserts: {has_n_lines: {n: 3}}}}}
    Passes:
        tests > 0 > outputs > Top species: {class: Collection, element_tests: {east: {asserts: {has_n_lines: {n: 3}}}}}
    """
    for case in subject.cases:
        collections = [output for output in case.outputs if output.kind == "collection"]
        for output in collections:
            if "element_tests" not in output.value:
                key = output.elements_key
                has = f"has {quoted(key)}" if key else 'has no "element_tests"'
                message = f'{output.title} {has}, but Planemo recognises a collection only by "element_tests"'
                yield Finding(message, output.place / key if key else output.place)
            for key in ("count", "min", "max"):
                if key in output.attributes:
                    message = f"Planemo does not read {quoted(key)} on {output.title} itself"
                    yield Finding(message, output.place / key, hint='use "element_count"')
        bare = [output for output in collections if output.attributes.get("class") != "Collection"]
        if bare:
            others = f" and {len(bare) - 1} more" if len(bare) > 1 else ""
            message = f'Galaxy\'s test schema wants "class: Collection" on {bare[0].title}{others} in {case.title}'
            yield Finding(message, bare[0].place)
