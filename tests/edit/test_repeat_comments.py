"""Each item of a repeat keeps its own comments, whatever happens to its neighbours in the same change-set."""

import pytest

from support.editing import made

HEAD = """class: GalaxyWorkflow
inputs: {Table: data}
steps:
  Sum:
    tool_id: grouper
    in: {input: Table}
    state:
      ops:
"""
CHANGE = "kind: change-parameter, step: Sum, parameter: "


def item(name, **values):
    lines = [f"{key}: {value} # {key} of {name}\n" for key, value in values.items()]
    return f"        # {name}\n        - " + "          ".join(lines)


def unset(number):
    return f"{CHANGE}ops_{number}, unset: true"


def column(number, value):
    return f"{CHANGE}ops_{number}|col, value: {value}"


@pytest.mark.parametrize("key", ["state", "tool_state"])
@pytest.mark.parametrize(
    ("edits", "left"),
    [
        ([unset(0), column(0, 9)], {"b": 9, "c": 3}),
        ([column(1, 9), unset(0)], {"b": 9, "c": 3}),
        ([unset(1), column(0, 9)], {"a": 9, "c": 3}),
        ([unset(1), column(1, 2)], {"a": 1, "c": 2}),
        ([unset(0), unset(0), column(0, 9)], {"c": 9}),
    ],
)
def test_the_item_that_was_named_goes_though_no_value_tells_the_items_apart(key, edits, left):
    head = HEAD.replace("state", key)
    text = head + item("a", col=1) + item("b", col=2) + item("c", col=3)
    assert made(text, *edits).text == head + "".join(item(name, col=col) for name, col in left.items())


def test_a_new_item_does_not_inherit_the_comments_of_a_removed_one():
    text = HEAD + item("a", col=1) + item("b", col=2)
    edited = made(text, unset(1), column(1, 9) + ", new: true")
    assert edited.text == HEAD + item("a", col=1) + "        - col: 9\n"


def test_in_a_repeat_that_is_set_whole_an_item_is_known_by_its_other_values():
    text = HEAD + item("a", op="sum", col=1) + item("b", op="max", col=2)
    assert made(text, CHANGE + "ops, value: [{op: max, col: 9}]").text == HEAD + item("b", op="max", col=9)
    edited = made(text, CHANGE + "ops, value: [{op: sum, col: 1}, {op: min, col: 5}, {op: max, col: 9}], new: true")
    new = "        - op: min\n          col: 5\n"
    assert edited.text == HEAD + item("a", op="sum", col=1) + new + item("b", op="max", col=9)


def test_a_connection_keeps_its_comment_when_it_moves_up_and_is_rewired():
    links = "in:\n      input: Table\n      # a\n      ops_0|in: Table # of a\n      # b\n      ops_1|in: Table # of b"
    text = HEAD.replace("in: {input: Table}", links).replace("data", "data, More: data") + "        - {}\n" * 2
    edited = made(text, unset(0), "kind: rewire, step: Sum, port: ops_0|in, source: More")
    assert "      input: Table\n      # b\n      ops_0|in: More # of b\n    state" in edited.text
