"""What must hold for any Markdown change-set.

An input that is UTF-8 is read as it stands. In any other, the bytes choose a layout, some entries whose edits are
known, and for each entry words and markup to put into it.
"""

import tomllib
from importlib.resources import files

from choices import chooser, chunks

from gxsmith.changesets import parse_changeset
from gxsmith.edit.changeset.model import written_fields
from gxsmith.errors import GxsmithError
from support.markdown_entries import applied

__all__ = ["markdown"]

_CHUNK = 12
_MOST_ENTRIES = 4
_ENTRIES = [
    ("change-parameter", "step `Trim reads`, key `filter.min_length`", "Raise it from 15 to 30.", "It reads 30."),
    ("change-parameter", "step `Map`, key `identity`", "Set it to `0.95`.", "Done."),
    ("change-parameter", "input `Minimum depth`", "Set the default to 20.", "Done."),
    ("relabel", "output `Counts`", "Rename to `Totals`.", "The output is called `Totals`."),
    ("annotate", "input `Reference`", 'Set the annotation to "A genome."', "Done."),
    ("remove-output", "output `QC report`", "Nobody opens it.", "The output is gone."),
    ("remove-step", "`Plot`", "Nobody opens it.", "The step is gone."),
    ("expose-output", "step `Map`, port `stats`", "Expose it as `Statistics`.", "It is an output."),
    ("rewire", "step `Count (per gene)`, input `alignments`", "Feed it from `Trim reads/trimmed`.", "Done."),
    ("add-input", "new input `Cutoff`", "An optional integer, default `3`.", "It is on the form."),
    ("add-step", "new step `Index`", "Runs `indexer` version `1.0`; `input` from `Map/bam`.", "It is there."),
    ("replace-tool", "step `Report`", "Move to version `2.1`.", "It runs `2.1`."),
]
"""No entry depends on another, so each means the same in any company."""
_LAYOUTS = [
    ("", "### {0}. {1}\n\n- **Anchor:** {2}\n- **Intent:** {3}\n- **Acceptance:** {4}\n\n"),
    ("", "## Edit {0}\n\n**Kind:** {1}\n**Anchor:** {2}\n**Intent:** {3}\n**Acceptance:** {4}\n\n"),
    ("| # | Kind | Anchor | Intent | Acceptance |\n|---|---|---|---|---|\n", "| {0} | {1} | {2} | {3} | {4} |\n"),
    ("", "{0}. **{1}** {2}. {3}\n   - Acceptance: {4}\n"),
    ("", "- kind: {1}\n  - anchor: {2}\n  - intent: {3}\n  - acceptance: {4}\n"),
]
_MARKUP = [
    *"`\"'*_|\\()[]<>{}:;.,?#=/\n\t\r\f\x00\xa0\u2028\u201c\u201d\u2192\u2014\u0130\xb2\u0663",
    *("\n\n", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n# ", "\n## ", "\n### 9. ", "\n---\n", "\n===\n", "\n    ", "~~"),
    *("\n```\n", "\n```yaml\nkind: ", "<!--", "-->", "<br>", "\n<details>\n", "&#124;", "**", "\n|---|\n"),
    *(f"\n- **{field}:** " for field in ("Kind", "Anchor", "Intent", "Acceptance", "Status", "Key", "Out of scope")),
]
_NAMES = [
    *("`Map`", "`Map/bam`", "`Inner`", "`Sort rows`", "`Counts`", "`Raw reads`", "`quality`", "`flags`", "`seed`"),
    *("`dedup: true`", "`[a, b]`", "`{a: 1}`", "`null`", "``", '""', "`/`", "`a.b|c`", "entry 1", "step 3", "fastp"),
    *("0", "-1", "1e999", "1,000", "10%", "2 kb", "0.0", "9" * 30, "nan", "true", "thirty"),
    *(entry[0] for entry in _ENTRIES),
]
_PHRASES = [
    [word.split("/") for word in phrase.split()]
    for phrases in tomllib.loads((files("gxsmith.foundry.markdown") / "words.toml").read_text("utf-8")).values()
    for phrase in phrases
]


def markdown(data):
    """Every entry is made, asked about or skipped aloud, and none changes its meaning through another's words."""
    try:
        text, written = data.decode(), []
    except UnicodeDecodeError:
        text, written = _change_set(data[1:])
    try:
        edited = applied(text)
    except GxsmithError:
        return
    changeset = edited.changeset
    assert all(bool(entry.edit) != bool(entry.problem) for entry in changeset.entries)
    assert all(outcome.reason for outcome in edited.blocked)
    assert _edits(parse_changeset(changeset.to_yaml()).entries) == _edits(changeset.entries), "YAML changes an edit"
    for lines, intact in written:
        found = [entry for entry in (*changeset.entries, *changeset.skipped) if entry.at.line in lines]
        is_made = intact and _MEANINGS[intact][0] in _edits(changeset.entries)  # after a stray fence, lines may shift
        assert found or is_made or edited.blocked, "an entry is lost in silence"
        if intact and _edits(found):
            assert _edits(found) == _MEANINGS[intact], "an entry that is intact has another meaning"


def _change_set(data):
    """The text, and for each entry its lines, with the entry itself if nothing was put into it."""
    head, layout = chooser(data)(_LAYOUTS)
    text, written, unused = f"# Changes\n\n{head}", [], list(_ENTRIES)
    for number, chunk in enumerate(chunks(data[1:], _CHUNK)[:_MOST_ENTRIES], 1):
        pick = chooser(chunk)
        entry = pick(unused)
        unused.remove(entry)
        fields = list(entry)
        for _ in range(pick(range(3))):
            field = pick([0, 1, 1, 2, 2, 2, 3])
            fields[field] = _disturbed(fields[field], pick)
        first = _next_line(text) if written else 1  # a lone entry may be read together with the title
        text += layout.format(number, *fields)
        written.append((range(first, _next_line(text)), entry if tuple(fields) == entry else None))
    return text, written


def _disturbed(text, pick):
    """Put a piece before one word, in its place, or at the end."""
    words = text.split(" ")
    position, pieces = pick(range(2 * len(words) + 1)), pick([_MARKUP, _NAMES, _PHRASES])
    piece = pick(pieces)
    if pieces is _PHRASES:
        piece = " ".join(choices[position % len(choices)] for choices in piece)
    start, is_replaced = divmod(position, 2)
    words[start : start + is_replaced] = [piece]
    return " ".join(words)


def _next_line(text):
    return text.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1


def _edits(entries):
    fields = [written_fields(entry.edit) for entry in entries if entry.edit]
    return [{key: value for key, value in one.items() if key not in ("intent", "acceptance")} for one in fields]


_MEANINGS = {entry: _edits(applied(_LAYOUTS[0][1].format(1, *entry)).changeset.entries) for entry in _ENTRIES}
