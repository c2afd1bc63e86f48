"""The results that ``gxsmith test`` wrote for several workflows, and which of them is about one workflow."""

import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from gxsmith.document import Document, load
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_evidence import read_test_result
from gxsmith.foundry.files.tested_files import file_hash
from gxsmith.review.record import Evidence, StageResult
from gxsmith.review.sources.test_runs import objection_to, take_test_result
from gxsmith.review.subject import ReviewSubject

__all__ = ["ResultFolders"]


class ResultFolders:
    """Every ``workflow-test-result.json`` under some folders. Folders that the user ``has_named`` must have one."""

    def __init__(self, folders: Iterable[Path], *, has_named: bool) -> None:
        self._folders, self._has_named = list(folders), has_named
        paths = sorted(path for folder in self._folders for path in folder.rglob(names.TEST_RESULT))
        if has_named and not paths:
            hint = "give the folder that gxsmith test wrote, or one result file"
            raise GxsmithError(f"there is no {names.TEST_RESULT} here", Location(str(self._folders[0])), hint)
        self._results = [read_test_result(load(confined(path))) for path in paths]

    def add_to(self, submission: ReviewSubject, is_alone: bool) -> None:
        """Take the newest result that holds for a workflow or, if none does, say why the newest one does not.

        A result that the submission has taken from its own folder is one of those to choose from.
        """
        documents = self._about(submission)
        if not documents and self._has_named and is_alone and len(self._results) == 1:
            documents = [self._results[0].document]
        holding = [document for document in documents if not objection_to(submission, document, is_alone)]
        newest = max(holding or documents, key=lambda document: _written_at(document.name), default=None)
        own = submission.result_path
        if newest is None:
            if self._has_named:
                reason = Evidence("no result here is about this workflow", Location(str(self._folders[0])))
                submission.test_run = StageResult("not-run", [reason])
        elif own is None or (holding and _written_at(newest.name) > _written_at(own)):
            submission.questions = [one for one in submission.questions if not (one.at and one.at.file == str(own))]
            take_test_result(submission, newest, is_alone)

    def _about(self, submission: ReviewSubject) -> list[Document]:
        """The results that name the workflow's path or, if it has moved or was tested elsewhere, have its hash."""
        paths = [Path(os.path.abspath(path)).parts for path in (submission.descriptor, *submission.copies)]  # noqa: PTH100
        hashes = set(map(file_hash, submission.copies)) - {None}
        named, alike = [], []
        for evidence in self._results:
            stated, tested = PureWindowsPath(evidence.result.workflow_path or ""), evidence.result.tested
            parts = tuple(part for part in stated.parts if part not in ("..", stated.anchor))
            if parts and any(path[-len(parts) :] == parts for path in paths):
                named.append(evidence.document)
            elif tested and tested.workflow_sha256 in hashes:
                alike.append(evidence.document)
        return named or alike


def _written_at(path: Path | str) -> int:
    return Path(path).stat().st_mtime_ns
