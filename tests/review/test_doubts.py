"""What the review cannot tell is unverified: it neither passes nor asks for a fix."""

import pytest
from galaxy.tool_util.verify.asserts import verify_assertions

from gxsmith.review.heuristics import wording
from support.submissions import checks_of, review_of, statuses, submission

OPENING = "# Top species\n\nRanks the birds of a field survey by how often they were seen.\n\n"
STEP = "workflow > steps > Drop the header"


def review_with_output(root, label):
    return review_of(submission(root, {f"workflow > outputs > {label}": {"outputSource": "Drop the header/out_file1"}}))


@pytest.mark.parametrize(
    "label",
    [
        *("Hardy-Weinberg", "Cochran-Mantel-Haenszel", "Time-of-flight", "One-vs-rest", "Log-fold-change"),
        *("rankedRows", "ranked.rows", "out2", "Output", "y", "Sort on data 4"),
    ],
)
def test_a_label_that_only_a_reader_can_judge(tmp_path, label):
    review = review_with_output(tmp_path, label)
    assert "output-name" not in checks_of(review)
    assert statuses(review)[12] == statuses(review)[14] == "unverified"


@pytest.mark.parametrize("label", ["ranked-table", "rare-wetland-birds", "Birds-of-prey-seen-near-water"])
def test_dashes_that_no_spelling_calls_for_are_required(tmp_path, label):
    assert "output-name" in checks_of(review_with_output(tmp_path, label), "required")


@pytest.mark.parametrize(
    "label", ["Totals", "GenBank", "RNA-seq", "pH", "featureCounts summary", "Hi-C", "R1", "MultiQC"]
)
def test_plain_labels_raise_no_doubt(label):
    assert wording.why_doubtful(label) is None


@pytest.mark.parametrize(
    "text",
    [
        "Upload your field notes, and you will obtain a ranking.",
        "Hand it a CSV. Two files are saved for you.",
        "## Before and after\n\nField notes, then a ranking.",
    ],
)
def test_a_readme_that_may_describe_in_other_words(tmp_path, text):
    review = review_of(submission(tmp_path, {"README.md": OPENING + text}))
    assert {"readme-inputs", "readme-outputs"}.isdisjoint(checks_of(review))
    assert statuses(review)[21] == statuses(review)[22] == "unverified"


def test_a_readme_in_another_language(tmp_path):
    text = "# Vogelarten\n\nMan lädt eine Liste der Beobachtungen hoch und erhält die häufigsten Arten als Rangliste.\n"
    assert statuses(review_of(submission(tmp_path, {"README.md": text})))[21] == "unverified"


@pytest.mark.parametrize("text", ["", "## Citation\n\nAsk the authors.", "## Steps\n\n- Sort the TSV rows"])
def test_a_readme_that_surely_says_nothing(tmp_path, text):
    review = review_of(submission(tmp_path, {"README.md": OPENING + text}))
    assert {"readme-inputs", "readme-outputs"} <= set(checks_of(review, "required"))


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("- Top species: TODO", "unverified"),
        ("| Top species | tbd |", "unverified"),
        ("### Top species\n\nTo be written", "unverified"),
        ("- Top species: those to be added to the atlas", "pass"),
        ("- Top species: the commonest\n\n## TODO\n\nPlot them", "pass"),
    ],
)
def test_a_placeholder_describes_nothing(tmp_path, entry, status):
    folder = submission(tmp_path)
    labels = review_of(submission(tmp_path / "bare", {"README.md": OPENING})).findings
    others = next(one for one in labels if one.check == "readme-outputs").facts["labels"]
    items = "".join(f"- {label}: a list\n" for label in others if label != "Top species")
    (folder / "README.md").write_text(f"{OPENING}## Outputs\n\n{items}\n{entry}\n")
    assert statuses(review_of(folder))[22] == status


@pytest.mark.parametrize(
    ("state", "status"),
    [
        ({"cond": "c1=='Donor_12'"}, "unverified"),
        ({"cond": "c1 in ['gene', 'KX42']"}, "unverified"),
        ({"code": '$1=="chr11" && $2>5225464'}, "unverified"),
        ({"pattern": "^mouse3$"}, "unverified"),
        ({"cond": "c3=='exon' and c5>30"}, "pass"),
        ({"cond": "c2=='replicate_1' or c4=='100'"}, "pass"),
        ({"title": "'Plot2'"}, "pass"),
    ],
)
def test_a_numbered_name_that_a_step_selects_by(tmp_path, state, status):
    assert statuses(review_of(submission(tmp_path, {f"{STEP} > state": state})))[7] == status


@pytest.mark.parametrize(
    ("tool_id", "status"),
    [
        ("behead", "unverified"),
        ("CONVERTER_gz_to_uncompressed", "pass"),
        ("shed.example.org/repos/demo/behead/behead/1.0.0", "pass"),
    ],
)
def test_a_tool_that_other_servers_may_lack(tmp_path, tool_id, status):
    assert statuses(review_of(submission(tmp_path, {f"{STEP} > tool_id": tool_id})))[6] == status


def test_a_tool_of_the_repository_raises_no_doubt(tmp_path):
    changes = {
        f"{STEP} > tool_id": "behead",
        "../.gxsmith.yml": "tool_dirs: [xml]",
        "../xml/behead.xml": '<tool id="behead" name="Behead" version="1.0.0"/>',
    }
    assert statuses(review_of(submission(tmp_path, changes)))[6] == "pass"


def test_the_text_says_that_tools_were_not_checked(gxsmith, tmp_path):
    one, two = submission(tmp_path / "one"), submission(tmp_path / "two")
    assert "not checked: the parameters and ports of" in gxsmith("review", one, "--offline", "--format", "text").stdout
    assert "tool steps that have no definition, in 2 workflows" in gxsmith("review", one, two, "--offline").stdout


def galaxy_passes(name, arguments, content):
    try:
        verify_assertions(content, [{"tag": name, "attributes": arguments, "children": []}])
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("has_text", {"text": "wren", "min": 0}),
        ("has_text", {"text": "wren", "min": 1}),
        ("has_text", {"text": "wren", "min": 0, "max": 1}),
        ("has_text", {"text": "wren", "min": 0, "negate": True}),
        ("has_line", {"line": "wren", "min": "0", "negate": False}),
        ("has_line", {"line": ""}),
        ("has_line_matching", {"expression": "w.*", "min": 0, "delta": 2}),
        ("has_text_matching", {"expression": ".*", "negate": "false"}),
        ("has_n_columns", {"min": 0, "sep": ","}),
        ("has_size", {"min": "0k"}),
    ],
)
def test_an_assertion_is_no_check_if_galaxy_passes_it_on_anything(tmp_path, name, arguments):
    holds = all(galaxy_passes(name, arguments, content) for content in (b"crow", b"wren\nwren\n"))
    folder = submission(tmp_path, {"tests > 0 > outputs": {"Top species": {"asserts": {name: arguments}}}})
    assert ("test-checks-nothing" in checks_of(review_of(folder))) == holds
