"""Turn a note's clauses into claims about outputs, and keep the others for a person."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from gxsmith.patterns import lazy_regex
from gxsmith.submission.tests.statements import Statement
from gxsmith.submission.tests.terms import ASSERTIONS
from gxsmith.testplan.acceptance.clauses import NoteClause, read_clauses
from gxsmith.testplan.acceptance.grammar import grammar
from gxsmith.testplan.acceptance.note import AcceptanceNote, NoteClaim
from gxsmith.testplan.acceptance.tokens import Token
from gxsmith.testplan.interface import Labels
from gxsmith.workflow import Output

__all__ = ["read_note", "statement_of"]

_NOT_UNDERSTOOD = "it is not a plain statement of a value or of a change"
_HELD_BACK = "other words of the note may qualify it"
_CONTRADICTED = "the note also says that this stays the same"
_BOUNDS = {"least": ("min", 0), "most": ("max", 0), "above": ("min", 1), "below": ("max", -1)}
# chr1..., a\tb, sample_*, ${name} or <sample name>
_NOT_LITERAL = lazy_regex(r"\.\.\.|[\u2026\\*]|\$\{|<[\w -]+>")
_TEXT_FAMILIES = {"text": "has_text", "line": "has_line", "no_text": "not_has_text"}


def read_note(text: str, outputs: Labels[Output], own: list[Output]) -> AcceptanceNote:
    """Every clause becomes a claim, is about the workflow's structure, or is left with a reason."""
    note = AcceptanceNote()
    clauses = [clause for clause in read_clauses(text, outputs, own) if not clause.is_about_structure]
    claims = []
    for clause in clauses:
        if clause.means is None or clause.is_held_back:
            is_whole = not clause.is_held_back and clause.words & grammar().words.verbs
            words = clause.text if is_whole else clause.sentence
            note.left.setdefault(words, _HELD_BACK if clause.means else _NOT_UNDERSTOOD)
            note.named.update(clause.named)
        elif clause.means != "same" or clause.subject.kind == "checks":
            if claim := _claim(clause):
                claims.append(claim)
            else:
                note.left[clause.text] = "it gives no value that an assertion can hold as it stands"
                note.named.update(clause.named)
    kept = [clause.subject for clause in clauses if clause.means == "same" and not clause.is_held_back]
    note.same = {output for subject in kept if subject.kind == "outputs" for output in subject.outputs}
    if any(subject.kind in ("everything", "others") for subject in kept):
        spoken_of = {output for clause in clauses if clause.means != "same" for output in clause.named}
        note.same |= set(outputs.parts.values()) - spoken_of - set(own)
    for claim in claims:
        if (claim.changes or claim.invalidates) and note.same & set(claim.outputs):
            note.left[claim.clause.text] = _CONTRADICTED
        elif any(_disagree(claim, other) for other in claims):
            note.left[claim.clause.text] = "the note gives another value too"
        else:
            note.claims.append(claim)
    return note


def _disagree(one: NoteClaim, other: NoteClaim) -> bool:
    """Whether two claims pin different values for one thing in one place."""
    for name in ("test", "element"):
        first, second = one.place(name), other.place(name)
        if first and second and first.text != second.text:
            return False
    if not set(one.outputs) & set(other.outputs):
        return False
    pairs = product(one.statements, other.statements)
    return any(first.subject == second.subject and first != second for first, second in pairs)


def statement_of(family: str, value: Token) -> Statement | None:
    """The check of one family whose only argument is a value."""
    if family == "element_count":
        return None if value.count is None else Statement(family, {family: value.count})
    if family in ("has_n_lines", "has_n_columns", "has_size"):
        key = "size" if family == "has_size" else "n"
        return None if value.count is None else Statement(family, {key: value.count}, True)
    required = ASSERTIONS[family].required if family in ASSERTIONS else ()
    is_literal = not _NOT_LITERAL.search(value.text)
    if required == ("expression",) or (required in (("text",), ("line",)) and is_literal):
        return Statement(family, {required[0]: value.text}, True)
    return None


def _claim(clause: NoteClause) -> NoteClaim | None:
    subject, parts = clause.subject, clause.parts
    claim = NoteClaim(clause=clause, outputs=subject.outputs, families=set(subject.families))
    claim.old = subject.values + parts.get("old", [])
    if clause.means == "same":
        claim.confirms = True
        return claim
    if clause.means in ("changes", "invalid"):
        if "still" in parts:
            return None
        claim.invalidates = subject.kind == "checks"
        claim.changes = not subject.names_checks
        return claim
    claim.changes = not subject.names_checks and ("now" in parts or "old" in parts or "longer" in clause.words)
    if clause.means in ("count", "replace"):
        return _amount(claim)
    statements = list(_statements(clause))
    if None in statements:
        return None
    claim.statements = [statement for statement in statements if statement]
    if claim.old and len(statements) == 1:
        claim.invalidates, claim.families = True, {claim.statements[0].family}
        claim.new = (parts.get("texts") or parts["bare"])[0]
    return claim


def _statements(clause: NoteClause) -> Iterator[Statement | None]:
    parts = clause.parts
    if clause.means == "assertion":
        yield statement_of(parts["family"][0].text, parts["new"][0])
    elif "format" in parts:
        yield Statement("ftype", {"ftype": grammar().words.formats[parts["format"][0].text]})
    elif "datatype" in parts:
        yield Statement("ftype", {"ftype": parts["datatype"][0].text})
    else:
        for token in parts.get("texts") or parts["bare"]:
            if token.is_value:
                yield statement_of(_TEXT_FAMILIES[str(clause.means)], token)


def _amount(claim: NoteClaim) -> NoteClaim | None:
    """A count of rows may leave out a header, so it counts only if its old value shows that lines are meant."""
    clause = claim.clause
    unit = clause.parts["unit"][0].text.removesuffix("s") if "unit" in clause.parts else None
    is_rows = unit == "row" or bool(clause.words & {"row", "rows", "row-count"})
    if unit:
        claim.families = {grammar().words.units.get(unit, "has_n_lines")}
    family = next(iter(claim.families)) if len(claim.families) == 1 else None
    if "new" not in clause.parts:
        bounds = _bounds(clause)
        if is_rows or not bounds or family in (None, "element_count"):
            return None
        claim.statements = [Statement(str(family), bounds, True)]
        return claim
    claim.new = clause.parts["new"][0]
    claim.invalidates = bool(claim.old) or clause.subject.names_checks
    if family and not is_rows and not clause.subject.has_free_words:
        claim.statements = list(filter(None, [statement_of(family, claim.new)]))
    if claim.statements or claim.invalidates or claim.changes:
        return claim
    return None


def _bounds(clause: NoteClause) -> dict[str, Any]:
    bounds = {}
    for name, (key, offset) in _BOUNDS.items():
        for token in clause.parts.get(name, ()):
            if token.count is None:
                return {}
            bounds[key] = token.count + offset
    return bounds
