"""The results that ``gxsmith test`` wrote for several workflows, and which of them is about one workflow."""

import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from gxsmith.document import Document, load
from gxsmith.document.paths import confined
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.foundry.files.test_evidence import TestEvidence, read_test_result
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
        """Take the weightiest result that holds for a workflow or, if none does, say why one does not.

        A result that the submission has taken from its own folder is one of those to choose from.
        """
        documents = self._about(submission)
        if not documents and self._has_named and is_alone and len(self._results) == 1:
            documents = [self._results[0].document]
        holding = [document for document in documents if not objection_to(submission, document, is_alone)]
        own = submission.result_path
        if own:
            holding.insert(0, load(own))
        candidates = [read_test_result(document, submission.descriptor.name) for document in holding or documents]
        chosen = max(candidates, key=_weight, default=None)
        if chosen is None:
            if self._has_named:
                reason = Evidence("no result here is about this workflow", Location(str(self._folders[0])))
                submission.test_run = StageResult("not-run", [reason])
            return
        if own is None or chosen is not candidates[0]:
            submission.questions = [one for one in submission.questions if not (one.at and one.at.file == str(own))]
            take_test_result(submission, chosen.document, is_alone)
        if holding and chosen.result.status == "fail":
            text = 'another result for these files says "pass"; delete the one that is outdated'
            passes = [Evidence(text, one.locate("status")) for one in candidates if one.result.status == "pass"]
            submission.test_run = StageResult("fail", [*submission.test_run.evidence, *passes])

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


def _weight(evidence: TestEvidence) -> tuple[bool, bool, bool]:
    """A verdict counts most, then hashes of what was tested, and then a failure.

    The times of files tell nothing, since a checkout or a download sets them anew.
    """
    result = evidence.result
    return result.status in ("pass", "fail"), result.tested is not None, result.status == "fail"
