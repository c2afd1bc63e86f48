import re
import shutil
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from gxsmith.render.review.index import index_markdown, index_of
from gxsmith.review.record import StageResult
from support.pictures import HOSTILE
from support.submissions import review_of


def test_the_worst_come_first(examples):
    clean, flawed = review_of(examples / "top-species"), review_of(examples / "flawed")
    valid = replace(flawed, validation=StageResult("pass", []))
    worst_first = [
        replace(flawed, findings=flawed.findings[:1]),
        valid,
        replace(valid, findings=flawed.findings[:2]),
        clean,
        replace(clean, recommendation="approve"),
    ]
    index = index_of(worst_first[::-1])
    assert [entry.review for entry in index.entries] == worst_first
    assert index.totals == [("request changes", 3), ("needs discussion", 1), ("approve", 1)]
    assert index.common[0] == (flawed.findings[0].check, 3)


@pytest.mark.parametrize(("form", "ending"), [("markdown", "md"), ("html", "html")])
def test_a_folder_of_reviews_has_an_index_whose_links_work(gxsmith, examples, tmp_path, form, ending):
    shutil.copytree(examples / "top-species", tmp_path / "repo" / "a")
    shutil.copytree(examples / "flawed", tmp_path / "repo" / "b")
    (tmp_path / "repo/b/Species_Counts.ga").rename(tmp_path / "repo/b/odd (name) #1%.ga")
    result = gxsmith("review", "repo", "--format", form, "-o", "out")
    index = tmp_path / "out" / f"galaxy-workflow-review-index.{ending}"
    assert index.name in result.stderr
    html = MarkdownIt().enable("table").render(index.read_text()) if form == "markdown" else index.read_text()
    pages = [index.parent / unquote(link) for link in re.findall(r'<a href="([^"#]+)"', html)]
    assert [page.parent.name for page in pages] == ["odd (name) #1%", "top-species"]
    assert "Review of Top species" in pages[1].read_text()


def test_reviews_in_one_text_follow_their_index(gxsmith, examples):
    text = gxsmith("review", examples / "top-species", examples / "flawed", "-o", "-").stdout
    assert text.startswith("# Reviews of 2 workflows")
    assert text.index("Species_Counts.ga") < text.index("top-species.ga")


def test_names_stay_text_in_the_table(examples):
    review = review_of(examples / "top-species")
    reviews = [replace(review, name=text, descriptor=text) for text in HOSTILE]
    html = MarkdownIt().enable("table").render(index_markdown(index_of(reviews, ["page"] * len(reviews))))
    assert set(re.findall(r"<(\w+)", html)) == {"h1", "p", "table", "thead", "tbody", "tr", "th", "td", "a", "code"}
    assert html.count("<a ") == html.count("<code>") == html.count("needs discussion</td>") == len(HOSTILE)
