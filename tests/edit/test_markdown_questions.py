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
