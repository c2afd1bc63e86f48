"""A summary holds each assertion as one line of text. This writes those lines, and reads them back.

has_text: General Statistics
has_n_lines: {"n": 412, "delta": 2}
element ["east", "forward"] compare: "sim_size"
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.parser import Assertion, Expectation, Fixture
from gxsmith.submission.tests.terms import ASSERTIONS, COLLECTION_KEYS, EXPECTED_FILE_KEYS, FILE_KEYS

__all__ = ["add_sentence", "sentences"]

_OWN_FIELDS = (*EXPECTED_FILE_KEYS, "ftype", "checksum")
"""The attributes of an output for which the summary has a field."""

_ELEMENT = lazy_regex(r'element (\[(?:"(?:[^"\\]|\\.)*"(?:, )?)+\]) ')  # element ["east", "forward"]
_STATEMENT = lazy_regex(r"(\w+)(?:: ?(.*))?", re.DOTALL)  # has_text: wren
_NOT_JSON: Any = object()


def sentences(output: Expectation) -> Iterator[str]:
    """All that is expected of an output and its elements, apart from what the summary has fields for."""
    for found in output.walk():
        lines = [f"equals: {_json(found.value)}"] if found.kind == "value" else []
        for key, value in found.attributes.items():
            if key != "class" and (found.path or key not in _OWN_FIELDS):
                lines.append(f"{key}: {_json(value)}")
        lines += [_sentence(assertion) for assertion in found.assertions if not assertion.is_hidden]
        if found.path and not lines and not found.elements:
            lines = ["exists"]
        prefix = f"element {_json(found.path)} " if found.path else ""
        yield from (prefix + line for line in lines)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOT_JSON


def _main_argument(name: str) -> str | None:
    return ASSERTIONS[name].arguments[0] if name in ASSERTIONS and ASSERTIONS[name].arguments else None


def _sentence(assertion: Assertion) -> str:
    """The name with its one text, if that reads back the same, or else with its arguments as JSON."""
    arguments = assertion.whole_arguments
    text = arguments.get(_main_argument(assertion.name) or "")
    is_plain = isinstance(text, str) and text.isprintable() and text == text.strip()
    if is_plain and len(arguments) == 1 and _read_arguments(assertion.name, str(text)) == arguments:
        return f"{assertion.name}: {text}"
    return f"{assertion.name}: {_json(arguments)}"


def _read_arguments(name: str, text: str) -> dict[str, Any]:
    """The arguments that follow a name: a JSON object of them, the main one alone, or prose."""
    value, main = _parsed(text), _main_argument(name)
    if isinstance(value, dict) and (name not in ASSERTIONS or not value or {*value} & {*ASSERTIONS[name].arguments}):
        return value
    if main and ASSERTIONS[name].required == (main,):
        return {main: text}
    if main and type(value) in (int, float):
        return {main: value}
    return {"description": text} if text else {}


def add_sentence(output: Expectation, sentence: str, place: Place) -> None:
    """Add what a line says to an output's expectation. Prose becomes an assertion with a ``description``."""
    found = output
    if (prefix := _ELEMENT.match(sentence)) and isinstance(identifiers := _parsed(prefix[1]), list):
        sentence = sentence[prefix.end() :]
        found = _element(output, identifiers, place)
    statement = _STATEMENT.fullmatch(sentence)
    name, text = (statement[1], statement[2] or "") if statement else (sentence, sentence)
    value = text if (value := _parsed(text)) is _NOT_JSON else value
    if name == "equals":
        found.kind, found.value = "value", value
    elif name in FILE_KEYS or name in COLLECTION_KEYS:
        found.attributes[name] = value
        if name in EXPECTED_FILE_KEYS and not found.fixture:
            found.fixture = Fixture(str(value), place)
    elif name != "exists":
        found.assertions.append(_assertion(name, _read_arguments(name, text), place))


def _element(output: Expectation, identifiers: list[str], place: Place) -> Expectation:
    """The expectation of an element. A new one is added unless the line before was about it too."""
    found = output
    for name in identifiers:
        found.kind, found.elements_key = "collection", "element_tests"
        if not found.elements or found.elements[-1].name != name:
            found.elements.append(Expectation(name, place, "file", {}, path=(*found.path, name)))
        found = found.elements[-1]
    return found


def _assertion(name: str, arguments: dict[str, Any], place: Place) -> Assertion:
    nested = arguments.pop("asserts", None)
    items = [item for item in nested if isinstance(item, dict)] if isinstance(nested, list) else []
    children = [_assertion(str(item.pop("that", "")), item, place) for item in items]
    return Assertion(name, arguments, place, "summary", children)
