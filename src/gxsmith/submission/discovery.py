"""Find the workflows under a folder, and the test file that goes with a workflow."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from gxsmith.document.paths import confined, leads_out
from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import letters

__all__ = [
    "NAMED_WORKFLOW",
    "SKIPPED_FOLDERS",
    "expected_test_file",
    "files_under",
    "find_test_file",
    "find_workflows",
    "has_workflow_name",
    "is_broken_link",
    "near_test_files",
    "no_workflow_error",
    "the_only",
    "workflow_stem",
    "workflows_in",
    "workflows_tested_by",
]

_TEST_ENDINGS = [mark + kind for mark in ("-tests", "_tests", "-test", "_test") for kind in (".yml", ".yaml", ".json")]
"""What Planemo puts after a workflow's name without its last extension, in the order in which it looks."""

_RUN_WORKFLOWS = ("starting-galaxy-workflow.gxwf.yml", "galaxy-workflow-draft.gxwf.yml")
_RUN_TESTS = "galaxy-workflow.gxwf-tests.yml"
SKIPPED_FOLDERS = frozenset(("test-data", "test_data", "node_modules", "__pycache__", "site-packages"))
NAMED_WORKFLOW = (".ga", ".gxwf.yml", ".gxwf.yaml", ".gxwf.json")
_WORKFLOW_SUFFIXES = (".ga", ".yml", ".yaml", ".json")
_LIKE_TESTS = lazy_regex(r"(?:(.*?)(?:\.gxwf|\.ga)?[-_. ])?tests?\.(?:ya?ml|json)", re.IGNORECASE)  # birds.ga_test.yaml
_CLAIMS_WORKFLOW = lazy_regex(
    rb"""
    (?: ^(?:\xef\xbb\xbf)? | [{,]\s{0,20} ) ["']?  # the start of a key, in YAML or JSON
    (?: class["']?\s*:\s*["']?GalaxyWorkflow | a_galaxy_workflow["']?\s*: )
    | \A (?>[\s\S]*?^\$graph:) [\s\S]* class:[ ]*GalaxyWorkflow  # several workflows under "$graph"
    """,
    re.MULTILINE | re.VERBOSE,
)
_SNIFFED_BYTES = 1 << 20
"""How much of a file is searched for the key that makes it a workflow."""


def find_workflows(paths: Iterable[Path], *, with_outward_links: bool = False) -> list[Path]:
    """Each named file, and the workflows anywhere under each named folder, in a fixed order and once each.

    Hidden folders, test data and links to folders are not entered. A link in a folder that leads out of its home is an
    error, unless the caller asks for it in order to report it.
    """
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise GxsmithError("there is no such file or folder", Location(str(path)), "check the path")
        workflows = [path]
        if path.is_dir():
            workflows = _workflows_among(files_under(path, strict=True))
            if not with_outward_links:
                workflows = list(map(confined, workflows))
        for workflow in workflows:
            found.setdefault(os.path.normpath(workflow.absolute()), workflow)
    return list(found.values())


def no_workflow_error(paths: Sequence[Path]) -> GxsmithError:
    """The error of a job that has found nothing to work on under these paths."""
    at = Location(str(paths[0])) if paths else None
    return GxsmithError("no workflow was found here", at, "name a .ga or gxformat2 file, or a folder that has one")


def has_workflow_name(name: str) -> bool:
    """Whether a file's name alone shows that it holds a workflow."""
    return name.lower().endswith(NAMED_WORKFLOW)


def workflow_stem(workflow: Path) -> str:
    """A workflow file's name without its extensions: ``birds`` for ``birds.gxwf.yml``."""
    return workflow.stem.removesuffix(".gxwf")


def the_only(workflows: list[Path], folder: Path) -> Path:
    """The one workflow that was found in a folder, for a job that is about one."""
    at = Location(str(folder))
    if not workflows:
        raise GxsmithError("there is no workflow in this folder", at, "name a .ga or gxformat2 file")
    if len(workflows) > 1:
        message = f"there are {len(workflows)} workflows here, and a result is about one"
        raise GxsmithError(message, at, f"name one, such as {workflows[0]}")
    return workflows[0]


def files_under(folder: Path | str, depth: int | None = None, *, strict: bool = False) -> Iterator[os.DirEntry[str]]:
    """A folder's files and links by name, and then those of its subfolders, down to ``depth`` levels below it.

    Hidden names are left out, and ``SKIPPED_FOLDERS`` and links to folders are not entered. A folder that cannot be
    listed is an error if ``strict``, and is otherwise passed over.
    """
    try:
        entries = sorted((entry for entry in os.scandir(folder) if entry.name[0] != "."), key=attrgetter("name"))
    except OSError as error:
        if strict:
            hint = "make it readable, or name the other folders"
            raise GxsmithError(f"cannot list the folder: {error.strerror}", Location(str(folder)), hint) from None
        return
    subfolders = []
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            yield entry
        elif depth != 0 and entry.name not in SKIPPED_FOLDERS:
            subfolders.append(entry.path)
    for subfolder in subfolders:
        yield from files_under(subfolder, None if depth is None else depth - 1, strict=strict)


def is_broken_link(path: Path | os.DirEntry[str]) -> bool:
    """Whether a link leads to nothing, as one of git-annex does until its content is fetched."""
    return os.path.islink(path) and not os.path.exists(path)  # noqa: PTH110, PTH114 (they never raise)


def _workflows_among(entries: Iterable[os.DirEntry[str]]) -> list[Path]:
    return [Path(entry.path) for entry in entries if _is_descriptor(entry)]


def _is_descriptor(entry: os.DirEntry[str]) -> bool:
    name, lower = entry.name, entry.name.lower()
    if lower.endswith(NAMED_WORKFLOW):  # by its name alone, so that a broken one is reported and not passed over
        return os.path.isfile(entry) or is_broken_link(entry)  # noqa: PTH113 (it never raises)
    if not lower.endswith(_WORKFLOW_SUFFIXES) or _like_tests(name):
        return False
    if name.startswith("summary-galaxy-workflow"):  # it quotes subworkflows, and is no workflow itself
        return False
    path = Path(entry.path)
    return path.is_file() and not leads_out(path) and _claims_to_be_workflow(path)


def _claims_to_be_workflow(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES)
    except OSError:
        return False
    return (b"GalaxyWorkflow" in head or b"a_galaxy" in head) and bool(_CLAIMS_WORKFLOW.search(head))


def expected_test_file(workflow: Path, present: Path | None = None) -> Path:
    """The usual name for a workflow's tests. If the ``present`` test file is JSON, the name keeps that extension."""
    usual = workflow.with_name(workflow.stem + _TEST_ENDINGS[0])
    return usual.with_suffix(".json") if present and present.suffix.lower() == ".json" else usual


def _test_names(workflow: Path) -> list[str]:
    names = [workflow.stem + ending for ending in _TEST_ENDINGS]
    return [*names, _RUN_TESTS] if workflow.name in _RUN_WORKFLOWS else names


def find_test_file(workflow: Path, exists: Callable[[Path], bool] = os.path.isfile) -> Path | None:
    """The test file that Planemo would run, or that a Foundry run keeps for its starting workflow and draft.

    Planemo ignores a ``tests`` key inside a gxformat2 workflow, and so does this.
    """
    return next(filter(exists, map(workflow.with_name, _test_names(workflow))), None)


def workflows_tested_by(test_file: Path) -> list[Path]:
    """The workflows whose tests these are."""
    return _tested_in(test_file.parent).get(test_file.name, []) if _like_tests(test_file.name) else []


def near_test_files(workflow: Path) -> list[Path]:
    """Files beside a workflow that look like its tests, and that Planemo will run for no workflow."""
    own = find_test_file(workflow) or find_test_file(workflow, is_broken_link) or workflow
    folder = workflow.parent
    candidates = {name: stem for name, stem in _names_like_tests(folder).items() if name != own.name}
    if not candidates:
        return []
    taken, own_stem = _tested_in(folder), letters(workflow_stem(workflow))
    is_alone_and_untested = len(workflows_in(folder)) == 1 and not taken
    return [
        folder / name
        for name, stem in candidates.items()
        if name not in taken and (is_alone_and_untested or stem == own_stem)
    ]


@once_per_job
def _names_like_tests(folder: Path) -> dict[str, str]:
    """The files that look like tests, each with the letters of the workflow that its name points to."""
    matches = (_like_tests(entry.name) for entry in files_under(folder, depth=0))
    return {match[0]: letters(match[1] or "") for match in matches if match}


@once_per_job
def _tested_in(folder: Path) -> dict[str, list[Path]]:
    """The workflows of a folder, by the name of their test file."""
    tested: dict[str, list[Path]] = {}
    for workflow in workflows_in(folder):
        if test_file := find_test_file(workflow):
            tested.setdefault(test_file.name, []).append(workflow)
    return tested


def _like_tests(name: str) -> re.Match[str] | None:
    return _LIKE_TESTS.fullmatch(name) if "test" in name.lower() else None


@once_per_job
def workflows_in(folder: Path) -> list[Path]:
    """The workflows in this very folder, without links that lead out."""
    return [path for path in _workflows_among(files_under(folder, depth=0)) if not leads_out(path)]
