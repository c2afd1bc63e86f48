"""Repairs of a test file: its name, its keys, and the spelling of its checks on collections."""

from collections.abc import Mapping
from pathlib import Path

from gxsmith.errors import quoted
from gxsmith.fix.assertions import revived
from gxsmith.fix.bench import Bench
from gxsmith.phrases import counted
from gxsmith.review import repairs
from gxsmith.review.dormant import DORMANT_CHECKS
from gxsmith.submission.discovery import expected_test_file, find_test_file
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
    for document in tests.documents:
        copy, changes = document.edit(), []
        for case in tests.cases:
            keys = [("input", one.place) for one in case.inputs] + [("output", one.place) for one in case.outputs]
            for kind, place in keys:
                old = place.route[-1]
                if place.document is document and (new := labels.get((kind, str(old)))):
                    mapping = copy.at(place.route[:-1])
                    if old in mapping and new not in mapping:
                        copy.rename(mapping, old, new)
                        changes.append(f"the key {quoted(old)} is now {quoted(new)}")
        bench.put(Path(document.name), copy.text(), *changes)


def revive_assertions(bench: Bench) -> None:
    """Bring assertions that never ran into a form in which they do."""
    for submission, findings in bench.fixable(*DORMANT_CHECKS):
        path = submission.tests_path
        if path and submission.tests:
            text, places = revived(submission.tests.document, {finding.line for finding in findings})
            if places:
                bench.put(path, text, f"revived the checks in {counted(places, 'place')}")
                bench.warn(f"{path}: {_MAY_FAIL}")


def spell_collections(bench: Bench) -> None:
    """Write checks of collections so that both Planemo and Galaxy's schema accept them."""
    for submission, _ in bench.fixable("collection-spelling"):
        tests = submission.tests
        assert tests is not None and submission.tests_path is not None
        copy, changes = tests.document.edit(), []
        for output in (output for case in tests.cases for output in case.outputs if output.elements_key):
            mapping = copy.at(output.place.route)
            if "element_tests" not in mapping:
                copy.rename(mapping, "elements", "element_tests")
                changes.append('"elements" is now "element_tests"')
                bench.warn(f"{submission.tests_path}: {_MAY_FAIL}")
            if mapping.get("class") != "Collection":
                entries = {"class": "Collection"} | mapping | {"class": "Collection"}
                mapping.clear()
                mapping.update(entries)
                changes.append('added "class: Collection" to the checks of collections')
        bench.put(submission.tests_path, copy.text(), *changes)
