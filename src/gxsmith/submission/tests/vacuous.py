"""Tell the expectations that can fail from those that any output meets."""

import re

from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.model import Assertion, Expectation, TestFile
from gxsmith.submission.tests.terms import COUNT_KEYS, DIGEST_KEYS
from gxsmith.submission.tests.value_types import truth_of

__all__ = ["always_holds", "has_checks"]

_SEARCHED_TEXT = {
    "has_text": "text",
    "has_line": "line",
    "has_text_matching": "expression",
    "has_line_matching": "expression",
}
_MATCHES_ANYTHING = {"text": ("",), "line": (), "expression": ("", ".*", "^", "$", "^.*$")}
_COUNTING_ASSERTIONS = ("has_size", "has_n_lines", "has_n_columns")
_NO_BOUNDS = ("delta", "sep", "comment")
"""Arguments that say how to count, or that have no effect without a number to compare with."""
_AT_MOST_ZERO = lazy_regex(r"(?:0+(?:\.0*)?|-[\d.]+)(?:[KMGTPE]i?)?", re.IGNORECASE)  # 0, 0k, -1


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
    """Whether any file meets an assertion, as with ``has_size: {min: 0}`` or ``has_text: {text: wren, min: 0}``."""
    argument = _SEARCHED_TEXT.get(assertion.name)
    if argument is None and assertion.name not in _COUNTING_ASSERTIONS:
        return False
    given = {name: value for name, value in assertion.arguments.items() if value is not None and name not in _NO_BOUNDS}
    if "negate" in given and truth_of(given.pop("negate")) is not False:
        return False
    searched = given.pop(argument, None) if argument else None
    if given:  # with a bound, Galaxy only counts, and does not ask that the text be there
        return list(given) == ["min"] and _AT_MOST_ZERO.fullmatch(str(given["min"])) is not None
    return argument is None or searched in _MATCHES_ANYTHING[argument]
