"""The pages as a person uses them, in Chromium."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from gxsmith.render.html import reviews_html
from support.folders import git
from support.pages import is_in_sight, names, node, press
from support.pictures import HOSTILE, hostile_workflow, save, tool, workflow
from support.submissions import review_of, submission

pytestmark = pytest.mark.browser

BOXES = "nodes => nodes.map((node) => node.getBoundingClientRect().toJSON())"
CONTRAST = """(element) => {
    const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
        .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
        .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
    let ground = element;
    while (getComputedStyle(ground).backgroundColor === "rgba(0, 0, 0, 0)") ground = ground.parentElement;
    const ratio = light(getComputedStyle(element).color) / light(getComputedStyle(ground).backgroundColor);
    return Math.max(ratio, 1 / ratio);
}"""


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 29)")])
def test_changes_are_coloured_and_signed_and_legible(visit, diff_page, scheme, paper):
    page = visit(diff_page, color_scheme=scheme)
    expect(page.locator("body")).to_have_css("background-color", paper)
    for name, sign in {"Report": "+", "Plot": "\N{MINUS SIGN}", "Trim": "~"}.items():
        expect(node(page, name).locator(".badge")).to_have_text(sign)
    fill = "node => getComputedStyle(node).backgroundColor"
    assert len({node(page, name).evaluate(fill) for name in ("Report", "Plot", "Trim", "Far")}) == 4
    node(page, "Trim").click()
    for element in page.locator(".node span:not(.badges), .tag, .quiet, ins, del, th a, .headline p, .place").all():
        assert element.evaluate(CONTRAST) >= 4.5


def test_a_click_shows_parameters_before_and_after(visit, diff_page):
    page = visit(diff_page)
    node(page, "Trim").click()
    expect(page.locator(".detail .values tbody :is(th, td)")).to_have_text(["length", "20", "35"])
    expect(page.locator(".detail .settings > *")).to_have_text(["mode", "fast"])


def test_a_subworkflow_opens_and_the_trail_leads_back(visit, diff_page):
    page = visit(diff_page)
    node(page, "Polish").click()
    page.get_by_role("button", name="Open the subworkflow").click()
    assert names(page) == ["Reads", "Sort"]
    page.get_by_role("button", name="Workflow", exact=True).click()
    node(page, "Polish").dblclick()
    assert names(page) == ["Reads", "Sort"]


def test_the_keyboard_does_everything(visit, diff_page):
    page = visit(diff_page)
    names(page)
    assert next(filter(None, (press(page, "Tab") for _ in range(10)))) == "Trim"
    assert press(page, "ArrowLeft") == "Reads"
    press(page, "ArrowRight", "Enter")
    expect(page.locator(".detail ins")).to_have_text("35")
    assert press(page, "n") == "Polish"
    assert press(page, "o", "Enter") == "Sort"
    expect(page.locator(".detail ins")).to_have_text("down")
    assert press(page, "u") == "Polish"
    assert "Report" in {press(page, "ArrowDown"), press(page, "ArrowUp", "ArrowUp")}
    assert press(page, "p", "f") == "Trim"
    assert names(page) == ["Polish", "Reads", "Report", "Trim"]
    assert press(page, "Escape") == "Trim"
    assert len(names(page)) == 8
    width = node(page, "Trim").bounding_box()["width"]
    press(page, "+")
    assert node(page, "Trim").bounding_box()["width"] > width
    left = node(page, "Trim").bounding_box()["x"]
    press(page, "Shift+ArrowRight")
    assert node(page, "Trim").bounding_box()["x"] < left
    assert press(page, "Tab") is None


def test_search_finds_a_value_inside_a_subworkflow(visit, diff_page):
    page = visit(diff_page)
    names(page)
    press(page, "/")
    page.keyboard.type("ORDER down")
    expect(page.locator(".list .name")).to_have_text(["Sort"])
    expect(page.locator(".node.found .name")).to_have_text(["Polish"])
    press(page, "Enter")
    expect(page.locator(".trail > *")).to_have_text(["Workflow", "Polish"])


def test_dragging_pans_and_chooses_nothing(visit, diff_page):
    page = visit(diff_page)
    node(page, "Trim").hover()
    before = node(page, "Trim").bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 + 60, before["y"] + before["height"] / 2, steps=4)
    page.mouse.up()
    assert node(page, "Trim").bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=2)
    expect(page.locator(".chosen")).to_be_hidden()


def test_a_link_to_a_step_can_be_shared(visit, diff_page):
    page = visit(diff_page)
    page.get_by_role("link", name='step "Sort" in step "Polish"').click()
    other = visit(diff_page, "#" + page.url.partition("#")[2])
    expect(other.locator(".detail h2")).to_have_text("Sort changed")


def test_the_page_holds_the_whole_review_even_without_script(visit, gxsmith, examples):
    review = review_of(examples / "flawed")
    page = visit(gxsmith("review", examples / "flawed", "--format", "html").stdout, java_script_enabled=False)
    assert page.locator(".checklist .tag").all_inner_texts() == [item.status for item in review.items]
    for severity in ("required", "optional"):
        shown = page.locator(f"#{severity} .message").all_text_contents()
        assert sorted(shown) == sorted(finding.message.replace("`", "") for finding in review.findings_of(severity))
    assert page.locator("#unavailable .findings > li").count() == len(review.unverified) + len(review.missing)
    assert page.locator("#results .tag").all_inner_texts() == ["fail", "not-run"]
    assert page.locator("#recommendation .tag").inner_text() == "request changes"


def test_a_finding_leads_to_its_step_among_several_reviews(visit, gxsmith, examples):
    page = visit(gxsmith("review", examples / "top-species", examples / "flawed", "--format", "html").stdout)
    page.locator(".index a").first.click()
    page.locator("li", has_text="names a sample").get_by_role("link", name="show on the graph").first.click()
    expect(page.locator(".detail .findings")).to_contain_text("names a sample")
    expect(node(page, "Keep one site")).to_be_in_viewport()
    expect(node(page, "Keep one site").get_by_label("2 required")).to_be_visible()


def test_a_review_with_a_base_shows_the_changes_too(visit, gxsmith, tmp_path):
    folder = submission(tmp_path / "repo")
    for arguments in (("init",), ("add", "."), ("commit", "-m", "First")):
        git(folder, *arguments)
    path = next(folder.glob("*.ga"))
    path.write_text(path.read_text().replace("c3>0", "c3>5"))
    page = visit(gxsmith("review", folder, "--base", "HEAD", "--format", "html").stdout)
    node(page, "Drop empty counts").click()
    expect(page.locator(".detail .values td")).to_have_text(["c3>0", "c3>5"])
    without_graph = visit(reviews_html([review_of(folder, base="HEAD")]))
    expect(without_graph.locator("#changes li")).to_contain_text("c3>5")


@pytest.mark.parametrize("command", [("diff", "a.ga", "b.ga"), ("review", "b.ga")])
def test_hostile_labels_stay_text(visit, gxsmith, tmp_path, command):
    for value in "ab":
        save(tmp_path / f"{value}.ga", hostile_workflow(value))
    page = visit(gxsmith(*command, "--format", "html").stdout)
    assert names(page) == sorted(HOSTILE)
    assert page.title().endswith(HOSTILE[1])
    for text in HOSTILE:
        page.locator("input").fill(text)
        page.locator(".list li a").first.click()
        expect(page.locator(".detail .text")).to_have_text(text)
        expect(page.locator(".detail")).to_contain_text(f"b {text}")
        assert page.locator("img, [onfocus], [onload], main script, a:not([href^='#'])").count() == 0
    assert page.evaluate("window.attacked") is None


def test_unseen_characters_are_spelt_out(visit, gxsmith, tmp_path):
    data = hostile_workflow("a")
    data["steps"]["0"]["label"] = "a\0b\u202ec"
    page = visit(gxsmith("review", save(tmp_path / "a.ga", data), "--format", "html").stdout)
    assert r"a\x00b\u202ec" in names(page)


def test_the_policy_stops_a_script_that_is_not_the_pages_own(visit, diff_page):
    page = visit(diff_page.replace("<main>", "<main><script>window.attacked = 1</script>"))
    assert names(page)
    assert page.evaluate("window.attacked") is None
    assert "Content Security Policy" in visit.troubles.pop()


@pytest.mark.parametrize("steps", [{}, {"A": tool("B/out"), "B": tool(["A/out", "B/out", "Nowhere/out"])}])
def test_an_empty_or_looping_workflow_is_drawn(visit, gxsmith, tmp_path, steps):
    path = save(tmp_path / "odd.gxwf.yml", workflow(steps, inputs={}))
    page = visit(gxsmith("review", path, "--format", "html").stdout)
    page.get_by_role("button", name="Neighbours").click()
    press(page, "n", "o", "u", "ArrowLeft", "Escape")
    assert page.locator(".node").count() == len(steps)


def test_five_thousand_steps_open_on_what_changed(visit, gxsmith, tmp_path):
    def version(value):
        steps = {f"S{n}": tool(f"S{n - 1}/out" if n else "Reads", value=value * (n == 4000)) for n in range(5000)}
        return save(tmp_path / f"{value}.gxwf.yml", workflow(steps))

    page = visit(gxsmith("diff", version(1), version(2), "--format", "html").stdout)
    assert names(page) == ["S3999", "S4000", "S4001"]
    page.locator("[data-view=all]").click()
    assert page.locator(".node").count() == 5001
    assert is_in_sight(page, page.locator(".node.marked"))


@pytest.mark.parametrize("name", ["hi-c-map-for-assembly-manual-curation.ga", "Post_Curation.ga"])
def test_the_largest_workflows_are_legible(visit, gxsmith, corpus, name):
    page = visit(gxsmith("review", next(path for path in corpus if path.name == name), "--format", "html").stdout)
    page.locator("[data-view=all]").click()
    size = "name => parseFloat(getComputedStyle(name).fontSize) * name.getBoundingClientRect().width / name.offsetWidth"
    assert page.locator(".node .name").first.evaluate(size) >= 9
    page.get_by_role("button", name="Fit", exact=True).click()
    boxes = page.locator(".node").evaluate_all(BOXES)
    assert len(boxes) > 50
    for one, other in combinations(boxes, 2):
        assert abs(one["x"] - other["x"]) > one["width"] or abs(one["y"] - other["y"]) > one["height"]
    assert all(is_in_sight(page, element) for element in page.locator(".node").all())
