"""The question file: a YAML change-set with all that was understood of a Markdown one, and a question at each gap."""

from typing import Any

from gxsmith.document import dump_yaml
from gxsmith.edit.changeset.model import written_fields
from gxsmith.edit.result import EditResult
from gxsmith.foundry.markdown.waiting import WAITS_FOR

__all__ = ["open_questions", "question_file"]

_INSTRUCTIONS = """\
# Each item with a `question` is open. Fill in its fields and delete the question, or replace its fields by
# `skip: REASON`. An entry that needs several edits gets several items. A name or value that the entry does not
# give needs `decided_by: WHO`, and so does one that you leave out. An item with `waits_for` needs no answer.
# Then give this file to gxsmith in the place of the Markdown.
"""


def _items(edited: EditResult) -> list[dict[str, Any]]:
    items = []
    for entry, outcome in zip(edited.changeset.entries, edited.outcomes, strict=True):
        if entry.number is None:
            continue
        item: dict[str, Any] = {"entry": entry.number}
        if outcome.status == "blocked" and WAITS_FOR not in entry.known:
            hint = f" ({outcome.missing})" if entry.edit and outcome.missing else ""
            item |= {"text": entry.text, "question": outcome.reason + hint}
        fields = written_fields(entry.edit) if entry.edit else entry.known
        items.append(item | {key: value for key, value in fields.items() if key not in ("intent", "acceptance")})
    items += [{"entry": entry.number, "text": entry.text, "skip": entry.problem} for entry in edited.changeset.skipped]
    return sorted(items, key=lambda item: item["entry"])


def open_questions(edited: EditResult) -> list[dict[str, Any]]:
    """The items of each entry that has a question, including its edits that were made."""
    items = _items(edited)
    asked = {item["entry"] for item in items if "question" in item}
    return [item for item in items if item["entry"] in asked]


def question_file(edited: EditResult, markdown: str) -> str:
    """The file's text. ``markdown`` is the path of the Markdown change-set, from the file's own folder."""
    head = {"changeset": 1, "answers": markdown, "digest": edited.changeset.digest}
    return _INSTRUCTIONS + dump_yaml(head | {"edits": _items(edited)})
