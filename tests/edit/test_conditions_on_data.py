"""A condition may read the data that a bypass passes on, or that a removed step made."""

import pytest

from support.editing import as_native, edit, made, step, wiring

both_formats = pytest.mark.parametrize("form", [str, as_native], ids=["gxformat2", "ga"])
REMOVE = "kind: remove-step, step: A"


def workflow(first="in: {input1: Table}", second="in: {input1: A/out_file1}"):
    return f"""class: GalaxyWorkflow
inputs: {{Table: data, Extra: {{type: data, optional: true}}, Run: boolean}}
steps:
  A: {{tool_id: cat1, tool_version: 1.0.0, {first}}}
  B: {{tool_id: cat1, tool_version: 1.0.0, {second}}}
"""


def bypass(when, source=True):
    return {"kind": "set-when", "step": "A", "when": when, "bypass": source}


@both_formats
def test_data_that_the_condition_reads_is_passed_on(form):
    written = made(form(workflow()), bypass("$(inputs.input1.ext == 'bed')")).written
    assert wiring(written, "A or its bypass") == {"input_0": ["A/out_file1"], "input_1": ["Table/output"]}


@both_formats
@pytest.mark.parametrize("read", ["input1", "queries[0].input2", "queries"])
def test_being_read_does_not_settle_which_of_two_sources_is_passed_on(form, read):
    text = form(workflow("in: {input1: Table, queries_0|input2: Extra}, state: {queries: [{}]}"))
    [blocked] = edit(text, bypass(f"$(inputs.{read}.ext == 'bed')")).blocked
    assert "2 sources of data" in blocked.reason


@both_formats
@pytest.mark.parametrize("source", [True, "Extra"])
def test_an_input_whose_absence_skips_the_step_cannot_stand_in(form, source):
    text = form(workflow("in: {input1: Extra}"))
    [blocked] = edit(text, bypass("$(inputs.input1 !== null)", source)).blocked
    assert 'only when input "Extra" is absent' in blocked.reason
    written = made(text, bypass("$(inputs.input1 !== null)", "Table")).written
    assert wiring(written, "A or its bypass")["input_1"] == ["Table/output"]


@both_formats
def test_data_does_not_stand_in_for_a_later_condition(form):
    text = form(workflow(second="in: {input1: Table, when: A/out_file1}, when: $(inputs.when)"))
    [blocked] = edit(text, "kind: set-when, step: A, source: Run, bypass: true").blocked
    assert "needs true or false" in blocked.reason


@both_formats
def test_a_later_condition_that_gets_another_source_is_named(form):
    text = form(workflow(second="in: {input1: A/out_file1}, when: $(inputs.input1 !== null)"))
    for edits in (
        ["kind: set-when, step: A, source: Run, bypass: true"],
        ["kind: rewire, step: B, port: input1, source: Table", REMOVE],
    ):
        assert any('the condition of step "B" reads "input1"' in note for note in made(text, *edits).outcomes[0].notes)


@both_formats
def test_a_step_stays_while_a_later_condition_reads_it(form):
    text = form(workflow(second="in: {input1: Table, probe: A/out_file1}, when: $(inputs.probe !== null)"))
    assert '"probe"' in edit(text, REMOVE).blocked[0].reason
    disconnect = "kind: rewire, step: B, port: probe, source: null"
    assert '"when" reads the input "probe"' in edit(text, disconnect, REMOVE).blocked[0].reason
    written = made(text, disconnect, REMOVE, "kind: set-when, step: B, when: null").written
    assert (step(written, "B").when, wiring(written, "B")) == (None, {"input1": ["Table/output"]})


@both_formats
@pytest.mark.parametrize("name", ["input1", "queries_0|input2"])
def test_clearing_a_condition_keeps_the_data_that_it_read(form, name):
    links = "in: {input1: Table, queries_0|input2: Extra}, state: {queries: [{input2: {__class__: ConnectedValue}}]}"
    links = links if "|" in name else "in: {input1: Table}"
    text = form(workflow(f"{links}, when: '$(inputs[\"{name}\"] !== null)'"))
    assert name in wiring(made(text, "kind: set-when, step: A, when: null").written, "A")
