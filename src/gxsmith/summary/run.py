"""Summarize a workflow file: its summary and its starting workflow."""

from pathlib import Path

from msgspec import Struct

from gxsmith.arguments import StrPath, optional_path
from gxsmith.document.backups import copies_of_replaced
from gxsmith.document.paths import is_same_file
from gxsmith.document.writing import write_files
from gxsmith.errors import GxsmithError, Location
from gxsmith.foundry.files import names
from gxsmith.foundry.files.summary import Summary, SummaryWarning, summary_json
from gxsmith.submission.discovery import find_workflows, the_only
from gxsmith.summary.origin import hash_notes
from gxsmith.summary.record import summary_of
from gxsmith.summary.starting import starting_workflow
from gxsmith.validation import validate_view
from gxsmith.workflow import Workflow, load_workflow

__all__ = ["Summarized", "summarize_workflow"]


class Summarized(Struct, frozen=True):
    """The two results, and the files that hold them. A broken workflow may have no starting workflow."""

    summary: Summary
    starting: str | None
    written: list[Path]
    notes: list[str] = []


def summarize_workflow(workflow: StrPath, folder: StrPath | None = None) -> Summarized:
    """Summarize a workflow, or the only one in a folder. With ``folder``, write both files there.

    The workflow's own file is never changed.
    """
    path, folder = Path(workflow), optional_path(folder)
    view = load_workflow(the_only(find_workflows([path]), path))
    validation = validate_view(view)
    text, warnings = _starting(view)
    converted = names.STARTING_WORKFLOW if text is not None and view.format == "ga" else None
    summary = summary_of(view, validation.tests, validation.result(), converted, warnings)
    tests = Path(validation.tests.document.name) if validation.tests else None
    summary.warnings.extend(hash_notes(Path(view.document.name), tests))
    if folder is None:
        return Summarized(summary, text, [])
    target = folder / names.STARTING_WORKFLOW
    texts = {folder / names.SUMMARY: summary_json(summary), target: text}
    if is_same_file(target, view.document.name):
        if texts.pop(target) not in (None, view.document.text):
            hint = "choose another folder with -o"
            raise GxsmithError("the starting workflow would replace this file", Location(str(target)), hint)
    elif text is None and target.exists():
        message = "this file is from another run, and the workflow is too broken to replace it"
        raise GxsmithError(message, Location(str(target)), warnings[0].message)
    texts = {file: content for file, content in texts.items() if content is not None}
    copies, notes = copies_of_replaced({target: text} if text and target in texts else {})
    write_files(copies | texts)
    return Summarized(summary, text, list(texts), notes)


def _starting(workflow: Workflow) -> tuple[str | None, list[SummaryWarning]]:
    try:
        starting = starting_workflow(workflow)
    except GxsmithError as error:
        message = f"{error.at}: {error.message}" if error.at else error.message
        return None, [SummaryWarning("no-starting-workflow", message, None)]
    return starting.text, starting.warnings
