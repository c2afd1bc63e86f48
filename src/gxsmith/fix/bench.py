"""A folder under repair: the patch so far, and the review of its files as they would be with that patch."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document import Document, parse
from gxsmith.document.lines import plain
from gxsmith.document.workspace import Workspace
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.fix.record import Repair
from gxsmith.review import ReviewFinding
from gxsmith.review.assess import assess
from gxsmith.review.record import Fix
from gxsmith.review.sources.folder import attempt, list_files
from gxsmith.review.sources.plain import gather
from gxsmith.review.sources.repository import Repository
from gxsmith.review.submission import Submission, Target
from gxsmith.submission.changelog import CHANGELOG, parse_changelog
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.dockstore import DOCKSTORE, read_dockstore
from gxsmith.submission.readme import README, Readme
from gxsmith.submission.tests.parser import read_tests
from gxsmith.update import SharedFiles
from gxsmith.validation import check_workflow
from gxsmith.workflow import read_workflow

__all__ = ["Bench"]


class Bench:
    """Repairs ask for the findings that they may mend, and put their results here."""

    def __init__(self, targets: list[Target], repository: Repository | None, unsafe: bool) -> None:
        self.folder = targets[0].descriptor.parent
        self.patch = Workspace()
        self.repairs: list[Repair] = []
        self.warnings: list[str] = []
        self.labels: dict[Path, dict[tuple[str, str], str]] = {}
        """For each workflow file, the new label of each ``input`` and ``output``, and its new ``name``."""
        self._allowed = ("safe", "unsafe") if unsafe else ("safe",)
        self._parse = cache(parse)
        self.reviews = [(one, assess(one).findings) for one in (gather(target, repository) for target in targets)]

    @property
    def required(self) -> list[ReviewFinding]:
        """The findings that a reviewer would insist on."""
        return [one for _, findings in self.reviews for one in findings if one.severity == "required"]

    def allows(self, fix: Fix | None) -> bool:
        """Whether this run makes repairs of that kind."""
        return fix in self._allowed

    def fixable(self, *checks: str) -> Iterator[tuple[Submission, list[ReviewFinding]]]:
        """Each workflow for which these checks found something that this run may mend, with those findings."""
        for submission, findings in self.reviews:
            if found := [one for one in findings if one.check in checks and self.allows(one.fix)]:
                yield submission, found

    def document(self, path: Path) -> Document:
        """A JSON or YAML file with the patch applied."""
        text = self.patch.read(path)
        if text is None:
            raise GxsmithError("there is no such file", Location(str(path)))
        return self._parse(text, str(path))

    def put(self, path: Path, text: str, *changes: str) -> None:
        """Give a file a new text, and say what has changed in it."""
        if text != self.patch.read(path):
            self.patch.put(path, text)
            self.repairs += [Repair(path, change) for change in dict.fromkeys(changes)]

    def move(self, old: Path, new: Path) -> None:
        """Rename a file. Where the file system takes both names for one, only git can do that."""
        if old.is_symlink() or os.path.lexists(new):
            self.warn(f"{old}: rename it to {quoted(new.name)} with git mv")
        elif (text := self.patch.read(old)) is not None and self.patch.read(new) is None:
            self.patch.put(old, None)
            self.put(new, text, f"renamed from {quoted(old.name)}")

    def warn(self, text: str) -> None:
        """Tell the user something, once."""
        if text not in self.warnings:
            self.warnings.append(text)

    def attempt(self, repair: "Callable[[Bench], None]", shared: SharedFiles, *, must_help: bool = True) -> bool:
        """Make a repair, and say whether it was kept.

        It is undone if it would change a workflow that was not named or, with ``must_help``, if the review then finds
        no less.
        """
        patch, reviews, repairs, warnings = Workspace(), self.reviews, list(self.repairs), list(self.warnings)
        patch.extend(self.patch)
        found, labels = self._tally(), dict(self.labels)
        try:
            repair(self)
            if self.repairs == repairs:
                return False
            reach = shared.reach_of(self.patch)
            if reach.objections:
                raise reach.objections[0]
            for note in reach.notes:
                self.warn(note)
            self.review_again()
            if not must_help or found - self._tally():
                return True
            reason = f"{self.repairs[-1].file}: left as it is, because the repair would not settle the finding"
        except GxsmithError as error:
            reason = f"{error.at or self.folder}: left as it is: {error.message}"
        self.patch, self.reviews, self.repairs, self.warnings = patch, reviews, repairs, warnings
        self.labels = labels
        self.warn(reason)
        return False

    def review_again(self) -> None:
        """Bring the findings up to date with the patch."""
        submissions = [self._patched(submission) for submission, _ in self.reviews]
        self.reviews = [(submission, assess(submission).findings) for submission in submissions]

    def _tally(self) -> Counter[str]:
        return Counter(one.check for _, findings in self.reviews for one in findings if one.fix)

    def _patched(self, old: Submission) -> Submission:
        changed = {path.name: self.patch.read(path) for path in self.patch.paths if path.parent == self.folder}
        new = replace(old, files=dict(old.files), unreadable=dict(old.unreadable))
        if changed.keys() & {DOCKSTORE, CHANGELOG} and (old.home or not old.repository):
            new.files |= list_files(self.folder, is_whole=True)
        for name, text in changed.items():
            new.files[name] = len(text or "")
            if text is None:
                del new.files[name]
            elif name.upper() == README.upper():
                new.readme = Readme(plain(text), str(self.folder / name))
            elif name.upper() == CHANGELOG.upper():
                new.changelog = parse_changelog(text, str(self.folder / name))
        if DOCKSTORE in changed:
            new.unreadable.pop("dockstore", None)
            new.dockstore = attempt(
                new, "dockstore", self.folder / DOCKSTORE, lambda path: read_dockstore(self.document(path))
            )
        self._validate(new)
        return new

    def _validate(self, new: Submission) -> None:
        if new.workflow is None:
            return
        tests_path = find_test_file(new.descriptor, lambda path: path.name in new.files)
        is_found = tests_path != new.tests_path
        views = {view.document for view in new.workflow.walk()}
        is_edited = self._has_changed(*views)
        if is_edited:
            new.workflow = new.written = read_workflow(self.document(new.descriptor), self.folder, self.document)
        if tests_path and (is_found or (new.tests and self._has_changed(*new.tests.documents))):
            is_edited, new.tests_path = True, tests_path
            new.tests = new.test_file = attempt(
                new, "tests", tests_path, lambda path: read_tests(self.document(path), self.folder, self.document)
            )
        if is_edited:
            misnamed = [one for one in new.diagnostics if one.check == "test-file-misnamed" and not is_found]
            found = {(one.check, one.message, one.at): one for one in check_workflow(new.workflow, new.tests)}
            new.diagnostics = [*found.values(), *misnamed]
            has_errors = new.unreadable.get("tests") or any(one.severity == "error" for one in new.diagnostics)
            new.validation = replace(new.validation, status="fail" if has_errors else "pass")

    def _has_changed(self, *documents: Document) -> bool:
        return any(self.patch.read(Path(document.name)) != document.text for document in documents)
