import pytest

from gxsmith.tools.build import new_state
from gxsmith.tools.migrate import DefaultChange, migrate
from gxsmith.tools.toolbox import Toolbox

CONNECTED = {"__class__": "ConnectedValue"}
K = '<param name="k" type="integer" value="1"/>'
DATA = '<param name="file" type="data" format="txt"/>'


def select(name, *options):
    return f'<param name="{name}" type="select">' + "".join(f'<option value="{o}"/>' for o in options) + "</param>"


def conditional(**cases):
    whens = "".join(f'<when value="{value}">{inputs}</when>' for value, inputs in cases.items())
    return f'<conditional name="c">{select("how", *cases)}{whens}</conditional>'


def section(inputs, name="adv"):
    return f'<section name="{name}" title="More">{inputs}</section>'


@pytest.fixture(params=["with the old definition", "without it"])
def upgrade(request, own_tools):
    def run(tool, values, connections=("input", "when"), outputs=("kept",)):
        old, new = (Toolbox(tool_dirs=[own_tools]).definition(tool, version).value for version in ("1.0", "2.0"))
        state = new_state(old, values, connections)
        moved = migrate(old if request.param.startswith("with the") else None, new, state, connections, outputs)
        if moved.clean:
            again = migrate(new, new, moved.state, [moved.ports.get(name, name) for name in connections], outputs)
            assert again.state == moved.state
        return state, moved

    return run


def test_a_new_parameter_gets_its_default_in_its_sorted_place(upgrade):
    state, moved = upgrade("sieve_added", {"pattern": "x"})
    assert moved.clean
    assert moved.new == ("max_lines",)
    assert moved.state == state | {"max_lines": "100"}
    assert list(moved.state)[:3] == ["input", "max_lines", "min_length"]


def test_values_and_connections_follow_a_move_into_a_section(upgrade):
    _, moved = upgrade("sieve_moved", {"min_length": 7}, ["input", "stop_words", "when"])
    assert moved.clean
    assert moved.state["adv"] == {"min_length": "7", "stop_words": CONNECTED}
    assert "min_length" not in moved.state
    assert moved.ports == {"stop_words": "adv|stop_words"}
    assert (moved.new, moved.gone) == ((), ())


def test_a_set_value_that_is_gone_has_no_place(upgrade):
    _, moved = upgrade("sieve_removed", {"min_length": 7})
    assert [(item.kind, item.path, item.value) for item in moved.losses] == [("value", "min_length", "7")]


def test_a_rename_is_suggested_and_not_guessed(upgrade):
    _, moved = upgrade("sieve_renamed", {"pattern": "x"})
    assert [(item.path, item.candidates) for item in moved.losses] == [("pattern", ("expression",))]
    _, moved = upgrade("sieve_renamed", {}, ["input", "pattern"])
    assert [item.kind for item in moved.losses] == ["connection"]


def test_only_a_used_output_holds_the_step_back(upgrade):
    [lost] = upgrade("sieve_output", {})[1].losses
    assert (lost.kind, lost.path, lost.candidates) == ("output", "kept", ("sieved",))
    assert upgrade("sieve_output", {}, outputs=())[1].clean


def test_a_default_that_is_gone_just_goes(define):
    moved = migrate(define(K + section(DATA)), define(""), {"k": "1", "adv": {"file": {"__class__": "RuntimeValue"}}})
    assert (moved.clean, moved.state, moved.gone) == (True, {}, ("k", "adv|file"))


def test_a_changed_default_is_listed_and_a_stored_value_kept(define):
    old, new = define(K), define(K.replace('"1"', '"2"'))
    assert migrate(old, new, {"k": "1"}).state == {"k": "1"}
    assert migrate(old, new, {"k": "1"}).default_changed == (DefaultChange("k", 1, 2, kept=True),)
    assert migrate(old, new, {}, full=False).default_changed == (DefaultChange("k", 1, 2, kept=False),)


def test_an_option_that_is_gone(define):
    old, new = define(select("m", "a", "b", "c")), define(select("m", "c"))
    assert migrate(old, new, {"m": "a"}).state == {"m": "c"}
    assert [item.value for item in migrate(old, new, {"m": "b"}).losses] == ["b"]


def test_reordered_cases_get_their_new_number(define):
    state = {"c": {"how": "b", "__current_case__": 1, "k": "4"}}
    moved = migrate(define(conditional(a="", b=K)), define(conditional(z="", a="", b=K)), state)
    assert moved.state == {"c": {"how": "b", "__current_case__": 2, "k": "4"}}


def test_a_conditional_and_a_repeat_move_whole(define):
    inputs = conditional(a=K, b=K) + f'<repeat name="r" title="R">{DATA}</repeat>'
    old, new, connections = define(inputs), define(section(inputs)), ["r_0|file", "r_1|file"]
    state = new_state(old, {"c|how": "b", "c|k": 4}, connections)
    for known in (old, None):
        moved = migrate(known, new, state, connections)
        assert moved.clean
        assert moved.state == new_state(new, {"adv|c|how": "b", "adv|c|k": 4}, moved.ports.values())
        assert moved.ports == {name: f"adv|{name}" for name in connections}


def test_a_move_that_could_go_two_ways_or_needs_another_case_is_left_to_a_person(define):
    [lost] = migrate(define(K), define(section(K, "x") + section(K, "y")), {"k": 5}).losses
    assert lost.candidates == ("x|k", "y|k")
    [lost] = migrate(define(K), define(conditional(a="", b=K)), {"k": 5}).losses
    assert lost.candidates == ("c|k",)


def test_a_parameter_that_becomes_a_selector_or_changes_type(define):
    moved = migrate(define(select("how", "a", "b")), define(conditional(a="", b=K)), {"how": "b"})
    assert moved.state == {"c": {"how": "b", "__current_case__": 1, "k": "1"}}
    moved = migrate(define('<param name="m" type="boolean"/>'), define(select("m", "no", "yes")), {"m": True})
    assert moved.state == {"m": "yes"}


def test_what_the_new_version_requires_is_unmet(define):
    moved = migrate(define(K), define(K + DATA + '<param name="n" type="integer"/>'), {"k": "1"})
    assert sorted(problem.path for problem in moved.unmet) == ["file", "n"]


def test_a_connected_input_or_used_output_that_changes_shape_has_no_place(define):
    collection = '<param name="file" type="data_collection" collection_type="list"/>'
    for new in (collection, DATA.replace("/>", ' multiple="true"/>')):
        assert not migrate(define(DATA), define(new), {"file": CONNECTED}, ["file"]).clean
    assert not migrate(define(collection), define(collection.replace("list", "paired")), {}, ["file"]).clean
    assert not migrate(define(K), define(K, outputs='<collection name="kept" type="list"/>'), {}, (), ["kept"]).clean


def test_a_sparse_state_stays_sparse(define):
    moved = migrate(define(K), define(section(K) + select("m", "a")), {"k": 5}, full=False)
    assert (moved.state, moved.new) == ({"adv": {"k": 5}}, ("m",))


def test_a_parameter_that_becomes_hidden_gets_the_tools_value(define):
    old, new = define(K), define(section('<param name="k" type="hidden" value="0"/>'))
    assert migrate(old, new, {"k": "1"}).state == {"adv": {"k": "0"}}
    assert [item.value for item in migrate(old, new, {"k": "7"}).losses] == ["7"]


@pytest.mark.parametrize(("old", "is_clean"), [("list,paired", True), ("list:paired,paired", False)])
def test_an_unknown_source_holds_a_step_back_only_if_it_may_run_otherwise(define, old, is_clean):
    collection = '<param name="file" type="data_collection" collection_type="{}"/>'
    assert migrate(define(collection.format(old)), define(collection.format("paired")), {}, ["file"]).clean is is_clean


def test_a_value_moves_between_the_whole_tool_and_each_instance_of_a_repeat(define):
    repeat = '<repeat name="r" title="R"><param name="column" type="text"/>{}</repeat>'
    outside, inside = define(K + repeat.format("")), define(repeat.format(K))
    whole = {"k": "5", "r": [{"column": "a"}, {"column": "b"}]}
    each = {"r": [{"column": "a", "k": "5"}, {"column": "b", "k": "5"}]}
    for old, new, state, expected in ((outside, inside, whole, each), (inside, outside, each, whole)):
        moved = migrate(old, new, state, full=False)
        assert (moved.clean, moved.state, moved.new) == (True, expected, ())
    assert not migrate(outside, inside, whole | {"k": CONNECTED}, ["k"]).clean
    assert not migrate(inside, outside, {"r": [{"k": "5"}, {"k": "1"}]}).clean


def test_a_state_that_is_rewritten_gets_the_defaults_and_markers_that_galaxy_writes(define):
    both = '<param name="reads" type="data"/><param name="depth" type="integer" value="5"/>'
    both += '<param name="genome" type="select"><options from_data_table="genomes"/></param>'
    old, new = define(both), define(both + '<param name="trim" type="boolean"/>')
    state = {"reads": {"__class__": "RuntimeValue"}}
    migration = migrate(old, new, state, ["reads"])
    assert migration.clean
    assert migration.state == {"reads": {"__class__": "ConnectedValue"}, "depth": "5", "trim": False}
    assert migrate(old, old, state, ["reads"]).state == state
