"""Rename keys in a test file and its job files, as a part of several fixes."""

from collections.abc import Mapping
from pathlib import Path

from gxsmith.document import Document
from gxsmith.errors import quoted
from gxsmith.submission.tests.parser import read_tests
from gxsmith.validation.fix import RepairLog

__all__ = ["rename_test_keys"]


def rename_test_keys(log: RepairLog, path: Path, labels: Mapping[tuple[str, str], str]) -> None:
    """``labels`` has the new spelling of each ``input`` or ``output`` key."""
    from gxsmith.submission.tests.editor import TestEditor

    if not labels:
        return
    tests = read_tests(log.workspace.document(path), path.parent, log.workspace.document)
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
        log.put(Path(document.name), texts.get(document, document.text), *changes)
