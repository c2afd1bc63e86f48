"""Repairs of a test file: its name, its keys, and the spelling of its checks on collections."""

from collections.abc import Mapping
from pathlib import Path

from gxsmith.document import Document
from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.phrases import counted
from gxsmith.review import repairs
from gxsmith.review.rules.results import DORMANT_CHECKS
from gxsmith.submission.discovery import expected_test_file, find_test_file
from gxsmith.submission.tests.editor import TestEditor, enable_checks
from gxsmith.submission.tests.parser import read_tests

__all__ = ["follow_labels", "mend_keys", "name_test_file", "revive_assertions", "spell_collections"]

Labels = Mapping[tuple[str, str], str]
"""The new label for each ``input`` or ``output`` key."""

_MAY_FAIL = "checks that never ran will run now, and a revived check may fail; run the tests"


def name_test_file(bench: Bench) -> None:
    """Give a test file the name under which Planemo finds it."""
    for submission, (finding, *_) in bench.fixable("test-file-misnamed"):
        if not bench.allows(repairs.for_test_file_name(submission)):
            continue
        old = Path(finding.file)
        new = expected_test_file(submission.descriptor)
        new = new.with_suffix(".json") if old.suffix.lower() == ".json" else new
        bench.move(old, new)
        if bench.patch.read(old) is None:
            bench.warn(f"{new}: Planemo will run these tests now, and they may fail")
            _rekey(bench, new, bench.labels.get(submission.descriptor, {}))


def follow_labels(bench: Bench, workflow: Path, labels: Labels) -> None:
    """Rename the keys in a workflow's tests, if it has any."""
    if path := find_test_file(workflow):
        _rekey(bench, path, labels)


def mend_keys(bench: Bench) -> None:
    """Respell each key that differs from a label only in case and punctuation."""
    for submission, findings in bench.fixable("test-input-key", "test-output-key"):
        labels = {
            ("input" if one.check == "test-input-key" else "output", one.facts["key"]): one.facts["label"]
            for one in findings
        }
        if submission.tests_path:
            _rekey(bench, submission.tests_path, labels)


def _rekey(bench: Bench, path: Path, labels: Labels) -> None:
    if not labels:
        return
    tests = read_tests(bench.document(path), path.parent, bench.document)
    inputs = {old: new for (kind, old), new in labels.items() if kind == "input" and new}
    outputs = {old: new for (kind, old), new in labels.items() if kind == "output" and new}
    editor = TestEditor(tests)
    renamed: dict[Document, list[tuple[str, str]]] = {document: [] for document in tests.documents}
    for case in tests.cases:
        if case.job:
            renamed[case.job.document] += editor.rename_inputs(case, inputs).items()
        renamed[tests.document] += editor.rename_outputs(case.index, outputs).items()
    texts = editor.texts()
    for document, pairs in renamed.items():
        changes = [f"the key {quoted(old)} is now {quoted(new)}" for old, new in pairs]
        bench.put(Path(document.name), texts.get(document, document.text), *changes)


def revive_assertions(bench: Bench) -> None:
    """Bring assertions that never ran into a form in which they do."""
    for submission, findings in bench.fixable(*DORMANT_CHECKS):
        path = submission.tests_path
        if path and submission.tests:
            lines = {finding.line for finding in findings}
            if chosen := [group for group in submission.tests.ignored if group.lines & lines]:
                text = enable_checks(submission.tests, chosen)
                bench.put(path, text, f"revived the checks in {counted(len(chosen), 'place')}")
                bench.warn(f"{path}: {_MAY_FAIL}")


def spell_collections(bench: Bench) -> None:
    """Write checks of collections so that both Planemo and Galaxy's schema accept them."""
    for submission, _ in bench.fixable("collection-spelling"):
        tests = submission.tests
        assert tests is not None and submission.tests_path is not None
        editor, changes = TestEditor(tests), []
        for output in (output for case in tests.cases for output in case.outputs if output.elements_key):
            if editor.use_element_tests(output):
                changes.append('"elements" is now "element_tests"')
                bench.warn(f"{submission.tests_path}: {_MAY_FAIL}")
            if editor.add_collection_class(output):
                changes.append('added "class: Collection" to the checks of collections')
        bench.put(submission.tests_path, editor.text(), *changes)
