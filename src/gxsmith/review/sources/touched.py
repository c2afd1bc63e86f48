"""Which workflows a list of changed files concerns."""

import os
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

from gxsmith.errors import Location
from gxsmith.review.policy import POLICY
from gxsmith.review.record import Evidence
from gxsmith.review.sources.repository import Repositories
from gxsmith.review.sources.targets import lost_targets, primaries_of
from gxsmith.review.subject import Target
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.discovery import SKIPPED_FOLDERS, find_workflows, has_workflow_name, workflows_in
from gxsmith.submission.dockstore import DOCKSTORE

__all__ = ["stray_questions", "targets_in", "touched_folders", "touched_workflows"]


def touched_folders(changed: Iterable[Path], names_in: Callable[[Path], Collection[str]]) -> list[Path]:
    """The folders around these files that may hold a workflow, up to the first one that has a ``.dockstore.yml``.

    The paths start at the top of a repository. Whatever lies in a hidden folder belongs to no workflow.
    """
    found = set()
    for path in changed:
        if any(part[0] == "." and part != ".." for part in path.parent.parts):
            continue
        for folder in (folder for folder in path.parents if not SKIPPED_FOLDERS.intersection(folder.parts)):
            names = names_in(folder)
            may_be_one = folder == path.parent and path.suffix.lower() in (".yml", ".yaml", ".json")
            if may_be_one or DOCKSTORE in names or any(map(has_workflow_name, names)):
                found.add(folder)
            if DOCKSTORE in names:
                break
    return sorted(found)


def targets_in(folders: Iterable[Path], profile: str | None, repositories: Repositories) -> list[Target]:
    """The primary descriptors that lie in these very folders."""
    targets = []
    for folder in folders:
        if workflows := workflows_in(folder):
            targets += primaries_of(workflows, profile, repositories)
        else:
            targets += lost_targets(folder, profile, repositories)
    return targets


def stray_questions(folders: Iterable[Path], targets: Iterable[Path]) -> list[Evidence]:
    """A question on each folder that has the other files of a submission, and none of the workflows under review."""
    homes = {folder for target in targets for folder in target.absolute().parents}
    strays = [folder for folder in folders if folder.absolute() not in homes and _lacks_only_workflow(folder)]
    text = "This folder has the files of a submission, and no workflow that can be found; one may have been left out"
    return [Evidence(text, Location(str(folder))) for folder in strays]


def _lacks_only_workflow(folder: Path) -> bool:
    names = [path.name.lower() for path in folder.glob("*")]
    has_tests = any(name.endswith(("-tests.yml", "-test.yml")) for name in names)
    is_like_one = has_tests and (DOCKSTORE in names or CHANGELOG.lower() in names)
    return is_like_one and not find_workflows([folder], with_outward_links=True)


def touched_workflows(changed: Iterable[Path], profile: str | None, *, only_primary: bool) -> list[Path]:
    """The workflow files, in a checkout, that these files belong to. A review gets the folder of a missing one."""
    paths = (Path(os.path.relpath(path)) for path in changed)
    folders = touched_folders(paths, cache(lambda folder: [path.name for path in folder.glob("*")]))
    if only_primary:
        given = POLICY.profile_named(profile) if profile else None
        found = [target.descriptor for target in targets_in(folders, given, Repositories())]
        return [path if os.path.lexists(path) else path.parent for path in found]
    return [workflow for folder in folders for workflow in workflows_in(folder) or _lost_in(folder)]


def _lost_in(folder: Path) -> list[Path]:
    return [target.descriptor for target in lost_targets(folder, None, Repositories())]
