"""What counts as a README's account of its workflow."""

import pytest

from gxsmith.fix import fix_submissions
from support.submissions import checks_of, review_of, statuses, submission

INPUTS = "# Top species\n\n## Inputs\n\n- Sighting table: tabular\n\n"
PURPOSE = 'This workflow ranks the species of a survey, and keeps the "Number of species".\n'


@pytest.mark.parametrize(
    "outputs", ["| Output |\n| - |\n| Top species |", "- Top species:\n  the best", "1. Top species"]
)
def test_a_paragraph_after_the_outputs_counts(tmp_path, outputs):
    review = review_of(submission(tmp_path, {"README.md": f"{INPUTS}## Outputs\n\n{outputs}\n\n{PURPOSE}"}))
    assert (statuses(review)[20], statuses(review)[21]) == ("pass", "pass")


@pytest.mark.parametrize(
    "rest", [f"\n  {PURPOSE}", PURPOSE, f"\n{PURPOSE}\n- Species totals", f"\n### More\n\n{PURPOSE}"]
)
def test_text_within_the_list_does_not_count(tmp_path, rest):
    review = review_of(submission(tmp_path, {"README.md": f"{INPUTS}## Outputs\n\n- Top species\n{rest}"}))
    assert "readme-purpose" in checks_of(review, "optional") and statuses(review)[21] != "pass"


@pytest.mark.parametrize(
    "heading",
    [
        "## Inputs",
        "# Input datasets:",
        "## **Inputs and parameters**",
        "## What you will need",
        "## Required inputs",
        "# 1. Workflow inputs",
        "## What you need to run this workflow",
    ],
)
def test_a_first_heading_that_names_the_inputs_is_no_title(tmp_path, heading):
    text = f"{heading}\n\n- Sighting table: the species of a survey\n- Number of species: how many to keep\n"
    review = review_of(submission(tmp_path, {"README.md": text}))
    assert "readme-purpose" in checks_of(review, "required")
    assert "readme-inputs" not in checks_of(review, "required")


@pytest.mark.parametrize("title", ["Input ranking", "Input validation", "Results of a bird survey", "Main workflow"])
def test_a_title_may_hold_the_word_input(tmp_path, title):
    review = review_of(submission(tmp_path, {"README.md": f"# {title}\n\n{PURPOSE}"}))
    assert statuses(review)[20] == "pass"


def test_a_remark_on_the_list_is_for_a_person(tmp_path):
    text = f"{INPUTS}## Outputs\n\n- Top species\n\nThe species totals have no header line at all.\n"
    assert statuses(review_of(submission(tmp_path, {"README.md": text})))[20] == "unverified"


@pytest.mark.parametrize("text", ["", "# Top species\n", INPUTS])
def test_the_tables_of_fix_do_not_stand_in_for_a_purpose(tmp_path, text):
    folder = submission(tmp_path, {"README.md": text})
    assert [one.check for one in fix_submissions([folder], unsafe=True).remaining] == ["readme-purpose"]
    assert checks_of(review_of(folder), "required") == ["readme-purpose"]


def test_a_readme_of_a_related_workflow_goes_to_a_reader(tmp_path):
    text = "# Site richness\n\nThis workflow draws a map of the sites, and colours each by its count of sightings.\n"
    review = review_of(submission(tmp_path, {"README.md": text}))
    assert statuses(review)[20] == "unverified" and "may be about another" in review.items[19].evidence[0].text
