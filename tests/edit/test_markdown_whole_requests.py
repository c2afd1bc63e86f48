"""A Markdown entry is never made in part, or with a piece of its value."""

import pytest

from support.markdown_entries import applied, entry, read

SIZE = "step `Plot`, keys `width` and `height`"
WIDTH = entry("change-parameter", "step `Plot`, key `width`", "Set it to 900.")
WIDTH_900 = {"step": "Plot", "parameter": "width", "value": 900}


def is_question(outcomes):
    return len(outcomes) == 1 and isinstance(outcomes[0], str)


@pytest.mark.parametrize(
    ("intent", "values"),
    [
        ("Set them to 900 and 700 respectively.", [900, 700]),
        ("Set them to `900` and `700`, in that order.", [900, 700]),
        ("Set the height to 700 and the width to 900.", [900, 700]),
        ("Set both to 900.", [900, 900]),
    ],
)
def test_each_key_gets_its_own_value(intent, values):
    assert [edit["value"] for edit in read(entry("change-parameter", SIZE, intent))] == values


@pytest.mark.parametrize(
    "intent", ["Set them to 900 and 700.", "Set them to 900, 700.", "Set them to 900, 700 and 500 respectively."]
)
def test_values_that_cannot_be_paired_with_keys_are_a_question(intent):
    assert is_question(read(entry("change-parameter", SIZE, intent)))


@pytest.mark.parametrize("amount", ["2 million", "2 kb", "10 Mb"])
def test_a_small_present_value_does_not_scale_an_amount_down(amount):
    assert is_question(read(entry("change-parameter", "step `Trim reads`, key `min_length`", f"Set it to {amount}.")))


@pytest.mark.parametrize("text", ['"The "reference" genome, e.g. of a bird."', "“The “reference” genome of a bird.”"])
def test_a_description_may_hold_a_quotation(text):
    [edit] = read(entry("annotate", "input `Reference`", f"Set the description to {text}"))
    assert edit["to"] == text[1:-1]


def test_a_text_that_a_backtick_cuts_short_is_a_question():
    assert is_question(read(entry("annotate", "input `Reference`", "Set the description to `The raw `fasta` file`.")))


@pytest.mark.parametrize("words", ["that users may leave empty", "that can be omitted", "that is not required"])
def test_an_input_that_may_be_left_out_is_optional(words):
    [edit] = read(entry("add-input", "new `Blacklist`", f"Add a BED dataset {words}."))
    assert edit["optional"] is True


@pytest.mark.parametrize("words", [", wired to", " and connect it to"])
def test_a_new_input_is_connected_where_the_entry_says(words):
    _, rewire = read(entry("add-input", "new", f"Add an integer input `Width`{words} `width` of `Plot`."))
    assert rewire == {"step": "Plot", "port": "width", "source": {"input": "Width"}}
    assert is_question(read(entry("add-input", "new", f"Add an integer input `Width`{words} `Plot`.")))


def test_an_entry_in_a_comment_is_not_made():
    hidden = entry("change-parameter", "step `Plot`, key `height`", "Set it to 700.", number=2)
    assert read(f"{WIDTH}<!--\n{hidden}-->\n") == [WIDTH_900]


@pytest.mark.parametrize("request_", ["Drop the spare input.", "Please make the reads input optional."])
def test_a_request_after_the_entries_that_names_nothing_is_a_question(request_):
    made, asked = read(f"{WIDTH}## Further\n\n{request_}\n")
    assert made == WIDTH_900 and "outside every entry" in asked


def test_a_remark_on_the_tests_is_no_request():
    assert read(f"{WIDTH}## Further\n\nUpdate the tests of each output.\n") == [WIDTH_900]


def test_a_slash_may_lead_from_a_step_to_its_port():
    [edit] = read(entry("rewire", "step `Plot`, input `input`", "New source: `Map` / `stats`"))
    assert edit["source"] == {"step": "Map", "port": "stats"}


def test_a_new_steps_port_may_come_before_that_of_its_source():
    intent = "Add a step labelled `Flags` that runs `flagstat`, with its `reads` taken from the `bam` output of `Map`."
    [edit] = read(entry("add-step", "new", intent))
    assert edit["in"] == {"reads": {"step": "Map", "port": "bam"}}


@pytest.mark.parametrize(
    ("text", "wanted"), [("'Genes whose 3' ends grow'", "Genes whose 3' ends grow"), ("'The users' own genome'", None)]
)
def test_an_apostrophe_does_not_end_a_description(text, wanted):
    [edit] = read(entry("annotate", "input `Reference`", f"Set the description to {text}."))
    assert edit["to"] == wanted if wanted else isinstance(edit, str)


@pytest.mark.parametrize(
    "words",
    [
        " to keep the first 5 lines",
        ", counting only lines",
        " without a header",
        " so that only exons remain",
        " to preview the top five rows",
        ". Sort the rows by name",
        " to get the rows where the count is positive",
    ],
)
def test_a_new_step_does_not_get_the_defaults_where_its_purpose_needs_settings(words):
    [question] = read(entry("add-step", "new `Peek`", f"Run `peek` on `Map/stats`{words}."))
    assert "which parameters" in question


@pytest.mark.parametrize(
    "words",
    [
        " so that users can judge the mapping",
        ", because only 3 of their runs were ever checked",
        " to discard duplicates. Default settings are fine",
    ],
)
def test_a_purpose_that_needs_no_settings_raises_no_question(words):
    [edit] = read(entry("add-step", "new `Source`", f"Run `peek` on `Map/stats`{words}."))
    assert (edit["label"], edit["tool"]) == ("Source", "peek")


def test_the_line_below_a_bold_heading_is_the_intent():
    markdown = "**1. [change-parameter] Plot**\nUse `900` instead of `800` for `width`.\nDone when: it is wider.\n"
    assert read(markdown) == [WIDTH_900]


def test_the_words_between_stray_backticks_are_no_label():
    assert is_question(read(entry("add-input", "new `` input `Cutoff`", "An optional integer, default `3`.")))


UNLABELLED = """class: GalaxyWorkflow
inputs: {Table: data}
steps:
  _unlabeled_step_1: {tool_id: sorter, tool_version: "1", in: {input: Table}, tool_state: {column: 1}}
  _unlabeled_step_2: {tool_id: ranker, tool_version: "1", in: {input: Table}, tool_state: {column: 1}}
"""


def test_each_step_that_is_given_by_its_tool_and_number_is_changed():
    markdown = entry("change-parameter", "`sorter` (step 1) and `ranker` (step 2)", "Set `column` to 3.")
    assert applied(markdown, UNLABELLED).text.count("column: 3") == 2


def test_a_second_step_in_an_aside_is_not_passed_over():
    anchor = "the first pass (step 1) and the second (step 2)"
    assert applied(entry("change-parameter", anchor, "Set `column` to 3."), UNLABELLED).blocked


def test_labels_may_be_given_in_the_order_of_the_parts():
    edits = read(
        entry("relabel", "outputs `Counts` and `QC report`", "Call them `Totals` and `Quality`, respectively.")
    )
    assert edits == [{"output": "Counts", "to": "Totals"}, {"output": "QC report", "to": "Quality"}]


def test_a_source_may_be_given_by_the_entry_that_adds_it():
    added = entry("add-input", "new `Width`", "An integer, default 80.")
    _, edit = read(added + entry("rewire", "`Plot`, key `width`", "Use the input from entry 1.", number=2))
    assert edit == {"step": "Plot", "port": "width", "source": {"input": "Width"}}


def test_a_count_of_what_remains_does_not_keep_an_output():
    assert read(entry("remove-output", "output `Counts`", "Unused.", "2 outputs remain.")) == [{"output": "Counts"}]


@pytest.mark.parametrize(
    ("anchor", "intent"), [("new", "Expose `log` of `Check` as `Log`."), ("`Check` > `log`", "Expose it as `Log`.")]
)
def test_a_port_of_a_new_step_is_taken_as_written(anchor, intent):
    added = entry("add-step", "new `Check`", "Run `qc` on `Map/bam`.")
    assert read(added + entry("add-output", anchor, intent, number=2))[1]["port"] == "log"
