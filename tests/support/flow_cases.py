"""Small workflows, each with the findings that it should get. Galaxy fails on just those that have an error."""

from support.built_workflows import (
    BUILD_LIST,
    CROSS,
    DUPLICATE,
    EXTRACT,
    FILTER_FAILED,
    FILTER_NULL,
    FLATTEN,
    HEAD,
    MERGE,
    OMITTED,
    SORT,
    UNZIP,
    WHEN,
    ZIP,
    Builder,
)

CASES = {}
"""By name: the workflow, its findings as ``check`` or ``check:warning``, and the shape of its last output."""
FIVE_TO_TEN = [{"type": "in_range", "min": 5, "max": 10}]


def case(name, *findings, shape=None):
    builder = Builder()
    CASES[name] = builder, list(findings), shape
    return builder


def applied(builder, tool, kind, **options):
    return builder.tool(tool, {"input": builder.input(kind)}, **options)


def wrapped(tool, kind, **options):
    inner = Builder()
    applied(inner, tool, kind, **options)
    return inner


def skipped_list(builder, is_wanted=False):
    return applied(builder, DUPLICATE, "data", when=builder.input("boolean", is_wanted))


def _shapes():
    applied(case("pairs are unzipped one by one", shape="list:list"), UNZIP, "list:list:paired")
    applied(case("a dataset is taken from each list", shape="paired"), EXTRACT, "paired:list")
    applied(case("a filter keeps the type", shape="list:list:paired"), FILTER_FAILED, "list:list:paired")
    applied(case("sorting takes a pair though it asks for a list", "connection-unfit:warning"), SORT, "paired")
    applied(case("a dataset is no collection", "connection-impossible"), FLATTEN, "data")
    applied(case("a list is no pair", "connection-impossible"), UNZIP, "list")
    applied(case("a filter takes no pair", "connection-impossible"), FILTER_FAILED, "paired")
    applied(case("lists of pairs are not sorted one by one", "connection-impossible"), SORT, "list:list:paired")
    w = case("a value is no dataset", "connection-impossible")
    w.tool(DUPLICATE, {"input": w.input("integer", 2)})
    w = case("a dataset is no number", "connection-impossible")
    w.tool(DUPLICATE, dict.fromkeys(("input", "number"), w.input("data")))
    w = case("a cross product is not mapped", "connection-impossible")
    w.tool(CROSS, {"input_a": w.input("list:list"), "input_b": w.input("list")})
    w = case("a list and a pair do not match", "collections-unmatched")
    w.tool(ZIP, {"input_forward": w.input("list"), "input_reverse": w.input("paired")})
    w = case("a pair matches what may be one", shape="paired:paired")
    w.tool(ZIP, {"input_forward": w.input("paired"), "input_reverse": w.input("paired_or_unpaired")})
    w = case("a merge has the type of its first input", shape="list:paired")
    w.tool(MERGE, {"inputs_0|input": w.input("list:paired"), "inputs_1|input": w.input("list")})


def _subworkflows():
    w = case("a subworkflow is mapped over", shape="list")
    w.subworkflow(wrapped(UNZIP, "paired"), w.input("list:paired"))
    w = case("an inner step does not merge the outer elements", shape="list:list")
    w.subworkflow(wrapped(FLATTEN, "list"), w.input("list:list"))
    w = case("an inner step fails on what is handed in", "connection-impossible", "subworkflow-shape:warning")
    w.subworkflow(wrapped(UNZIP, "paired"), w.input("list"))
    w = case("an inner step copes with what is handed in", "subworkflow-shape:warning", shape="list")
    w.subworkflow(wrapped(FLATTEN, "list:paired"), w.input("list"))
    w = case("pairs are not found two levels down", "connection-impossible")
    w.subworkflow(wrapped(UNZIP, "paired"), w.input("list:list:paired"))
    inner = Builder()
    inner.tool(MERGE, dict.fromkeys(("inputs_0|input", "inputs_1|input"), inner.input("list")))
    w = case("a merge is not mapped over", "connection-impossible")
    w.subworkflow(inner, w.input("list:list"))
    w = case("an inner step lacks a value", "subworkflow-value-missing")
    w.subworkflow(wrapped(FLATTEN, "list", state={}), w.input("list"))
    w = case("an inner step lacks a null", "subworkflow-value-missing")
    w.subworkflow(wrapped(FILTER_FAILED, "list", state={}), w.input("list"))
    w = case("an inner step lacks only a selector")
    w.subworkflow(wrapped(SORT, "list", state={}), w.input("list"))
    applied(case("an outer step lacks a value"), FLATTEN, "list", state={})
    w = case("an inner output is stale", "output-stale")
    w.subworkflow(wrapped(FLATTEN, "list", ports=("output", "gone")), w.input("list"))
    inner = Builder()
    inner.tool(DUPLICATE, {"input": inner.input("data"), "number": inner.input("integer", validators=FIVE_TO_TEN)})
    w = case("an inner input refuses a value", "value-unfit")
    w.subworkflow(inner, w.input("data"), w.input("integer", 2))
    w = case("a default on a connection is no source", "subworkflow-input")
    w.subworkflow(inner, w.input("data"), **{"in": {"in1": {"default": 6}}})


def _absence():
    w = case("a test leaves out what is needed", "optional-required")
    w.tool(DUPLICATE, {"input": w.input("data", OMITTED, optional=True)})
    w = case("a test gives what is needed", "optional-required:warning")
    w.tool(DUPLICATE, {"input": w.input("data", optional=True)})
    w = case("a tool is skipped when its input is left out")
    w.tool(HEAD, {"input": w.input("data", OMITTED, optional=True)}, when=w.input("boolean", False))
    w = case("an operation is done though it is skipped", "optional-required")
    w.tool(DUPLICATE, {"input": w.input("data", OMITTED, optional=True)}, when=w.input("boolean", False))
    inner = Builder()
    inner.tool(DUPLICATE, {"input": inner.input("data"), "number": inner.input("integer", default=2)})
    w = case("an inner default does not stand in", "optional-required")
    w.subworkflow(inner, w.input("data"), w.input("integer", optional=True))
    w = case("nothing is left to pick", "pick-fails")
    w.pick("first_non_null", w.tool(SORT, {"input": skipped_list(w)}))
    w = case("nothing is left to pick in another run", "pick-fails:warning")
    w.pick("first_non_null", skipped_list(w, is_wanted=True))
    w = case("a second source stands in", shape="list")
    w.pick("first_non_null", skipped_list(w), w.input("list"))
    w = case("nulls are filtered out", shape="list")
    w.tool(FILTER_NULL, {"input": skipped_list(w)})
    w = case("two sources are one too many", "pick-fails")
    w.pick("the_only_non_null", w.input("data"), w.input("data"))
    w = case("a pick is not mapped over pairs in a list", "pick-fails")
    w.pick("first_non_null", w.input("list:paired"))


def _conditions():
    for expression in ("inputs.when", "$(inputs.when", "$(inputs.when)!", "${inputs.when;}", "$(when)", '$("true")'):
        w = case(f"when is {expression}", "when-malformed")
        applied(w, DUPLICATE, "data", when=(w.input("boolean", True), expression))
    for expression in (" $(inputs.when) ", "${inputs.when}", "${ return inputs['when']; }", "$(inputs.when == ')')"):
        w = case(f"when is {expression}")
        applied(w, DUPLICATE, "data", when=(w.input("boolean", True), expression))
    w = case("when reads a text", "when-not-boolean")
    applied(w, DUPLICATE, "data", when=w.input("text", "true"))
    w = case("when reads datasets", "when-not-boolean")
    applied(w, DUPLICATE, "data", when=applied(w, DUPLICATE, "data"))
    w = case("when reads an input that is left out", "when-not-boolean")
    applied(w, DUPLICATE, "data", when=w.input("boolean", optional=True))
    w = case("when negates an input that is left out")
    applied(w, DUPLICATE, "data", when=(w.input("boolean", optional=True), "$(!inputs.when)"))
    w = case("when has only a default", "when-malformed")
    applied(w, DUPLICATE, "data", when=(None, WHEN), **{"in": {"when": {"default": True}}})


def _values():
    for given, finding in ((None, "default-out-of-range"), (6, "default-out-of-range:warning")):
        w = case(f"a default is out of range, and the test gives {given}", finding)
        number = w.input("integer", given, default=3, validators=FIVE_TO_TEN)
        w.tool(DUPLICATE, {"input": w.input("data"), "number": number})
    for settings, findings in (({}, ["optional-range"]), ({"default": 6}, [])):
        inner = wrapped(DUPLICATE, "data")
        inner.input("integer", validators=FIVE_TO_TEN, **settings)
        w = case(f"an inner input with a range and {settings} gets nothing", *findings)
        w.subworkflow(inner, w.input("data"), w.input("integer", optional=True))
    w = case("a connection leads to no item of a repeat", "repeat-missing:warning", shape="list")
    w.tool(BUILD_LIST, {"datasets_0|input": w.input("list")}, state={})
    w = case("a second source is passed over", "source-ignored:warning", shape="list")
    w.tool(DUPLICATE, {"input": [w.input("data"), w.input("list")]})


for _add_cases in (_shapes, _subworkflows, _absence, _conditions, _values):
    _add_cases()
