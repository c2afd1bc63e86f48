import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gxsmith.tools.expressions import UNKNOWN, ExpressionFailed, truth_of
from gxsmith.tools.outputs import listed_outputs, output_exists, settled_output
from gxsmith.tools.state import every_parameter

INPUTS = """
<param name="mate" type="data" format="fasta" optional="true"/>
<param name="report" type="boolean" truevalue="--report" falsevalue=""/>
<param name="depth" type="integer" value="5"/>
<param name="extras" type="select" multiple="true" optional="true"><option value="log"/><option value="plot"/></param>
<conditional name="mode">
  <param name="kind" type="select"><option value="text"/><option value="table"/></param>
  <when value="table"><param name="header" type="boolean" checked="true"/></when>
</conditional>
<repeat name="rules" title="Rules"><param name="keep" type="boolean"/></repeat>
"""


def output(inner):
    return f'<data name="out" format="txt">{inner}</data>'


@pytest.mark.parametrize(
    ("expression", "state", "connected", "in_run", "in_list"),
    [
        ("report", {}, (), False, False),
        ("report is True", {"report": "true"}, (), True, True),
        ("report", {}, ["report"], None, True),
        ("report is True", {}, ["report"], None, False),
        ("report and depth == 4", {}, ["report"], False, False),
        ("depth != 5", {"depth": "5"}, (), False, False),
        ("depth == 5", {"depth": "${depth}"}, (), None, False),
        ("'log' in extras", {"extras": "plot"}, (), False, False),
        ("'log' in extras", {"extras": None}, (), True, True),  # Galaxy keeps an output whose filter fails
        ("extras and 'log' in extras", {"extras": None}, (), False, False),
        ("mode['header']", {}, (), True, True),
        ("mode['kind'] == 'table' and mode['header']", {"mode": {"kind": "table", "header": False}}, (), False, False),
        ("mode.get('header')", {}, (), False, False),
        ("any(rule['keep'] for rule in rules)", {"rules": [{"keep": False}, {}]}, (), False, False),
        ("mate is not None", {"mate": None}, (), False, False),
        ("mate.ext == 'fasta'", {}, ["mate"], None, None),
        ("report and", {}, (), True, True),
        ("open('made', 'w')", {}, (), None, None),
        ("rules.append(1)", {}, (), None, None),
    ],
)
def test_a_filter(define, expression, state, connected, in_run, in_list):
    tool = define(INPUTS, outputs=output(f"<filter>{expression}</filter>"))
    assert output_exists(tool, "out", state, connected) is in_run
    assert listed_outputs(tool, state, connected) == {"out": in_list}


def test_filters_that_the_source_did_not_tell_are_unknown(mixer):
    untold = replace(mixer, outputs=tuple(replace(each, filters=None) for each in mixer.outputs))
    assert (output_exists(mixer, "kept", {}), output_exists(untold, "kept", {})) == (True, None)


@pytest.mark.parametrize(
    ("reference", "value", "state", "connected", "expected"),
    [
        ("mode.kind", "table", {"mode": {"kind": "table"}}, (), ("tabular", False)),
        ("${mode.kind}", "table", {}, (), ("txt", False)),
        ("mode.header", "true", {}, (), ("txt", False)),
        ("report", "--report", {"report": True}, (), ("tabular", False)),
        ("report", "--report", {}, ["report"], ("txt", True)),
        ("mate.ext", "fasta", {}, ["mate"], ("txt", True)),
    ],
)
def test_a_changed_format(define, reference, value, state, connected, expected):
    when = f'<when input="{reference}" value="{value}" format="tabular"/>'
    tool = define(INPUTS, outputs=output(f"<change_format>{when}</change_format>"))
    settled = settled_output(tool, "out", state, connected)
    assert (settled.format, settled.format_varies) == expected


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "a == 1", "'x' in b", "a is None", "b['x']", "len(b) > 0", "absent"]),
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=5,
)
VALUES = st.sampled_from([None, True, False, 1, "", "x", ["x"], {"x": 0}])


def outcome(evaluate, *arguments):
    try:
        return evaluate(*arguments)
    except (ExpressionFailed, NameError, TypeError, LookupError):
        return "fails"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(EXPRESSIONS, VALUES, VALUES)
def test_an_expression_means_what_it_means_to_python(expression, a, b):
    expected = outcome(lambda: bool(eval(expression, {"a": a, "b": b})))
    assert outcome(truth_of, expression, {"a": a, "b": b}) == expected
    assert outcome(truth_of, expression, {"a": UNKNOWN, "b": b}) in (expected, None)


def test_the_last_of_two_sections_of_one_name_counts(define):
    section = '<section name="cut" title="Cut"><param name="{}" type="integer" value="0"/></section>'
    tool = define(section.format("front") + section.format("tail"))
    assert [path for path, _, _ in every_parameter(tool)] == ["cut|tail"]


def test_a_validator_that_python_refuses_costs_nothing(define):
    tool = define('<param name="query" type="text"><validator type="regex">^(?i)select</validator></param>')
    assert [parameter.name for parameter in tool.parameters] == ["query"]


def test_a_column_knows_its_input(define):
    column = '<param argument="--by-column" type="data_column" data_ref="table"/>'
    tool = define(f'<param name="table" type="data"/><section name="s" title="S">{column}</section>')
    assert tool.parameters[1].children[0].data_ref == "table"


@pytest.mark.parametrize(
    ("tag", "search", "expected"),
    [
        ("data", 'pattern="__name__"', ("txt", False)),
        ("data", 'pattern="__name_and_ext__" assign_primary_output="true"', ("txt", True)),
        ("collection", 'pattern="__name__" format="bam"', ("bam", False)),
        ("collection", 'pattern="__name_and_ext__" format="bam"', ("txt", True)),
    ],
)
def test_the_format_of_what_a_job_leaves_behind(define, tag, search, expected):
    tool = define("", outputs=f'<{tag} name="out" type="list" format="txt"><discover_datasets {search}/></{tag}>')
    assert (tool.outputs[0].format, tool.outputs[0].format_varies) == expected
