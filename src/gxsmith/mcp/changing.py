"""The tools that take a change-set, and the one that describes it: apply, plan, update and changeset_schema."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from gxsmith.changesets import is_markdown, parse_changeset
from gxsmith.document import parse
from gxsmith.edit.changeset.model import ChangeSet, changeset_schema
from gxsmith.edit.kinds import KINDS
from gxsmith.edit.result import EditResult
from gxsmith.errors import GxsmithError, quoted, suggest
from gxsmith.foundry.files.test_plan import Omission, Unresolved
from gxsmith.foundry.markdown.answers import read_answers
from gxsmith.foundry.markdown.questions import open_questions
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.mcp.calls import Call, DryRun, OutputFolder, Result, Session, WorkflowPath, Written
from gxsmith.render.edits import outcome_values
from gxsmith.testplan import plan_tests
from gxsmith.update import Update, update_workflow

__all__ = ["ApplyTool", "PlanTool", "SchemaTool", "UpdateTool"]

_BASE = (
    "For an export: the file or git ref that it was made from. Outside git, an export that removes "
    "or lowers something needs it. "
    "The workflow's own path takes the export as it is."
)

Inline = Annotated[
    dict[str, Any] | str,
    Meta(description='The change-set itself, as YAML text or as an object: {"edits": [{"kind": ...}]}.'),
]
Answers = Annotated[
    list[dict[str, Any]],
    Meta(
        description="For a Markdown `changeset_file`: the `questions` of an earlier result, completed and without their"
        ' `question`. Each is an edit with its `entry`, or {"entry": N, "skip": REASON}. A name or value that the entry'
        " does not give needs `decided_by`."
    ),
]
Questions = Annotated[
    list[dict[str, Any]], Meta(description="Markdown entries that were not made. Complete them, and send as `answers`.")
]
_INLINE_NAME = "<changeset>"


class _Change(Call, kw_only=True):
    writes = True

    workflow: WorkflowPath
    changeset: Inline = ""
    changeset_file: Annotated[str, Meta(description="Or a file that holds it: YAML, JSON or Foundry Markdown.")] = ""
    answers: Answers = []

    def changes(self, session: Session) -> Path | ChangeSet:
        """An inline change-set counts as lying beside the workflow, so that is where its ``file:`` starts."""
        if (self.changeset == "") == (self.changeset_file == ""):
            raise GxsmithError("give either `changeset` or `changeset_file`")
        if self.answers:
            if not is_markdown(self.changeset_file):
                raise GxsmithError("`answers` need the Markdown `changeset_file` that they answer")
            markdown = session.path(self.changeset_file)
            document = parse(json.dumps({"edits": self.answers}, indent=1), str(markdown.parent / "<answers>"))
            return read_answers(document, markdown, is_partial=True)
        if self.changeset_file:
            return session.path(self.changeset_file)
        text = self.changeset if isinstance(self.changeset, str) else json.dumps(self.changeset, indent=1)
        if re.fullmatch(r"[^\n:{]+\.(?:ya?ml|json|md)", text):
            raise GxsmithError(f"{quoted(text)} is a file name, not a change-set", hint="give it as `changeset_file`")
        return parse_changeset(text, str(session.path(self.workflow).parent / _INLINE_NAME))


class ApplyResult(Written, kw_only=True):
    blocked: int
    edits: list[dict[str, Any]]
    questions: Questions = []
    draft: str | None = None
    ledger: str | None = None


class ApplyTool(_Change, kw_only=True):
    """Turn a workflow and a change-set into a Galaxy Workflow Foundry draft and ledger. The workflow is not touched.

    Tool edits stay drafty. A blocked edit goes to the ledger, and the others proceed. If the result has `questions`,
    call again with `answers`. To change the workflow's own file, use `update`.
    """

    name = "apply"
    uses_tools = True

    output: OutputFolder = ""

    def run(self, session: Session) -> ApplyResult:
        with session.toolbox() as toolbox:
            folder = session.output(self.output)
            done = apply_changeset(session.path(self.workflow), self.changes(session), folder, toolbox)
        result = ApplyResult(blocked=len(done.edited.blocked), edits=outcome_values(done.edited.outcomes))
        result.notes, result.written = [*done.notes, *_warnings(done.edited)], list(map(str, done.written))
        result.questions = open_questions(done.edited)
        if not done.written:
            result.draft, result.ledger = done.draft, done.ledger
        return result


class PlanResult(Written, kw_only=True):
    blocked_edits: list[dict[str, Any]]
    unresolved: list[Unresolved]
    omissions: list[Omission]
    plan: str | None = None


class PlanTool(_Change, kw_only=True):
    """Make galaxy-test-plan.yml: which assertions stay, change or are at risk after a change-set, and what is needed.

    The workflow and its tests are not changed. `workflow` may also be a summary.
    """

    name = "plan"

    output: OutputFolder = ""

    def run(self, session: Session) -> PlanResult:
        done = plan_tests(session.path(self.workflow), self.changes(session), folder=session.output(self.output))
        return PlanResult(
            blocked_edits=outcome_values(done.blocked),
            unresolved=sorted(done.plan.unresolved, key=lambda item: not item.blocking),
            omissions=done.plan.omissions,
            plan=None if done.path else done.plan.to_yaml(),
            written=[str(done.path)] if done.path else [],
        )


class UpdateResult(Written, kw_only=True):
    complete: Annotated[bool, Meta(description="Every edit can be made, and the tests need nothing more.")]
    dry_run: bool
    edits: list[dict[str, Any]]
    questions: Questions = []
    tests: list[str] = []
    tests_need: Annotated[list[str], Meta(description="What a person must supply before the tests can pass.")] = []
    release: str | None = None
    patch: str


class UpdateTool(_Change, kw_only=True):
    """Make a change-set's edits in the workflow's own file and its tests, move no other byte, and return the patch.

    With a blocked edit, nothing changes: read its `reason` and `hint`. `changeset_file` may also be a newer export of
    the workflow. On a server that may not write, every call is a dry run.
    """

    name = "update"
    uses_tools = True

    base: Annotated[str, Meta(description=_BASE)] = ""
    dry_run: DryRun = False
    release: Annotated[
        bool | str, Meta(description="Raise the release, to the next or this version, and add a changelog entry.")
    ] = False
    output: Annotated[str, Meta(description="A folder that also gets the files of the Foundry's stages.")] = ""

    def run(self, session: Session) -> UpdateResult:
        dry_run = not self.will_write(session)
        with session.toolbox() as toolbox:
            done = update_workflow(
                session.path(self.workflow),
                self.changes(session),
                base=session.version(self.base) if self.base else None,
                release=self.release,
                dry_run=dry_run,
                folder=session.output(self.output),
                toolbox=toolbox,
            )
        blocked = done.edited.blocked
        return UpdateResult(
            complete=done.is_complete,
            dry_run=dry_run,
            edits=outcome_values(blocked or done.edited.outcomes),
            questions=open_questions(done.edited),
            tests=done.tests.notes if done.tests else [],
            tests_need=done.tests.needs if done.tests else [],
            release=done.release,
            patch=done.patch.unified(),
            written=list(map(str, done.written)),
            notes=["no edit was made, as these are blocked"] if blocked else _notes(done),
        )


def _notes(done: Update) -> list[str]:
    return [*done.edited.changeset.notes, *done.notes, *_warnings(done.edited)]


def _warnings(edited: EditResult) -> list[str]:
    return [f"{fault.location}: {fault.message} [{fault.check}]" for fault in edited.warnings]


class SchemaResult(Result, kw_only=True):
    kinds: dict[str, str] | None = None
    definitions: dict[str, Any] | None = None


class SchemaTool(Call, kw_only=True):
    """List the kinds of edit that a change-set may hold, or give the JSON Schema of some of them."""

    name = "changeset_schema"

    kinds: Annotated[list[str], Meta(description="The kinds whose keys you want, such as change-parameter.")] = []

    def run(self, session: Session) -> SchemaResult:
        known = changeset_schema()["$defs"]
        if not self.kinds:
            return SchemaResult(kinds={name: known[kind.__name__]["description"] for name, kind in KINDS.items()})
        for name in self.kinds:
            if name not in KINDS:
                raise GxsmithError(f"{quoted(name)} is not a kind of edit", hint=suggest(name, KINDS))
        wanted = [KINDS[name].__name__ for name in self.kinds]
        for name in wanted:
            wanted += sorted(set(re.findall(r"#/\$defs/(\w+)", json.dumps(known[name]))) - set(wanted))
        return SchemaResult(definitions={name: known[name] for name in wanted})
