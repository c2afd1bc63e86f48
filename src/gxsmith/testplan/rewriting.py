"""Make the decided changes in the test file and its job files. Every other byte stays."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from gxsmith.document import Document, Route, WorkingCopy
from gxsmith.document.paths import path_from
from gxsmith.document.values import as_list
from gxsmith.errors import GxsmithError
from gxsmith.submission.tests.parser import TestFile
from gxsmith.testplan.baseline import VALUE, Check, Statement
from gxsmith.testplan.changes import Addition, CaseChange
from gxsmith.testplan.impact import Impact
from gxsmith.testplan.interface import Labels
from gxsmith.testplan.marks import WEAK
from gxsmith.testplan.spelling import PRESENCE, Speller
from gxsmith.testplan.wording import case_doc
from gxsmith.workflow import Output, Step

__all__ = ["rewritten"]


def rewritten(impact: Impact, tests: TestFile) -> dict[Document, str]:
    """The new text of each file that changes."""
    revised = [check.place for change in impact.carried for check in change.revised]
    speller = Speller(tests, revised)
    copies = {document: document.edit() for document in tests.documents[1:]} | {tests.document: speller.copy}
    for change in impact.carried:
        for check, new in change.revised.items():
            _revise(speller, check, new.statement)
    speller.settle()
    jobs = {change.case.job: change for change in impact.carried if change.case and change.case.job}
    for place, change in jobs.items():
        job = copies[place.document].at(place.route)
        _rekey(copies[place.document], job, impact.interface.inputs)
        job.update({label: _moved(change.job[label], tests.document, place.document) for label in change.supplied})
    for change in impact.cases:
        if not change.is_new:
            _write_outputs(speller, change, change.number - 1, impact.interface.outputs)
        elif change.can_be_written and any(not addition.obstacle for addition in change.additions):
            speller.copy.data.append(_new_test(change, tests.document))
            _write_outputs(speller, change, len(speller.copy.data) - 1, impact.interface.outputs)
    texts = {
        document: speller.text() if copy is copies[tests.document] else copy.text() for document, copy in copies.items()
    }
    return {document: text for document, text in texts.items() if text != document.text}


def _rekey(copy: WorkingCopy, mapping: dict[Any, Any], labels: Labels[Step] | Labels[Output]) -> None:
    moved = {key: labels.moved[str(key)] for key in mapping if str(key) in labels.moved}
    for key in [key for key, label in moved.items() if label is None]:
        del mapping[key], moved[key]
    copy.rekey(mapping, moved)


def _revise(speller: Speller, check: Check, new: Statement | None) -> None:
    """A pinned value goes where the old one stands. Any other revised check leaves, and ``_write_outputs`` adds one."""
    old = check.statement
    if old.family == VALUE and new:
        route = check.place.route
        speller.copy.at(route[:-1])[route[-1]] = new.value
    elif check.assertion and not _stays_in_place(check, new):
        speller.drop(check.assertion)
    else:
        holder = speller.copy.at((check.assertion or check.expectation).place.route)
        if not isinstance(holder, dict):
            at = (check.assertion or check.expectation).place.location
            raise GxsmithError("this check must hold a mapping of arguments", at, "look at the indentation here")
        for key in [key for key in holder if key != "that"] if check.assertion else old.arguments:
            if not new or key not in new.arguments:
                del holder[key]
        holder.update(new.arguments if new else {})


def _stays_in_place(check: Check, new: Statement | None) -> bool:
    return new is not None and (not check.assertion or new.family == check.statement.family)


def _write_outputs(speller: Speller, change: CaseChange, index: int, labels: Labels[Output]) -> None:
    test = speller.copy.data[index]
    additions = [addition for addition in change.additions if not addition.obstacle]
    if additions and not isinstance(test.get("outputs"), dict):
        test["outputs"] = {}
    outputs = test.get("outputs")
    if not isinstance(outputs, dict):
        return
    _rekey(speller.copy, outputs, labels)
    keys = {str(key): key for key in outputs}

    def route(label: str) -> Route:
        return index, "outputs", keys.get(label, label)

    for addition in additions:
        if addition.statement or addition.label not in change.outputs:
            _add(speller, route(addition.label), addition)
    loosened = []
    for check, new in change.revised.items():
        if new.statement is None:
            loosened.append(speller.holder(route(new.label), check.expectation.path))
        elif not _stays_in_place(check, new.statement):
            speller.add(speller.holder(route(new.label), check.expectation.path), new.statement)
    for holder in dict.fromkeys(loosened):
        if not _checks_size(speller.copy.at(holder).get("asserts")):
            speller.add(holder, PRESENCE, WEAK)


def _checks_size(asserts: Any) -> bool:
    items = [item for item in as_list(asserts) if isinstance(item, dict)]
    return any(PRESENCE.family in item or item.get("that") == PRESENCE.family for item in items)


def _add(speller: Speller, output: Route, addition: Addition) -> None:
    statement = addition.statement
    if statement and statement.family == VALUE:
        speller.copy.at(output[:-1])[output[-1]] = statement.value
        return
    holder = speller.holder(output, addition.element)
    if statement is None and addition.shape.kind == "collection":
        speller.mark(speller.collection(holder), WEAK)
        return
    if statement and statement.family == "element_count":
        speller.collection(holder)
    speller.add(holder, statement or PRESENCE, None if statement else WEAK)


def _new_test(change: CaseChange, document: Document) -> dict[str, Any]:
    assert change.case and change.case.job
    home = change.case.job.document
    job = {k: _moved(value, document if k in change.supplied else home, document) for k, value in change.job.items()}
    return {"doc": case_doc(change), "job": job, "outputs": {}}


def _moved(value: Any, old: Document, new: Document) -> Any:
    """A copy of a job's value for another file. Its paths start at the folder of the file that they are in."""
    start, end = Path(old.name).parent, Path(new.name).parent
    if start == end or not isinstance(value, dict | list):
        return deepcopy(value)
    if isinstance(value, list):
        return [_moved(item, old, new) for item in value]
    moved = {key: _moved(item, old, new) for key, item in value.items()}
    for key in ("path", "location"):
        if isinstance(path := moved.get(key), str) and "://" not in path and not Path(path).is_absolute():
            moved[key] = path_from(end, start / path)
    return moved
