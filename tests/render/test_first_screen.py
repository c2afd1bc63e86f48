"""What a reader sees first on a review and on the index, on a laptop and on a phone, in Chromium."""

import pytest
from playwright.sync_api import expect

from support.pages import PHONE, is_in_sight, names, node
from support.pictures import save, tool, workflow
from support.submissions import review_of

pytestmark = pytest.mark.browser

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
screens = pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
BROKEN_WORDS = """(name) => [...name.childNodes].flatMap((text) => [...text.textContent.matchAll(/[A-Za-z]+/g)]
    .filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1 || name.scrollWidth > name.clientWidth;
    }).map((word) => word[0]))"""


def touch(page, *moves):
    """Put fingers down at the first list of points, move them through the others, and lift them."""
    session = page.context.new_cdp_session(page)
    for number, points in enumerate([*moves, []]):
        kind = "touchStart" if number == 0 else "touchMove" if points else "touchEnd"
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        page.evaluate("new Promise(requestAnimationFrame)")


def middle_of_the_graph(page):
    names(page)
    box = page.locator(".canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@screens
def test_the_verdict_its_reason_and_the_fixes_come_first(visit, gxsmith, examples, screen):
    page = visit(gxsmith("review", examples / "flawed", "--format", "html").stdout, **screen)
    expect(page.locator(".verdict")).to_contain_text(f"request changes Why: {review_of(examples / 'flawed').reason}")
    for element in (page.locator(".verdict"), page.locator("#required .findings > li").first):
        expect(element).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]


@screens
def test_a_mid_sized_graph_opens_whole(visit, gxsmith, tmp_path, screen):
    steps = {f"S{number}": tool(f"S{number - 1}/out" if number else "Reads") for number in range(14)}
    path = save(tmp_path / "long.gxwf.yml", workflow(steps))
    page = visit(gxsmith("diff", path, path, "--format", "html").stdout, **screen)
    assert len(names(page)) == 15
    assert all(is_in_sight(page, element) for element in page.locator(".node").all())


def test_names_break_between_words(visit, gxsmith, tmp_path):
    labels = ["Immunoprecipitation", "annotated_softfiltered_variants", "FilterSamplesByCoverageDepth"]
    path = save(tmp_path / "names.gxwf.yml", workflow({label: tool("Reads") for label in labels}))
    page = visit(gxsmith("diff", path, path, "--format", "html").stdout)
    for _ in range(3):
        assert [node(page, label).locator(".name").evaluate(BROKEN_WORDS) for label in labels] == [[], [], []]
        page.get_by_role("button", name="Zoom out").click()


def test_a_tapped_steps_panel_comes_into_sight(visit, diff_page):
    page = visit(diff_page, **PHONE | {"viewport": {"width": 390, "height": 640}})
    node(page, "Trim").tap()
    expect(page.locator(".detail .values")).to_be_in_viewport()
    expect(node(page, "Trim")).to_be_in_viewport()


def test_a_swipe_on_the_graph_scrolls_the_page(visit, diff_page):
    page = visit(diff_page, **PHONE)
    x, y = middle_of_the_graph(page)
    touch(page, *([(x, y - distance)] for distance in range(0, 160, 20)))
    assert page.evaluate("scrollY") > 50


def test_a_pinch_zooms_the_graph(visit, diff_page):
    page = visit(diff_page, **PHONE)
    x, y = middle_of_the_graph(page)
    width = node(page, "Trim").bounding_box()["width"]
    touch(page, *([(x - gap, y), (x + gap, y)] for gap in range(40, 121, 20)))
    assert node(page, "Trim").bounding_box()["width"] == pytest.approx(3 * width, rel=0.1)
    assert page.evaluate("visualViewport.scale") == 1


def test_the_index_can_be_searched_and_remembers_it(visit, site):
    page = visit(site)
    page.keyboard.press("/")
    page.keyboard.type("REQUEST species_counts.ga")
    expect(page.locator(".index tbody tr:visible")).to_have_count(1)
    page.locator(".index a:visible").click()
    expect(page.locator("header code").first).to_contain_text("Species_Counts.ga")
    page.go_back()
    expect(page.get_by_role("status")).to_have_text("1 of 3 workflows")


def test_the_index_can_be_sorted(visit, site):
    page = visit(site)
    counts = page.locator('[data-label="Required"]')
    worst_first = counts.all_text_contents()
    for is_descending in (True, False):
        page.get_by_role("button", name="Required").click()
        assert counts.all_text_contents() == sorted(worst_first, key=int, reverse=is_descending)
    page.get_by_role("combobox").select_option(label="Worst first")
    assert counts.all_text_contents() == worst_first != sorted(worst_first, key=int)


def test_a_common_fix_leads_to_each_workflow_and_back(visit, site):
    page = visit(site)
    common = page.locator("#common details", has_text="fixed-sample")
    expect(common).to_be_in_viewport()
    expect(common.locator("summary .quiet")).not_to_be_empty()
    common.locator("summary").click()
    expect(common.get_by_role("link")).to_have_count(2)
    common.get_by_role("link").first.click()
    expect(page.locator(":target")).to_contain_text("names a sample")
    page.get_by_role("link", name="All reviews").click()
    expect(page.locator("h1")).to_have_text("Reviews of 3 workflows")


def test_the_index_labels_its_numbers_on_a_phone(visit, site):
    page = visit(site, **PHONE)
    cells = page.locator(".index tbody tr").first.locator(".number")
    labels = cells.evaluate_all("cells => cells.map((cell) => getComputedStyle(cell, '::before').content)")
    assert labels == ['"Required "', '"Optional "', '"Unverified "']
    assert page.evaluate("document.documentElement.scrollWidth") == 390
