"""The tests of a run's finished workflow: the planned checks as a test file, with copies of the files that it names."""

import filecmp
import os
import shutil
from pathlib import Path

from gxsmith.document import parse
from gxsmith.document.files import read_text
from gxsmith.document.paths import confined, inside, is_same_file, path_from
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files import names
from gxsmith.submission.tests.fixtures import all_fixtures, local_files
from gxsmith.submission.tests.parser import TestFile, read_tests
from gxsmith.testplan.impact import Impact
from gxsmith.testplan.new_errors import new_errors
from gxsmith.testplan.rewriting import rewritten

__all__ = ["StagedTests"]

_IN_PLACE = "gxsmith update changes the workflow and its tests where they are"


class StagedTests:
    """What goes into a folder. Making this raises if a file that is there would be lost, and writes nothing."""

    def __init__(self, impact: Impact, source: Path, folder: Path) -> None:
        tests = _real_tests(impact.tests, source)
        self._home, self._folder = Path(tests.document.name).parent, folder
        changed = rewritten(impact, tests) if impact.changes_test_file else {}
        texts = {Path(document.name): changed.get(document, document.text) for document in tests.documents}
        main = Path(tests.document.name)
        self.path = folder / names.WORKFLOW_TESTS
        self.texts = {self.path if path == main else self._place_of(path): text for path, text in texts.items()}
        """The test file and its job files."""
        new = read_tests(parse(texts[main], str(main)), self._home, lambda path: parse(texts[path], str(path)))
        self.errors = list(new_errors(impact, texts, with_files=False))
        """What the edits have broken in the tests."""
        relative = [one for one in all_fixtures(new) if not os.path.isabs(one.written.removeprefix("file://"))]  # noqa: PTH117
        self._copies = {self._place_of(path): path for path in local_files(new, relative, _IN_PLACE)}
        absent = (one for one in relative if one.path and not os.path.exists(one.path))  # noqa: PTH110 (any name)
        self.missing = [one.written for one in absent if not os.path.exists(folder / one.written)]  # noqa: PTH110
        """The test data that is neither beside the old tests nor in the folder, as the tests name it."""
        for target, text in self.texts.items():
            if target.exists() and read_text(target) != text:
                raise _in_the_way(target)
        for target, data in self._copies.items():
            if target.exists() and not filecmp.cmp(data, target, shallow=False):
                raise _in_the_way(target)

    def copy_data(self) -> None:
        """Copy the test data that the folder lacks."""
        for target, source in self._copies.items():
            if not target.exists():
                try:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, confined(target))
                except OSError as error:
                    raise GxsmithError(f"cannot copy the test data: {error.strerror}", Location(str(target))) from None

    def _place_of(self, path: Path) -> Path:
        """Where the new test file's unchanged path for a file leads."""
        written = path_from(self._home, path)
        target = Path(os.path.normpath(self._folder / written))
        if not (inside(self._folder, written) or is_same_file(target, path)):
            message = f"the tests name {quoted(written)}, whose copy would lie outside {quoted(str(self._folder))}"
            raise GxsmithError(message, Location(str(path)), _IN_PLACE)
        return target


def _real_tests(tests: TestFile | None, source: Path) -> TestFile:
    at = Location(str(source))
    if tests is None or not tests.cases:
        raise GxsmithError("there are no tests to carry", at, f"`gxsmith test {names.WORKFLOW} --init` writes one")
    if tests.document.name == str(source):
        hint = "give the workflow that has its tests beside it"
        raise GxsmithError("a summary has no jobs, and the test file is not in its folder or repository", at, hint)
    return tests


def _in_the_way(target: Path) -> GxsmithError:
    hint = "move it away, or choose another folder with -o"
    return GxsmithError("this file is there already, with other content", Location(str(target)), hint)
