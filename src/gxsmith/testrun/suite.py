"""A workflow with its tests and every file that they name, and a copy of them for Planemo to work in."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from gxsmith.artifacts.tested_files import HashedFiles, hash_files
from gxsmith.document import Document
from gxsmith.workflow import Workflow
from gxsmith.workflow.discovery import expected_test_file
from gxsmith.workflow.testfile import WorkflowTests

__all__ = ["Suite"]


class Suite(Struct, frozen=True):
    """What is run. The test file lies beside the workflow."""

    workflow: Workflow
    tests: WorkflowTests

    @property
    def path(self) -> Path:
        """The workflow's file."""
        return Path(self.workflow.document.name)

    @property
    def tests_path(self) -> Path:
        """The test file."""
        return Path(self.tests.document.name)

    def hashes(self) -> HashedFiles:
        """The hashes of the files as they are on disk now."""
        return hash_files(self.path, self.tests_path, self.other_files())

    def other_files(self) -> list[Path]:
        """Imported subworkflows, job files and local test data."""
        return [*(Path(document.name) for document in self._other_documents()), *self._data()]

    def stage(self, folder: Path) -> Path:
        """Lay the files out under a folder, and give the workflow's path there.

        Planemo writes beside the tests, tells the formats apart by name, and cannot read a byte order mark. So the
        documents are copied as they were read, under names that it knows. Data is linked, as it may be large.
        """

        def mirrored(path: Path) -> Path:
            whole = Path(os.path.normpath(path.absolute()))
            target = folder / whole.relative_to(whole.anchor)
            target.parent.mkdir(parents=True, exist_ok=True)
            return target

        is_native = self.workflow.format == "ga"
        well_named = self.path.suffix in ((".ga",) if is_native else (".yml", ".yaml"))
        workflow = mirrored(self.path if well_named else self.path.with_suffix(".ga" if is_native else ".yml"))
        copies = {mirrored(Path(document.name)): document for document in self._other_documents()}
        copies |= {workflow: self.workflow.document, expected_test_file(workflow): self.tests.document}
        for target, document in copies.items():
            target.write_bytes(document.body.encode())
        for path in self._data():
            if not os.path.lexists(link := mirrored(path)):
                link.symlink_to(path.resolve())
        return workflow

    def _other_documents(self) -> list[Document]:
        every = [*(workflow.document for workflow in self.workflow.walk()), *self.tests.documents]
        return [one for one in dict.fromkeys(every) if one not in (self.workflow.document, self.tests.document)]

    def _data(self) -> Iterator[Path]:
        paths = dict.fromkeys(fixture.path for case in self.tests.cases for fixture in case.fixtures())
        for path in filter(None, paths):
            yield from (one for one in (sorted(path.rglob("*")) if path.is_dir() else [path]) if one.is_file())
