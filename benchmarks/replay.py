"""Replay IWC's history: derive each real edit's change-set, make it offline, and judge the result.

    python benchmarks/replay.py IWC_FOLDER

The judge below reads the files as plain JSON and uses nothing of gxsmith. It checks that the result has the same
content as the real one, and that each change recorded in ``changes.jsonl`` has come about.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gxsmith.changesets import parse_changeset
from gxsmith.diff import diff_workflows
from gxsmith.edit.derive.run import derive_changeset
from gxsmith.errors import GxsmithError
from gxsmith.tools.toolbox import Toolbox
from gxsmith.update import update_workflow

FIELDS = ("name", "annotation", "license", "release", "creator", "tags", "readme", "help", "doi", "logo_url")
BOOKKEEPING = ("__page__", "__rerun", "__current_case__", "__index__", "__input_ext", "__workflow_inv", "__job_res")
RULE_BUILDER = ("collapsible_value", "connectable", "editing", "is_workflow", "error", "warn")


def plain(value):
    return json.dumps(value).removesuffix(".0") if isinstance(value, bool | int | float) else value


def flat(value, name=""):
    """A state's values by flat name, without bookkeeping, spelling or the markers of connections."""
    if isinstance(value, dict) and "__class__" not in value:
        for key, item in value.items():
            is_form_state = name.startswith("rules|") and key in RULE_BUILDER
            if not (key.startswith(BOOKKEEPING) or key.endswith(("chromInfo", "|__identifier__")) or is_form_state):
                yield from flat(item, f"{name}|{key}" if name else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, item in enumerate(value):
            yield from flat(item, f"{name}_{index}")
    elif value != {"__class__": "ConnectedValue"}:
        yield name, [plain(item) for item in value] if isinstance(value, list) else plain(value)


def settings(step):
    found = dict(flat(json.loads(step.get("tool_state") or "{}")))
    if "input" in step["type"]:
        unset = (None, "", "false", [], "in_range")  # the editor gives every number a range, with or without bounds
        return {
            k: v for k, v in found.items() if k != "name" and (v not in unset or (k == "default" and v is not None))
        }
    return {name: value for name, value in found.items() if name not in step.get("input_connections", {})}


def content(workflow):
    """Each step is described with all that is upstream of it, so that numbers and order play no part."""
    steps, known = workflow["steps"], {}

    def port(step, name):
        number, _, rest = name.partition(":")
        return rest if "subworkflow" in step and number.isdigit() else name

    def described(step):
        if step["id"] not in known:
            links = {
                port(step, name): [
                    (described(steps[str(link["id"])]), port(steps[str(link["id"])], link["output_name"]))
                    for link in (links if isinstance(links, list) else [links])
                ]
                for name, links in step.get("input_connections", {}).items()
                if links
            }
            outputs = [(port(step, o["output_name"]), o.get("label") or "") for o in step.get("workflow_outputs") or ()]
            outputs = [(name, "" if label.partition(":")[0].isdigit() else label) for name, label in outputs]
            actions = (step.get("post_job_actions") or {}).values()
            facts = [
                [step.get(key) or None for key in ("type", "label", "annotation", "when")],
                [step.get(key) for key in ("tool_id", "tool_version") if step["type"] == "tool"],
                (step.get("tool_shed_repository") or {}).get("changeset_revision"),
                settings(step),
                links,
                sorted(output for output in outputs if output[1] or "input" not in step["type"]),
                sorted(json.dumps([a["action_type"], a["output_name"], a["action_arguments"] or {}]) for a in actions),
                content(step["subworkflow"]) if "subworkflow" in step else None,
            ]
            known[step["id"]] = hash(json.dumps(facts, sort_keys=True))
        return known[step["id"]]

    report = (workflow.get("report") or {}).get("markdown") or ""
    is_default = report.count("```galaxy") == 3 and "invocation_inputs()" in report and len(report) < 220
    notes = [c["data"].get("title") or c["data"].get("text") or "" for c in workflow.get("comments", ())]
    return {key: workflow.get(key) or None for key in FIELDS} | {
        "report": "" if is_default else report,
        "comments": sorted(notes),
        "steps": sorted(map(described, steps.values())),
    }


def facts(workflow):
    """How often each fact that changes.jsonl can name holds in a workflow, at any depth."""
    found = Counter((key, json.dumps(workflow.get(key))) for key in FIELDS)
    for step in workflow["steps"].values():
        found.update([("version", step.get("tool_version")), ("tool", step.get("tool_id")), ("label", step["label"])])
        found["revision", (step.get("tool_shed_repository") or {}).get("changeset_revision")] += 1
        found.update(("label", output.get("label")) for output in step.get("workflow_outputs") or ())
        found.update(("key", name) for name in (*settings(step), *step.get("input_connections", {})))
        found += facts(step["subworkflow"]) if "subworkflow" in step else Counter()
    return found


def unmet(changes, ours, real):
    """The recorded changes whose new value does not occur as often in our result as in the real one."""
    names = {"tool-version": "version", "tool-revision": "revision", "replace-tool": "tool", "relabel": "label"}
    names |= {"add-output": "label", "expose-output": "label"}
    have, want = facts(ours), facts(real)
    for change in changes:
        kind, fact = change["kind"], None
        if kind in names:
            fact = names[kind], change["new"]
        elif kind == "release":
            fact = "release", json.dumps(change["new"])
        elif kind in ("parameter", "parameter-migration", "rewire", "port-migration"):
            fact = "key", change["key"]
        if fact and fact[1] is not None and have[fact] != want[fact]:
            yield f"{kind} {change['key']}"


def changed_lines(old, new):
    counts = subprocess.run(["git", "diff", "--no-index", "--numstat", old, new], capture_output=True, text=True).stdout
    return sum(map(int, counts.split()[:2]))


def replay(iwc):
    """For each real edit: its row of pairs.tsv, the lines that we changed, and why it is a miss, if it is one."""
    edits = iwc / "edits"
    with (edits / "pairs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    records = [json.loads(line) for line in (edits / "changes.jsonl").read_text(encoding="utf-8").splitlines()]
    recorded = {(record["before_blob"], record["after_blob"]): record["changes"] for record in records}
    with tempfile.TemporaryDirectory() as folder:
        ours, toolbox = Path(folder, "workflow.ga"), Toolbox(offline=True, cache=Path(folder))
        for row in rows:
            old, new = (edits / "blobs" / f"{row[side]}.ga" for side in ("before_blob", "after_blob"))
            ours.write_bytes(old.read_bytes())
            try:
                text = derive_changeset(diff_workflows(old, new)).changeset.to_yaml()
                update = update_workflow(ours, parse_changeset(text), toolbox=toolbox)
                miss = "; ".join(f"{outcome.kind}: {outcome.reason}" for outcome in update.edited.blocked[:3])
            except GxsmithError as error:
                miss = str(error)
            result, real = (json.loads(path.read_bytes()) for path in (ours, new))
            expected = content(real)
            miss = miss or ", ".join(key for key, value in content(result).items() if value != expected[key])
            miss = miss or ", ".join(unmet(recorded[row["before_blob"], row["after_blob"]], result, real))
            yield row, changed_lines(old, ours), miss


def main():
    results = list(replay(Path(sys.argv[1])))
    for row, _, miss in results:
        if miss:
            print(f"miss: {row['family']} {row['before_blob']} {row['after_blob']}: {miss}")
    hits = [(row, lines) for row, lines, miss in results if not miss]
    ours, needed = sum(lines for _, lines in hits), sum(int(row["needed_lines"]) for row, _ in hits)
    print(
        f"{len(hits)} of {len(results)} edits replayed; {ours} lines changed, {ours / needed:.3f} x the {needed} needed"
    )


if __name__ == "__main__":
    main()
