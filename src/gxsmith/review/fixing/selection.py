"""The workflows that the user has named, as ``fix`` groups them."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gxsmith.review.sources.repository import Repositories
from gxsmith.review.subject import Target

if TYPE_CHECKING:
    from gxsmith.review.sources.imports import Imports
    from gxsmith.validation.shared_files import SharedFiles

__all__ = ["Selection"]


class Selection:
    """The workflows of one run. Nothing is looked up until it is needed."""

    def __init__(self, targets: list[Target], repositories: Repositories) -> None:
        self.targets = targets
        self.repositories = repositories

    @cached_property
    def imports(self) -> "Imports":
        """The files that these workflows, or others near them, import."""
        from gxsmith.review.sources.imports import find_imports

        return find_imports(target.descriptor for target in self.targets)

    @cached_property
    def folders(self) -> list[list[Target]]:
        """The workflows of each folder. One that another of them imports is mended as a part of that one."""
        by_real_path = {os.path.realpath(target.descriptor): target for target in self.targets}
        folders: dict[str, list[Target]] = {}
        for path, target in by_real_path.items():
            if not self.imports.get(path, set()) & by_real_path.keys():
                others = folders.setdefault(os.path.realpath(target.descriptor.parent), [])
                folder = others[0].descriptor.parent if others else target.descriptor.parent
                others.append(replace(target, descriptor=folder / target.descriptor.name))
        return list(folders.values())

    @cached_property
    def shared_files(self) -> "SharedFiles":
        """What may change: the named workflows, and the files that only they import, whose own tests follow too."""
        from gxsmith.validation.shared_files import SharedFiles

        named = [target.descriptor for targets in self.folders for target in targets]
        real = set(map(os.path.realpath, named))
        return SharedFiles(named + [Path(file) for file, parents in self.imports.items() if parents <= real])

    def folders_that_mend(self, workflow: Path) -> list[list[Target]]:
        """The folder of a workflow, or of those that import it."""
        real = os.path.realpath(workflow)
        owners = {real, *self.imports.get(real, ())} & self._folder_numbers.keys()
        return [self.folders[number] for number in sorted({self._folder_numbers[owner] for owner in owners})]

    @cached_property
    def _folder_numbers(self) -> dict[str, int]:
        """Where each workflow's real path stands in ``folders``."""
        numbered = enumerate(self.folders)
        return {os.path.realpath(target.descriptor): number for number, targets in numbered for target in targets}
