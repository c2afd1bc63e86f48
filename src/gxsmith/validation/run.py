"""Validate views in memory, or files and folders."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from gxsmith.arguments import Paths, as_paths
from gxsmith.document import Document, Place
from gxsmith.document.remembering import unchanging_disk
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files.validation_result import Reported, Risk, ValidationResult
from gxsmith.parallel import parallel_map
from gxsmith.submission.discovery import find_workflows, no_workflow_error, workflows_tested_by
from gxsmith.submission.loader import Submission, load_submission
from gxsmith.submission.settings import tool_dirs_by_folder
from gxsmith.submission.tests.parser import TestFile
from gxsmith.validation.engine import CHECKS
from gxsmith.validation.finding import Finding
from gxsmith.validation.limits import not_checked
from gxsmith.validation.rules import checks_for
from gxsmith.validation.subject import ERROR, Subject
from gxsmith.workflow import Workflow, is_workflow

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = [
    "Validation",
    "validate_file",
    "validate_submission",
    "validate_view",
    "validate_workflows",
]


class Validation(Struct, frozen=True):
    """What was found in one file. ``workflow`` and ``tests`` are the views that were read, for callers to reuse."""

    path: Path
    diagnostics: list[Finding]
    not_checked: list[Risk] = []
    workflow: Workflow | None = None
    tests: TestFile | None = None

    @property
    def status(self) -> str:
        """``fail`` with any error, and otherwise ``pass``."""
        return "fail" if any(diagnostic.severity == ERROR for diagnostic in self.diagnostics) else "pass"

    def result(self) -> ValidationResult:
        """The Foundry's record, with the diagnostics in the order of their files and lines."""
        reported = [_reported(diagnostic) for diagnostic in self.diagnostics]
        reported.sort(key=lambda item: (item.file != str(self.path), item.file, item.line or 0))
        return ValidationResult(
            f"gxsmith validate {self.path}", str(self.path), self.status, reported, self.not_checked
        )


@unchanging_disk()
def validate_workflows(paths: Paths, toolbox: "Toolbox | None" = None) -> list[ValidationResult]:
    """Validate each file, and every workflow under each folder. A test file stands for its workflow.

    The ``tool_dirs`` of a repository's settings are added to the ``toolbox`` for the files in that repository.
    """
    given = as_paths(paths)
    named = []
    for path in given:
        tested = workflows_tested_by(path) if path.is_file() else []
        named += tested or [path]
    files = find_workflows(named, with_outward_links=True)
    if not files:
        raise no_workflow_error(given)
    found = set(files) - set(named)
    toolboxes = _toolboxes_by_folder({file.parent for file in files}, toolbox)

    def validate(file: Path) -> ValidationResult:
        return validate_file(file, toolboxes[file.parent], is_found=file in found).result()

    # One process asks a server each question once, and several would not.
    return parallel_map(validate, files) if toolbox is None or toolbox.offline else [*map(validate, files)]


def _toolboxes_by_folder(folders: set[Path], given: "Toolbox | None") -> "dict[Path, Toolbox | None]":
    """The user's sources of tool definitions, with those that the settings name for each folder."""
    tool_dirs = tool_dirs_by_folder(sorted(folders))
    if not any(tool_dirs.values()):
        return dict.fromkeys(folders, given)
    from gxsmith.tools.toolbox import with_tool_dirs

    toolboxes = {dirs: with_tool_dirs(given, dirs) if dirs else given for dirs in set(tool_dirs.values())}
    return {folder: toolboxes[dirs] for folder, dirs in tool_dirs.items()}


def validate_file(path: Path, toolbox: "Toolbox | None" = None, *, is_found: bool = False) -> Validation:
    """Validate a workflow with its tests, a draft, or a summary. A file that cannot be read is a diagnostic.

    A file that ``is_found`` in a folder, and was not named, may not be a link that leads out.
    """
    submission = load_submission(path, parts=("workflow", "tests"), follow_link=not is_found)
    return validate_submission(submission, toolbox)


def validate_submission(
    submission: Submission,
    toolbox: "Toolbox | None" = None,
    *,
    with_fixes: bool = False,
    rule_modules: Collection[str] | None = None,
) -> Validation:
    """Validate a submission's workflow and tests, or the artifact that stands in the workflow's place.

    With ``rule_modules``, only the checks in those modules of ``validation/rules`` run.
    """
    path, workspace = submission.descriptor, submission.workspace
    if path in workspace.parsed_paths:
        document = workspace.document(path)
        if not is_workflow(document.data) and _is_artifact(document):
            return Validation(path, _file_findings(path, document))
    if submission.workflow is None:
        unchecked = Risk("everything else in the workflow and its tests", "mend the file, and validate again")
        return Validation(path, _file_findings(path, error=submission.unreadable["workflow"]), [unchecked])
    subject = Subject(submission.workflow, submission.tests, toolbox, path, submission if with_fixes else None)
    findings = CHECKS.run(subject, checks_for(subject, rule_modules))
    if error := submission.unreadable.get("tests"):
        findings += _file_findings(submission.tests_path, error=error)
    return Validation(path, _distinct(findings), not_checked(subject), submission.workflow, submission.tests)


def validate_view(workflow: Workflow) -> Validation:
    """Validate a workflow that has been read from a file, with the tests beside it."""
    submission = load_submission(Path(workflow.document.name), parts=("tests",), workflow=workflow)
    return validate_submission(submission)


def _is_artifact(document: Document) -> bool:
    from gxsmith.validation.rules.files import is_artifact

    return is_artifact(document.data)


def _file_findings(
    path: Path | None, document: Document | None = None, error: GxsmithError | None = None
) -> list[Finding]:
    """The findings in a file that holds no workflow, or cannot be read."""
    from gxsmith.validation.rules.files import ReadFile

    return CHECKS.run(ReadFile(str(path), document, error))


def _distinct(diagnostics: list[Finding]) -> list[Finding]:
    return list({(found.check, found.message, found.at): found for found in diagnostics}.values())


def _reported(diagnostic: Finding) -> Reported:
    at, step = diagnostic.location, diagnostic.step
    route = _dotted(diagnostic.at) if isinstance(diagnostic.at, Place) else None
    if diagnostic.check.startswith(("test-", "assertion-", "collection-")):
        stage = "implement-galaxy-workflow-test"
    else:
        stage = "implement-galaxy-tool-step" if step and step.tool else "advance-galaxy-draft-step"
    origin = (diagnostic.check, at.file, at.line, diagnostic.hint)
    return Reported(diagnostic.severity or ERROR, diagnostic.message, route or None, stage, *origin)


def _dotted(place: Place) -> str:
    return ".".join(_name(place.document, place.route[: end + 1]) for end in range(len(place.route)))


def _name(document: Document, route: tuple[object, ...]) -> str:
    """A list's item goes by its id, as in ``steps.trim.tool_version``."""
    name = document.get((*route, "id")) if isinstance(route[-1], int) else None
    return name if isinstance(name, str) else str(route[-1])
