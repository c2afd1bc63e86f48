"""Choose what to run: the workflows under some paths, those that a change can affect, and tests by number or name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.document.paths import real_place
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.phrases import counted
from gxsmith.remote.checkout import branch_point, touched_since
from gxsmith.remote.git import commit_of, locate_in_repository
from gxsmith.submission.discovery import find_test_file, find_workflows, workflows_tested_by
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.suite import NoTests, Suite

__all__ = ["CheckoutChange", "Found", "choose_tests", "find_tested"]

_MOST_LINKS = 40
"""How many links in a row are followed."""


class Found(Struct, frozen=True):
    """The workflow files under some paths."""

    workflows: list[Path]
    untested: list[Path]
    """Those without a test file, in a folder where others have one. Such a one is often an imported subworkflow."""


def find_tested(paths: Iterable[Path]) -> Found:
    """Each path is a workflow, a test file or a folder. Raises if one leads to no workflow."""
    wanted: dict[str, Path] = {}
    passed_over: dict[str, Path] = {}
    for path in paths:
        found = workflows_tested_by(path) or find_workflows([path])
        if not found:
            hint = "name a .ga or gxformat2 file"
            raise GxsmithError("there is no workflow in this folder", Location(str(path)), hint)
        tested = [workflow for workflow in found if find_test_file(workflow)] or found
        for workflow in found:
            group = wanted if workflow in tested else passed_over
            group.setdefault(os.path.normpath(workflow.absolute()), workflow)
    return Found(list(wanted.values()), [path for name, path in passed_over.items() if name not in wanted])


class CheckoutChange:
    """What a checkout changes since its branch left a ref, with the files that are not committed yet."""

    def __init__(self, ref: str) -> None:
        self._ref = ref
        self._touched: dict[Path, set[Path]] = {}

    def affects(self, workflow: Path, suite: Suite | GxsmithError) -> bool:
        """Whether it touches the workflow, the tests, or any file that they read, also through links.

        What an unreadable workflow or test file names is not known, so any change counts for it.
        """
        touched = self._touched_around(workflow)
        if _is_touched(workflow, touched) or self.touches_tests_of(workflow):
            return True
        if isinstance(suite, GxsmithError):
            return bool(touched) and not isinstance(suite, NoTests)
        named = suite.named_paths()
        if any(_is_touched(path, touched) for path in [*named, *suite.other_files()]):
            return True
        folders = [path.resolve() for path in named if os.path.isdir(path)]  # noqa: PTH112
        return any(path.is_relative_to(folder) for folder in folders for path in touched)

    def touches_tests_of(self, workflow: Path) -> bool:
        """Whether it touches a file with any of the names that a workflow's tests can have."""
        touched = self._touched_around(workflow)
        return find_test_file(workflow, lambda path: _is_touched(path, touched)) is not None

    def _touched_around(self, workflow: Path) -> set[Path]:
        """Every touched file in a workflow's repository. Raises if there is no repository or no such ref."""
        root, _ = locate_in_repository(workflow.parent)
        if root not in self._touched:
            start = branch_point(root, commit_of(self._ref, root))
            self._touched[root] = {root / name for name in touched_since(root, start)}
        return self._touched[root]


def _is_touched(path: Path, touched: set[Path]) -> bool:
    return not touched.isdisjoint(_way_to(path))


def _way_to(path: Path, links_left: int = _MOST_LINKS) -> Iterator[Path]:
    """A file, each link on the way to it, and each folder above it, since git names a submodule as a folder."""
    whole = path.absolute()
    for part in (whole, *whole.parents):
        entry = Path(os.path.normpath(real_place(part)))
        yield entry
        if links_left and os.path.islink(entry):  # noqa: PTH114 (no name is too long or odd for it)
            yield from _way_to(entry.parent / entry.readlink(), links_left - 1)


def choose_tests(suite: Suite, choices: Sequence[int | str]) -> Suite:
    """The suite with only some tests: each choice is a number from 1, a test's ``doc``, or a part of only one."""
    numbers = {_chosen(suite, str(choice).strip()).index + 1 for choice in choices}
    return replace(suite, selected=tuple(sorted(numbers)))


def _chosen(suite: Suite, choice: str) -> Case:
    cases = suite.tests.cases
    if choice.isdecimal():
        fitting = [case for case in cases if str(case.index + 1) == choice.lstrip("0")]
    else:
        fitting = [case for case in cases if _plain(case.doc) == _plain(choice)]
        fitting = fitting or [case for case in cases if _plain(choice) in _plain(case.doc)]
    if len(fitting) == 1:
        return fitting[0]
    fault = f"{counted(len(fitting), 'test')} fit" if fitting else "no test has the number or name"
    offered = "; ".join(f"{case.index + 1} {quoted(case.doc.strip())}" for case in fitting or cases)
    raise GxsmithError(f"{fault} {quoted(choice)}", Location(str(suite.tests_path)), f"choose from: {offered}")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
