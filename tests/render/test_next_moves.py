"""What a person reads says what to do next, in whole sentences."""

import re
import shutil

import pytest

from support.editing import WORKFLOWS, edit, made


@pytest.fixture
def flawed(examples, tmp_path):
    return shutil.copytree(examples / "flawed", tmp_path / "flawed")


def test_no_commands_summary_is_cut_off(gxsmith):
    commands = gxsmith("--help").output.partition("Commands:")[2]
    assert ("..." in commands, "move no other byte." in " ".join(commands.split())) == (False, True)


def test_needs_discussion_comes_with_its_reason_and_the_next_move(gxsmith, examples):
    lines = gxsmith("review", examples / "top-species", "--format", "text").output.splitlines()
    assert [line.split(":")[0].strip() for line in lines[-3:]] == ["Recommendation", "why", "next"]
    assert ("not-run" in lines[-2], "--test-result" in lines[-1]) == (True, True)


def test_every_finding_in_markdown_is_made_of_whole_sentences(gxsmith, flawed):
    fixes = gxsmith("review", flawed, "-o", "-").output.partition("## Required fixes")[2].partition("## Optional")[0]
    assert {line[-1] for line in fixes.splitlines() if line.lstrip().startswith("- ")} <= {".", "?"}
    assert set(re.findall(r"(.) Fixable with", fixes)) == {".", "?"}


def test_a_hint_gives_the_label_that_fix_writes(gxsmith, flawed):
    review = gxsmith("review", flawed, "-o", "-").output
    assert ("write `Input table`" in review, "dockstore_init" in review) == (True, False)
    assert '"input_table" is now "Input table"' in gxsmith("fix", flawed, "--unsafe").output


@pytest.mark.parametrize("command", [("review", "--format", "text"), ("fix", "--unsafe")])
def test_what_is_left_to_a_person_has_its_hint_on_the_terminal(gxsmith, flawed, command):
    assert "[license-terms]\n    hint: choose one that allows any use" in gxsmith(*command, flawed).output


def test_an_edit_that_waits_for_a_blocked_one_says_so():
    edited = edit(
        WORKFLOWS["ga"],
        "kind: relabel, step: No such step, to: Tally",
        "kind: annotate, step: Tally, to: Counts.",
        "kind: annotate, step: Drop the heder, to: Cleans.",
    )
    assert [outcome.missing for outcome in edited.blocked[1:]] == [
        "edit 1 gives that label, so mend that one first",
        'did you mean "Drop the header"?',
    ]


def test_a_port_that_the_file_uses_already_raises_no_doubt():
    rewire = "kind: rewire, step: Count the sightings, port: input1, source: Keep the top species/{}"
    ports = ("out_file1", "other, new: true")
    notes = [made(WORKFLOWS["gxformat2"], rewire.format(port)).outcomes[0].notes for port in ports]
    assert [any("has the port" in note for note in each) for each in notes] == [False, True]
