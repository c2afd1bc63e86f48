"""Addresses, the browser's history, and keeping one's place, in Chromium."""

import pytest
from playwright.sync_api import expect

from support.pages import names, node, press
from support.pictures import HOSTILE, hostile_workflow, native, save, tool, workflow

pytestmark = pytest.mark.browser


@pytest.fixture
def page_of(gxsmith, tmp_path):
    def build(data):
        name = "flow.ga" if "a_galaxy_workflow" in data else "flow.gxwf.yml"
        return gxsmith("review", save(tmp_path / name, data), "--format", "html").stdout

    return build


def fragment(page):
    return page.evaluate("location.hash")


def wait_for_fragment(page, wanted):
    page.wait_for_url(lambda url: url.endswith(wanted), wait_until="commit")


def test_the_address_follows_the_chosen_step(visit, diff_page):
    page = visit(diff_page)
    page.locator(".list a", has_text="Report").click()
    node(page, "Trim").click()
    assert fragment(page) == "#step=Trim"
    assert press(page, "n") == "Polish"
    expect(visit(diff_page, fragment(page)).locator(".detail h2")).to_have_text("Polish changed")
    press(page, "Escape")
    assert fragment(page) == "#graph"


@pytest.mark.parametrize(
    ("before", "after", "heading"),
    [
        ({"label": "Sort"}, {"label": "Sort"}, "Sort"),
        ({"label": "Sort", "uuid": "a"}, {"label": "Order", "uuid": "a"}, "Order"),
        ({"label": "Sort", "uuid": "a"}, {"label": "Sort", "uuid": "b"}, "Sort"),
        ({}, {"tool_version": "2.0"}, "2: sort1"),
    ],
)
def test_a_link_survives_a_rebuild_with_other_numbers(visit, page_of, before, after, heading):
    page = visit(page_of(native({"label": "First"}, {"tool_id": "sort1"} | before)))
    page.locator(".node", has_text="sort1").click()
    rebuilt = page_of(native({"label": "First"}, {"label": "New"}, {"tool_id": "sort1"} | after))
    expect(visit(rebuilt, fragment(page)).locator(".detail h2")).to_have_text(heading)


@pytest.mark.parametrize(
    ("link", "words"),
    [("#step=Gone+step", '"Gone step"'), ("#step=Trim/Sort", '"Sort"'), ("#step=%", '"%"'), ("#step1", "position")],
)
def test_a_link_to_no_step_says_so(visit, diff_page, link, words):
    page = visit(diff_page, link)
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(page.locator(".chosen")).to_be_hidden()


def test_any_label_makes_a_link_that_works(visit, page_of):
    page = visit(page_of(hostile_workflow("a")))
    names(page)
    links = page.locator(".list li a").evaluate_all("links => links.map((a) => [a.hash, a.firstChild.textContent])")
    assert len(links) == len(HOSTILE)
    for link, label in links:
        page.evaluate("link => location.hash = link", link)
        expect(page.locator(".detail h2")).to_have_text(label)


def test_a_link_among_several_reviews_survives_another_review(visit, gxsmith, examples):
    page = visit(gxsmith("review", examples / "flawed", examples / "flawed-lab", "--format", "html").stdout)
    link = page.get_by_role("link", name="show on the graph").first.get_attribute("href")
    folders = (examples / name for name in ("top-species", "flawed-lab", "flawed"))
    page = visit(gxsmith("review", *folders, "--format", "html").stdout, link)
    expect(page.locator("article", has_text="Species_Counts.ga").locator(".detail .findings")).to_be_in_viewport()


def test_back_leads_out_of_a_subworkflow(visit, diff_page):
    page = visit(diff_page)
    node(page, "Polish").dblclick()
    expect(visit(diff_page, fragment(page)).locator(".trail > *")).to_have_text(["Workflow", "Polish"])
    node(page, "Sort").click()
    page.go_back()
    expect(page.locator(".detail h2")).to_have_text("Polish changed")
    page.go_forward()
    expect(page.locator(".detail h2")).to_have_text("Sort changed")


def test_one_press_of_back_leaves_the_page_however_many_steps_were_seen(visit, diff_page):
    page = visit(diff_page)
    page.locator(".list a", has_text="Report").click()
    page.locator(".takes a").click()
    for _ in range(2):
        node(page, "Polish").dblclick()
        page.get_by_role("button", name="Workflow", exact=True).click()
    node(page, "Far").click()
    wait_for_fragment(page, "#step=Far")
    page.go_back()
    assert page.url == "about:blank"


def test_the_trail_leads_back_to_the_same_place(visit, diff_page):
    page = visit(diff_page)
    page.get_by_role("button", name="Zoom out").click()
    before = node(page, "Polish").bounding_box()
    node(page, "Polish").dblclick()
    page.get_by_role("button", name="Workflow", exact=True).click()
    expect(node(page, "Polish")).to_have_attribute("aria-current", "true")
    assert node(page, "Polish").bounding_box() == before


def test_the_list_of_steps_keeps_its_place(visit, page_of):
    page = visit(page_of(workflow({f"Step {number}": tool("Reads") for number in range(60)})))
    page.locator(".explorer").scroll_into_view_if_needed()
    row = page.locator(".list a", has_text="Step 45")
    row.scroll_into_view_if_needed()
    scrolled = page.locator(".side").evaluate("side => side.scrollTop")
    row.click()
    page.get_by_role("button", name="List of steps").click()
    assert page.locator(".side").evaluate("side => side.scrollTop") == scrolled > 0
    expect(row).to_have_attribute("aria-current", "true")


def test_hits_in_twin_subworkflows_say_which_they_are_in(visit, page_of):
    twin = {"run": workflow({"Sort": tool("Reads")}), "in": {"Reads": "Reads"}}
    page = visit(page_of(workflow({"First haplotype": twin, "Second haplotype": twin})))
    page.locator(".explorer").scroll_into_view_if_needed()
    names(page)
    page.get_by_role("searchbox").fill("sort")
    expect(page.locator(".list .where")).to_have_text(["in First haplotype", "in Second haplotype"])
    page.locator(".list li a").last.click()
    assert fragment(page) == "#step=Second+haplotype/Sort"


def test_a_step_lists_what_it_feeds(visit, diff_page):
    page = visit(diff_page, "#step=Trim")
    expect(page.locator(".feeds a")).to_have_text(["Polish", "Report"])
    page.locator(".feeds a").last.click()
    expect(page.locator(".feeds")).to_have_text("No other step.")
