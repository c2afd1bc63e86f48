"""Plans for real workflows, against the Foundry's schema and a count that shares no code with the planner."""

import json
from collections import Counter

import jsonschema
import msgspec
import pytest
import yaml
from galaxy.tool_util_models import Tests as Schema
from pydantic import ValidationError

from gxsmith.changesets import parse_changeset
from gxsmith.document import dump_yaml, parse
from gxsmith.edit.kinds import KINDS
from gxsmith.foundry.files.summary import summary_json
from gxsmith.submission.discovery import find_test_file
from gxsmith.submission.tests.parser import tests_of as find_tests
from gxsmith.summary import summary_of
from gxsmith.testplan import plan_tests
from gxsmith.testplan.shapes import Shapes, shape_of
from gxsmith.validation.plans import contradictions
from gxsmith.workflow import load_workflow
from support.plans import carried

pytestmark = pytest.mark.slow

BESIDE_ASSERTS = ("checksum", "ftype", "metadata", "element_count", "count", "min", "max", "attributes")


@pytest.fixture(scope="module")
def schema(shared):
    text = (shared / "formats/schemas/galaxy-workflow-test-plan.schema.json").read_text()
    return jsonschema.Draft7Validator(json.loads(text))


def raw_tests(path):
    return yaml.load(file.read_text(), yaml.CSafeLoader) if (file := find_test_file(path)) else []


def count(raw, path=()):
    """The checks under one output key: each one's element and family."""
    if not isinstance(raw, dict):
        yield from [("/".join(path), "value")] * (raw is not None)
        return
    asserts = raw.get("asserts") or []
    names = list(asserts) if isinstance(asserts, dict) else [item.get("that") or list(item)[-1] for item in asserts]
    names += [key for key in BESIDE_ASSERTS if key in raw]
    if any(key in raw for key in ("file", "path", "location")):
        names.append(f"compare:{raw['compare']}" if "compare" in raw else "file")
    yield from (("/".join(path), name) for name in names)
    for name, inner in (raw.get("element_tests") or raw.get("elements") or {}).items():
        yield from count(inner, (*path, str(name)))


def baseline(tests, gone=()):
    return [
        Counter(c for key, raw in t.get("outputs", {}).items() if key not in gone for c in count(raw)) for t in tests
    ]


def planned(plan):
    return [
        Counter(
            (intent["element_identifier"] or "", intent["family"])
            for output in case["expected_outputs"]
            for intent in output["assertion_intent"]
            if intent["evidence"] == "test-evidence"
        )
        for case in plan["test_cases"]
        if case["derived_from"] != "intent"
    ]


def leaves(value, key=None):
    if isinstance(value, dict | list):
        for inner_key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, inner_key)
    elif isinstance(value, str) and key != "class":
        yield value


def one_of_each(raw):
    """Change-sets by kind, each with the output labels that it retires. Some need an edit that prepares them."""
    steps = list(raw["steps"].values())
    ends = [
        (step, name, end)
        for step in steps
        for name, link in step.get("input_connections", {}).items()
        for end in (link if isinstance(link, list) else [link])
    ]
    used = {end["id"] for _, _, end in ends}
    leaf = next(step for step in steps if step["id"] not in used and "input" not in step["type"])
    fed, port, _ = next(end for end in ends if end[1] != "when")
    tool = (
        {"index": next(step for step in steps if step["type"] == "tool")["id"]}
        if any(s["type"] == "tool" for s in steps)
        else None
    )
    given = {"index": next(step for step in steps if step["type"].startswith("data"))["id"]}
    label = next(
        (item["label"] for step in steps for item in step.get("workflow_outputs", ()) if item.get("label")), None
    )
    more = {"kind": "add-input", "label": "More"}
    step = {"kind": "add-step", "label": "Extra", "tool": "Cut1", "in": {"input": {"input": given}}}
    output = {"kind": "add-output", "step": "Extra", "port": "out_file1", "label": "Extra table"}
    note = {"kind": "add-comment", "text": "A note"}
    inner = {"class": "GalaxyWorkflow", "inputs": {"In": "data"}, "steps": {}}
    nested = {"kind": "add-subworkflow", "label": "Inner", "workflow": inner, "in": {"In": "More"}}
    insertion = {"kind": "insert-step", "tool": "cat1", "before": "Extra", "in_port": "input1", "out_port": "out_file1"}
    prepare, tool = ([], tool) if tool else ([step], "Extra")
    setting = {"kind": "change-parameter", "step": tool, "parameter": "fresh_setting", "value": 3, "new": True}
    yield from (
        (edits, ())
        for edits in (
            [more],
            [step],
            [step, output],
            [step, output | {"kind": "expose-output"}],
            [note],
            [note, {"kind": "set-comment", "comment": "A note", "text": "Another"}],
            [note, {"kind": "remove-comment", "comment": "A note"}],
            [more, {"kind": "remove-input", "input": "More"}],
            [more, nested],
            [more, nested, {"kind": "replace-subworkflow", "step": "Inner", "workflow": inner | {"doc": "Newer"}}],
            [step, insertion],
            [{"kind": "rewire", "step": {"index": fed["id"]}, "port": port, "source": None}],
            [more | {"type": "boolean"}, {"kind": "set-when", "step": {"index": leaf["id"]}, "source": "More"}],
            [{"kind": "set-input", "input": given, "tag": "seen"}],
            [{"kind": "relabel", "to": "Renamed"} | ({"output": label} if label else {"input": given})],
            [{"kind": "annotate", "step": tool if not prepare else given, "to": "A note"}],
            [{"kind": "set-metadata", "field": "release", "value": "99"}],
            [*prepare, setting],
            [*prepare, {"kind": "replace-tool", "step": tool, "version": "99"}],
            [*prepare, {"kind": "set-action", "step": tool, "action": "EmailAction", "value": {"host": "x"}}],
            [*prepare, setting, {"kind": "extract-input", "step": tool, "parameter": "fresh_setting", "label": "Set"}],
        )
    )
    yield (
        [{"kind": "remove-step", "step": {"index": leaf["id"]}}],
        [o.get("label") for o in leaf.get("workflow_outputs", ())],
    )
    yield [step, output, {"kind": "remove-output", "output": label or "Extra table"}], [label]


def plan_for(source, edits, schema):
    result = plan_tests(source, parse_changeset(json.dumps({"edits": edits})))
    plan = msgspec.to_builtins(result.plan)
    schema.validate(plan)
    return plan, result.blocked


def test_the_empty_changeset_keeps_everything(corpus, schema):
    assert len(corpus) == 90
    for path in corpus:
        plan, tests = plan_for(path, [], schema)[0], raw_tests(path)
        assert planned(plan) == baseline(tests), path
        text = dump_yaml(plan)
        assert yaml.load(text, yaml.CSafeLoader) == plan
        assert not list(contradictions(parse(text, "plan.yml"))), path
        said = "\n".join(leaves(plan))
        lost = [leaf for leaf in leaves(tests) if leaf not in said and json.dumps(leaf)[1:-1] not in said]
        assert not lost, path


def test_one_changeset_of_each_kind_keeps_the_baseline(corpus, schema):
    made = Counter()
    for path in corpus:
        tests = raw_tests(path)
        for edits, gone in one_of_each(json.loads(path.read_text())):
            plan, blocked = plan_for(path, edits, schema)
            assert planned(plan) == baseline(tests, () if blocked else gone), (path, edits)
            made[edits[-1]["kind"]] += not blocked
    assert set(made) == set(KINDS)
    assert min(made.values()) >= 80, made


def test_a_summary_alone_keeps_the_baseline(corpus, schema, tmp_path):
    for path in corpus:
        text = summary_json(summary_of(load_workflow(path), find_tests(path))).replace(str(path.parent), "elsewhere")
        (tmp_path / "summary.json").write_text(text)
        edits, gone = list(one_of_each(json.loads(path.read_text())))[-1]
        plan, blocked = plan_for(tmp_path / "summary.json", edits[-1:] if gone[0] else [], schema)
        assert not blocked, (path, blocked[0].reason)
        assert planned(plan) == baseline(raw_tests(path), gone), path


def test_renaming_every_label_changes_only_the_keys(corpus):
    for path in filter(find_test_file, corpus):
        workflow, before = load_workflow(path), find_test_file(path).read_text()
        parts = [("input", step.label) for step in workflow.inputs] + [("output", o.label) for o in workflow.outputs]
        result = carried(
            path, *({"kind": "relabel", kind: label, "to": f"{label}_v2x"} for kind, label in parts if label)
        )
        assert result.text.replace("_v2x", "") == before, path
        assert all(key.endswith("_v2x") for test in result.data for key in test.get("outputs", {})), path


def test_loosening_every_output_keeps_each_key_and_adds_no_schema_fault(corpus):
    for path in filter(find_test_file, corpus):
        workflow, before = load_workflow(path), raw_tests(path)
        labels = [output.label for output in workflow.outputs if output.label]
        sources = {output.source.step.index for output in workflow.outputs if not output.source.step.is_input}
        switch = {"kind": "add-input", "label": "Go", "type": "boolean", "default": True}
        edits = [{"kind": "set-when", "step": {"index": n}, "when": "$(true)", "changes": labels} for n in sources]
        result = carried(path, switch, *edits)
        for old, new in zip(before, result.data, strict=False):
            assert (new["job"], list(new["outputs"])[: len(old["outputs"])]) == (old["job"], list(old["outputs"])), path
        assert schema_faults(result.data) <= schema_faults(before), path
        loosened = sum("is loosened" in omission["reason"] for omission in result.plan["omissions"])
        assert sum(c.total() for c in planned(result.plan)) + loosened == sum(c.total() for c in baseline(before)), path


def schema_faults(tests):
    try:
        Schema.model_validate(tests)
    except ValidationError as error:
        return {fault["loc"][:3] for fault in error.errors()}
    return set()


def test_a_shape_that_is_told_without_definitions_is_right(corpus):
    told = Counter()
    for path in filter(find_test_file, corpus):
        outputs = {output.label: output for output in load_workflow(path).outputs}
        tested = {outputs[found.name]: found for case in find_tests(path).cases for found in case.outputs}
        for output, found in tested.items():
            shape = Shapes(item for item in tested.items() if item[0] is not output).of(output.source)
            told[shape.is_sure, shape.kind == shape_of(found).kind] += 1
    assert told[True, False] == 0
    assert told[True, True] >= 0.4 * told.total()
