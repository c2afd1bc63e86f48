import subprocess
import sys

import pytest

from gxsmith.diff import diff_workflows
from gxsmith.render.html import details, reviews_html
from gxsmith.render.picture import Picture
from gxsmith.review import review_submissions
from support.pictures import save, tool, two_versions, workflow
from support.submissions import review_of


def picture_of(folder, old, new):
    return Picture(diff_workflows(save(folder / "a.gxwf.yml", old), save(folder / "b.gxwf.yml", new)))


def marks(level):
    nodes = {node.name: node.status for node in level.nodes if node.is_marked}
    return nodes, {(edge.source.name, edge.target.name): edge.status for edge in level.edges if edge.status != "same"}


def test_both_versions_make_one_graph(tmp_path):
    outer, inner = Picture(diff_workflows(*two_versions(tmp_path))).levels
    assert marks(outer) == (
        {"Trim": "changed", "Polish": "changed", "Report": "added", "Plot": "removed"},
        {("Trim", "Report"): "added", ("Count", "Plot"): "removed"},
    )
    assert marks(inner) == ({"Sort": "changed"}, {})


def test_another_port_of_the_same_step_is_a_changed_edge(tmp_path):
    old, new = (workflow({"A": tool("Reads"), "B": tool(f"A/{port}")}) for port in ("out", "log"))
    assert marks(picture_of(tmp_path, old, new).levels[0]) == ({"B": "changed"}, {("A", "B"): "changed"})


def test_an_output_that_moves_marks_both_steps(tmp_path):
    steps = {"A": tool("Reads"), "B": tool("A/out")}
    old, new = (workflow(steps, outputs={"Result": {"outputSource": f"{name}/out"}}) for name in "AB")
    assert marks(picture_of(tmp_path, old, new).levels[0])[0] == {"A": "changed", "B": "changed"}


def test_a_value_that_gives_way_to_a_connection_is_still_shown(tmp_path):
    old, new = workflow({"A": tool(None, size=25)}), workflow({"A": tool() | {"in": {"size": "Reads"}}})
    rows, _ = details.changes_of(picture_of(tmp_path, old, new).levels[0].nodes[1])
    assert rows == [details.ChangedValue("size", [("25", True)], [("(connected)", True)])]


def test_only_the_words_that_differ_are_marked(tmp_path):
    old, new = (workflow({"A": tool(cond=f"c3 > {limit} and c1")}) for limit in (0, 10))
    (row,), _ = details.changes_of(picture_of(tmp_path, old, new).levels[0].nodes[1])
    assert row.after == [("c3 > ", False), ("10", True), (" and c1", False)]


@pytest.mark.parametrize("folder", ["flawed", "flawed-lab"])
def test_findings_sit_on_their_steps(examples, folder):
    review = review_of(examples / folder, keep_workflows=True)
    picture = Picture(review.workflow)
    for finding in review.findings:
        picture.pin(finding)
    checks = {node.name: {finding.check for finding in node.findings} for node in picture.levels[0].nodes}
    assert "input-name" in checks["input_table"]
    assert {"fixed-sample", "output-name"} <= checks["Keep one site"]


def test_an_unreadable_workflow_gets_a_page_without_a_graph(gxsmith, tmp_path):
    (tmp_path / "broken.ga").write_text('{"a_galaxy_workflow": ')
    result = gxsmith("review", "broken.ga", "--format", "html")
    assert result.exit_code == 1
    assert "Required fixes" in result.stdout
    assert '<section class="explorer"' not in result.stdout


def test_a_page_can_be_made_beside_another_format(gxsmith, examples, tmp_path):
    arguments = "review", examples / "flawed", "--format", "json"
    assert gxsmith(*arguments, "--also", "html=page.html").stdout == gxsmith(*arguments).stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "show on the graph" in page
    assert "Fixable with <code>gxsmith fix</code>" in page


def test_the_same_input_gives_the_same_page(gxsmith, tmp_path):
    arguments = "diff", *two_versions(tmp_path), "--format", "html"
    assert gxsmith(*arguments).stdout == gxsmith(*arguments).stdout


@pytest.mark.parametrize("arguments", [("review", "-o", "-"), ("diff", "top-species.ga")])
def test_the_plain_commands_import_none_of_this(examples, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "gxsmith", *arguments, "top-species.ga"]
    imports = subprocess.run(command, cwd=examples / "top-species", capture_output=True, text=True).stderr
    assert "gxsmith.render" in imports
    assert not [name for name in ("jinja2", "render.html", "render.picture", "review_index") if name in imports]


@pytest.mark.slow
def test_every_finding_about_a_step_of_the_corpus_is_on_the_graph(iwc):
    for review in review_submissions([iwc / "corpus" / "workflows"], keep_workflows=True):
        about_steps = [finding for finding in review.findings if finding.subject]
        assert reviews_html([review]).count(">show on the graph<") == len(about_steps), review.descriptor
