"""Galaxy imports real workflows after an update, and its own export has the wiring that was intended."""

import json
import shutil
from collections import Counter
from functools import cache

import pytest

pytestmark = pytest.mark.servers


def links(step):
    """Each connection's name, source id and port."""
    for name, ends in step.get("input_connections", {}).items():
        yield from ((name, end["id"], end["output_name"]) for end in (ends if isinstance(ends, list) else [ends]))


def wiring(raw):
    """Each step with all that lies upstream of it. Galaxy numbers the steps anew, so no id is part of this."""
    steps = {step["id"]: step for step in raw["steps"].values()}

    @cache
    def signature(number):
        step = steps[number]
        inner = frozenset(wiring(step["subworkflow"]).items()) if step.get("subworkflow") else None
        fed = Counter((name, port, signature(source)[1]) for name, source, port in links(step))
        shown = frozenset(
            (item["label"], item["output_name"]) for item in step.get("workflow_outputs", ()) if item.get("label")
        )
        name = step.get("label") or step.get("tool_id") or step["type"]
        return name, hash((name, step["type"], inner, frozenset(fed.items()), shown))

    return Counter(map(signature, steps))


def intended(raw):
    """The edits, which are also made here in the plain JSON."""
    steps = list(raw["steps"].values())
    used = {source for step in steps for _, source, _ in links(step)}
    leaf = next(step for step in steps if step["id"] not in used and not step["type"].endswith("input"))
    given = next(step for step in steps if step["type"].endswith("input") and step["id"] in used)
    del raw["steps"][str(leaf["id"])]
    given["label"] = "Renamed input"
    raw["steps"]["new"] = {"id": -1, "type": "parameter_input", "label": "Added input"}
    return [
        {"kind": "relabel", "input": {"index": given["id"]}, "to": "Renamed input"},
        {"kind": "add-input", "label": "Added input", "type": "integer", "default": 1},
        {"kind": "remove-step", "step": {"index": leaf["id"]}},
    ]


def test_every_corpus_workflow_is_imported_with_the_intended_wiring(corpus, galaxy, gxsmith, tmp_path):
    assert len(corpus) == 90
    for original in corpus:
        path = shutil.copy(original, tmp_path / "workflow.ga")
        expected = json.loads(path.read_text())
        (tmp_path / "changes.json").write_text(json.dumps({"edits": intended(expected)}))
        updated = gxsmith("update", path, "changes.json", "--offline")
        assert updated.exit_code == 0, f"{original}: {updated.output}"
        stored = galaxy.api("POST", "workflows", json={"workflow": json.loads(path.read_text())})
        export = galaxy.api("GET", f"workflows/{stored['id']}/download")
        assert wiring(export) == wiring(expected), original
