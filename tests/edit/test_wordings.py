"""Markdown entries in the words that an author would use. Each is read whole, or goes to the ledger."""

import pytest
from msgspec import to_builtins

from gxsmith.changesets import parse_changeset

KEY = "step `B`, key `n`"
PORT = "step `B`, port `input`"
LAYOUTS = {
    "table": "| kind | anchor | decision |\n|---|---|---|\n| {} | {} | {} |\n",
    "heading": "### 1. {} \u2014 {}\n- {}\n",
}


@pytest.fixture(params=LAYOUTS)
def read(request):
    def edits(*cells):
        entries = parse_changeset(LAYOUTS[request.param].format(*cells), "changes.md").entries
        found = [entry.edit and to_builtins(entry.edit) for entry in entries]
        return [edit and {key: edit[key] for key in edit.keys() - {"kind", "intent"}} for edit in found]

    return edits


@pytest.mark.parametrize(
    "cells",
    [
        ("change-parameter", KEY, "Set `20` if the reads are paired, otherwise leave it."),
        ("change-parameter", KEY, "Connect to `N`."),
        ("change-parameter", KEY, "Set to `20`; also set `alpha` to `20`."),
        ("change-parameter", "input `In`, key `format`", "Set to `bed`."),
        ("relabel", "step `A`", "Rename the output `out` to `Table`."),
        ("annotate", "step `A`", "Explain that it is connected to `Ref`."),
        ("expose-output", "step `A`, port `log`", "Expose as `Log` and rename the dataset to `notes`."),
        ("rewire", PORT, "Disconnect from `A/out`."),
        ("rewire", PORT, "Also connect to `In`, keeping the present source."),
        ("rewire", PORT, "Currently comes from `A/out`; use the raw input instead."),
        ("add-step", "new `QC`", "Run tool `fastqc` on `In`, and expose its report as `Report`."),
        ("add-step", "new `Trim`", "Run tool `fastp` on `In` and feed `A` from it."),
        ("add-step", "new `Trim`", "Run tool `fastp` on `In` with a minimum length of 20."),
        ("add-step", "new `Join`", "Run tool `join1` on `In` and `Ref`."),
        ("replace-tool", "step `A`", "Bump to 2.0 and set `n` to `4`."),
        ("remove-step", "step `A`", "Remove; rewire `B` to `In`."),
        ("remove-step", "step `A`", "Keep the step and drop only its output."),
    ],
)
def test_an_entry_that_says_more_or_something_else_is_not_half_read(read, cells):
    assert read(*cells) == [None]


@pytest.mark.parametrize("decision", ["Do not remove.", "Keep it: it is needed after all.", "**Kept.**"])
def test_a_removal_that_is_called_off_is_no_edit(read, decision):
    assert read("remove-step", "step `A`", decision) == []


@pytest.mark.parametrize(
    ("cells", "fields"),
    [
        (
            ("change-parameter", KEY, "No change in A; set it to `20` here."),
            {"step": "B", "parameter": "n", "value": 20},
        ),
        (("change-parameter", KEY, "Set `20`, since `fastp` needs it."), {"step": "B", "parameter": "n", "value": 20}),
        (("relabel", "step `A`", "New label: `First`"), {"step": "A", "to": "First"}),
        (("rewire", PORT, "Take it from `In` instead of `A/out`."), {"step": "B", "port": "input", "source": "In"}),
        (("rewire", "output `Log`", "Point to `A/log`."), {"output": "Log", "source": "A/log"}),
        (("replace-tool", "step `A`", "Bump `mix` to 2.0."), {"step": "A", "version": "2.0"}),
        (("remove-step", "step `A`", "Only `Plot` used it, and that is gone."), {"step": "A"}),
        (
            ("expose-output", "step `A`, output `log`", "Promote to workflow output `Log`."),
            {"step": "A", "port": "log", "label": "Log"},
        ),
    ],
)
def test_reasons_and_old_names_hold_no_entry_back(read, cells, fields):
    assert read(*cells) == [fields]
