"""A parameter that a tool's new version renames or moves takes its comments along."""

import textwrap

import pytest

from support.editing import made

START = """class: GalaxyWorkflow
inputs: {In: data}
steps:
  Smooth:
    tool_id: smooth
    tool_version: "1"
    in: {input: In}
    state:
"""
CASES = {
    "renamed": ("kind: a\nradius: 7  # speckle\n", {"kind": "a", "size": 7}, "kind: a\nsize: 7  # speckle\n"),
    "renamed into a group": ("radius: 7 # speckle\n", {"filter": {"size": 7}}, "filter:\n  size: 7 # speckle\n"),
    "moved, with a new value": ("radius: 7 # why\n", {"adv": {"radius": 8}}, "adv:\n  radius: 8 # why\n"),
    "out of a group": ("adv:\n  # above\n  radius: 7 # why\n", {"radius": 7}, "# above\nradius: 7 # why\n"),
    "two equal values": ("a: 1 # first\nb: 1 # second\n", {"c": 1, "d": 1}, "c: 1 # first\nd: 1 # second\n"),
    "equal comments": ("a: 1 # why\nb: 2 # why\n", {"c": 1, "d": 2}, "c: 1 # why\nd: 2 # why\n"),
    "into a repeat": ("k: 5 # why\n", {"r": [{"k": 5}, {"k": 5}]}, "r:\n  - k: 5 # why\n  - k: 5\n"),
    "a list": ("a: # all\n  - x # one\n  - z\n", {"b": ["x", "z"]}, "b: # all\n  - x # one\n  - z\n"),
    "a block": ("a: | # code\n  x\n  z\n", {"b": "x\nz\n"}, "b: | # code\n  x\n  z\n"),
    "dropped": ("kind: a # stays\nradius: 7 # goes\n", {"kind": "a", "other": 3}, "kind: a # stays\nother: 3\n"),
    "unclear": ("a: 1 # goes\n", {"c": 1, "d": 1}, "c: 1\nd: 1\n"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("old", "state", "expected"), CASES.values(), ids=CASES)
def test_comments_follow_their_parameter(old, state, expected, newline):
    text = (START + textwrap.indent(old, " " * 6)).replace("\n", newline)
    bump = {"kind": "replace-tool", "step": "Smooth", "pin": {"id": "smooth", "version": "2", "state": state}}
    written = made(text, bump, "kind: relabel, step: Smooth, to: Blur").text
    assert written.partition("    state:" + newline)[2] == textwrap.indent(expected, " " * 6).replace("\n", newline)


def test_a_moved_value_keeps_its_quotes_and_the_comment_above():
    text = START + "      kind: a\n      # digits\n      find: '^(?=\\d)'\n"
    state = {"kind": "a", "rules": [{"find": "^(?=\\d)"}]}
    bump = {"kind": "replace-tool", "step": "Smooth", "pin": {"id": "smooth", "version": "2", "state": state}}
    assert made(text, bump).text.endswith("kind: a\n      rules:\n        # digits\n        - find: '^(?=\\d)'\n")


def test_an_extracted_value_keeps_its_quotes():
    text = START + '      kind: "soft"\n'
    assert 'default: "soft"' in made(text, "kind: extract-input, step: Smooth, parameter: kind, label: Kind").text


@pytest.mark.parametrize("key", ["state", "tool_state"])
@pytest.mark.parametrize("index", ["", "          __index__: {}\n"])
def test_a_removed_item_of_a_repeat_takes_its_comments(key, index):
    def with_items(*names):
        items = (f"        # about {name}\n        - find: {name}  # {name}!\n" for name in names)
        numbered = "".join(item + index.format(number) for number, item in enumerate(items))
        return START.replace("state", key) + "      rules:\n" + numbered

    removal = "kind: change-parameter, step: Smooth, parameter: rules_0, unset: true"
    assert made(with_items("a", "b", "c"), removal).text == with_items("b", "c")


def test_a_removed_step_takes_its_comments():
    head, tail = START + "      kind: a\n\n  # === Extras ===\n", "  # the last\n  Last: {tool_id: cat1}\n"
    text = head + "  # only for a look\n  Peek:  # soon to go\n    tool_id: cat1\n" + tail
    assert made(text, "kind: remove-step, step: Peek").text == head + tail
