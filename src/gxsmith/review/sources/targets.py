"""Decide what to review under the given paths: which file is the primary descriptor, and under which profile."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gxsmith.document.paths import leads_out
from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.foundry.files.names import STAGE_WORKFLOWS, SUMMARY, WORKFLOW
from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY
from gxsmith.review.sources.repository import Repositories
from gxsmith.review.subject import Target
from gxsmith.submission.discovery import files_under, find_workflows, workflows_in
from gxsmith.submission.dockstore import DOCKSTORE, load_dockstore
from gxsmith.submission.settings import SETTINGS

__all__ = [
    "choose_profile",
    "find_targets",
    "is_native",
    "is_only_workflow",
    "lost_targets",
    "named_descriptors",
    "primaries_of",
]

_RUN_STAGES = (*STAGE_WORKFLOWS, "galaxy-workflow.extracted.gxwf.yml")
"""What a Foundry run leaves on its way to its workflow, in the order in which they stand in for that."""
_FILE_NAME = lazy_regex(r"[^./\\\0][^/\\\0]{0,200}")
"""``main.ga``, but not ``steps/main.ga`` or ``..``."""


def find_targets(paths: Iterable[Path], profile: str | None, repositories: Repositories) -> list[Target | Path]:
    """Each workflow to review, and the path of each Foundry run folder, once each."""
    found: dict[str, Target | Path] = {}
    for path in paths:
        targets = list(_under(path, profile, repositories))
        if not targets:
            hint = f"give a folder that holds a .ga file, a gxformat2 file or {SUMMARY}"
            raise GxsmithError("there is no workflow here", Location(str(path)), hint)
        for target in targets:
            found.setdefault(os.path.abspath(target if isinstance(target, Path) else target.descriptor), target)  # noqa: PTH100
    return list(found.values())


def _under(path: Path, profile: str | None, repositories: Repositories) -> Iterator[Target | Path]:
    if path.name == SUMMARY and path.is_file():
        yield path.parent
    elif not path.is_dir():
        [file] = find_workflows([path])
        yield _named(file.resolve() if leads_out(file) else file, profile, repositories)
    else:
        files = list(files_under(path))
        runs = _run_folders(files)
        yield from runs
        if path in runs:
            return
        folders: dict[Path, list[Path]] = {}
        for workflow in find_workflows([path], with_outward_links=True):
            if not any(workflow.is_relative_to(run) for run in runs):
                folders.setdefault(workflow.parent, []).append(workflow)
        for workflows in folders.values():
            yield from primaries_of(workflows, profile, repositories)
        for folder in map(Path, dict.fromkeys(os.path.dirname(entry.path) for entry in files)):  # noqa: PTH120 (it is quicker)
            if folder not in folders and not any(map(folder.is_relative_to, runs)):
                yield from lost_targets(folder, profile, repositories)


def _run_folders(files: list[os.DirEntry[str]]) -> list[Path]:
    """The folders that hold a summary, apart from those inside another."""
    folders = [Path(entry.path).parent for entry in files if entry.name == SUMMARY]
    known = set(folders)
    return [folder for folder in folders if known.isdisjoint(folder.parents)]


def is_native(name: str) -> bool:
    """Whether a file's name says that it is in Galaxy's own format."""
    return name.lower().endswith(".ga")


@once_per_job
def named_descriptors(folder: Path) -> list[str] | None:
    """The primary descriptors that the folder's ``.dockstore.yml`` names, or None when it cannot tell."""
    try:
        return [one.descriptor.relative for one in load_dockstore(folder / DOCKSTORE).listings if one.descriptor]
    except GxsmithError:
        return None


def lost_targets(folder: Path, given: str | None, repositories: Repositories) -> list[Target]:
    """For a folder with no workflow, what its ``.dockstore.yml`` takes for one. The review then says what is wrong."""
    lost = _unrecognised(folder, [])
    if not lost:
        return []
    profile, reason, _ = _profile_of(lost, given, repositories)
    return [Target(path, profile, reason, f"{DOCKSTORE} names it") for path in lost]


def _unrecognised(folder: Path, workflows: list[Path]) -> list[Path]:
    """What ``.dockstore.yml`` names as Galaxy workflows of this very folder, apart from these."""
    try:
        listings = load_dockstore(folder / DOCKSTORE).listings if os.path.lexists(folder / DOCKSTORE) else []
    except GxsmithError:
        return []
    names = dict.fromkeys(one.descriptor.relative for one in listings if one.descriptor and one.is_galaxy)
    paths = [folder / name for name in names if _FILE_NAME.fullmatch(name)]
    return [path for path in paths if path not in workflows and not leads_out(path)]


def choose_profile(given: str | None, repository: str | None, named: list[str] | None, native: bool) -> tuple[str, str]:
    """The profile, and the reason for it. ``named`` are the descriptors in ``.dockstore.yml``."""
    if given:
        return given, "chosen with --profile"
    for name, profile in POLICY.profiles.items():
        if (repository or "").lower() == profile.repository:
            return name, f"the repository is {profile.repository}"
    if other := next((name for name in named or () if not is_native(name)), None):
        return "iwc-lab", f"{DOCKSTORE} names the gxformat2 file {quoted(other)}, which only IWC-Lab takes"
    if named or (native and named is not None):
        return "iwc", "the default for a .ga file"
    if native:
        return "iwc", f"assumed: no {DOCKSTORE} names a workflow here, and this is a .ga file"
    return "iwc-lab", f"assumed: no {DOCKSTORE} names a workflow here, and only IWC-Lab takes gxformat2"


def primaries_of(workflows: list[Path], given: str | None, repositories: Repositories) -> list[Target]:
    """The workflows of one folder that are published. The others are companions, such as a conversion."""
    profile, reason, named = _profile_of(workflows, given, repositories)
    natives = [path for path in workflows if is_native(path.name)]
    if natives and profile == "iwc":
        primaries, why = natives, "under IWC, every .ga file is one"
    elif listed := [path for path in workflows if path.name in named]:
        primaries, why = listed, f"{DOCKSTORE} names it"
        if len(named) > len(listed):
            primaries += filter(os.path.isfile, _unrecognised(listed[0].parent, workflows))
    else:
        prefers_natives = natives and all(map(is_native, named))
        primaries = _without_stages(natives if prefers_natives else workflows)
        why = f"assumed, as no {DOCKSTORE} names a file here"
    return [Target(path, profile, reason, why) for path in primaries]


def _profile_of(workflows: list[Path], given: str | None, repositories: Repositories) -> tuple[str, str, list[str]]:
    """The profile of one folder's workflows, the reason for it, and the descriptors that ``.dockstore.yml`` names."""
    folder = workflows[0].parent
    repository = repositories.around(folder)
    origin = repository.origin if repository else None
    from_settings = repository.settings.profile if repository and not given else None
    given = given or from_settings
    are_native = [is_native(path.name) for path in workflows]
    named: list[str] | None
    if all(are_native) and choose_profile(given, origin, None, True)[0] == "iwc" and (folder / DOCKSTORE).exists():
        named = []  # under IWC each of these files is published, so the usual folder is spared a reading
    else:
        named = named_descriptors(folder)
    if not any(are_native) and all(map(is_native, named or ())):
        named = None  # what it names is not here
    profile, reason = choose_profile(given, origin, named, any(are_native))
    if from_settings:
        reason = f"the repository's {SETTINGS} says so"
    return profile, reason, named or []


def _without_stages(workflows: list[Path]) -> list[Path]:
    """The finished workflows. Of a run that has none, its starting workflow, or else its draft."""
    finished = [path for path in workflows if path.name not in _RUN_STAGES]
    return finished or [min(workflows, key=lambda path: _RUN_STAGES.index(path.name))]


def is_only_workflow(target: Target) -> bool:
    """Whether a result in the target's folder that names no workflow can only be about this one."""
    path = target.descriptor
    primaries = primaries_of(workflows_in(path.parent) or [path], target.profile, Repositories())
    return [primary.descriptor.name for primary in primaries] == [path.name] or path.name == WORKFLOW


def _named(path: Path, given: str | None, repositories: Repositories) -> Target:
    """The target for a file that the user has named, whether or not it is a primary descriptor."""
    natives = (Path(entry.path) for entry in files_under(path.parent, depth=0) if is_native(entry.name))
    beside = [other for other in natives if other != path]
    beside += [path.parent / name for name in named_descriptors(path.parent) or () if not is_native(name)]
    primaries = primaries_of([path, *(other for other in beside if other.is_file())], given, repositories)
    if target := next((target for target in primaries if target.descriptor == path), None):
        return target
    first = primaries[0]
    reason = f"not the primary descriptor, which is {quoted(first.descriptor.name)}, but the file that was asked for"
    return Target(path, first.profile, first.profile_reason, reason, is_primary=False)
