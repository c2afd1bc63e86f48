"""The fuzzers' targets hold on their seeds, and on the inputs that once broke them."""

import random
from importlib import import_module
from pathlib import Path

import pytest

from gxsmith.document import parse

FUZZ = Path(__file__).parents[2] / "fuzz"


@pytest.fixture(autouse=True)
def _find_targets(monkeypatch):
    monkeypatch.syspath_prepend(FUZZ)


@pytest.mark.parametrize("seed", sorted((FUZZ / "seeds").iterdir()), ids=lambda path: path.name)
def test_the_seeds(seed):
    data = seed.read_bytes()
    if seed.suffix == ".md":
        import_module("markdown_target").markdown(data)
        return
    import_module("document_targets").spans(data)
    for number in range(200):
        import_module("document_targets").patcher(number.to_bytes(4) + data)


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("? a\nb: 1\n", {"a": "x", "b": 1}, "? a\n: x\nb: 1\n"),
        ("a:\n|\n x\nb: 1\n", {"a": 2, "b": 1}, "a: 2\nb: 1\n"),
        ("a: |\n  x", {"a": "x", "b": 1}, "a: |-\n  x\nb: 1"),
        ("a: |\n  x\nb: 1", {"a": "x\n"}, "a: |\n  x\n"),
        ("{a: }", {"a": None, "b": 1}, "{a: , b: 1}"),
        ("{? a : 1, ? b : 2}", {"b": 2}, "{? b : 2}"),
        ("{? a : 1, ? b : 2}", {"a": 1}, "{? a : 1}"),
    ],
)
def test_rare_layouts_can_be_edited(before, values, after):
    assert parse(before, "file.yml").revised(values).text == after


def test_tags_are_read_as_pyyaml_reads_them():
    document = parse("a: ! 9\nb: !!int '2'\n", "file.yml")
    assert (document.data, document.written(("b",))) == ({"a": 9, "b": 2}, "2")


@pytest.mark.parametrize("seed", range(12))
def test_the_merge_target_holds(seed):
    import_module("merge_target").merge(random.Random(seed).randbytes(79))


@pytest.mark.parametrize("seed", range(12))
def test_the_markdown_target_holds(seed):
    import_module("markdown_target").markdown(b"\xff" + random.Random(seed).randbytes(49))
