"""The whole job: find the workflows, choose their tests, and run them or check them again."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gxsmith.arguments import Paths, StrPath, as_paths, several
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.submission.discovery import the_only
from gxsmith.testrun.recheck import NOT_RUN, recheck_suite
from gxsmith.testrun.result import TestRun, unreadable
from gxsmith.testrun.selection import CheckoutChange, choose_tests, find_tested
from gxsmith.testrun.suite import NoTests, Suite, load_suite
from gxsmith.testrun.watcher import AT_ONCE, Watcher

__all__ = ["Selection", "TestRun", "run_all_tests", "run_selection", "run_tests", "select"]


class Selection(Struct, frozen=True):
    """What a job is about. Each workflow has its suite or, if its files cannot be used, its result already."""

    workflows: dict[Path, Suite | TestRun]
    unaffected: list[Path] = []
    """The workflows that the change since the base cannot affect."""
    untested: list[Path] = []
    """The workflows without a test file that were passed over in a folder."""
    is_single: bool = False
    """Whether the paths lead to one workflow, and there is no base."""


def run_tests(
    workflow: StrPath,
    galaxy_url: str | None = None,
    key: str | None = None,
    *,
    check: bool = True,
    record: bool = False,
    renew: str | Sequence[str] = (),
    runs: int = 2,
    recheck: bool = False,
    tests: int | str | Sequence[int | str] = (),
    keep_in: StrPath | None = None,
    planemo: bool = False,
    root: StrPath | None = None,
    plans: Paths = (),
    timeout: float | None = None,
    watcher: Watcher | None = None,
) -> TestRun:
    """Run the tests of one workflow, named by its file, its test file or its folder.

    Without ``galaxy_url``, Planemo installs and starts a Galaxy of its own. With it, Planemo is used only if
    ``planemo`` asks for its report. Whatever keeps the tests from running is a ``not-run`` result. Only a bad argument,
    or a file that cannot be parsed, raises. With ``check``, a mistake that validation finds in the tests ends the job
    at once. Imports, job files and test data must lie under ``root``, by default the workflow's repository or,
    without one, its folder. The outputs are kept in the folder ``keep_in``, by default in the user's cache.

    ``tests`` chooses tests by number or name. ``recheck`` tries the checks on the kept outputs, with no server. Neither
    gives the status ``pass``, which is for a whole run, so ask ``TestRun.passed``.

    ``record`` writes checks into the test file, and into a test plan that lies beside it or is among ``plans``. It
    compares so many ``runs``, and also replaces the checks of the outputs whose labels are in ``renew``.
    """
    path = the_only(find_tested([Path(workflow)]).workflows, Path(workflow))
    selection = select([path], tests=several(tests), keep_in=keep_in, root=root)
    options: dict[str, Any] = {"check": check, "planemo": planemo, "timeout": timeout, "watcher": watcher}
    if (record or renew) and isinstance(suite := selection.workflows[path], Suite):
        from gxsmith.testrun.authoring.record import record as record_checks
        from gxsmith.testrun.runner import Runner

        with Runner(galaxy_url, key, **options) as runner:
            return record_checks(
                runner, suite, [path.with_name(names.TEST_PLAN), *as_paths(plans)], several(renew), runs
            )
    return run_selection(selection, galaxy_url, key, recheck=recheck, **options)[0]


def run_all_tests(
    paths: Paths,
    galaxy_url: str | None = None,
    key: str | None = None,
    *,
    base: str | None = None,
    at_once: int = AT_ONCE,
    check: bool = True,
    recheck: bool = False,
    keep_in: StrPath | None = None,
    root: StrPath | None = None,
    timeout: float | None = None,
    watcher: Watcher | None = None,
) -> list[TestRun]:
    """Run the tests of all workflows under some paths, and give one run for each workflow.

    With the git ref ``base``, only the workflows that the change since then can affect are run. Up to ``at_once`` tests
    are on the server at a time. The other arguments are those of ``run_tests``.
    """
    selection = select(as_paths(paths), base=base, keep_in=keep_in, root=root)
    options: dict[str, Any] = {"at_once": at_once, "timeout": timeout, "watcher": watcher}
    return run_selection(selection, galaxy_url, key, check=check, recheck=recheck, **options)


def select(
    paths: Iterable[Path],
    *,
    base: str | None = None,
    tests: Sequence[int | str] = (),
    keep_in: StrPath | None = None,
    root: StrPath | None = None,
) -> Selection:
    """Read the workflows under some paths. One that cannot be read does not keep others from running."""
    found = find_tested(paths)
    is_single = len(found.workflows) == 1 and base is None
    if tests and len(found.workflows) > 1:
        message = f"there are {len(found.workflows)} workflows here, and a test's number or name is about one"
        raise GxsmithError(message, hint=f"name one, such as {found.workflows[0]}")
    change = None if base is None else CheckoutChange(base)
    lost_their_tests = [path for path in found.untested if change and change.touches_tests_of(path)]
    workflows: dict[Path, Suite | TestRun] = {}
    unaffected = []
    for path in [*found.workflows, *lost_their_tests]:
        loaded = _load(path, Path(root) if root else None)
        if change and not change.affects(path, loaded):
            unaffected.append(path)
        elif isinstance(loaded, Suite):
            workflows[path] = replace(choose_tests(loaded, tests), keep_in=Path(keep_in) if keep_in else None)
        elif is_single and not isinstance(loaded, NoTests):
            raise loaded
        else:
            workflows[path] = unreadable(path, loaded)
    return Selection(workflows, unaffected, [path for path in found.untested if path not in workflows], is_single)


def _load(workflow: Path, root: Path | None) -> Suite | GxsmithError:
    try:
        suite = load_suite(workflow, root)
        suite.other_files()  # raises if one lies outside the root
    except GxsmithError as error:
        return error
    return suite


def run_selection(
    selection: Selection,
    galaxy_url: str | None,
    key: str | None,
    *,
    check: bool = True,
    recheck: bool = False,
    finished: Callable[[TestRun], None] = lambda run: None,
    **options: Any,
) -> list[TestRun]:
    """One run for each workflow, in their order. ``finished`` gets each at once. The options are those of Runner."""
    runs = {path: run for path, run in selection.workflows.items() if isinstance(run, TestRun)}
    suites = {path: suite for path, suite in selection.workflows.items() if isinstance(suite, Suite)}
    if recheck:  # even these must not take the place of a whole run's result
        runs = {path: replace(run, result=replace(run.result, partial=NOT_RUN)) for path, run in runs.items()}
    for run in runs.values():
        finished(run)
    if recheck:
        for path, suite in suites.items():
            runs[path] = recheck_suite(suite, check=check)
            finished(runs[path])
    elif suites:
        from gxsmith.testrun.runner import Runner  # it imports Galaxy's upload code, which takes half a second

        with Runner(galaxy_url, key, check=check, **options) as runner:
            runs.update(zip(suites, runner.run(list(suites.values()), finished), strict=True))
    return [runs[path] for path in selection.workflows]
