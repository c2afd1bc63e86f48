"""A check for assertions that raise an exception on some outputs, where they should simply fail."""

from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.submission.tests.model import Assertion
from gxsmith.submission.tests.terms import ASSERTIONS
from gxsmith.submission.tests.value_types import amount_of, argument_fault, truth_of
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import WARNING, Subject, check

__all__: list[str] = []

_COUNTS_OF_PLANES = {
    "channel": ("has_image_channels", "channels"),
    "slice": ("has_image_depth", "depth"),
    "frame": ("has_image_frames", "frames"),
}
"""For each argument that picks a plane of an image, the assertion and argument that count such planes."""


@check("assertion-may-crash", WARNING)
def assertion_may_crash(subject: Subject) -> Iterator[Finding]:
    """An assertion does not take for granted that the output has an XML attribute, an image plane or fractional labels.

    If the output lacks it, Planemo stops with an exception instead of a failed test, after the whole workflow has run.

    Fails:
        tests > 0 > outputs > Top species > asserts: {attribute_is: {path: bird, attribute: seen, text: "3"}}
    Passes:
        tests > 0 > outputs > Top species > asserts: {attribute_is: {path: "bird[@seen]", attribute: seen, text: "3"}}
    """
    for found in subject.expectations:
        yield from _in_sequence(found.assertions)


def _in_sequence(assertions: list[Assertion]) -> Iterator[Finding]:
    """Galaxy stops at the first assertion that fails, so an earlier one can guard a later one."""
    known_planes = dict.fromkeys(_COUNTS_OF_PLANES, 1.0)
    for assertion in assertions:
        if assertion.name not in ASSERTIONS or assertion.is_hidden:
            continue
        usable = {
            key: value
            for key, value in assertion.arguments.items()
            if key in ASSERTIONS[assertion.name].arguments and value is not None
            if not argument_fault(assertion.name, key, value)
        }
        for key, value in usable.items():
            if risk := _risk(assertion, key, known_planes):
                lack, hint = risk
                message = f"{quoted(key)} of {quoted(assertion.name)} is {quoted(value)}, and Planemo stops if {lack}"
                yield Finding(message, assertion.place / key, hint=hint)
        for plane, (counting, argument) in _COUNTS_OF_PLANES.items():
            if assertion.name == counting and not truth_of(usable.get("negate")):
                exact = (amount_of(usable.get(argument)) or 0) - (amount_of(usable.get("delta")) or 0)
                known_planes[plane] = max(known_planes[plane], exact, amount_of(usable.get("min")) or 0)
        yield from _in_sequence(assertion.children)


def _risk(assertion: Assertion, key: str, known_planes: dict[str, float]) -> tuple[str, str] | None:
    """What the output may lack, and how to guard against that."""
    value = assertion.arguments[key]
    if key == "attribute" and value and (assertion.children or assertion.name != "xml_element"):
        path = str(assertion.arguments.get("path"))
        if not path.endswith(f"[@{value}]") and f"[@{value}=" not in path.rpartition("/")[2]:
            return "an element lacks that attribute", f"end the path with [@{value}]"
    if key in _COUNTS_OF_PLANES and not -known_planes[key] <= int(value) < known_planes[key]:
        return (
            f"the image has no such {key}",
            f"put {_COUNTS_OF_PLANES[key][0]} before it, with a number that allows it",
        )
    if key in ("labels", "exclude_labels") and isinstance(value, str):
        words = [word.strip().lstrip("+-") for word in value.split(",") if word]
        if not all(word.isdecimal() for word in words):
            return "the image holds whole numbers", "write the labels as a list"
    return None
