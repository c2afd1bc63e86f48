"""Our own artifacts, over IWC's workflows and the real ledgers, fail nothing, and each property is seen to pass."""

import json
import re
import shutil

import pytest

from gxsmith.audit import JOBS, audit_run
from gxsmith.diff import compare
from gxsmith.edit.anchors import anchor_of
from gxsmith.edit.changeset.model import ChangeSet
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.edit.kinds import KINDS
from gxsmith.foundry.files import names
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.summary import summarize_workflow
from gxsmith.testplan.run import plan_tests
from gxsmith.workflow import load_workflow
from gxsmith.workflow.outline import settings
from support.audits import GXSMITH

SPECS = dict(zip(JOBS, ("review.md", "apply.md", "test-plan.md", "feedback.md"), strict=True))


class Tally:
    """The properties that passed at least once, and every failure."""

    def __init__(self, shared, *jobs):
        texts = ((shared / "spec" / SPECS[job]).read_text() for job in jobs)
        self.titles = {title for text in texts for title in re.findall("## Property: (.*)", text)}
        self.passed, self.failures = set(), []

    def add(self, job, folder, command=None):
        audit = audit_run(job, folder, command)
        self.passed |= {each.name for each in audit.properties if each.verdict == "pass"}
        self.failures += [f"{each.name}: {each.evidence[0].at}: {each.evidence[0].message}" for each in audit.failed]

    def check(self):
        assert self.failures == []
        assert self.passed == self.titles


def summarized(path, folder):
    shutil.copytree(path.parent, folder, ignore=shutil.ignore_patterns("test-data"))
    summarize_workflow(folder / path.name, folder)
    return folder


def some_edits(workflow):
    """One edit of each common kind, one of which cannot be done."""
    tools = [step for step in workflow.steps if step.tool]
    step = anchor_of(tools[-1], workflow) if tools else "no step"
    edits = [
        KINDS["add-input"](label="Extra table"),
        KINDS["add-step"](label="Extra look", tool="head", connections={"input": "Extra table"}),
        KINDS["add-output"](step="Extra look", label="Extra rows"),
        KINDS["rewire"](step=step, port="input", source="Nowhere/out"),
        KINDS["replace-tool"](step=step, tool="another tool"),
    ]
    for other in tools[:-1][:2]:
        texts = [name for name, value in settings(other).items() if isinstance(value, str) and value.isdecimal()]
        edits += [KINDS["change-parameter"](step=anchor_of(other, workflow), parameter=n, value=77) for n in texts[:1]]
    labels = [output.label for output in workflow.outputs if output.label]
    edits += [KINDS["relabel"](output=label, to="Renamed result") for label in labels[:1]]
    return ChangeSet.of(edits + [KINDS["remove-output"](output=label) for label in labels[1:2]])


def apply_and_plan(tally, folder, changeset):
    (folder / names.CHANGESET_YAML).write_text(changeset.to_yaml())
    apply_changeset(folder / names.STARTING_WORKFLOW, folder / names.CHANGESET_YAML, folder)
    plan_tests(folder / names.SUMMARY, folder / names.CHANGESET_YAML, folder=folder)
    tally.add("apply", folder)
    tally.add("plan", folder)


@pytest.mark.slow
def test_reviews_of_the_corpus(shared, corpus, tmp_path, gxsmith):
    tally = Tally(shared, "review")
    for number, path in enumerate(corpus):
        folder = summarized(path, tmp_path / str(number) / path.parent.name)
        (folder / names.VALIDATION_RESULT).write_text(gxsmith("validate", path, "--format", "json").stdout)
        status = ("pass", "fail", "not-run", "test-definition-missing")[number % 4]
        (folder / names.TEST_RESULT).write_text(json.dumps({"status": status}))
        gxsmith("review", folder, "-o", folder)
        tally.add("review", folder, [*GXSMITH, "review", "."] if number % 25 == 0 else None)
    tally.check()


@pytest.mark.slow
def test_drafts_and_plans_for_the_corpus(shared, corpus, tmp_path):
    tally = Tally(shared, "apply", "plan")
    for number, path in enumerate(corpus):
        folder = summarized(path, tmp_path / str(number))
        apply_and_plan(tally, folder, some_edits(load_workflow(folder / names.STARTING_WORKFLOW)))
    tally.check()


@pytest.mark.slow
def test_drafts_and_plans_for_real_edits(shared, iwc, tmp_path):
    tally = Tally(shared, "apply", "plan")
    for number, line in enumerate((iwc / "edits" / "changes.jsonl").read_text().splitlines()[::6]):
        old, new = (iwc / "edits" / "blobs" / f"{json.loads(line)[key]}.ga" for key in ("before_blob", "after_blob"))
        folder = tmp_path / str(number)
        summarize_workflow(old, folder)
        comparison = compare(load_workflow(folder / names.STARTING_WORKFLOW), load_workflow(new))
        apply_and_plan(tally, folder, derive_changeset(comparison).changeset)
    tally.check()


def test_reports_on_the_real_ledgers(shared, tmp_path):
    tally = Tally(shared, "feedback")
    for ledger in sorted((shared / "formats" / "feedback-ledgers").glob(f"*/{names.FEEDBACK_LEDGER}")):
        folder = tmp_path / ledger.parent.name
        folder.mkdir()
        shutil.copyfile(ledger, folder / ledger.name)
        tally.add("feedback", folder, [*GXSMITH, "feedback", "report", ledger.name])
    tally.check()
