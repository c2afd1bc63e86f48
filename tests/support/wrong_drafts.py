"""Sound and wrong answers to Markdown change-sets, and the run folders that they give."""

import copy
import shutil

import yaml

from gxsmith.foundry.files import names
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.summary import summarize_workflow
from gxsmith.workflow import load_workflow
from gxsmith.workflow.state import lookup, parameters, route_of


def cases(foundry):
    """Each Markdown change-set's name, file, answer and workflow."""
    for folder in sorted([*foundry.glob("changesets/[0-9]*"), *foundry.glob("more-changesets/*")]):
        workflow = (folder / "workflow.txt").read_text().strip()
        yield folder.name, folder / names.CHANGESET_MARKDOWN, folder / "answer.yml", workflow
    traps = foundry / "changesets" / "traps"
    for line in (traps / "index.tsv").read_text().splitlines()[1:]:
        name, workflow, _ = line.split("\t")
        yield name, traps / f"{name}.md", traps / f"{name}.yml", workflow


def prepare(folder, workflow, markdown):
    summarize_workflow(workflow, folder)
    shutil.copyfile(markdown, folder / names.CHANGESET_MARKDOWN)
    return load_workflow(folder / names.STARTING_WORKFLOW)


def draft(folder, edits):
    """Write the draft that some edits give, with no word of the ledger about them. Returns its text."""
    (folder / names.REQUIREMENTS_LEDGER).unlink(missing_ok=True)
    (folder / "edits.yaml").write_text(yaml.safe_dump({"changeset": 1, "edits": edits}))
    apply_changeset(folder / names.STARTING_WORKFLOW, folder / "edits.yaml", folder)
    (folder / names.REQUIREMENTS_LEDGER).unlink(missing_ok=True)
    return (folder / names.DRAFT).read_text()


def mutations(edits, workflow):
    """Each wrong list of edits, with what is wrong with it."""
    for index, edit in enumerate(edits):
        yield f"edit {index + 1} dropped", edits[:index] + edits[index + 1 :]
        for fault, fields in _wrong_fields(edit, workflow):
            wrong = copy.deepcopy(edits)
            wrong[index] |= fields
            yield f"edit {index + 1} has {fault}", wrong
    tools = [step for step in workflow.steps if step.tool]
    named = [step for step in tools if any(edit.get("step") == step.short_name for edit in edits)]
    for step in [*named[:1], *tools[-1:]]:
        for key in _numbers_of(step)[-1:]:
            extra = {"kind": "change-parameter", "step": step.short_name, "parameter": key, "value": 77}
            yield "an extra parameter", [extra, *edits]
    for step in tools[:1]:
        yield "an extra annotation", [{"kind": "annotate", "step": step.short_name, "to": "Tidied up."}, *edits]


def _numbers_of(step):
    return [key for key, _, value in parameters(step.state) if str(value).isdecimal()]


def _wrong_fields(edit, workflow):
    for field in ("value", "default", "to", "label", "version"):
        if field in edit:
            yield f"another {field}", {field: _altered(edit[field])}
    if edit["kind"] in ("add-step", "replace-tool"):
        yield "another tool", {"tool": "Trinity"}
    if edit["kind"] == "add-input":
        yield "another type", {"type": "float"}
        yield "another optional", {"optional": not edit.get("optional")}
    other_input = {"input": workflow.inputs[-1].short_name}
    if "source" in edit:
        yield "another source", {"source": other_input}
    if "in" in edit:
        yield "another source", {"in": dict.fromkeys(edit["in"], other_input)}
    step = next((step for step in workflow.steps if step.short_name == edit.get("step")), None)
    if step is None:
        return
    if edit["kind"] == "expose-output":
        yield from (("another port", {"port": port}) for port in [p for p in step.ports if p != edit["port"]][:1])
    if "parameter" in edit:
        others = [key for key in _numbers_of(step) if key != edit["parameter"]]
        yield from (("another key", {"parameter": key}) for key in others[:1])
    twins = [each for each in workflow.steps if each.tool and each is not step]
    if "parameter" in edit:
        key = edit["parameter"]
        twins = [each for each in twins if isinstance(lookup(each.state, route_of(each.state, key)), str)]
    yield from (("another step", {"step": each.short_name}) for each in twins[-1:])


def _altered(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, list):
        return value[-1:]
    if isinstance(value, int | float):
        return value * 10
    return value.replace("+galaxy", ".1+galaxy") if "+galaxy" in value else f"{value}2"
