"""A slip in the Markdown must not let an entry go unread."""

import pytest

from support.markdown_entries import entry, read

HEAD = "| # | Kind | Anchor | Intent | Acceptance |\n|---|---|---|---|---|\n"
FIRST = "| 1 | remove-step | `Plot` | Nobody opens it. | The step is gone. |\n"
SECOND = "| 2 | relabel | output `Counts` | Rename to `Totals`. | It is there. |\n"
REMOVAL = entry("remove-step", "`Plot`", "Nobody opens it.")
RELABEL = entry("relabel", "output `Counts`", "Rename to `Totals`.", number=2)


@pytest.mark.parametrize(
    "markdown",
    [
        HEAD + FIRST.replace("The step", "The\n  - step") + SECOND,
        HEAD + FIRST + "\n" + SECOND,
        HEAD + FIRST + "## More\n" + SECOND,
        HEAD + FIRST + "\n" + SECOND + "|---|---|---|---|---|\n",
        HEAD + FIRST + "```\n" + SECOND,
        REMOVAL + "```\n" + RELABEL,
        REMOVAL + "```\n" + RELABEL + "```\n",
    ],
)
def test_an_entry_in_a_fence_or_outside_its_table_is_asked_about(markdown):
    assert any("inside a fence, outside its table" in found for found in read(markdown))


FIELDS = "**Kind:** relabel\n**Anchor:** output `Counts`\n**Intent:** Rename to `Totals`.\n**Acceptance:** Done.\n"


@pytest.mark.parametrize("rule", ["---", "==="])
def test_a_rule_straight_under_the_fields_does_not_make_them_a_heading(rule):
    markdown = f"## Edit 1\n\n{FIELDS}{rule}\n\n" + entry("remove-step", "`Plot`", "Nobody opens it.", number=2)
    assert read(markdown) == [{"output": "Counts", "to": "Totals"}, {"step": "Plot"}]


def test_a_kind_that_is_cut_off_from_its_entry_is_asked_about():
    markdown = "**Kind:** relabel\n\n# Counts\n\nAs agreed.\n\n" + REMOVAL
    assert any("cut in two" in found for found in read(markdown))


def test_the_entry_that_runs_on_into_another_is_not_made():
    first, _ = read(entry("relabel", "output `Counts`", "Rename to\n```\n`Totals`.") + REMOVAL)
    assert "runs on into line" in first


def test_a_whole_table_and_a_fence_of_data_raise_no_question():
    data = "\nThe counts so far:\n\n```\n## comment\n| 1 | geneA | 3 |\n```\n"
    assert read(data + "\n" + HEAD + FIRST + SECOND) == [{"step": "Plot"}, {"output": "Counts", "to": "Totals"}]


@pytest.mark.parametrize(
    ("intent", "wanted"),
    [
        ("Add an optional BED dataset.", "bed"),
        ("Add a BAM or CRAM file.", ["bam", "cram"]),
        ("Add a dataset, because the BAM file needs a mask.", None),
    ],
)
def test_a_format_counts_when_the_label_is_in_the_anchor(intent, wanted):
    [edit] = read(entry("add-input", "new `Regions`", intent))
    assert (edit["label"], edit.get("format")) == ("Regions", wanted)


def test_two_formats_of_two_things_are_asked_about():
    [question] = read(entry("add-input", "new `Regions`", "Add a BED dataset that masks the BAM files."))
    assert "is the input's format?" in question


def test_a_label_of_several_lines_is_asked_about():
    [question] = read(entry("relabel", "output `Counts`", "Rename to\n  ```\n  Tot\n  als\n  ```"))
    assert "runs over several lines" in question
