"""Entries are found in any layout, and nothing around them is passed over."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.errors import GxsmithError
from support.markdown_entries import applied, entry, read

ENTRIES = [
    ("change-parameter", "`Trim reads`, key `filter|min_length`", "Raise from 15 to 30.", "It reads 30."),
    ("remove-step", "`Plot`", "Nobody opens it.", "The step is gone."),
]
EDITS = [{"step": "Trim reads", "parameter": "filter|min_length", "value": 30}, {"step": "Plot"}]
LAYOUTS = {
    "bullets": "### {0}. Title\n- kind: {1}\n- anchor: {2}\n- intent: {3}\n- acceptance: {4}\n\n",
    "heading": "## Edit {0} \u2014 `{1}` \u2014 {2}\n\n{3}\n\n**Acceptance.** {4}\n\n",
    "subheadings": "## {0}. {1}\n### Anchor\n{2}\n### Intent\n{3}\n### Acceptance\n- {4}\n\n",
    "bold": "**{0}. {1}**\n*Anchor:* {2}\n*Intent:* {3}\n*Acceptance:* {4}\n\n",
    "underscores": "{0}. __Kind__: {1}\n   _Anchor_: {2}\n   _What:_ {3}\n   _Acceptance_: {4}\n",
    "run-in": "{0}. **Kind:** {1}. **Anchor:** {2}. **Intent:** {3} **Acceptance:** {4}\n",
    "nested": "- **E{0}**\n  - **Kind**: {1}\n  - **Anchor**: {2}\n  - **Intent**: {3}\n  - **Acceptance**: {4}\n",
    "checklist": "- [ ] **{1}** \u2014 {2}\n  - Intent: {3}\n  - Acceptance: {4}\n",
    "no headings": "Kind: {1}\nAnchor: {2}\nIntent: {3}\nAcceptance: {4}\n\n---\n\n",
    "paragraphs": "**Kind:** {1}\n\n**Anchor:** {2}\n\n**Intent:** {3}\n\n**Acceptance:** {4}\n\n",
    "definitions": "### {0}. Title\n\nKind\n: {1}\n\nAnchor\n: {2}\n\nIntent\n: {3}\n\nAcceptance\n: {4}\n\n",
    "quoted": "> **Edit {0}: {1}**\n> Anchor: {2}\n> Intent: {3}\n> Acceptance: {4}\n\n",
    "details": "<details>\n<summary>{0}. {1}</summary>\n\n"
    "- Anchor: {2}\n- Intent: {3}\n- Acceptance: {4}\n\n</details>\n\n",
    "upright": "### Change {0}\n| | |\n|-|-|\n| **Kind** | {1} |\n"
    "| Anchor | {2} |\n| Intent | {3} |\n| Acceptance | {4} |\n\n",
    "own table": "### Change {0}\n| Kind | Anchor |\n|-|-|\n| {1} | {2} |\n\nIntent: {3}\n\nAcceptance: {4}\n\n",
    "fence": "## Entry {0}\n```\nKind: {1}\nAnchor: {2}\nIntent: {3}\nAcceptance: {4}\n```\n\n",
    "grouped": "## {1}\n\n{0}. {2}\n   - Intent: {3}\n   - Acceptance: {4}\n\n",
    "table": "| {0} | {1} | {2} | {3} | {4} |\n",
}
RELABEL = entry("relabel", "output `Counts`", "Rename to `Totals`.")
RELABELLED = {"output": "Counts", "to": "Totals"}
REMOVE = entry("remove-step", "`Plot`", "Nobody opens it.", "The step is gone.", number=2)


def written(layout):
    header = "| # | Kind | Anchor | Intent | Acceptance |\n|-|-|-|-|-|\n" if layout == "table" else ""
    body = "".join(LAYOUTS[layout].format(number, *fields) for number, fields in enumerate(ENTRIES, 1))
    return f"# Change-set\n\nFrom the interview.\n\n{header}{body}\n## Out of scope\n\n- Upgrading `Map`.\n"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_edits(layout):
    assert read(written(layout)) == EDITS
    assert read("\ufeff" + written(layout).replace("\n", "\r\n")) == EDITS


def test_intent_and_acceptance_stay_on_the_edit():
    edit = applied(written("table")).outcomes[0].edit
    assert (edit.intent, edit.acceptance) == ENTRIES[0][2:]


@pytest.mark.parametrize(
    "rest",
    [
        "## Out-of-scope\n\n- remove-step `Plot`\n",
        "## Future work\n\n- remove-step `Plot`\n",
        "## Rejected\n\n" + REMOVE,
        REMOVE.replace("remove-step", "remove-step (declined by the user)"),
        REMOVE.replace("remove-step", "~~remove-step~~"),
        REMOVE.strip() + "\n- **Status:** withdrawn\n",
        REMOVE.replace("Nobody opens it.", "Left unchanged."),
    ],
)
def test_an_entry_that_is_plainly_not_wanted_is_skipped_aloud(rest):
    edited = applied(RELABEL + rest)
    assert [outcome.kind for outcome in edited.outcomes] == ["relabel"]
    assert "entry 2 is skipped" in edited.changeset.notes[0]


@pytest.mark.parametrize(
    "rest",
    [
        "## Ideas\n\n" + REMOVE,
        "## Bits and pieces\n\n- remove-step `Plot`\n",
        "## For another day\n\n" + REMOVE,
        REMOVE.replace("remove-step", "remove-step [on hold]"),
        REMOVE.replace("remove-step", "remove-step (needs a second opinion)"),
        REMOVE.strip() + "\n- **Status:** waiting for Ada\n",
        REMOVE.strip() + "\n- **Approved:** no\n",
        REMOVE + "## Notes\n\nEdit 2 was withdrawn.\n",
        REMOVE + "## Notes\n\nThe user no longer wants edit 2.\n",
        REMOVE + "## Notes\n\nOn reflection the user wants to keep `Plot`.\n",
        REMOVE + "## Addendum\n\nAda rang back: `Plot` is needed for the thesis.\n",
        REMOVE + "## Review\n\n| # | Decision |\n|-|-|\n| 1 | approved |\n| 2 | rejected |\n",
        REMOVE.replace("remove-step", "remove-stepp"),
        "### 2. Also drop `Plot`\n",
        "## Notes\n\nAlso remove `Plot`.\n",
    ],
)
def test_a_doubt_around_an_entry_is_a_question(rest):
    made, question = read(RELABEL + rest)
    assert made == RELABELLED
    assert "?" in question


def test_an_overview_is_no_second_set_of_entries():
    overview = "## At a glance\n\n| # | Kind |\n|-|-|\n| 1 | relabel |\n| 2 | remove-step |\n\n## Edits\n\n"
    assert read(overview + RELABEL + REMOVE) == [RELABELLED, {"step": "Plot"}]


def test_the_two_sides_of_a_merge_conflict_are_not_both_made():
    with pytest.raises(GxsmithError, match="merge conflict") as caught:
        read(f"# Changes\n\n<<<<<<< HEAD\n{RELABEL}=======\n{REMOVE}>>>>>>> other\n")
    assert caught.value.at.line == 3


def test_a_file_without_entries_is_an_error_unless_it_says_so():
    with pytest.raises(GxsmithError, match="no entry was found"):
        read("# Changes\n\nMake the trimming stricter.\n")
    assert read("# Efficiency\n\nNo edits are needed.\n") == []


def test_fenced_yaml_is_taken_as_written():
    fence = "```yaml\nkind: set-action\nstep: Map\nport: bam\naction: hide\n```\n"
    assert read(entry("change-parameter", "`Map`", "Hide the alignments.") + fence) == [
        {"step": "Map", "port": "bam", "action": "hide"}
    ]
    [question] = read(entry("relabel", "`Map`", "Rename.") + fence.replace("step:", "stepp:"))
    assert "changes.md:9" in question


PIECES = [*'`"*|\n\n ()[]:.', "\n- ", "\n### 3. ", " to ", "`Map`", "rewire", "add-step", "Anchor: ", "1e9", "```"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(list(LAYOUTS)), st.lists(st.tuples(st.integers(0, 400), st.sampled_from(PIECES)), max_size=5))
def test_damaged_markdown_gives_edits_questions_or_a_clear_error(layout, insertions):
    text = written(layout)
    for position, piece in insertions:
        text = text[:position] + piece + text[position:]
    try:
        entries = applied(text).changeset.entries
    except GxsmithError:
        return
    assert all(bool(one.edit) != bool(one.problem) for one in entries)
