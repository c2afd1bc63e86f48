"""``diff``: matching steps, setting noise apart, its formats, git, and IWC's history."""

import csv
import json
import random
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.diff import compare, diff_workflows
from support.editing import EXAMPLES, WORKFLOWS, as_native, chain, made, view
from support.folders import commit_all, copy_of


def reexported(text, seed):
    """The workflow with other ids, positions and order, and with no uuids or step labels."""
    workflow = json.loads(text)
    numbers = list(range(len(workflow["steps"])))
    random.Random(seed).shuffle(numbers)
    for step in workflow["steps"].values():
        step |= {"id": numbers[step["id"]], "uuid": None, "label": None, "position": {"left": seed, "top": 0}}
        for links in step["input_connections"].values():
            for link in links if isinstance(links, list) else [links]:
                link["id"] = numbers[link["id"]]
    steps = sorted(workflow["steps"].values(), key=lambda step: step["id"])
    return json.dumps(workflow | {"steps": {step["id"]: step for step in steps}, "comments": []})


@given(st.integers(0, 99), st.sampled_from([WORKFLOWS["ga"].read_text(), as_native(chain(12))]))
def test_steps_with_no_label_or_uuid_are_matched_by_tool_and_neighbours(seed, text):
    changed = made(text, "kind: change-parameter, step: {index: 3}, parameter: extra, value: 1, new: true").text
    old = view(reexported(text, 100))
    assert compare(old, view(reexported(text, seed))).changes == []
    assert [change.key for change in compare(old, view(reexported(changed, seed))).changes] == ["extra"]


def test_the_two_formats_of_one_workflow_compute_the_same():
    changes = diff_workflows(*WORKFLOWS.values()).changes
    assert [change.sentence for change in changes if change.changes_behaviour] == []


def test_formats_and_exit_codes(gxsmith, tmp_path):
    old = WORKFLOWS["ga"]
    (tmp_path / "new.ga").write_text(
        made(old, "kind: change-parameter, step: Drop empty counts, parameter: cond, value: 'c3|<b>'").text
    )
    assert (gxsmith("diff", old, old).exit_code, gxsmith("diff", old, "absent.ga").exit_code) == (0, 2)
    text = gxsmith("diff", old, "new.ga")
    assert (text.exit_code, text.stdout.splitlines()) == (
        1,
        ['~ step "Drop empty counts"', '    "cond" changed from "c3>0" to "c3|<b>"', "1 change, 1 in behaviour."],
    )
    assert 'to "c3\\|\\<b\\>" | yes |' in gxsmith("diff", old, "new.ga", "--format", "markdown").stdout
    [change] = json.loads(gxsmith("diff", old, "new.ga", "--format", "json").stdout)["changes"]
    assert (change["kind"], change["key"], change["old"], change["new"]) == ("parameter", "cond", "c3>0", "c3|<b>")
    assert "c3|<b>" in (tmp_path / "new.ga").read_text().splitlines()[change["line"] - 1]
    assert (
        gxsmith("diff", old, "new.ga", "--format", "changeset")
        .stdout.partition("    written_for:")[0]
        .endswith("    parameter: cond\n    value: c3|<b>\n")
    )


def test_a_version_in_git(gxsmith, tmp_path, monkeypatch):
    path = copy_of(WORKFLOWS["ga"], tmp_path)
    commit_all(tmp_path)
    path.write_text(path.read_text().replace("c3>0", "c3>1"))
    monkeypatch.chdir(path.parent)
    for name in (path.name, f"{path.parent.name}/{path.name}"):
        assert "1 change" in gxsmith("diff", f"HEAD:{name}", path.name).stdout
    assert "has no such file" in gxsmith("diff", "HEAD:other.ga", path.name).stderr


def test_the_reported_cases(shared):
    folder = shared / "cases/reexport-noise"
    same = diff_workflows(folder / "before.ga", folder / "after-same.ga")
    assert (same.changes, "run forms with the inputs in another order" in same.presentation) == ([], True)
    [change] = diff_workflows(folder / "before.ga", folder / "after-one-change.ga").changes
    assert change.sentence == 'step "Drop empty": "cond" changed from "c2>0" to "c2>=0"'
    brook = (shared / "cases/bare-step-source/brook.gxwf.yml").read_text()
    assert compare(view(brook), view(brook.replace(": Tidy\n", ": Tidy/output\n"))).changes == []


def test_iwcs_edits_with_no_meaning_show_no_change(iwc):
    with (iwc / "edits/noise-pairs.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = [[iwc / "edits/blobs" / f"{row[side]}.ga" for side in ("before_blob", "after_blob")] for row in rows]
    assert [diff_workflows(*pair).changes for pair in pairs] == [[]] * 5


@pytest.mark.slow
def test_iwcs_history_replays(iwc):
    results = list(runpy.run_path(str(EXAMPLES.parent / "benchmarks" / "replay.py"))["replay"](iwc))
    hits = [(lines, int(row["needed_lines"])) for row, lines, miss in results if not miss]
    assert len(hits) >= 0.98 * len(results) > 0
    assert sum(lines for lines, _ in hits) <= 1.1 * sum(needed for _, needed in hits)
