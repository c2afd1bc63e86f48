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
