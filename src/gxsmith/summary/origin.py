"""The files that a summary was made from: their hashes, and where they are now."""

import os
from functools import cached_property
from pathlib import Path, PurePosixPath

from gxsmith.errors import quoted
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import Summary, SummaryWarning
from gxsmith.foundry.files.tested_files import HashedFiles, file_hash
from gxsmith.submission.discovery import find_test_file

__all__ = ["SummaryOrigin", "hash_notes"]

_WORKFLOW, _TESTS = "workflow-sha256", "tests-sha256"


def hash_notes(workflow: Path, tests: Path | None) -> list[SummaryWarning]:
    """The hashes of the files that are summarised. The schema has no field for them, so they stand as warnings."""
    hashes = {_WORKFLOW: file_hash(workflow), _TESTS: file_hash(tests) if tests else None}
    return [SummaryWarning(code, digest, None) for code, digest in hashes.items() if digest]


class SummaryOrigin:
    """What the summary in a folder was made from. Another producer's summary has no hashes."""

    def __init__(self, summary: Summary, folder: Path) -> None:
        noted = {warning.code: warning.message for warning in summary.warnings}
        self.workflow_sha256, self.tests_sha256 = noted.get(_WORKFLOW), noted.get(_TESTS)
        self._entrypoint = summary.documents.entrypoint.replace("\\", "/")
        self.name = PurePosixPath(self._entrypoint).name
        self._folder = folder

    @cached_property
    def _candidates(self) -> list[Path]:
        """The summary's path starts where it was made, which is the current folder or one above the summary."""
        starts = (self._folder, Path(), *self._folder.resolve().parents)
        paths = (self._folder / self.name, *(start / self._entrypoint for start in starts))
        return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (any name)

    @cached_property
    def file(self) -> Path | None:
        """The workflow's file, if it is at hand and is not known to have changed."""
        return next((path for path in self._candidates if self.workflow_sha256 in (None, file_hash(path))), None)

    @property
    def has_changed(self) -> bool:
        """Whether the workflow's file is at hand, and is no longer what was summarised."""
        return bool(self._candidates) and self.file is None

    def is_later_tests(self, path: Path) -> bool:
        """Whether a test file is that of the run's finished workflow, and is known not to be the summarised one."""
        is_finished_workflows = path.name == names.WORKFLOW_TESTS and self.name != names.WORKFLOW
        return is_finished_workflows and self.tests_sha256 not in (None, file_hash(path))

    def mismatch(self, tested: HashedFiles) -> str | None:
        """Why a test run is not known to be one of the summarised workflow, or None."""
        if self.workflow_sha256 not in (None, tested.workflow_sha256):
            return f"it was made for other bytes than those of {quoted(self.name)} when that was summarised"
        if self.file:
            changed = tested.changed(self.file, find_test_file(self.file))
            return f"it was made for other bytes than those of {quoted(changed[0].name)}" if changed else None
        if self.workflow_sha256 is None:
            return f"the summary has no hashes, and {quoted(self.name)} was not supplied"
        if tested.tests_sha256 != self.tests_sha256:
            return "it was made for other tests than those that were summarised"
        return None
