"""Which workflows a list of changed files concerns."""

import os
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

from gxsmith.review.policy import POLICY
from gxsmith.review.sources.repository import Repositories
from gxsmith.review.sources.targets import primaries_of
from gxsmith.review.subject import Target
from gxsmith.submission.discovery import SKIPPED_FOLDERS, has_workflow_name, workflows_in
from gxsmith.submission.dockstore import DOCKSTORE

__all__ = ["targets_in", "touched_folders", "touched_workflows"]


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
    groups = filter(None, map(workflows_in, folders))
    return [target for workflows in groups for target in primaries_of(workflows, profile, repositories)]


def touched_workflows(changed: Iterable[Path], profile: str | None, *, only_primary: bool) -> list[Path]:
    """The workflow files, in a checkout, that these files belong to."""
    paths = (Path(os.path.relpath(path)) for path in changed)
    folders = touched_folders(paths, cache(lambda folder: [path.name for path in folder.glob("*")]))
    if only_primary:
        given = POLICY.profile_named(profile) if profile else None
        return [target.descriptor for target in targets_in(folders, given, Repositories())]
    return [workflow for folder in folders for workflow in workflows_in(folder)]
