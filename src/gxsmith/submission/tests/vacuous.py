"""Tell the expectations that can fail from those that any output meets."""

from gxsmith.submission.tests.model import Assertion, Expectation, TestFile
from gxsmith.submission.tests.terms import COUNT_KEYS, DIGEST_KEYS

__all__ = ["always_holds", "has_checks"]

_SEARCHED_TEXT = {"has_text": "text", "has_text_matching": "expression", "has_line_matching": "expression"}
_MATCHES_ANYTHING = {"text": ("",), "expression": ("", ".*", "^", "$", "^.*$")}
_COUNTING_ASSERTIONS = ("has_size", "has_n_lines", "has_n_columns")


def has_checks(output: Expectation, tests: TestFile) -> bool:
    """Whether an output can fail, or has checks where Planemo ignores them, which is a finding of its own."""
    return _can_fail(output) or any(tests.ignored_at(output.place / key) for key in (*output.strays, "asserts"))


def _can_fail(expected: Expectation) -> bool:
    """Whether some output fails it. Planemo never reads ``class``, ``ftype``, ``metadata`` or ``collection_type``."""
    if expected.kind == "value":
        return expected.value is not None
    if expected.fixture or expected.elements:  # an element that is named has to exist
        return True
    counts = COUNT_KEYS if expected.path else ("element_count", "attributes")
    keys = (*DIGEST_KEYS, "object", *counts)
    return any(expected.attributes.get(key) for key in keys) or not all(map(always_holds, expected.assertions))


def always_holds(assertion: Assertion) -> bool:
    """Whether any file meets an assertion, as with ``has_size: {min: 0}``."""
    given = {name: value for name, value in assertion.arguments.items() if value is not None}
    if assertion.name in _COUNTING_ASSERTIONS:
        return given in ({}, {"min": 0}, {"min": "0"})
    argument = _SEARCHED_TEXT.get(assertion.name)
    return argument is not None and list(given) == [argument] and given[argument] in _MATCHES_ANYTHING[argument]
