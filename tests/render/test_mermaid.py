import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gxsmith.render.mermaid import mermaid_text
from support.pictures import HOSTILE, hostile_workflow, save, tool, two_versions, workflow

DRAW = """async (chart) => {
    document.body.innerHTML = (await mermaid.render("chart", chart)).svg;
    const all = (selector) => [...document.querySelectorAll(selector)];
    return {
        labels: all(".node, .cluster").map((box) => box.textContent),
        markup: all("a, img, i, em, strong, li, math, code, body script").length,
    };
}"""


@pytest.fixture
def chart(gxsmith):
    def of(old, new):
        text = gxsmith("diff", old, new, "--format", "markdown").stdout
        (block,) = (token for token in MarkdownIt().parse(text) if token.info == "mermaid")
        return block.content, text

    return of


def labels(source):
    return re.findall(r'"(.*)"', re.sub(r"#(\d+);", lambda code: chr(int(code[1])), source))


def unspaced(texts):
    """Mermaid breaks a label into lines where it likes."""
    return sorted("".join(text.split()).replace("\N{WORD JOINER}", "") for text in texts)


def test_the_changed_steps_and_their_neighbours(chart, tmp_path):
    source, _ = chart(*two_versions(tmp_path))
    assert labels(source) == [
        *("Reads", "~ Trim", "~ Polish", "Count", "+ Report", "\N{MINUS SIGN} Plot"),
        *("In Polish", "Reads", "~ Sort"),
    ]
    assert (source.count("==>"), source.count("-.->")) == (1, 1)


def test_no_graph_when_no_step_changed(gxsmith, tmp_path):
    old, new = (save(tmp_path / f"{name}.gxwf.yml", workflow({"A": tool()}, label=name)) for name in "ab")
    text = gxsmith("diff", old, new, "--format", "markdown").stdout
    assert "1 change" in text
    assert "mermaid" not in text


def test_a_large_change_is_cut_short_and_says_so(chart, tmp_path):
    def version(value):
        steps = {f"S{n}": tool([f"S{m}/out" for m in range(n)], value=value) for n in range(60)}
        return save(tmp_path / f"{value}.gxwf.yml", workflow(steps))

    source, text = chart(version(1), version(2))
    assert (len(labels(source)), source.count("-->")) == (40, 150)
    assert "lacks 20 more changed steps" in text
    assert f"lacks {40 * 39 // 2 - 150} connections" in text


@given(st.text(st.characters()))
def test_any_text_becomes_words_and_entity_codes(text):
    assert re.fullmatch(r"(?:[\w ,.()-]|#\d+;)+", mermaid_text(text))


@pytest.mark.browser
def test_mermaid_itself_draws_each_label_as_it_is_written(chart, visit, tmp_path):
    library = os.environ.get("GXSMITH_MERMAID")
    if not library:
        pytest.skip("set GXSMITH_MERMAID to dist/mermaid.min.js of the npm package mermaid")
    page = visit("<!doctype html><body>")
    page.add_script_tag(path=library)
    source, _ = chart(*(save(tmp_path / f"{value}.ga", hostile_workflow(value)) for value in "ab"))
    drawn = page.evaluate(DRAW, source)
    marked = [f"~ {text}" for text in HOSTILE]
    shortened = [text if len(text) <= 60 else text[:59] + "\N{HORIZONTAL ELLIPSIS}" for text in marked]
    assert (unspaced(drawn["labels"]), drawn["markup"]) == (unspaced(shortened), 0)
    for text in HOSTILE:  # a neighbour's label has no sign before it
        drawn = page.evaluate(DRAW, f'flowchart LR\n  n0["{mermaid_text(text[:60])}"]')
        assert (unspaced(drawn["labels"]), drawn["markup"]) == (unspaced([text[:60]]), 0)
    source, _ = chart(*two_versions(tmp_path))
    assert unspaced(page.evaluate(DRAW, source)["labels"]) == unspaced(labels(source))
