"""The main paths through the pages, in Firefox."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support.browser import firefox, firefox_paths
from support.pictures import HOSTILE, hostile_workflow, save

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not firefox_paths(), reason="needs Firefox and geckodriver")]

IS_IN_SIGHT = "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight"


class Tab:
    """Firefox's one tab. Each look-up waits for the page."""

    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, page, fragment="", width=1280):
        if isinstance(page, str):
            (self.folder / "page.html").write_text(page, encoding="utf-8")
            page = self.folder / "page.html"
        self.driver.get("about:blank")
        context = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=context, viewport={"width": width, "height": 800})
        self.driver.get(page.as_uri() + fragment)

    def wait(self, condition):
        return WebDriverWait(self.driver, 20, poll_frequency=0.1).until(lambda _: condition())

    def find(self, selector):
        return self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.driver.execute_script(script, selector)

    def expect(self, selector, *texts):
        self.wait(lambda: self.texts(selector) == list(texts))

    def is_in_sight(self, selector):
        return self.driver.execute_script(IS_IN_SIGHT, self.find(selector))


@pytest.fixture(scope="module")
def driver():
    with firefox() as running:
        yield running


@pytest.fixture
def tab(driver, tmp_path):
    errors = []
    handler = driver.script.add_javascript_error_handler(lambda error: errors.append(error))
    yield Tab(driver, tmp_path)
    driver.script.remove_javascript_error_handler(handler)
    assert errors == []


def test_steps_subworkflows_and_history(tab, diff_page):
    tab.open(diff_page)
    tab.find('.node[title="Trim"]').click()
    tab.expect(".detail .values td", "20", "35")
    assert tab.driver.current_url.endswith("#step=Trim")
    ActionChains(tab.driver).double_click(tab.find('.node[title="Polish"]')).perform()
    tab.expect(".trail > *", "Workflow", "Polish")
    tab.driver.back()
    tab.expect(".detail h2", "Polish changed")
    tab.find('[data-do="open"]').click()
    tab.find(".trail button").click()
    tab.wait(lambda: tab.driver.current_url.endswith("#step=Polish"))
    tab.driver.back()
    assert tab.driver.current_url == "about:blank"


def test_links_search_and_keys(tab, diff_page):
    tab.open(diff_page, "#step=Polish/Sort")
    tab.expect(".detail h2", "Sort changed")
    ActionChains(tab.driver).send_keys("u", "p").perform()
    tab.expect(".detail h2", "Trim changed")
    ActionChains(tab.driver).send_keys("/", "report", Keys.ENTER).perform()
    tab.expect(".detail h2", "Report added")
    tab.open(diff_page, "#step=Gone")
    assert '"Gone"' in tab.find(".notice").text


@pytest.mark.parametrize("width", [1280, 390])
def test_from_the_index_to_a_finding_on_the_graph_and_back(tab, site, width):
    tab.open(site, width=width)
    tab.find("input").send_keys("species_counts.ga")
    tab.expect("[role=status]", "1 of 3 workflows")
    tab.find(".index tr:not([hidden]) a").click()
    assert tab.find(".verdict .tag").text == "request changes"
    assert tab.is_in_sight(".verdict")
    assert tab.is_in_sight("#required .findings > li")
    assert tab.driver.execute_script("return document.documentElement.scrollWidth") <= width
    tab.find("#required-fixed-sample a").click()
    tab.expect(".detail h2", "Keep one site")
    assert tab.is_in_sight(".detail h2")
    tab.driver.back()
    tab.driver.back()
    tab.expect("[role=status]", "1 of 3 workflows")


def test_the_index_sorts(tab, site):
    tab.open(site)
    counts = tab.texts('[data-label="Required"]')
    for is_descending in (True, False):
        tab.find("th.number button").click()
        tab.expect('[data-label="Required"]', *sorted(counts, key=int, reverse=is_descending))


def test_labels_stay_text(tab, gxsmith, tmp_path):
    tab.open(gxsmith("review", save(tmp_path / "a.ga", hostile_workflow("a")), "--format", "html").stdout, "#graph")
    tab.expect(".node .name", *HOSTILE)
    assert tab.texts("img, [onfocus], [onload], main script") == []
