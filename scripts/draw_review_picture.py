"""Make docs/images/review.png: the review page for an edited copy of examples/top-species-lab. It needs Chromium."""

import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from gxsmith.render.html import reviews_html
from gxsmith.review import review_submissions

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.browser import chromium  # noqa: E402
from support.folders import git  # noqa: E402

NEW_STEP = """
  List the sites:
    tool_id: Cut1
    tool_version: 1.0.2
    in:
      input: Drop the header/out_file1
    state:
      columnList: c1
      delimiter: T

comments:
"""
EDITS = {
    "cond: c3>0": "cond: c3>0 and c1=='SRR1234567'",
    "\ncomments:\n": NEW_STEP,
    "\noutputs:\n": "\noutputs:\n  site_list:\n    outputSource: List the sites/out_file1\n",
}


def edited_review() -> str:
    """The page, made in the current folder."""
    folder = Path(shutil.copytree(ROOT / "examples" / "top-species-lab", "top-species"))
    for arguments in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "First release")):
        git(".", *arguments)
    path = folder / "top-species.gxwf.yml"
    text = path.read_text(encoding="utf-8")
    for old, new in EDITS.items():
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    return reviews_html(review_submissions([folder], base="main", keep_workflows=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 1200})
        page.set_content(edited_review())
        page.locator(".node", has_text="Drop empty counts").click()
        graph = page.locator(".explorer").bounding_box()
        top_part = {"x": 0, "y": 0, "width": 1360, "height": graph["y"] + graph["height"] + 12}
        page.screenshot(path=ROOT / "docs" / "images" / "review.png", clip=top_part)
