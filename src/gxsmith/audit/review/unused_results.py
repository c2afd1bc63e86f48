"""Whether a review is right to say that a result file is about other files than the summary."""

from pathlib import PureWindowsPath

from gxsmith.audit.claims import passage, pattern
from gxsmith.audit.records import AuditEvidence, holds, unknown
from gxsmith.audit.review.reading import WrittenReview
from gxsmith.errors import GxsmithError
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import is_summary, read_summary
from gxsmith.foundry.files.test_evidence import read_test_result
from gxsmith.foundry.files.tested_files import file_hash
from gxsmith.summary.origin import SummaryOrigin

__all__ = ["set_aside"]

_UNUSED = pattern(r"\b(?:is|was) (?:not used|set aside|stale|out of date)")


def set_aside(reviewed: WrittenReview, name: str) -> AuditEvidence | None:
    """The verdict on a review's word that a result is about other files. None if it does not say so, or is wrong."""
    block = next((block for block in reviewed.page.blocks if name in block.text and _UNUSED.search(block.text)), None)
    if block is None:
        return None
    is_other = _is_about_other_files(reviewed, name)
    if is_other is None:
        return unknown(f"it sets {name} aside: {passage(block.text)}", "compare the files that were used", block.at)
    return holds(f"it sets aside {name}, which is about other files", block.at) if is_other else None


def _is_about_other_files(reviewed: WrittenReview, name: str) -> bool | None:
    """Whether a result is about another workflow than the summary. None if the folder does not show that."""
    document = reviewed.document(names.SUMMARY)
    if document is None or not is_summary(document.data):
        return None
    origin = SummaryOrigin(read_summary(document), reviewed.run.folder)
    tested = reviewed.field(name, "tested", "workflow_sha256")
    if not (tested and origin.workflow_sha256):
        stated = PureWindowsPath(str(reviewed.field(name, "workflow_path") or origin.name)).name
        return None if tested or stated != origin.name else False
    if tested not in (origin.workflow_sha256, file_hash(reviewed.run.folder / names.STARTING_WORKFLOW)):
        return True
    document = reviewed.document(name)
    try:
        hashes = read_test_result(document).result.tested if document else None
    except GxsmithError:
        return None
    if hashes is None or tested != origin.workflow_sha256 or origin.has_changed:
        return None
    return origin.mismatch(hashes) is not None
