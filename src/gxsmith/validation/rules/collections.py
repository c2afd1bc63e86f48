"""How a test's checks of a collection are spelt."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Self

from gxsmith.errors import quoted
from gxsmith.submission.tests.parser import TestFile
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog
from gxsmith.validation.rules.assertions import MAY_FAIL
from gxsmith.validation.subject import WARNING, Subject, check

__all__: list[str] = []


@check("collection-spelling", WARNING)
def collection_spelling(subject: Subject) -> Iterator[Finding]:
    """A check of a collection is spelt so that both Planemo and Galaxy's schema accept it.

    Planemo knows such a check only by `element_tests`, and the schema only by `class: Collection`. Each test gets one
    warning for all its outputs that lack the class.

    Fails:
        tests > 0 > outputs > Top species: {class: Collection, elements: {east: {asserts: {has_n_lines: {n: 3}}}}}
    Passes:
        tests > 0 > outputs > Top species: {class: Collection, element_tests: {east: {asserts: {has_n_lines: {n: 3}}}}}
    """
    if subject.tests is None:
        return
    fix = Fix("unsafe", (RespellCollections(subject.tests),))
    for case in subject.cases:
        collections = [output for output in case.outputs if output.kind == "collection"]
        for output in collections:
            if "element_tests" not in output.value:
                key = output.elements_key
                has = f"has {quoted(key)}" if key else 'has no "element_tests"'
                message = f'{output.title} {has}, but Planemo recognises a collection only by "element_tests"'
                yield Finding(message, output.place / key if key else output.place, fix=fix if key else None)
        bare = [output for output in collections if output.attributes.get("class") != "Collection"]
        if bare:
            others = f" and {len(bare) - 1} more" if len(bare) > 1 else ""
            message = f'Galaxy\'s test schema wants "class: Collection" on {bare[0].title}{others} in {case.title}'
            has_elements = bare[0].value.get("element_tests") is not None
            yield Finding(message, bare[0].place, fix=fix if has_elements else None)


class RespellCollections(FileChange, frozen=True):
    """Give all checks of collections in a file ``element_tests`` and ``class: Collection``."""

    phase: ClassVar[Phase] = Phase.COLLECTIONS

    tests: TestFile

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Rewrite each test file once."""
        from gxsmith.submission.tests.editor import TestEditor

        for name, tests in {change.tests.document.name: change.tests for change in changes}.items():
            editor, done = TestEditor(tests), []
            for output in (output for case in tests.cases for output in case.outputs if output.elements_key):
                if editor.use_element_tests(output):
                    done.append('"elements" is now "element_tests"')
                    log.warn(f"{name}: {MAY_FAIL}")
                if editor.add_collection_class(output):
                    done.append('added "class: Collection" to the checks of collections')
            log.put(Path(name), editor.text(), *done)
