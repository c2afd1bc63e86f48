"""Markdown entries, read against a workflow. Each is made whole and rightly, or asked about."""

import pytest

from support.markdown_entries import entry, read

LENGTH = "step `Trim reads`, key `filter.min_length`"
LENGTH_30 = {"step": "Trim reads", "parameter": "filter|min_length", "value": 30}
PLOT_INPUT = "step `Plot`, input `input`"


def change(step, parameter, value):
    return {"step": step, "parameter": parameter, "value": value}


@pytest.mark.parametrize(
    ("anchor", "intent", "acceptance"),
    [
        (LENGTH, "Raise it from 15 to 30.", "Shorter reads are gone."),
        (LENGTH, '"Anything under 30 bases maps everywhere."', "`min_length` reads `30`."),
        (LENGTH, "`30` is right for this kit; the key is set to `15`.", "Done."),
        (LENGTH, "15 -> 30", "Done."),
        (LENGTH, "Make it 30 bp, not 15.", "Done."),
        (LENGTH, "Double it.", "Done."),
        (LENGTH, "Set it to 30. The user first said 20, then settled on 30.", "The key reads 30."),
        (LENGTH, "Increase it by 15.", "Done."),
        (LENGTH, "The minimum should be thirty.", "The key reads 30."),
        (LENGTH, "The user tried 25 last year and now wants 30.", "The key reads 30."),
        (LENGTH, "The user first suggested 20 but settled on 30.", "The key reads 30."),
        (LENGTH, "Set to 30. Leave `quality` at 20.", "`min_length: 30`, and `quality` is still 20."),
        (LENGTH, "Bump the cutoff to **30** (the 2x150 run has plenty to spare).", "Done."),
        (LENGTH, "Set to 30 so that `Map` has fewer multi-mappers to report.", "Done."),
        (LENGTH, 'Set to 30. "If they are shorter, they are useless to us."', "Reads 30."),
        (LENGTH, "They want a 30 bp minimum.", "The parameter reads 30."),
        (LENGTH, "Drop reads shorter than 30 bases.", "`min_length` is 30."),
        ("Trim reads > filter > min_length", "Use 30.", "Done."),
        ("`Trim reads` (fastp 0.23.4+galaxy0), `tool_state.filter.min_length`", "Use 30.", "Done."),
        ("`Trim reads::filter|min_length`", "Use 30.", "Done."),
        ("`min_length` on the \u201cTrim reads\u201d step", "Use 30.", "Done."),
        ("the fastp step, `min_length`", "Use 30.", "Done."),
        ("'Trim reads'", "Set `min_length` to 30.", "Done."),
        ("`filter|min_length`", "Set it to 30.", "Done."),
    ],
)
def test_the_new_value_is_found_however_it_is_worded(anchor, intent, acceptance):
    assert read(entry("change-parameter", anchor, intent, acceptance)) == [LENGTH_30]


@pytest.mark.parametrize(
    ("intent", "acceptance"),
    [
        ("Make it stricter.", "Done."),
        ("Set it to 30. The user first said 30, then settled on 20.", "The key reads 30."),
        ("Set it to 30. The user first said 20, then settled on 30, but is not convinced.", "The key reads 30."),
        ("Set it to 30 or 40.", "It reads 30."),
        ("Set it to 30-40.", "Done."),
        ("Set it to around 30.", "Done."),
        ("Set it to 30.", "The key reads 40."),
        ("Set it to 30.", "The key still reads 15."),
        ("Set it to 30.", "n/a"),
        ("Set it to 30.", "The key reads 30, and `quality` reads 25."),
        ("Raise it from 20 to 30.", "The key reads 30."),
        ("Lower it to 30.", "The key reads 30."),
        ("Do not set it to 30.", "Done."),
        ("Set it to 30 if the reads are long.", "The key reads 30."),
        ("If the core agrees, 30.", "The key reads 30."),
        ("Set it to 30?", "The key reads 30."),
        ("Set it to 30. The user later said that 15 is fine.", "The key reads 30."),
        ('Set it to 30. "Actually, no."', "The key reads 30."),
        ("Set it to 30. Her supervisor must first approve.", "The key reads 30."),
        ("Set it to 30. After seeing the loss, she preferred the old value.", "The key reads 30."),
        ("Set it to 30. This was rejected in review.", "The key reads 30."),
        ("Set it to 30. The user is not asking for this yet.", "The key reads 30."),
        ("Set it to 30. This needs the core's blessing first.", "The key reads 30."),
        ("Set it to 30. Then again, 25 is safer.", "The key reads 30."),
        ("Set it to 30. So it stays at 15.", "The key reads 30."),
        ("The user suggested 30 but settled on nothing.", "The key reads 30."),
        ("The user floated 30 but did not commit.", "The key reads 30."),
        ("Set it to 30 (withdrawn).", "The key reads 30."),
        ("Set it to 30. The same goes for `Map`.", "The key reads 30."),
        ("Set it to 30, and turn on deduplication.", "The key reads 30."),
        ("Set it to 30 and the quality to 25.", "The key reads 30."),
        ("Set it to 30 and rename the step.", "The key reads 30."),
        ("Set it to 30 and remove `Plot`.", "The key reads 30."),
        ("Set it to 30. `Plot` can go.", "The key reads 30."),
        ("Set it to the value of `quality`.", "Done."),
        ("Set it to 2 codons.", "Six bases."),
    ],
)
def test_an_entry_that_is_open_contradicted_or_asks_for_more_is_a_question(intent, acceptance):
    [question] = read(entry("change-parameter", LENGTH, intent, acceptance))
    assert "?" in question


@pytest.mark.parametrize(
    ("anchor", "intent", "edits"),
    [
        ("`Map`, `identity`", "Lower it to 85%.", [change("Map", "identity", 0.85)]),
        ("`Map`, `genome_size`", "Set it to 5.5 Mb.", [change("Map", "genome_size", 5500000)]),
        ("`Map`, `max_insert`", "Set it to 1,200.", [change("Map", "max_insert", 1200)]),
        ("`Map`, `seed`", "Fix the seed at 42.", [change("Map", "seed", 42)]),
        ("`Map`, `flags`", "Also require `proper`.", [change("Map", "flags", ["paired", "proper"])]),
        ("`Trim reads`, `dedup`", "Turn deduplication on.", [change("Trim reads", "dedup", True)]),
        (
            "`Trim reads`, `disable_adapters`",
            "Turn adapter trimming off.",
            [change("Trim reads", "filter|disable_adapters", True)],
        ),
        ("`Trim reads`, `mode`", "Go from fast to exact.", [change("Trim reads", "mode", "exact")]),
        (
            "`Report`, `title`",
            'Set it to "Do not use: raw counts".',
            [change("Report", "title", "Do not use: raw counts")],
        ),
        ("`Inner > Sort rows`, `order`", "Use `ASC`.", [change(["Inner", "Sort rows"], "order", "ASC")]),
        ("`Sort rows` inside `Inner`, `order`", "Use `ASC`.", [change(["Inner", "Sort rows"], "order", "ASC")]),
        (
            "`Plot`",
            "Set `width` to 900 and `height` to 800.",
            [change("Plot", "width", 900), change("Plot", "height", 800)],
        ),
        (
            "`Trim reads` and `Count (per gene)`, key `quality`",
            "Raise to 30.",
            [change("Trim reads", "filter|quality", 30), change("Count (per gene)", "quality", 30)],
        ),
        ("input Minimum depth", "Default 5 instead of 10.", [{"input": "Minimum depth", "value": 5}]),
        ("input `Minimum depth`", "Remove the default.", [{"input": "Minimum depth", "unset": True}]),
    ],
)
def test_the_present_value_gives_the_type_and_the_scale(anchor, intent, edits):
    assert read(entry("change-parameter", anchor, intent)) == edits


def source(step, port):
    return {"step": step, "port": port}


def new_step(tool, **more):
    return {"label": "Check", "tool": tool, "in": {"TODO_input": source("Map", "bam")}} | more


@pytest.mark.parametrize(
    ("kind", "anchor", "intent", "fields"),
    [
        ("relabel", "output Counts", "Rename to Gene counts (raw)", {"output": "Counts", "to": "Gene counts (raw)"}),
        ("relabel", "`Map`", "`Align` is the name they would like.", {"step": "Map", "to": "Align"}),
        ("relabel", "`Map`", "Fix the wording, giving `Align`.", {"step": "Map", "to": "Align"}),
        (
            "add-input",
            "new",
            '"Maximum depth", an integer with a default of 10.',
            {"label": "Maximum depth", "type": "integer", "default": 10},
        ),
        ("relabel", "`Map`", '"Nobody knows what that is." Call it `Align`.', {"step": "Map", "to": "Align"}),
        (
            "relabel",
            "step `Plot`, output `Coverage plot`",
            "Call it `Depth`.",
            {"output": "Coverage plot", "to": "Depth"},
        ),
        (
            "annotate",
            "input `Raw reads`",
            'Append "Gzipped is fine."',
            {"input": "Raw reads", "to": "The reads. Gzipped is fine."},
        ),
        (
            "annotate",
            "`Map`",
            'Add the note "Do not remove this step."',
            {"step": "Map", "to": "Do not remove this step."},
        ),
        (
            "annotate",
            "`Map`",
            'Users keep asking why: "Aligns end to end."',
            {"step": "Map", "to": "Aligns end to end."},
        ),
        ("annotate", "the workflow", 'New description: "Maps and counts."', {"to": "Maps and counts."}),
        ("remove-step", "`Plot`", "Nobody opens it. `Coverage plot` goes with it.", {"step": "Plot"}),
        ("remove-step", "`Plot`", "Delete the step and its output `Coverage plot`.", {"step": "Plot"}),
        (
            "remove-step",
            "`Plot` and its output `Coverage plot`",
            '"I never look at it, but it takes ages."',
            {"step": "Plot"},
        ),
        ("remove-input", "`Spare file`", "Nothing reads it.", {"input": "Spare file"}),
        ("remove-output", "`QC report`", "Stop offering it, but keep the step `Report`.", {"output": "QC report"}),
        ("expose-output", "`Map/bam`", "Expose as `Alignments`.", source("Map", "bam") | {"label": "Alignments"}),
        (
            "add-output",
            "new",
            'Offer the `bam` output of `Map` as "Alignments".',
            source("Map", "bam") | {"label": "Alignments"},
        ),
        ("add-output", "new output `Alignments`", "Source: `Map/bam`.", source("Map", "bam") | {"label": "Alignments"}),
        (
            "rewire",
            PLOT_INPUT,
            "Read `Trim reads/trimmed` rather than `Map/bam`.",
            source("Plot", "input") | {"source": source("Trim reads", "trimmed")},
        ),
        (
            "rewire",
            "`Map`",
            "Use `Raw reads` instead of `Trim reads/trimmed`.",
            source("Map", "reads") | {"source": {"input": "Raw reads"}},
        ),
        (
            "rewire",
            PLOT_INPUT,
            "Disconnect it from `Map/bam` and connect it to `Raw reads`.",
            source("Plot", "input") | {"source": {"input": "Raw reads"}},
        ),
        (
            "rewire",
            PLOT_INPUT,
            "Take the `stats` output of `Map`.",
            source("Plot", "input") | {"source": source("Map", "stats")},
        ),
        (
            "rewire",
            "`Report`, `logs`",
            "Disconnect `Map/stats`.",
            source("Report", "logs") | {"source": [source("Trim reads", "log")]},
        ),
        (
            "rewire",
            "output `QC report`",
            "Point it at `Trim reads/html`.",
            {"output": "QC report", "source": source("Trim reads", "html")},
        ),
        (
            "add-input",
            "new",
            "Add an optional BED dataset `Mask`.",
            {"label": "Mask", "type": "data", "optional": True, "format": "bed"},
        ),
        (
            "add-input",
            "new",
            'Add an integer parameter "Threads", default 4.',
            {"label": "Threads", "type": "integer", "default": 4},
        ),
        (
            "add-input",
            "new `Pairs`",
            "type `collection`, `list:paired`",
            {"label": "Pairs", "type": "collection", "collection_type": "list:paired"},
        ),
        ("add-step", "new `Check`", "Run Qualimap on `Map/bam`.", new_step("Qualimap")),
        (
            "add-step",
            "new",
            "Add `Check`, which runs Qualimap 2.2.1 on `Map/bam`.",
            new_step("Qualimap", version="2.2.1"),
        ),
        ("add-step", "new `Check`", "Run tool `qc` on `Map/bam` with `n` set to `5`.", new_step("qc", state={"n": 5})),
        ("add-step", "new `Check`, after `Map`", "Run `qc` on its `bam` output.", new_step("qc")),
        ("replace-tool", "`Map`", "Replace Bowtie2 with BWA-MEM2.", {"step": "Map", "tool": "BWA-MEM2"}),
        (
            "replace-tool",
            "`Map`",
            "Swap it for minimap2, keeping the connections.",
            {"step": "Map", "tool": "minimap2"},
        ),
        (
            "replace-tool",
            "`Map`",
            "Upgrade from 2.5.0+galaxy0 to 2.5.4+galaxy0. The tool is the same.",
            {"step": "Map", "version": "2.5.4+galaxy0"},
        ),
        ("replace-tool", "`Map`", "Move to the latest release.", {"step": "Map"}),
    ],
)
def test_each_kind(kind, anchor, intent, fields):
    assert read(entry(kind, anchor, intent)) == [fields]


@pytest.mark.parametrize(
    ("kind", "anchor", "intent"),
    [
        ("relabel", "`Map`", "Give it a clearer name."),
        ("relabel", "`Map`", "Call it `Align` or `Bowtie2`."),
        ("relabel", "`Map`", "Something like `Align`."),
        ("annotate", "`Map`", 'Explain that it runs in "end to end" mode.'),
        ("annotate", "input `Raw reads`", 'Add "Gzipped is fine."'),
        ("remove-step", "`Plot`", "Do not remove this step yet."),
        ("remove-step", "`Plot`", "It can go if nobody objects."),
        ("remove-step", "`Plot`", "The user thought about removing it, but the students need it."),
        ("remove-step", "`Plot`", "Only hide its output; the step stays."),
        ("remove-step", "`Plot`", "Remove it and `Report`."),
        ("remove-step", "step `Plot`, output `Coverage plot`", "Too much clutter."),
        ("expose-output", "`Trim reads`", "Expose its result as `Result`."),
        ("expose-output", "`Map/bam`", "Expose it."),
        ("expose-output", "`Map/bam`", "Expose as `Alignments` and tag the dataset."),
        ("rewire", "`Map`", "Feed it `Spare file`."),
        ("rewire", PLOT_INPUT, "Use `Raw reads` instead of `Trim reads/trimmed`."),
        ("rewire", "`Report`, `logs`", "Use `Trim reads/html`."),
        ("add-input", "new", "Add an input `Mask`."),
        ("add-input", "new", "Add an integer input `Threads` with a sensible default."),
        ("add-step", "new `Check`", "Run Qualimap."),
        ("add-step", "new `Check`", "Run Qualimap or Picard on `Map/bam`."),
        ("add-step", "new `Check`", "Run Qualimap on `Map/bam` and feed `Plot` from it."),
        ("add-step", "new `Check`", "Insert Qualimap between `Map/bam` and `Plot`, so that `Plot` reads its result."),
        ("replace-tool", "`Map`", "Use something faster."),
        ("replace-tool", "`Map`", "Replace Cutadapt with HISAT2."),
        ("replace-tool", "`Map`", "Upgrade from 2.4.0 to 2.5.4."),
    ],
)
def test_a_gap_in_any_kind_is_a_question(kind, anchor, intent):
    [question] = read(entry(kind, anchor, intent))
    assert "?" in question


def test_a_column_that_the_note_names_is_no_label():
    text = entry("relabel", "output `Counts`", "Rename to `Totals`.", "It has a column named `gene_id`.")
    assert read(text) == [{"output": "Counts", "to": "Totals"}]


def test_a_label_means_what_it_does_at_the_entrys_turn():
    first = entry("relabel", "`Plot`", "Rename to `Picture`.")
    second = entry("relabel", "`Map`", "Rename to `Plot`.", number=2)
    third = entry("change-parameter", "Plot, max_insert", "Set to 700.", number=3)
    assert read(first + second + third)[2] == change("Plot", "max_insert", 700)


def test_a_new_steps_ports_are_placeholders():
    added = entry("add-step", "new `Check`", "Run Qualimap on `Map/bam`.")
    exposed = entry("add-output", "new", "Expose the HTML report of `Check` as `Mapping report`.", number=2)
    assert read(added + exposed)[1] == {"step": "Check", "port": "TODO_html_report", "label": "Mapping report"}


def test_a_key_that_the_step_lacks_is_not_written():
    assert "has no parameter" in read(entry("change-parameter", "`Map`, key `max_inserts`", "Set to 700."))[0]


def test_an_aside_that_names_another_steps_tool_is_a_question():
    assert read(entry("change-parameter", "`Trim reads` (fastp), `quality`", "Set to 30."))[0]["value"] == 30
    assert "which is meant?" in read(entry("change-parameter", "`Trim reads` (bowtie2), `quality`", "Set to 30."))[0]


def test_an_entry_may_borrow_the_value_of_another():
    first = entry("change-parameter", "`Plot`, `width`", "Set to 900.")
    second = entry("change-parameter", "`Plot`, `height`", "The same value as in edit 1.", number=2)
    assert read(first + second)[1] == change("Plot", "height", 900)


def test_two_entries_that_set_one_key_differently_are_both_questions():
    first = entry("change-parameter", "`Plot`, `width`", "Set to 900.")
    second = entry("change-parameter", "`Plot`, `width`", "Set to 1000.", number=2)
    assert ["which holds?" in question for question in read(first + second)] == [True, True]


def test_a_new_steps_own_ports_are_no_tool():
    intent = "Run Qualimap, with `bam_in` from `Map/bam` and `fasta` from `Reference`."
    [fields] = read(entry("add-step", "new `Check`", intent))
    assert (fields["tool"], fields["in"]) == (
        "Qualimap",
        {"bam_in": source("Map", "bam"), "fasta": {"input": "Reference"}},
    )


def test_a_name_in_prose_is_not_taken_for_the_spelling_of_a_value():
    prose = entry("change-parameter", "`Trim reads`, `mode`", "Use EXACT in place of FAST.")
    assert "?" in read(prose)[0]
    assert read(prose.strip() + "\n- Value: exact\n") == [change("Trim reads", "mode", "exact")]


def test_an_entry_past_the_limit_is_a_question():
    assert "over the limit" in read(entry("change-parameter", LENGTH, "Set to 30. " + "1 " * 500))[0]


@pytest.mark.parametrize(
    ("text", "is_made"), [("Draws one curve for each sample.", True), ("Explain that it draws curves.", False)]
)
def test_a_field_for_the_new_text_needs_no_quotes(text, is_made):
    [found] = read(f"1. **annotate**\n   - anchor: step `Plot`\n   - text: {text}\n   - acceptance: It is shown.\n")
    assert found == {"step": "Plot", "to": text} if is_made else "?" in found


def test_a_new_input_whose_label_is_taken_is_blocked_for_that():
    [reason] = read(entry("add-input", "new", '"Minimum depth", an integer with a default of 10.'))
    assert "Minimum depth" in reason and "is taken" in reason


@pytest.mark.parametrize(
    ("intent", "is_made"),
    [
        ("Filling it in breaks the later steps, so take the choice away.", True),
        ("No later tool reads it.", True),
        ("That can be done later.", False),
        ("Remove it at a later date.", False),
    ],
)
def test_later_may_speak_of_the_order_of_steps(intent, is_made):
    assert (read(entry("remove-input", "`Spare file`", intent)) == [{"input": "Spare file"}]) == is_made


@pytest.mark.parametrize(("port", "is_made"), [("trimmed_r1", True), ("trimed", False)])
def test_a_port_with_one_more_word_than_a_listed_one_is_no_typo(port, is_made):
    [found] = read(entry("expose-output", f"step `Trim reads`, output `{port}`", "Expose it as `Mates`."))
    assert (found == {"step": "Trim reads", "port": port, "label": "Mates"}) == is_made
