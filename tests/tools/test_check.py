import pytest
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.tools.build import new_state, set_value
from gxsmith.tools.check import check_setting, check_state, port_names
from gxsmith.tools.migrate import migrate
from gxsmith.tools.state import every_parameter, find_parameter

CONNECTED = {"__class__": "ConnectedValue"}


@pytest.mark.parametrize(
    "state",
    [
        {},
        {"depth": "7", "ratio": "1e-3", "trim": "false", "fields": "a,c", "__page__": None, "chromInfo": "x"},
        {"depth": 7, "ratio": 2, "trim": False, "fields": ["b"], "reads|__identifier__": "x"},
        {"depth": {"__class__": "RuntimeValue"}, "fields": None},
        {"depth": "${depth}", "answer": True},
        {"answer": 1},
        {"ref": {"source": "index", "__current_case__": 0, "build": "anything"}},
        {"ref": {"source": "own", "genome": {"$link": "step/out"}}},
        {"adv": {"log": {"wanted": "true", "title": ""}}},
    ],
)
def test_every_spelling_of_a_sound_state_passes(mixer, state):
    assert check_state(mixer, state, ["reads", "when", "extras_0|file"]) == []


@pytest.mark.parametrize(
    ("state", "kind", "path", "words"),
    [
        ({"dept": 1}, "unknown-parameter", "dept", 'did you mean "depth"'),
        ({"ref": {"k": 1}}, "unknown-parameter", "ref|k", 'when "ref|source" is "own"'),
        ({"depth": "0"}, "illegal-value", "depth", "least is 1"),
        ({"depth": 51}, "illegal-value", "depth", "most is 50"),
        ({"depth": "1.5"}, "illegal-value", "depth", "whole number"),
        ({"depth": True}, "illegal-value", "depth", "whole number"),
        ({"depth": ""}, "missing", "depth", "needs a value"),
        ({"depth": CONNECTED}, "missing", "depth", "nothing is connected"),
        ({"ratio": "nan"}, "illegal-value", "ratio", "a number"),
        ({"trim": "maybe"}, "illegal-value", "trim", "true or false"),
        ({"fields": ["a", "z"]}, "illegal-value", "fields", "options"),
        ({"answer": ["yes", "no"]}, "illegal-value", "answer", "one value"),
        ({"ref": {"source": "owm", "k": 1}}, "illegal-value", "ref|source", 'did you mean "own"'),
        ({"ref": {"source": "own"}}, "missing", "ref|genome", "nothing is connected"),
        ({"ref": "own"}, "illegal-value", "ref", "a mapping"),
        ({"extras": {}}, "illegal-value", "extras", "a list"),
        ({"extras": [{"file": {"__class__": "RuntimeValue"}}] * 3}, "illegal-value", "extras", "most is 2"),
    ],
)
def test_each_fault_is_reported_once(mixer, state, kind, path, words):
    [problem] = check_state(mixer, state, ["reads"])
    assert (problem.kind, problem.path) == (kind, path)
    assert words in f"{problem.message} {problem.hint}"
    assert problem.route == tuple(path.split("|"))


def test_ports(mixer):
    [problem] = check_state(mixer, {}, ["reads", "ref|genome"])
    assert (problem.kind, problem.path) == ("unknown-port", "ref|genome")
    assert "reads" in problem.choices
    assert port_names(mixer, {"ref": {"source": "own"}}) == ["reads", "ref|genome", "extras_0|file"]
    assert port_names(mixer, {"extras": [{}, {}]}) == ["reads", "extras_0|file", "extras_1|file"]


def test_looking_up_and_checking_one_setting(mixer):
    slot = find_parameter(mixer, {"ref": {"source": "own"}}, "ref|k")
    assert (slot.route, slot.value) == (("ref", "k"), 3)
    assert find_parameter(mixer, {}, "ref|k") is None
    assert find_parameter(mixer, {}, "extras_1|file").route == ("extras", 1, "file")
    assert check_setting(mixer, {}, "depth", 9) is None
    assert check_setting(mixer, {}, "ref|source", "x").choices == ("none", "own", "index")
    assert check_setting(mixer, {}, "reads", "file.txt").kind == "illegal-value"
    assert "depth" in check_setting(mixer, {}, "width", 1).choices
    assert ("adv|log|title", {"adv|log|wanted": True}) in [(path, needs) for path, _, needs in every_parameter(mixer)]


def test_a_new_state_is_whole_and_spelt_as_galaxy_spells_it(mixer):
    values = {"depth": 9, "answer": False, "adv": {"log|title": "Run"}, "fields": "b,c"}
    assert new_state(mixer, values, ["reads", "ref|genome", "ratio", "extras_1|file"]) == {
        "adv": {"log": {"wanted": True, "__current_case__": 0, "title": "Run"}},
        "answer": "no",
        "depth": "9",
        "extras": [{"__index__": 0, "file": {"__class__": "RuntimeValue"}}, {"__index__": 1, "file": CONNECTED}],
        "fields": ["b", "c"],
        "ratio": CONNECTED,
        "reads": CONNECTED,
        "ref": {"source": "own", "__current_case__": 0, "genome": CONNECTED, "k": "3"},
        "trim": True,
        "__page__": None,
        "__rerun_remap_job_id__": None,
    }


def test_a_value_that_two_cases_have_chooses_neither_and_is_not_lost(mixer):
    state = new_state(mixer, {"ref": {"k": 4}}, ["reads"])
    assert state["ref"] == {"source": "none", "__current_case__": 2}
    assert [problem.path for problem in check_state(mixer, state, ["reads"])] == ["ref|k"]


def test_changing_a_selector_swaps_the_case_and_says_what_it_dropped(mixer):
    state = new_state(mixer, {"ref": {"source": "index", "build": "hg38", "k": 7}})
    changed, dropped = set_value(mixer, state, "ref|source", "own", ["ref|genome"])
    assert changed == state | {"ref": {"source": "own", "__current_case__": 0, "k": "7", "genome": CONNECTED}}
    assert dropped == {"ref|build": "hg38"}
    assert set_value(mixer, {}, "adv|log|wanted", True, full=False) == ({"adv": {"log": {"wanted": True}}}, {})


def test_setting_a_value_in_a_new_instance_fills_the_instance(define):
    tool = define(
        '<repeat name="r" title="R"><param name="a" type="integer" value="1"/><param name="b" type="boolean"/></repeat>'
    )
    assert set_value(tool, {"r": []}, "r_0|a", 2)[0] == {"r": [{"__index__": 0, "a": "2", "b": False}]}


NAMES = st.sampled_from(
    ["reads", "depth", "trim", "fields", "ref", "source", "k", "extras", "file", "adv", "log", "wanted", "__class__", 1]
)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.sampled_from(["own", "", "5", "RuntimeValue"])
)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner), max_leaves=12)


@given(st.dictionaries(NAMES, VALUES), st.sets(st.sampled_from(["reads", "extras_1|file", "ref|k", "x_99999999|y"])))
def test_any_state_can_be_checked_and_moving_it_to_the_same_version_changes_nothing(mixer, state, connections):
    assert all(problem.path in problem.message for problem in check_state(mixer, state, connections))
    same = migrate(mixer, mixer, state, connections)
    assert (same.state, same.clean, same.new, same.gone) == (state, True, (), ())
    assert migrate(None, mixer, state, connections).default_changed == ()
    assert new_state(mixer, state, connections).keys() >= {"reads", "ref"}


def test_a_name_that_starts_like_galaxys_own_keys_is_checked_too(define):
    tool = define('<param name="__q2galaxy__GUI__select__" type="text"/>')
    state = {"__q2galaxy__GUI__selct__": "x", "__page__": 0, "__input_ext": "txt", "__job_resource__select": "no"}
    assert [problem.path for problem in check_state(tool, state)] == ["__q2galaxy__GUI__selct__"]
