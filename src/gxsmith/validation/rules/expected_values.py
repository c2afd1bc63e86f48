"""Checks that Planemo can use what a test expects: the values, and the keys that hold them."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.errors import quoted
from gxsmith.submission.tests.model import Assertion, Case, Expectation
from gxsmith.submission.tests.terms import ASSERTIONS, COUNT_KEYS
from gxsmith.submission.tests.unread import Unread, unread_arguments, unread_in_expectation, unread_in_job
from gxsmith.submission.tests.value_types import amount_of, argument_fault, setting_fault, truth_of
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check

__all__: list[str] = []


@check("assertion-value", ERROR)
def assertion_value(subject: Subject) -> Iterator[Finding]:
    """Each argument of an assertion is a value that Galaxy can use: a text, a regular expression, a size or a switch.

    Planemo hands it on as YAML read it, so `line: 8` raises an exception after the whole workflow has run.

    Fails:
        tests > 0 > outputs > Top species > asserts: {has_text_matching: {expression: "(mall"}}
    Passes:
        tests > 0 > outputs > Top species > asserts: {has_size: {min: 10, max: 1k}}
    """
    for assertion in subject.assertions:
        if assertion.name in ASSERTIONS and not assertion.is_hidden:
            yield from _argument_faults(assertion)


def _argument_faults(assertion: Assertion) -> Iterator[Finding]:
    name, given = f'"{assertion.name}"', assertion.arguments
    for key, value in given.items():
        fault = key in ASSERTIONS[assertion.name].arguments and argument_fault(assertion.name, key, value)
        if fault and all(unread.key != key for unread in unread_arguments(assertion)):
            yield Finding(f"{quoted(key)} of {name} is {quoted(value)}, which {fault}", assertion.place / key)
    if "min" in given and _is_above(amount_of(given["min"]), amount_of(given.get("max"))):
        result = "always passes" if truth_of(given.get("negate")) else "can never pass"
        yield Finding(f'"min" of {name} is more than its "max", so it {result}', assertion.place / "min")
    if given.get("labels") is not None and given.get("exclude_labels") is not None:
        yield Finding(f'{name} takes "labels" or "exclude_labels", and not both', assertion.place / "labels")


def _is_above(least: float | None, most: float | None) -> bool:
    return least is not None and most is not None and least > most


@check("test-output-value", ERROR)
def test_output_value(subject: Subject) -> Iterator[Finding]:
    """Checksums, the settings of comparisons, counts and element identifiers are values that Planemo can use.

    Any other raises an exception or never matches, after the whole workflow has run. Planemo takes an output whose
    value is false, 0 or empty for one that is missing, so no test can expect such a value.

    Fails:
        tests > 0 > outputs > Top species > checksum: da39a3ee5e6b4b0d3255bfef95601890afd80709
    Passes:
        tests > 0 > outputs > Top species > checksum: sha1$da39a3ee5e6b4b0d3255bfef95601890afd80709
    """
    for found in subject.expectations:
        if found.path and not isinstance(found.place.route[-1], str):
            message = f"YAML does not read the identifier of {found.title} as text, so it matches no element"
            yield Finding(message, found.place, hint="put it in quotes")
        if found.kind == "value":
            yield from _bare_value_faults(found)
        elif found.attributes or found.elements_key:
            yield from _setting_faults(found)


def _bare_value_faults(found: Expectation) -> Iterator[Finding]:
    value = found.value
    if value is None:
        return  # the parser has reported it
    if found.path and not _is_file_with_settings(value):
        hint = "give each element's identifier as a key, with its checks under it"
        yield Finding(f"{found.title} must hold a mapping of checks, and has {quoted(value)}", found.place, hint=hint)
    elif not found.path and not value:
        message = f"{found.title} expects {quoted(value)}, and Planemo takes an output with that value for missing"
        yield Finding(message, found.place, hint="leave the output out of this test")


def _is_file_with_settings(value: Any) -> bool:
    """Whether an element is in the form of a tool's tests: ``[expected.txt, {compare: diff}]``."""
    return isinstance(value, list) and len(value) == 2 and isinstance(value[1], dict)


def _setting_faults(found: Expectation) -> Iterator[Finding]:
    yield from _empty_elements_faults(found)
    if not found.attributes:
        return
    unread = {one.key for one in unread_in_expectation(found) if one.holder == found.place}
    settings = {key: value for key, value in found.attributes.items() if key not in unread}
    for key, value in settings.items():
        if fault := setting_fault(key, settings):
            yield _bad_setting(found, found.place / key, value, fault)
    if "object" in settings and found.fixture:
        yield Finding(f'{found.title} has both "object" and a file to compare with', found.place / "object")
    if isinstance(bounds := settings.get("attributes"), dict):
        for key in COUNT_KEYS:
            if fault := setting_fault("element_count", {"element_count": bounds.get(key)}):
                yield _bad_setting(found, found.place.join("attributes", key), bounds[key], fault)


def _empty_elements_faults(found: Expectation) -> Iterator[Finding]:
    """Inside an element, Planemo stops at any empty value but a mapping, or a lone ``element_tests`` of null."""
    key = found.elements_key
    if not found.path or key is None or found.value[key] or isinstance(found.value[key], dict):
        return
    if found.value[key] is not None or "elements" in found.value:
        yield _bad_setting(found, found.place / key, found.value[key], "must be a mapping")


def _bad_setting(found: Expectation, at: Place, value: Any, fault: str) -> Finding:
    return Finding(f"{quoted(at.route[-1])} of {found.title} is {quoted(value)}, which {fault}", at)


@check("test-key-ignored", WARNING)
def test_key_ignored(subject: Subject) -> Iterator[Finding]:
    """Planemo reads every key of a test.

    It passes over `ftype`, `metadata`, `expect_failure`, the settings of a comparison that is not made, and more. The
    test stays green whatever they say. A test gets one warning for all the places where a key has the same fault.

    Fails:
        tests > 0 > outputs > Top species > ftype: tabular
    """
    for case in subject.cases:
        alike: dict[tuple[Any, str], list[Unread]] = {}
        for unread in _unread_keys(case):
            alike.setdefault((unread.key, unread.where), []).append(unread)
        for first, *others in alike.values():
            more = f", here and in {len(others)} more of {case.title}" if others else ""
            message = f"Planemo does not read {quoted(first.key)} {first.where}{more}"
            yield Finding(message, first.holder / first.key, hint=first.hint)


def _unread_keys(case: Case) -> Iterator[Unread]:
    if case.expect_failure:
        yield Unread("expect_failure", case.place, "in a workflow's test", "a run that fails always fails the test")
    for given in case.job_values():
        yield from unread_in_job(given)
    for found in case.expectations():
        if found.attributes:
            yield from unread_in_expectation(found)
    for assertion in case.assertions():
        yield from unread_arguments(assertion)
