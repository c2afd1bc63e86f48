"""What an edit's author says about outputs: under `changes` and `expect`, or in an acceptance note."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from gxsmith.edit.bench import Outcome
from gxsmith.errors import GxsmithError, quoted, suggest
from gxsmith.testplan.baseline import COMPARISON_KEYS, FIELDS, VALUE, Statement, statements_in
from gxsmith.testplan.interface import Labels
from gxsmith.workflow import Output
from gxsmith.workflow.testfile_terms import ASSERTIONS, NESTING_KEYS

__all__ = ["Claims", "Pin", "read_claims"]

_ADDRESS = ("output", "element", "test")
_CLAUSE_END = (
    r"[;\n]|[.!?](?:\s|\Z)|(?:,|(?<=\w))\s+and\b|\b(?:so|but|while|whereas|although|though|except|because|since)\b"
)
_THE_EDIT = r"\b(?:this|these|the|that|our|after|before|version|tool|parameter) (?:change|update)(?:s(?=,)|-?set)?\b"
_SAME = (
    r"\b(?:un(?:changed|affected|touched|altered|modified)|same|identical(?:ly)?|still|stays?|remains?|keeps?|kept"
    r"|as before|as (?:it|they) (?:was|were|is|are)|holds?|continues? to)\b"
)
_CHANGE = (
    r"\b(?:chang(?:es?|ed|ing)|differ(?:s|ent|ently|ences?)?|updat(?:es?|ed|ing)|loosen(?:s|ed)?|regenerated?|fewer"
    r"|more|less|gains?|los(?:es|e)|grows?|shrinks?|drops?|(?:in|de)creases?|longer|shorter|larger|smaller"
    r"|now (?:has|have|contains?|lists?|shows?|includes?|reports?))\b"
)
_DENIAL = r"\b(?:no(?!\s+longer)|not|never|neither|nor|none|nothing|without|cannot)\b|n['\u2019]t\b"
_DOUBT = r"\b(?:if|whether|unless|may|might|could|perhaps|possibly)\b"
_ABOUT_RESULTS = r"\b(?:outputs?|results?|behaviou?r|assertions?|command lines?)\b"
_MASK = r"\0(\d+)\0"


class Pin(Struct, frozen=True):
    """One entry of `expect`. ``test`` counts from 1, and None is every test that the edit reaches."""

    statement: Statement
    element: tuple[str, ...] = ()
    test: int | None = None


class Claims(Struct):
    """One edit's claims, about outputs of the edited workflow."""

    changed: dict[Output, set[str]] = {}
    """Each output that is meant to change, with the assertion families that a note names for it."""
    pins: dict[Output, list[Pin]] = {}
    same: set[Output] = set()
    """The outputs that a note says stay as they are."""
    unknown: list[str] = []
    """Labels that name no output."""


def read_claims(outcome: Outcome, outputs: Labels[Output], is_markdown: bool) -> Claims:
    """Only a Markdown note can say that an output changes, since that form has no `changes`."""
    claims, edit = Claims(), outcome.edit
    assert edit is not None
    for label in edit.changes:
        if output := outputs.find(label):
            claims.changed[output] = set()
        elif label not in outputs.keys:
            claims.unknown.append(label)
    for entry in edit.expect:
        pins = _pins(entry, outcome)
        if output := outputs.find(entry["output"]):
            claims.pins.setdefault(output, []).extend(pins)
        else:
            claims.unknown.append(entry["output"])
    clauses = list(_clauses(edit.acceptance, outputs)) if edit.acceptance else []
    for text, named, changes in clauses:
        if changes is False:
            is_general = not named and not any(other for *_, other in clauses) and re.search(_ABOUT_RESULTS, text)
            claims.same.update(outputs.parts.values() if is_general else named)
        for output in named if changes and is_markdown else ():
            claims.changed.setdefault(output, set()).update(ASSERTIONS.keys() & set(re.findall(r"\w+", text)))
    return claims


def _clauses(note: str, outputs: Labels[Output]) -> Iterator[tuple[str, list[Output], bool | None]]:
    """Each clause, the outputs that it names, and whether they change. None when it does not plainly say."""
    labels = sorted((label for label in {*outputs.parts, *outputs.keys} if label in note), key=lambda x: (-len(x), x))
    for index, label in enumerate(labels):  # a label's own words and stops must not be read as prose
        is_plain_word = label.isalpha() and label.islower()
        pattern = rf"[`\"'*]{re.escape(label)}[`\"'*]" if is_plain_word else rf"(?<![\w\0]){re.escape(label)}(?![\w\0])"
        note = re.sub(pattern, f"\0{index}\0", note)
    for clause in re.split(_CLAUSE_END, re.sub(r"\n(?!\s*[-*+]\s)", " ", note.lower())):
        found = (outputs.find(labels[int(index)]) for index in re.findall(_MASK, clause) if int(index) < len(labels))
        yield clause, [output for output in found if output], _says_change(clause)


def _says_change(clause: str) -> bool | None:
    clause = re.sub(_THE_EDIT, "", clause)
    same, change, denial = (bool(re.search(words, clause)) for words in (_SAME, _CHANGE, _DENIAL))
    if re.search(_DOUBT, clause) or same == change:
        return None
    return (None if denial else False) if same else not denial


def _pins(entry: dict[str, Any], outcome: Outcome) -> list[Pin]:
    def mistake(message: str, hint: str | None) -> GxsmithError:
        return GxsmithError(f"edit {outcome.number} ({outcome.kind}): `expect`: {message}", outcome.at, hint)

    given = {key: value for key, value in entry.items() if key not in _ADDRESS}
    if "that" in given:
        statements = [Statement(str(given.pop("that")), given, True)]
    else:
        known = (*ASSERTIONS, *COMPARISON_KEYS, *FIELDS, VALUE)
        if key := next((key for key in given if key not in known), None):
            raise mistake(f"it has no key {quoted(key)}", suggest(key, known) or "name the assertion under `that`")
        statements = [Statement(key, value, True) for key, value in given.items() if key in ASSERTIONS]
        statements += [Statement(VALUE, {VALUE: given[VALUE]})] if VALUE in given else statements_in(given)
    if not statements:
        raise mistake(f"it pins nothing for {quoted(entry['output'])}", "add, say, `that: has_n_lines, n: 3`")
    for statement in statements:
        if problem := statement.is_assertion and _problem(statement):
            raise mistake(*problem)
    test, element = entry.get("test"), entry.get("element", [])
    if test is not None and (type(test) is not int or test < 1):
        raise mistake(f"`test` is {quoted(test)}", "give the test's number, counting from 1")
    path = tuple(map(str, element)) if isinstance(element, list) else tuple(str(element).split("/"))
    return [Pin(_with_texts(statement), path, test) for statement in statements]


def _problem(statement: Statement) -> tuple[str, str | None] | None:
    name = statement.family
    if name not in ASSERTIONS:
        return f"there is no assertion {quoted(name)}", suggest(name, ASSERTIONS)
    signature = ASSERTIONS[name]
    takes = f"it takes {', '.join(signature.arguments) or 'no arguments'}"
    if not isinstance(statement.arguments, dict) or (signature.arguments and not statement.arguments):
        return f"{name} needs its arguments", takes
    if key := next((key for key in statement.arguments if key not in (*signature.arguments, *NESTING_KEYS)), None):
        return f"{name} has no argument {quoted(key)}", takes
    missing = next((key for key in signature.required if statement.arguments.get(key) is None), None)
    return (f"{name} needs `{missing}`", takes) if missing else None


def _with_texts(statement: Statement) -> Statement:
    """``line: 8`` means the text 8, and the test schema takes nothing else there."""
    texts = {key: str(value) for key, value in statement.arguments.items() if type(value) in (int, float)}
    texts = {key: text for key, text in texts.items() if key in ("text", "line", "expression")}
    return Statement(statement.family, statement.arguments | texts, statement.is_assertion)
