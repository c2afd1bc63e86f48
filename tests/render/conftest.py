"""A browser page that fails its test on any script error, policy violation or request for another file."""

import pytest

from support.browser import chromium
from support.pictures import two_versions


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def diff_page(gxsmith, tmp_path):
    result = gxsmith("diff", *two_versions(tmp_path), "--format", "html")
    assert result.exit_code == 1
    return result.stdout


@pytest.fixture
def site(gxsmith, examples, tmp_path):
    """The index of a folder of three reviews."""
    folders = (examples / name for name in ("top-species", "flawed", "flawed-lab"))
    gxsmith("review", *folders, "--format", "html", "-o", tmp_path / "site")
    return tmp_path / "site" / "galaxy-workflow-review-index.html"


@pytest.fixture
def visit(browser, tmp_path):
    contexts, troubles = [], []

    def open_page(html, fragment="", **options):
        path = html
        if isinstance(html, str):
            path = tmp_path / "page.html"
            path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    open_page.troubles = troubles
    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
