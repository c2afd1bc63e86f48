"""Recognise the changes that cannot fail, so that a review can promise them without trying them first.

Each test here says what a plain case looks like. A change of a class that has no test is always tried, which is only
slower. The property test in ``tests/fix/test_promises.py`` holds these tests against what ``fix`` does.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from gxsmith.document import Document
from gxsmith.document.yaml.nodes import MERGE, Node, nodes_under
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.discovery import NAMED_WORKFLOW
from gxsmith.validation.fix import Fix
from gxsmith.workflow import Output, Step

__all__ = ["are_plain"]

_HARMLESS_ERRORS = ("connection-missing", "output-stale", "report-stale")
"""Errors of published workflows that stand in the way of no edit of a name."""
_YAML_MARKS = ("&", "!", "<<", "? ", "?\t", "?\n", "?\r")
"""An anchor, a tag, a merge and a key after a question mark each need one of these."""
_SPACES_BEFORE_COLON = 8


def are_plain(fixes: Iterable[Fix], submission: ReviewSubject) -> bool:
    """Whether each change is of a known form, in files that are plainly written and belong to this workflow alone."""
    changes = [change for fix in fixes for change in fix.changes]
    by_class: dict[str, list[Any]] = {}
    for change in changes:
        by_class.setdefault(type(change).__name__, []).append(change)
    if not by_class.keys() <= _TESTS.keys() or any(change.may_be_refused for change in changes):
        return False
    return (
        not submission.unreadable
        and all(_TESTS[name](alike, submission) for name, alike in by_class.items())
        and _owns_its_files(submission)
    )


def _owns_its_files(submission: ReviewSubject) -> bool:
    """Whether no file is a link, none has a link or an import that leads to it, and no other workflow has the tests.

    Other folders are searched only in a repository. Without one, they may be all that the user has.
    """
    names = [name for name in submission.files if "/" not in name]
    if sum(name.rpartition(".")[0] == submission.descriptor.stem for name in names) != 1:
        return False
    if any(case.job_file for case in submission.written_cases):
        return False
    folder = str(submission.folder)
    if any(os.path.islink(f"{folder}/{name}") for name in names):  # noqa: PTH114 (it is quicker)
        return False
    if submission.repository is None:
        return True
    index = submission.repository.references
    return not index.has_link_into(submission.folder) and not index.may_be_imported(submission.descriptor)


def _is_only_workflow(submission: ReviewSubject) -> bool:
    """Whether the README, the changelog and the Dockstore file are about this workflow alone."""
    known = {submission.descriptor.name, submission.tests_path.name if submission.tests_path else None}
    others = [name.lower() for name in submission.files if name not in known and "/" not in name and name[0] != "."]
    return not any(name.endswith((*NAMED_WORKFLOW, ".yml", ".yaml", ".json")) for name in others)


# Files


def _is_plain_yaml(document: Document) -> bool:
    """Whether each value is written where it stands, with no anchor, tag or merge, and each key is a simple one."""
    if not isinstance(document, YamlDocument) or document.newline == "\r":
        return False
    body = document.body
    if not any(mark in body for mark in _YAML_MARKS):
        return True
    for node in nodes_under([document.root]):
        if node.anchor or body.startswith("!", node.start):
            return False
        if not all(_is_simple_key(key, body) for key in node.keys):
            return False
    return True


def _is_simple_key(key: Node, body: str) -> bool:
    return key.value is not MERGE and body[key.end : key.end + _SPACES_BEFORE_COLON].lstrip(" ").startswith(":")


def _has_plain_tests(submission: ReviewSubject) -> bool:
    return submission.tests is None or _is_plain_yaml(submission.tests.document)


def _has_plain_dockstore(submission: ReviewSubject) -> bool:
    dockstore = submission.dockstore
    if dockstore is None or submission.listing is None:
        return False
    return _is_plain_yaml(dockstore.document) and not dockstore.document.repeated_keys()


def _has_plain_workflow(submission: ReviewSubject) -> bool:
    """Whether the workflow is valid, and is all in one plainly written file."""
    workflow = submission.workflow
    if workflow is None or any(step.reference for step in workflow.all_steps()):
        return False
    document = workflow.document
    errors = (found for found in submission.diagnostics if found.severity == "error")
    if not all(found.check in _HARMLESS_ERRORS or found.location.file != document.name for found in errors):
        return False
    return not document.repeated_keys() and (not isinstance(document, YamlDocument) or _is_plain_yaml(document))


# Changes


def _metadata(_: list[Any], submission: ReviewSubject) -> bool:
    return _has_plain_workflow(submission)


def _labels(changes: list[Any], submission: ReviewSubject) -> bool:
    views = {change.view for change in changes}
    promotions = Counter((output.source.step, output.source.port) for view in views for output in view.outputs)
    are_plain_labels = all(_is_plain_relabel(change, promotions) for change in changes)
    return are_plain_labels and _has_plain_workflow(submission) and _has_plain_tests(submission)


def _is_plain_relabel(change: Any, promotions: Counter[tuple[Step | None, str]]) -> bool:
    """Whether the new label has a letter, and the part can be named. In gxformat2, a slash stands before a port.

    ``promotions`` says how many outputs each port of a step has. An unlabelled one is named by its port.
    """
    part, label = change.part, change.label
    if not (label.isprintable() and any(map(str.isalpha, label))):
        return False
    if change.view.format != "ga" and "/" in f"{label}{part.label}":
        return False
    if part.label or not isinstance(part, Output):
        return bool(part.label)
    return promotions[part.source.step, part.source.port] == 1


def _ignored_checks(changes: list[Any], submission: ReviewSubject) -> bool:
    """Whether the checks are written in block style, with each value on one line."""
    if submission.tests is None or not _has_plain_tests(submission):
        return False
    body = submission.tests.document.body
    for group in {group for change in changes for group in change.groups}:
        nodes = nodes_under(node for entry in group.entries for node in entry)
        leaves = (node for node in nodes if node.kind == "scalar" or node.style)
        if group.expectation.style or any("\n" in body[leaf.start : leaf.end] for leaf in leaves):
            return False
    return True


def _collections(_: list[Any], submission: ReviewSubject) -> bool:
    """Whether each check of a collection has its elements in one mapping, and only known keys."""
    outputs = [output for case in submission.written_cases for output in case.outputs if output.elements_key]
    return _has_plain_tests(submission) and all(
        not output.strays and isinstance(output.value[output.elements_key], dict) for output in outputs
    )


def _readme_sections(_: list[Any], submission: ReviewSubject) -> bool:
    readme = submission.readme
    return _is_only_workflow(submission) and (readme is None or readme.can_be_extended)


def _heading(changes: list[Any], _: ReviewSubject) -> bool:
    """Whether the first entry's heading is one line of the right level, with a version such as 1.2 and no remark."""
    change = changes[0]
    is_first = change.entry is change.changelog.entries[0] and change.entry.heading.startswith("## ")
    return is_first and not change.parts.remark and all(map(str.isdecimal, change.version.split(".")))


def _new_changelog(changes: list[Any], submission: ReviewSubject) -> bool:
    """Whether no file is there under any spelling, and the release is a version such as 1.2."""
    is_new = not any("changelog" in name.lower() for name in submission.files)
    return is_new and _is_only_workflow(submission) and all(map(str.isdecimal, changes[0].release.split(".")))


def _new_dockstore(_: list[Any], submission: ReviewSubject) -> bool:
    return _is_only_workflow(submission) and not any("dockstore" in name.lower() for name in submission.files)


def _authors(changes: list[Any], submission: ReviewSubject) -> bool:
    """Whether people with names join a list of mappings, or an entry that has no authors yet."""
    if not (submission.listing and _is_only_workflow(submission) and _has_plain_dockstore(submission)):
        return False
    authors = submission.listing.place.value.get("authors") or []
    is_list = isinstance(authors, list) and all(isinstance(author, dict) for author in authors)
    return is_list and all(person.name for change in changes for person in change.people)


def _file_name(changes: list[Any], submission: ReviewSubject) -> bool:
    """Whether ``.dockstore.yml`` can follow, as the one that ``fix`` writes can."""
    return _new_dockstore(changes, submission) or (_is_only_workflow(submission) and _has_plain_dockstore(submission))


_TESTS: dict[str, Callable[[list[Any], ReviewSubject], bool]] = {
    "AddAuthors": _authors,
    "AddFirstEntry": _new_changelog,
    "AddSections": _readme_sections,
    "CopyEmbeddedReadme": _readme_sections,
    "EnableChecks": _ignored_checks,
    "RenameWorkflow": _metadata,
    "RenameWorkflowFile": _file_name,
    "RespellCollections": _collections,
    "RewriteHeading": _heading,
    "SetLabel": _labels,
    "SetRelease": _metadata,
    "WriteDockstore": _new_dockstore,
}
"""By the name of a change's class, since the module of a rule is imported only when it can apply."""
