"""Changes to different items of a repeat, or to different tags and creators, merge."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.diff import compare
from support.editing import as_native, view
from support.merging import merged

FORMS = [str, as_native]


def with_items(*items, inputs="xyz"):
    """A workflow whose repeat has an item for each pair of a value and an input."""
    step = {"tool_id": "pool", "tool_version": "1.0", "state": {"parts": [{"name": name} for name, _ in items]}}
    step["in"] = {f"parts_{number}|table": source for number, (_, source) in enumerate(items)}
    workflow = {"class": "GalaxyWorkflow", "inputs": dict.fromkeys(inputs, "data"), "steps": {"pool": step}}
    return yaml.safe_dump(workflow, sort_keys=False)


def with_fields(**fields):
    return yaml.safe_dump(fields) + with_items("ax")


def assert_merges(base, one, other, both):
    for ours, theirs in ((one, other), (other, one)):
        merge = merged(base, ours, theirs)
        assert (merge.conflicts, compare(view(merge.text), view(both)).changes) == ([], [])


@pytest.mark.parametrize("form", FORMS)
@given(data=st.data())
def test_an_edited_item_follows_to_its_new_number(form, data):
    base = ["ax", "by", "cx"]
    edited = data.draw(st.sampled_from(base))
    edit = data.draw(st.sampled_from(["e" + edited[1], edited[0] + "z", "ez"]))
    rebuilt = data.draw(st.lists(st.sampled_from([*base, "my", "nx"]), unique=True).filter(lambda it: edited in it))
    if len(rebuilt) == len(base) and rebuilt.index(edited) == base.index(edited):
        rebuilt.append("oy")  # or it could be read as edits of the other items

    def with_edit(items):
        return [edit if item == edited else item for item in items]

    versions = base, with_edit(base), rebuilt, with_edit(rebuilt)
    assert_merges(*(form(with_items(*items)) for items in versions))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("base", "edited", "rebuilt"),
    [
        (["ax", "by"], ["ax", "ey"], ["ax"]),  # the item is gone
        (["ax", "by"], ["ax", "ey"], ["fy"]),  # it may have been edited too
        (["ax", "ax", "by"], ["ex", "ax", "by"], ["ax", "by"]),  # either twin may be the one that is gone
        (["ax", "by"], ["ax", "ey"], ["by", "by", "ax"]),
    ],
)
def test_an_item_that_cannot_be_followed_conflicts(form, base, edited, rebuilt):
    start, *sides = (form(with_items(*items)) for items in (base, edited, rebuilt))
    for ours, theirs in (sides, sides[::-1]):
        merge = merged(start, ours, theirs)
        assert merge.conflicts and merge.text == ours


@pytest.mark.parametrize("form", FORMS)
def test_appended_items_merge_only_where_one_side_gives_their_order(form):
    base, one, both, other = (
        form(with_items(*items)) for items in (["ax"], ["ax", "by"], ["ax", "by", "cz"], ["ax", "cz"])
    )
    assert_merges(base, one, one, one)
    assert_merges(base, one, both, both)
    for ours, theirs in ((one, other), (other, one)):
        merge = merged(base, ours, theirs)
        assert merge.conflicts and merge.text == ours


@pytest.mark.parametrize("prefer", ["ours", "theirs"])
def test_an_item_whose_new_source_is_gone_conflicts(prefer):
    ours, theirs = with_items("ax", "bz"), with_items("by", inputs="xy")
    merge = merged(with_items("ax", "by"), ours, theirs, prefer=prefer)
    assert merge.conflicts
    assert view(merge.text).steps[-1].state == view(ours if prefer == "ours" else theirs).steps[-1].state


def person(name, **more):
    return {"class": "Person", "name": name} | more


@pytest.mark.parametrize("form", FORMS)
def test_both_sides_add_a_tag_and_a_creator(form):
    base = with_fields(tags=["birds", "old"], creator=[person("A")])
    ours = with_fields(tags=["birds", "survey"], creator=[person("A"), person("B")])
    theirs = with_fields(tags=["birds", "old", "counts"], creator=[person("A", email="a@example.org"), person("C")])
    merge = merged(*map(form, (base, ours, theirs)))
    found = view(merge.text).metadata
    assert (merge.conflicts, found["tags"]) == ([], ["birds", "survey", "counts"])
    assert [(one["name"], one.get("email")) for one in found["creator"]] == [
        ("A", "a@example.org"),
        ("B", None),
        ("C", None),
    ]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([person("A", email="one@example.org")], [person("A", email="two@example.org")]),
        ([person("A", email="one@example.org"), person("B")], [person("B")]),
        ([person("A. One")], [person("A. Two")]),
        ([person("A"), person("B", identifier="0000-1")], [person("A"), person("Bee", identifier="x/0000-1")]),
    ],
)
def test_two_changes_to_one_creator_conflict(ours, theirs):
    assert merged(*(with_fields(creator=people) for people in ([person("A")], ours, theirs))).conflicts
