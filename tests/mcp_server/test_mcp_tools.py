"""Each tool, through the real client."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from gxsmith.audit import JOBS, audit_run
from gxsmith.edit.kinds import KINDS
from gxsmith.mcp.pages import PAGE
from gxsmith.review import review_submissions
from support.folders import commit_all, snapshot

RELABEL = {"edits": [{"kind": "relabel", "output": "Top species", "to": "Commonest species"}]}


def test_show_names_what_a_change_set_can_use(reader, workflow):
    (step,) = reader.call("show", workflow=workflow, step="Sort by total")["steps"]
    assert step["step"] == ["Rank the species", "Sort by total"]
    assert step["parameters"]["order"] == "DESC"
    edit = {"kind": "change-parameter", "step": step["step"], "parameter": "order", "value": "ASC"}
    assert "ASC" in reader.call("update", workflow=workflow, changeset={"edits": [edit]})["patch"]
    assert {"step": step["step"], "tool": "sort1"} in reader.call("show", workflow=workflow, outline=True)["steps"]


def test_validate_gives_file_and_line(reader, here, workflow):
    assert reader.call("validate", paths=[workflow])["status"] == "pass"
    tests = workflow.with_name("top-species-tests.yml")
    tests.write_text(tests.read_text().replace("Top species:", "Top specis:"))
    result = reader.call("validate", paths=[workflow.parent, here / "top-species-lab"])
    assert (result["status"], result["checked"], result["failed"]) == ("fail", 2, [str(workflow)])
    first = result["diagnostics"][0]
    assert first["file"] == str(tests)
    assert "Top specis" in tests.read_text().splitlines()[first["line"] - 1]


def test_review_agrees_with_the_library(reader, here):
    result = reader.call("review", paths=[here / "flawed"])
    (review,) = review_submissions([here / "flawed"])
    assert result["reviews"][0]["recommendation"] == review.recommendation == "request changes"
    expected = [*review.findings_of("required"), *review.findings_of("optional")]
    assert [(f["message"], f["file"], f["line"]) for f in result["findings"]] == [
        (f.message, f.file, f.line) for f in expected
    ]
    assert [item["item"] for item in result["unverified"]] == [item.item for item in review.unverified] != []
    assert "markdown" not in result


def test_an_agent_can_answer_an_open_item_and_no_other(reader, here):
    first = reader.call("review", paths=[here / "flawed"], answer_form=True)
    form = yaml.safe_load(first["answer_form"])
    (sheet,) = form["answers"]
    is_open, is_found = sheet["items"][0]["item"], next(each["item"] for each in first["findings"] if each["item"])
    items = [{"item": item, "status": "pass", "reason": "It reads well."} for item in (is_open, is_found)]
    sheet |= {"by": "Review agent", "items": items}
    (here / "answers.yml").write_text(yaml.safe_dump(form))
    second = reader.call("review", paths=[here / "flawed"], answers=here / "answers.yml")
    assert {*first["reviews"][0]["unverified"]} - {*second["reviews"][0]["unverified"]} == {is_open}
    assert "Review agent" in second["reviews"][0]["reason"]
    assert second["findings"] == first["findings"]
    assert any(f"item {is_found} is not used" in note for note in second["notes"])


def test_review_of_many_has_a_row_and_a_file_for_each(writer, here):
    result = writer.call("review", paths=[here], output=here / "out.d")
    pages = [Path(path) for path in result["written"] if path.endswith("/galaxy-workflow-review.md")]
    assert len(result["reviews"]) == len(pages) == 4
    assert all("Advisory recommendation" in page.read_text() for page in pages)


def test_refs_work_in_a_repository_inside_the_root(writer, here, workflow):
    commit_all(here)
    writer.call("update", workflow=workflow, changeset=RELABEL)
    changes = writer.call("diff", old=f"HEAD:{workflow}", new=workflow)["changes"]
    assert ("Top species", "Commonest species") in [(change.get("old"), change.get("new")) for change in changes]
    checks = [
        {finding["check"] for finding in writer.call("review", paths=[workflow], base=base)["findings"]}
        for base in (None, "HEAD")
    ]
    assert any("release" in check or "changelog" in check for check in checks[1] - checks[0])


def test_a_diff_can_be_given_back_to_update(writer, workflow):
    old = workflow.with_name("old.ga")
    old.write_bytes(workflow.read_bytes())
    writer.call("update", workflow=workflow, changeset=RELABEL)
    changeset = writer.call("diff", old=old, new=workflow, as_changeset=True)["changeset"]
    writer.call("update", workflow=old, changeset=changeset)
    assert writer.call("diff", old=old, new=workflow) == {"verdict": "No changes.", "changes": []}


def test_without_writes_update_returns_the_patch_that_it_would_make(reader, writer, here, workflow):
    before = snapshot(here)
    dry = reader.call("update", workflow=workflow, changeset=RELABEL, release=True)
    assert dry["dry_run"] and dry["complete"] and dry["release"] == "0.2"
    assert "--allow-writes" in dry["notes"][-1]
    assert writer.call("update", workflow=workflow, changeset=RELABEL, release=True, dry_run=True)["dry_run"]
    assert snapshot(here) == before
    done = writer.call("update", workflow=workflow, changeset=RELABEL, release=True)
    written = {Path(path).name for path in done["written"]}
    assert written == {"top-species.ga", "top-species-tests.yml", "CHANGELOG.md", "README.md"}
    assert snapshot(here) != before
    subprocess.run(["git", "apply", "--reverse"], input=dry["patch"].encode(), check=True)
    assert snapshot(here) == before


def test_a_change_set_is_the_same_as_object_text_or_file(reader, here, workflow):
    (here / "changes.yml").write_text(yaml.safe_dump(RELABEL))
    forms = [{"changeset": RELABEL}, {"changeset": json.dumps(RELABEL)}, {"changeset_file": here / "changes.yml"}]
    (patch,) = {reader.call("update", workflow=workflow, **form)["patch"] for form in forms}
    assert "+    Commonest species:" in patch


def test_a_blocked_edit_is_a_result_with_a_hint(writer, here, workflow):
    before = snapshot(here)
    edits = [*RELABEL["edits"], {"kind": "remove-step", "step": "Drop the heder"}]
    result = writer.call("update", workflow=workflow, changeset={"edits": edits})
    (edit,) = result["edits"]
    assert (result["complete"], result["patch"], edit["number"], edit["status"]) == (False, "", 2, "blocked")
    assert "Drop the header" in edit["hint"]
    assert snapshot(here) == before


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("summarize", ["summary", "starting_workflow"]),
        ("apply", ["draft", "ledger"]),
        ("plan", ["plan"]),
        ("review", ["markdown"]),
        ("feedback_report", ["run_review", "issue_drafts"]),
    ],
)
def test_the_text_that_is_returned_is_the_text_that_is_written(reader, writer, here, workflow, tool, fields):
    feedback = here / "feedback"
    arguments = {
        "summarize": {"workflow": workflow},
        "review": {"paths": [workflow]},
        "feedback_report": {
            "ledgers": [feedback / "foundry-feedback.ledger.yml"],
            "checkout": feedback / "foundry",
            "issues": feedback / "issues.json",
        },
    }.get(tool, {"workflow": workflow, "changeset": RELABEL})
    returned = reader.call(tool, output=here / "out", **arguments)
    assert not (here / "out").exists()
    assert [note for note in returned["notes"] if "--allow-writes" in note or "not read" in note] == [
        "nothing was written, as the server was started without --allow-writes"
    ]
    written = writer.call(tool, output=here / "out", **arguments)
    assert not written.keys() & fields
    assert [Path(path).read_text() for path in written["written"]] == [reader.whole(returned, key) for key in fields]


def test_feedback_without_local_copies_gets_no_drafts(reader, here):
    result = reader.call("feedback_report", ledgers=[here / "feedback" / "foundry-feedback.ledger.yml"])
    assert {cluster["disposition"] for cluster in result["clusters"]} == {"local-only"}
    assert "the run was offline" in reader.whole(result, "run_review")


@pytest.mark.parametrize("job", JOBS)
def test_audit_agrees_with_the_library(reader, writer, here, workflow, job):
    run, upstream = here / "run", {}
    if job == "feedback":
        run, upstream = here / job, {"checkout": here / job / "foundry", "issues": here / job / "issues.json"}
        writer.call("feedback_report", ledgers=[run / "foundry-feedback.ledger.yml"], output=run, **upstream)
    else:
        writer.call("update", workflow=workflow, changeset=RELABEL, output=run)
        writer.call("review", paths=[run], output=run)
    result = reader.call("audit", job=job, run_dir=run, **upstream)
    verdicts = [(each["name"], each["verdict"]) for each in reader.whole(result, "properties")]
    assert verdicts == [(each.name, each.verdict) for each in audit_run(job, run, **upstream).properties]
    assert "pass" in dict(verdicts).values() and "notes" not in result


def test_the_schema_comes_whole_or_by_kind(reader):
    assert reader.call("changeset_schema")["kinds"].keys() == KINDS.keys()
    definitions = reader.call("changeset_schema", kinds=["rewire"])["definitions"]
    assert definitions.keys() == {"Rewire", "Selector", "Port"}
    (resource,) = reader.portal.call(reader.client.list_resources).resources
    schema = json.loads(reader.portal.call(reader.client.read_resource, resource.uri).contents[0].text)
    jsonschema.validate({"changeset": 1, **RELABEL}, schema)


def test_long_results_come_in_pages(reader, here):
    path = here / "long.gxwf.yml"
    steps = {f"Step {number}": {"tool_id": "cat1", "in": {"input1": "Table"}} for number in range(400)}
    path.write_text(json.dumps({"class": "GalaxyWorkflow", "inputs": {"Table": "data"}, "steps": steps}))
    first = reader.call("show", workflow=path)
    assert len(json.dumps(first)) < PAGE * 1.1
    assert first["more"][0]["left"] == 400 - len(first["steps"])
    assert [step["step"] for step in reader.whole(first, "steps")] == list(steps)
    assert json.loads(reader.whole(reader.call("summarize", workflow=path), "summary"))["steps"][-1]["id"] == "Step 399"


def test_values_that_json_cannot_carry_do_not_end_the_session(reader, here, workflow):
    workflow.with_name(os.fsdecode(b"caf\xe9.ga")).write_text("{")
    assert reader.call("validate", paths=[workflow.parent])["failed"] == [f"{workflow.parent}/caf?.ga"]
    assert "caf" in reader.error("summarize", workflow=workflow.parent)
    lab = here / "top-species-lab" / "top-species.gxwf.yml"
    lab.write_text(lab.read_text().replace("num_lines: 1", "num_lines: .inf"))
    assert reader.call("show", workflow=lab)["steps"][0]["parameters"] == {"num_lines": "Infinity"}


def test_faults_in_files_are_tool_errors_with_file_and_line(reader, here, workflow):
    (here / "broken.ga").write_text('{\n"a_galaxy_workflow": "true",\n"steps": oops}')
    assert reader.error("show", workflow=here / "broken.ga").startswith(f"{here}/broken.ga:3: ")
    text = reader.error("update", workflow=workflow, changeset="edits:\n- kind: relabl\n- kind: remove-step\n")
    assert "<changeset>:2: edit 1" in text and 'did you mean "relabel"' in text and "<changeset>:3: edit 2" in text


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("show", {}, "missing required field `workflow`"),
        ("show", {"workflow": "gone.ga"}, "gone.ga: cannot read the file"),
        ("show", {"workflw": "a.ga"}, 'did you mean "workflow"'),
        ("validate", {"paths": "a.ga"}, "$.paths"),
        ("validate", {"paths": ["x" * 5000]}, "too long" if sys.version_info < (3, 14) else "no such"),
        ("review", {"paths": ["."], "profile": "iwx"}, '"iwx"'),
        ("update", {"workflow": "a.ga"}, "either `changeset` or `changeset_file`"),
        ("update", {"workflow": "a.ga", "changeset": "changes.yml"}, "give it as `changeset_file`"),
        ("changeset_schema", {"kinds": ["rewir"]}, 'did you mean "rewire"'),
        ("audit", {"job": "apply", "run_dir": ".", "command": ["true"]}, 'audit has no argument "command"'),
        ("more", {"cursor": "steps-0"}, "make the first call again"),
    ],
)
def test_wrong_arguments_are_explained(reader, tool, arguments, expected):
    assert expected in reader.error(tool, **arguments)


def test_a_long_call_does_not_hold_up_the_next(reader, here, workflow):
    os.mkfifo(here / "slow.yml")
    slow = reader.start("update", workflow=workflow, changeset_file=here / "slow.yml")
    with (here / "slow.yml").open("w") as pipe:  # this returns once the server is reading
        assert reader.call("validate", paths=[workflow])["status"] == "pass"
        assert not slow.done()
        json.dump(RELABEL, pipe)
    assert slow.result().structured_content["complete"]


def test_updates_at_the_same_time_all_arrive(writer, workflow):
    labels = ["Sighting count", "Species totals", "Top species"]
    changesets = [{"edits": [{"kind": "relabel", "output": label, "to": f"{label} 2"}]} for label in labels]
    calls = [writer.start("update", workflow=workflow, changeset=changeset) for changeset in changesets]
    assert not any(call.result().is_error for call in calls)
    shown = {str(output["output"]) for output in writer.call("show", workflow=workflow)["outputs"]}
    assert shown >= {f"{label} 2" for label in labels}


def test_a_markdown_change_set_is_finished_in_one_more_call(reader, here, workflow):
    markdown = here / "changes.md"
    markdown.write_text(
        "1. **relabel** output `Top species` to `Commonest species`\n"
        "2. **change-parameter** input `Number of species`: show 5 or 10.\n"
    )
    [question] = reader.call("apply", workflow=workflow, changeset_file=markdown)["questions"]
    assert (question["entry"], question["input"]) == (2, "Number of species")
    del question["question"]
    arguments = {"workflow": workflow, "changeset_file": markdown, "answers": [question | {"value": 5}]}
    applied = reader.call("apply", **arguments)
    assert applied["blocked"] == 0
    assert "default: 5" in applied["draft"] and "Commonest species" in applied["draft"]
    assert reader.call("plan", **arguments)["blocked_edits"] == []
    assert reader.call("update", **arguments)["complete"]
    invented = reader.call("update", **arguments | {"answers": [question | {"value": 7}]})
    assert "does not give 7" in invented["questions"][0]["question"]
