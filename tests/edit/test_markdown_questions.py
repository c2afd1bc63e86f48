"""The question file that ``apply`` writes, and what is checked when it comes back completed."""

import pytest
import yaml

from gxsmith.foundry.files.names import CHANGESET_QUESTIONS, DRAFT, REQUIREMENTS_LEDGER
from support.editing import step, view
from support.markdown_entries import WORKFLOW, entry

MARKDOWN = (
    entry("relabel", "output `Counts`", "Rename to `Totals`.")
    + entry("change-parameter", "`Map`, key `max_insert`", "Use 700 or 900.", number=2)
    + entry("remove-step", "the plotting step", "Nobody opens it.", number=3)
    + entry("remove-input (declined)", "`Spare file`", "Unused.", number=4)
)


@pytest.fixture
def form(gxsmith, tmp_path):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    (tmp_path / "changes.md").write_text(MARKDOWN)
    assert gxsmith("apply", "w.gxwf.yml", "changes.md", "-o", "run").exit_code == 1
    return yaml.safe_load((tmp_path / "run" / CHANGESET_QUESTIONS).read_text())


@pytest.fixture
def answer(gxsmith, tmp_path, form):
    def run(second, third=None, command=("apply", "-o", "run")):
        first, asked, _, skipped = form["edits"]
        items = [first, {key: asked[key] for key in asked.keys() - {"question"}} | second, skipped]
        items.append({"entry": 3} | ({"kind": "remove-step", "step": "Plot"} if third is None else third))
        path = tmp_path / "run" / CHANGESET_QUESTIONS
        path.write_text(yaml.safe_dump(form | {"edits": [item for item in items if len(item) > 1]}))
        return gxsmith(*command, "w.gxwf.yml", path)

    return run


def gaps(tmp_path):
    entries = yaml.safe_load((tmp_path / "run" / REQUIREMENTS_LEDGER).read_text())["entries"]
    return [(one["status"], one["blocking"]) for one in entries if one["kind"] == "gap"]


def test_all_that_was_understood_is_filled_in(form, tmp_path):
    made, asked, vague, skipped = form["edits"]
    assert made == {"entry": 1, "kind": "relabel", "output": "Counts", "to": "Totals"}
    assert (asked["step"], asked["parameter"]) == ("Map", "max_insert")
    assert "700" in asked["question"] and "900" in asked["question"]
    assert (vague["kind"], vague["step"]) == ("remove-step", "???")
    assert "declined" in skipped["skip"]
    assert gaps(tmp_path) == [("open", False)] * 2


def test_answers_finish_the_change_set_and_close_the_ledger(answer, tmp_path):
    assert answer({"value": 900}).exit_code == 0
    draft = view((tmp_path / "run" / DRAFT).read_text())
    assert step(draft, "Map").state["max_insert"] == 900
    assert [output.label for output in draft.outputs] == ["Totals", "QC report"]
    assert gaps(tmp_path) == [("resolved", False)] * 2


def test_update_takes_the_answers_too(answer, tmp_path):
    assert answer({"value": 700}, command=("update", "--offline")).exit_code == 0
    assert "max_insert: 700" in (tmp_path / "w.gxwf.yml").read_text()


@pytest.mark.parametrize(
    ("second", "third", "complaint"),
    [
        ({"value": 800}, None, "does not give 800"),
        ({"value": 700, "parameter": "genome_size"}, None, 'does not give "genome_size"'),
        ({"value": 700}, {"kind": "remove-step", "step": "Report"}, 'does not give "Report"'),
        ({"value": 700}, {}, "no item answers this entry"),
        ({"value": "???"}, None, "is still ???"),
        ({"value": 700, "question": "Which?"}, None, "Which?"),
    ],
)
def test_an_answer_that_is_missing_or_invented_is_not_made(answer, second, third, complaint):
    result = answer(second, third)
    assert result.exit_code == 1
    assert complaint in result.stdout


def test_a_person_may_decide_or_skip(answer, tmp_path):
    result = answer({"value": 800, "decided_by": "the maintainer"}, {"skip": "The plot is still needed."})
    assert result.exit_code == 0
    assert "entry 3 is skipped: The plot is still needed." in result.stderr
    assert gaps(tmp_path) == [("resolved", False)]
    dropped = yaml.safe_load((tmp_path / "run" / REQUIREMENTS_LEDGER).read_text())["entries"][1]
    assert (dropped["kind"], dropped["status"], dropped["because"]) == ("dropped", "open", "The plot is still needed.")


def test_answers_to_an_older_text_are_refused(answer, tmp_path):
    (tmp_path / "changes.md").write_text(MARKDOWN.replace("900", "950"))
    result = answer({"value": 700})
    assert result.exit_code == 2
    assert "has changed since" in result.stderr


def test_a_second_run_keeps_a_draft_and_answers_that_were_edited_by_hand(gxsmith, form, tmp_path):
    run = tmp_path / "run"
    gxsmith("apply", "w.gxwf.yml", "changes.md", "-o", "run")
    assert not list(run.glob("*.bak"))
    for mark in ("# by hand\n", "# again\n"):
        edited = [(run / name).read_text() + mark for name in (DRAFT, CHANGESET_QUESTIONS)]
        for name, text in zip((DRAFT, CHANGESET_QUESTIONS), edited, strict=True):
            (run / name).write_text(text)
        assert "is kept as" in gxsmith("apply", "w.gxwf.yml", "changes.md", "-o", "run").stderr
        assert set(edited) <= {path.read_text() for path in run.glob("*.bak")}
    assert len(list(run.glob("*.bak"))) == 4


@pytest.mark.parametrize(
    ("markdown", "is_blocking"),
    [
        (entry("remove-step", "`Map`", "Too slow."), True),
        (entry("rewire", "step `Plot`, input `input`", "Connect it to `Depths/table`."), True),
        (entry("remove-step", "step `Medaka`", "Too slow."), False),
        (entry("relabel", "`Map`", "Rename to `Plot`."), False),
    ],
)
def test_only_a_gap_in_the_structure_is_blocking(gxsmith, tmp_path, markdown, is_blocking):
    (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
    (tmp_path / "changes.md").write_text(markdown)
    assert gxsmith("apply", "w.gxwf.yml", "changes.md", "-o", "run").exit_code == 1
    assert gaps(tmp_path) == [("open", is_blocking)]


SORTING = (
    entry("add-step", "new step `Rank`", "Run `sort1` on `Map/stats`, sorting on column 2, with 1 header line.")
    + entry("rewire", "step `Plot`, port `input`", "Read `Rank/out_file1` instead of `Map/bam`.", number=2)
    + entry("relabel", "output `Counts`", "Rename to `Totals`.", number=3)
)


@pytest.fixture
def ask(gxsmith, tmp_path):
    """Apply a Markdown change-set. Gives the output, the question file's items, and a way to send other items."""

    def run(markdown):
        (tmp_path / "w.gxwf.yml").write_text(WORKFLOW)
        (tmp_path / "changes.md").write_text(markdown)
        result = gxsmith("apply", "w.gxwf.yml", "changes.md", "-o", "run")
        path = tmp_path / "run" / CHANGESET_QUESTIONS
        form = yaml.safe_load(path.read_text())

        def send(*items):
            path.write_text(yaml.safe_dump(form | {"edits": list(items)}))
            return gxsmith("apply", "w.gxwf.yml", path, "-o", "run")

        return result.stdout, form["edits"], send

    return run


def without(item, *keys):
    return {key: value for key, value in item.items() if key not in keys}


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, 'gives "2", "1", which the answer does not use'),
        ({"state": {"column": 2}}, 'gives "1", which the answer does not use'),
        ({"state": "???"}, "is still ???"),
        ({"state": {"column": 2, "header_lines": 1, "style": "num"}}, "add `decided_by: YOUR NAME`"),
        ({"state": {"column": "2", "header_lines": 1}}, None),
        ({"state": {"column": 2, "header_lines": 1, "style": "num"}, "decided_by": "the maintainer"}, None),
    ],
)
def test_an_answer_must_hold_the_values_that_the_entry_states(ask, fields, complaint):
    _, (first, *others), send = ask(SORTING)
    assert first["state"] == "???"
    result = send(without(first, "question", "state") | fields, *others)
    assert result.exit_code == (1 if complaint else 0)
    assert (complaint or "") in result.stdout
    assert "answer in the question file" not in result.stdout


@pytest.mark.parametrize(
    ("intent", "rest"),
    [
        ("Set it to 30 and the quality to 25.", {"parameter": "filter|quality", "value": 25}),
        ("Set it to 30, and turn on deduplication.", {"parameter": "dedup", "value": True}),
    ],
)
def test_deleting_the_question_does_not_drop_a_second_request(ask, intent, rest):
    _, [item], send = ask(entry("change-parameter", "step `Trim reads`, key `min_length`", intent, "It reads 30."))
    item = without(item, "question") | {"value": 30}
    assert send(item).exit_code == 1
    assert send(item, item | rest).exit_code == 0
    assert send(item | {"decided_by": "the maintainer"}).exit_code == 0


def test_an_entry_that_needs_a_step_of_an_open_entry_waits_for_it(ask):
    said, (first, second, third), send = ask(SORTING)
    assert 'it waits for entry 1, which adds "Rank"' in said
    source = {"step": "Rank", "port": "out_file1"}
    assert second == {"entry": 2, "waits_for": 1, "kind": "rewire", "step": "Plot", "port": "input", "source": source}
    assert "it waits for entry 1" in send(first, second, third).stdout
    assert send({"entry": 1, "skip": "Not wanted."}, second, third).exit_code == 1


def test_an_entry_that_needs_a_step_of_a_blocked_edit_says_so(ask):
    added = "### 1. add-step\n\n```yaml\n{kind: add-step, label: Rank, tool: sort1, in: {input: Gone/out}}\n```\n\n"
    said, _, _ = ask(added + entry("rewire", "step `Plot`, port `input`", "Read `Rank/out_file1`.", number=2))
    assert 'it needs "Rank" from edit 1' in said


def test_a_long_entry_is_cut_between_words(ask, tmp_path):
    said, _, _ = ask(entry("change-parameter", "`Map`, key `max_insert`", "Use 700 or 900. " + "Unmistakably " * 30))
    assert "Unmistakably ..." in said
    assert "Unmistakably ...)" in " ".join((tmp_path / "run" / REQUIREMENTS_LEDGER).read_text().split())


def test_settings_that_are_only_described_are_not_left_at_the_defaults(ask):
    _, [item], send = ask(entry("add-step", "new step `Rank`", "Run `sort1` on `Map/stats`, in ascending order."))
    assert item["state"] == "???"
    assert send(without(item, "question", "state")).exit_code == 1
    assert send(without(item, "question") | {"state": {"order": "ASC"}, "decided_by": "the maintainer"}).exit_code == 0
