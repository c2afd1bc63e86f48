"""The whole job: review each folder, repair it in rounds until nothing more can be done, and write all or nothing."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.files import StrPath
from gxsmith.document.paths import leads_out
from gxsmith.document.workspace import Workspace
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.errors import GxsmithError, Location
from gxsmith.fix import changelog, dockstore, readme, tests
from gxsmith.fix.bench import Bench
from gxsmith.fix.edits import edit_workflows, proposals
from gxsmith.fix.record import Fixes, FolderFix
from gxsmith.parallel import parallel_map
from gxsmith.review.policy import POLICY
from gxsmith.review.sources.imports import Imports, find_imports
from gxsmith.review.sources.repository import Repositories
from gxsmith.review.sources.targets import find_targets
from gxsmith.review.submission import Target
from gxsmith.update import SharedFiles

__all__ = ["fix_submissions", "propose_changesets"]

Paths = Iterable[StrPath]


def fix_submissions(paths: Paths, *, unsafe: bool = False, dry_run: bool = False, profile: str | None = None) -> Fixes:
    """Mend each workflow file, and each workflow under a folder, together with the files beside it.

    By default only the form of companion files changes. ``unsafe`` also changes labels, makes dormant assertions run,
    and writes a first release and README tables. With ``dry_run``, nothing is written.
    """
    repositories = Repositories()
    folders, imports = _submissions(paths, profile, repositories)
    shared = SharedFiles(_being_fixed(folders, imports))

    def fix(targets: list[Target]) -> FolderFix:
        bench = Bench(targets, repositories.around(targets[0].descriptor.parent), unsafe)
        return _fix_folder(bench, imports, shared, unsafe)

    results, patch = parallel_map(fix, folders, jobs_per_process=3), Workspace()
    for result in results:
        patch.extend(result.patch)
    if not dry_run:
        patch.write()
    return Fixes(results, patch, is_written=not dry_run)


def propose_changesets(paths: Paths, *, profile: str | None = None) -> dict[Path, ChangeSet]:
    """The edits that ``unsafe`` would make in each workflow, and suggested inputs for its fixed references."""
    repositories = Repositories()
    folders, imports = _submissions(paths, profile, repositories)
    benches = (Bench(targets, repositories.around(targets[0].descriptor.parent), True) for targets in folders)
    return dict(proposal for bench in benches for proposal in proposals(bench, imports))


def _submissions(paths: Paths, profile: str | None, repositories: Repositories) -> tuple[list[list[Target]], Imports]:
    """The workflows of each folder. One that another of them imports is mended as a part of that one."""
    targets = []
    for target in find_targets(map(Path, paths), POLICY.profile_named(profile) if profile else None, repositories):
        if isinstance(target, Path):
            hint = "name the workflow file, or the folder of the submission itself"
            raise GxsmithError("this is a Foundry run folder, which holds only copies", Location(str(target)), hint)
        targets.append(target)
    imports = find_imports(target.descriptor for target in targets)
    real = {os.path.realpath(target.descriptor): target for target in targets}
    folders: dict[str, list[Target]] = {}
    for path, target in real.items():
        if not imports.get(path, set()) & real.keys():
            others = folders.setdefault(os.path.realpath(target.descriptor.parent), [])
            folder = others[0].descriptor.parent if others else target.descriptor.parent
            others.append(replace(target, descriptor=folder / target.descriptor.name))
    return list(folders.values()), imports


def _being_fixed(folders: list[list[Target]], imports: Imports) -> list[Path]:
    """The named workflows, and the files that only they import, whose own tests follow too."""
    named = [target.descriptor for targets in folders for target in targets]
    real = set(map(os.path.realpath, named))
    return named + [Path(file) for file, parents in imports.items() if parents <= real]


def _fix_folder(bench: Bench, imports: Imports, shared: SharedFiles, unsafe: bool) -> FolderFix:
    def relabel(bench: Bench) -> None:
        edit_workflows(bench, imports)
        readme.follow_in_readme(bench)

    before = bench.required
    bench.attempt(relabel, shared, must_help=False)
    while sum(bench.attempt(repair, shared) for repair in _REPAIRS):  # one repair can lay bare another finding
        pass
    patch, repairs, warnings, left = bench.patch, bench.repairs, bench.warnings, bench.required
    if outside := [path for path in patch.paths if leads_out(path)]:
        patch, repairs, left = Workspace(), [], before
        warnings = [f"{outside[0]}: the file is a link that leads out of the submission, so nothing here is changed"]
    left = [one if one.fix == "unsafe" and not unsafe else replace(one, fix=None) for one in left]
    return FolderFix(bench.folder, patch, repairs, warnings, before, left)


def _name_files(bench: Bench) -> None:
    """Give the README and the changelog the names that IWC's scripts look for."""
    for _, findings in bench.fixable("file-name"):
        for finding in findings:
            bench.move(Path(finding.file), bench.folder / finding.facts["suggestion"])


_REPAIRS = (
    _name_files,
    tests.name_test_file,
    tests.revive_assertions,
    tests.mend_keys,
    tests.spell_collections,
    dockstore.add_dockstore,
    dockstore.mend_dockstore,
    changelog.add_changelog,
    changelog.mend_heading,
    readme.add_tables,
)
