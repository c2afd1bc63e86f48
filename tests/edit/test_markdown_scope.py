"""A Markdown entry is made only for all the data, and a table under a heading does not swallow that heading."""

import pytest

from support.markdown_entries import entry, read

ANCHOR = "step `Count (per gene)`, key `quality`"


@pytest.mark.parametrize(
    "intent",
    [
        "raise to 30 for the paired-end libraries only",
        "Raise it to 30, but only for the controls.",
        "The user wants 30 only for the controls.",
        "Only on the first lane, set it to 30.",
        "Set it to 30 (tumour samples only).",
        "Set it to 30 for all samples except the controls.",
        "Set it to 30. This applies only when the reads are long.",
        "Set it to 30. For the paired-end libraries only.",
    ],
)
def test_an_edit_for_a_part_of_the_data_is_a_question(intent):
    [question] = read(entry("change-parameter", ANCHOR, intent, "`quality` reads `30`."))
    assert "to be made" in question


@pytest.mark.parametrize(
    "intent",
    [
        "Raise it to 30 for this step only.",
        "Set it to 30: they run it only on good reads.",
        "Raise it to 30, so that it counts only for good reads.",
    ],
)
def test_only_may_name_the_target_or_the_purpose(intent):
    [edit] = read(entry("change-parameter", ANCHOR, intent, "`quality` reads `30`."))
    assert edit["value"] == 30


def test_a_heading_and_a_table_of_the_same_kind_are_two_entries():
    table = "| kind | anchor | intent |\n|-|-|-|\n| remove-output | output `Counts` | Nobody reads it. |\n"
    edits = read(f"### 1. remove-output `QC report`\n- Nobody reads it.\n\n{table}")
    assert edits == [{"output": "QC report"}, {"output": "Counts"}]
