"""A removed entry takes its own comments along, and a moved text its quotes. No other byte changes."""

import pytest

from gxsmith.document import parse

REMOVALS = {
    "first": ("  # a\n  # more\n  - a # end\n  # b\n  - b\n", "a", "  # b\n  - b\n"),
    "first, and the next has none": ("  # a\n  - a\n  - b\n", "a", "  - b\n"),
    "middle": ("  - a\n  # b\n  - b # end\n  - c\n", "b", "  - a\n  - c\n"),
    "last": ("  - a # stays\n  # b\n  - b\n# end\n", "b", "  - a # stays\n# end\n"),
    "spaced": ("  - a\n\n  # b\n  - b\n\n  # c\n  - c\n", "b", "  - a\n\n  # c\n  - c\n"),
    "set apart": ("  # all\n\n  # a\n  - a\n  - b\n", "a", "  # all\n\n  - b\n"),
    "set apart, between two": ("  - a\n  # note\n\n  - b\n  - c\n", "ab", "  # note\n\n  - c\n"),
    "banner": ("  - a\n  # --- Late ---\n  # b\n  - b\n  - c\n", "b", "  - a\n  # --- Late ---\n  - c\n"),
    "boxed": ("  ####\n  # Early\n  ####\n  - a\n  - b\n", "a", "  ####\n  # Early\n  ####\n  - b\n"),
    "paragraph": ("  - a\n\n  # Late\n  - b\n  - c\n", "b", "  - a\n\n  # Late\n  - c\n"),
    "first paragraph": ("  # Early\n  - a\n  - b\n\n  # Late\n  - c\n", "a", "  # Early\n  - b\n\n  # Late\n  - c\n"),
    "further in": ("  - a\n    # of a\n  - b\n", "b", "  - a\n    # of a\n"),
    "own, further in": ("  - a\n  - b\n    # of b\n\n    # more\n  # c\n  - c\n", "b", "  - a\n  # c\n  - c\n"),
    "own, further in, first": ("  - a\n    # of a\n  - b\n", "a", "  - b\n"),
    "own, further in, last": ("  - a\n  - b\n    # of b\n  # - c\n", "b", "  - a\n  # - c\n"),
    "further out": ("# all\n  - a\n# rest\n  - b\n", "a", "# all\n# rest\n  - b\n"),
    "inside a text": ("  - |\n   # text\n  - b\n", "b", "  - |\n   # text\n"),
    "the only one": (" # key\n  # all\n\n  # a\n  - a # end\n", "a", " [] # key\n  # all\n\n"),
    "brackets, first": (" [\n  # a\n  a, # one\n  # b\n  b # two\n ]\n", "a", " [\n  # b\n  b # two\n ]\n"),
    "brackets, last": (" [\n  a, # one\n  # b\n  b # two\n ]\n", "b", " [\n  a, # one\n ]\n"),
}


def rewritten(text, change):
    copy = parse(text, "file.yml").edit()
    change(copy.data)
    return copy.text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "names", "new"), REMOVALS.values(), ids=REMOVALS)
def test_a_removed_item_takes_only_its_own_comments(old, names, new, newline):
    lead = "k:" if old.startswith((" [", " #")) else "k:\n"

    def remove(data):
        data["k"][:] = [item for item in data["k"] if item not in list(names)]

    assert rewritten((lead + old).replace("\n", newline), remove) == (lead + new).replace("\n", newline)


@pytest.mark.parametrize(
    ("old", "change", "new"),
    [
        ("# file\na: 1\nb: 2\n", lambda d: d.pop("a"), "# file\nb: 2\n"),
        ("a: 1\n# b\nb: 2\n", lambda d: d.update(c=d.pop("b") + 1), "a: 1\nc: 3\n"),
        ("a: 1\n# b\nb: 2\n", lambda d: d.update(c=d.pop("b")), "a: 1\n# b\nc: 2\n"),
        ("k:\n  # a\n  - a\n", lambda d: d["k"].insert(0, "z"), "k:\n  - z\n  # a\n  - a\n"),
        (
            "k:\n- a\n- b\n# c\n- 'c' # end\n",
            lambda d: d["k"].insert(0, d["k"].pop()),
            "k:\n# c\n- 'c' # end\n- a\n- b\n",
        ),
        ("a:\n  x: 1\n  # y: 2\n", lambda d: d.update(b={"z": 3}), "a:\n  x: 1\n  # y: 2\nb:\n  z: 3\n"),
        ("- a\n- b\n- c\n  # of c\n", lambda d: d.insert(0, d.pop()), "- c\n  # of c\n- a\n- b\n"),
        ("a: x # of a\n", lambda d: d.update(a={"b": "x", "c": 1}), "a: # of a\n  b: x\n  c: 1\n"),
        ("- x # of x\n", lambda d: d.append({"id": d.pop(), "c": 1}), "- id: x # of x\n  c: 1\n"),
        ("a: 'x'\nb: 1\n", lambda d: d.update(x={"x": d.pop("a")}), "b: 1\nx:\n  x: 'x'\n"),
        ('a: "caf\\xE9"\nb: {c: 1}\n', lambda d: d["b"].update(a=d.pop("a")), 'b: {c: 1, a: "caf\\xE9"}\n'),
        ("a: \"1\"\nb: 'y'\nc: 'z'\n", lambda d: d.update(a=[d["a"]]), "a:\n  - \"1\"\nb: 'y'\nc: 'z'\n"),
        ("a: 'x'\n", lambda d: d.update(b="x"), "a: 'x'\nb: x\n"),
    ],
)
def test_comments_and_quotes_stay_with_their_entry(old, change, new):
    assert rewritten(old, change) == new
