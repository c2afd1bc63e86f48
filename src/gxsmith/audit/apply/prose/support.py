"""What one entry says about one difference between the starting workflow and the draft."""

import re
from typing import Any

from gxsmith.audit.apply.prose.assignments import assigned_support
from gxsmith.audit.apply.prose.inputs import input_definition, new_input
from gxsmith.audit.apply.prose.subject import EntryAndChange
from gxsmith.audit.apply.prose.wiring import new_output, new_step, new_tool, source_support
from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import PartNames, keys_in
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import (
    Support,
    confirmed,
    is_settled,
    plausible,
    support_for,
    values_in,
)
from gxsmith.audit.values import keys_of, leaf_of
from gxsmith.diff import Change
from gxsmith.errors import quoted
from gxsmith.workflow import Comment, Output, Step
from gxsmith.workflow.state import TRUTH

__all__ = ["support"]

_KINDS = {
    "parameter": ("change-parameter", "replace-tool", "remove-input", "rewire", "add-input", "extract-input"),
    "input-definition": ("change-parameter", "set-input"),
    "rewire": (
        *("rewire", "add-input", "add-step", "insert-step"),
        *("change-parameter", "remove-step", "extract-input", "set-when"),
    ),
    "output-source": ("rewire", "add-output", "expose-output", "remove-step", "add-step"),
    "relabel": ("relabel", "annotate"),
    "annotate": ("annotate", "relabel"),
    "metadata": ("annotate", "relabel", "set-metadata", "change-parameter"),
    "tool": ("replace-tool",),
    "add-step": ("add-step", "insert-step", "replace-tool", "add-subworkflow"),
    "add-input": ("add-input", "extract-input"),
    "add-output": ("add-output", "expose-output", "add-step", "relabel"),
    "remove-step": ("remove-step", "replace-tool"),
    "remove-input": ("remove-input", "remove-step"),
    "remove-output": ("remove-output", "remove-step", "relabel"),
}
"""For each kind of difference, the kinds of entry that can ask for it. The first is the usual one."""
_METADATA_WORDS = {
    "annotation": r"annotation|description|\bdoc\b",
    "name": r"\b(?:name|title|label)\b",
    "creator": r"creator|author",
    "license": r"licen[cs]e",
}


def support(entry: ProseEntry, change: Change, names: PartNames, resolved: set[Step]) -> Support | None:
    """None when the entry is not about this difference."""
    kinds = _KINDS.get(change.kind, ())
    subject = EntryAndChange(entry, change, names, resolved)
    if entry.kinds and kinds and set(kinds).isdisjoint(entry.kinds):
        if names.has(entry.anchor, *subject.parts) and any(each.equals(change.new) for each in subject.targets):
            return plausible("it is an entry of another kind")
        return None
    found = _JUDGES.get(change.kind, _other)(subject)
    if found is None:
        return None
    is_usual = bool(kinds) and kinds[0] in [kind.replace("expose-", "add-") for kind in entry.kinds]
    if found.level == "contradicted" and not is_usual:
        return None
    if found.level == "confirmed" and not is_usual:
        return plausible("it is an entry of another kind")
    return found


def _parameter(subject: EntryAndChange) -> Support | None:
    entry, change = subject.entry, subject.change
    assert isinstance(change.before, Step) and isinstance(change.after, Step)
    if not subject.is_named and subject.if_hinted() is None:
        return None
    keys = keys_of(change.before, change.after)
    anchored = keys_in(entry.anchor, keys)
    spoken = keys_in(entry.intent.without("keeping"), keys - anchored, quoted_only=True)
    spoken -= {key for key in spoken if any(leaf_of(key) == leaf_of(other) for other in anchored)}
    spoken -= {key for key in spoken if any(each.text == leaf_of(key) for each in subject.targets)}
    has_value = any(each.equals(change.new) for each in values_in(entry.asking))
    if not subject.is_named:
        may_mean_key = change.key in anchored | spoken or has_value or not entry.anchor.quotations
        return subject.if_hinted() if may_mean_key else None
    if change.key not in anchored | spoken:
        return _unnamed_key(subject, anchored | spoken, has_value)
    text = entry.intent if len(anchored | spoken) == 1 else _clauses_about(entry.request, change.key)
    found = support_for(entry, change.old, change.new, subject.names_in_entry(keys), text)
    if assigned := assigned_support(entry, change, keys, subject.names_in_entry(keys)):
        found, text = assigned, Text(f"`{change.key}`")
    elif found.level == "plausible" and _is_switched(entry, change.new):
        found = confirmed()
    if len(anchored | spoken) > 1 and found.level == "contradicted" and not _is_only_key(text, anchored | spoken):
        return plausible("it gives values for several keys")
    if len([key for key in anchored | spoken if leaf_of(key) == leaf_of(change.key)]) > 1:
        return subject.weakened(found, "several keys of the step have that name")
    return subject.if_anchored(found)


def _unnamed_key(subject: EntryAndChange, named: set[str], has_value: bool) -> Support | None:
    """An entry about the step may mean a key by the name that the tool's form shows."""
    entry, key = subject.entry, subject.change.key
    is_hinted = entry.intent.without("keeping").has(leaf_of(key).replace("_", " "), any_case=True)
    is_keyless = not named and entry.kind == "change-parameter" and (has_value or not entry.expects_no_change)
    if is_keyless or (is_hinted and (has_value or len(named) < 2)):
        return plausible(f"it does not name the key {quoted(key)}")
    return None


def _clauses_about(text: Text, key: str) -> Text:
    return Text(";".join(clause.source + " " for clause in text.clauses if clause.has(leaf_of(key))))


def _is_only_key(text: Text, keys: set[str]) -> bool:
    return len(keys_in(text, keys)) == 1


def _is_switched(entry: ProseEntry, new: Any) -> bool:
    """Whether the intent says "turn this off" and the acceptance note says false, or the reverse."""
    truth = TRUTH.get(str(new).lower())
    is_accepted = any(each.equals(new) for each in values_in(entry.acceptance.without("negation")))
    is_asked = entry.intent.says("switched_on" if truth else "switched_off")
    return truth is not None and is_asked and is_accepted and is_settled(entry, "", True)


def _rewire(subject: EntryAndChange) -> Support | None:
    entry, change = subject.entry, subject.change
    assert isinstance(change.before, Step) and isinstance(change.after, Step)
    was, now = (step.connections.get(change.key) for step in (change.before, change.after))
    old, new = (link.sources if link else [] for link in (was, now))
    if not subject.is_named:
        return subject.if_hinted()
    keys = keys_of(change.before, change.after)
    named = keys_in(entry.anchor, keys) or keys_in(entry.asking, keys, quoted_only=True)
    if named and change.key not in named | keys_in(entry.asking, keys, quoted_only=True):
        return plausible("it moves a connection") if not new and "rewire" in entry.kinds else None
    if not new:
        return plausible("it may ask to cut this connection") if entry.kind in ("rewire", "unknown") else None
    found = source_support(subject, old, new)
    if found.level == "plausible" and entry.kind != "rewire":
        return found if any(subject.names_source(entry.request, source) for source in new) else None
    if change.key not in named and len(change.after.connections) > 1:
        return subject.weakened(found, f"it does not name the port {quoted(change.key)}")
    return subject.if_anchored(found)


def _output_source(subject: EntryAndChange) -> Support | None:
    change = subject.change
    assert isinstance(change.before, Output) and isinstance(change.after, Output)
    if not subject.is_named:
        return None
    return subject.if_anchored(source_support(subject, [change.before.source], [change.after.source]))


def _text(subject: EntryAndChange) -> Support | None:
    """A new label or annotation."""
    entry, change = subject.entry, subject.change
    if not subject.is_named_before:
        return subject.if_hinted()
    names = subject.names_in_entry() - {change.new}
    if change.kind not in entry.kinds and not entry.request.has(str(change.new)):
        return None
    found = support_for(entry, change.old, change.new, names)
    is_appended = isinstance(change.old, str) and change.old in str(change.new)
    if found.level == "contradicted" and change.kind == "annotate" and is_appended:
        return plausible("the annotation has more than the entry's words")
    return subject.if_anchored(subject.if_unambiguous(found))


def _metadata(subject: EntryAndChange) -> Support | None:
    entry, change = subject.entry, subject.change
    speaks_of_it = re.search(_METADATA_WORDS.get(change.key, change.key), entry.request.plain, re.IGNORECASE)
    is_about_part = subject.names.found_in(entry.anchor) and not re.search(
        "(?i)workflow(?! (?:in|out)put)", entry.anchor.masked
    )
    if is_about_part or not (speaks_of_it or (change.key == "annotation" and "annotate" in entry.kinds)):
        return None
    found = support_for(entry, change.old, change.new, {change.key})
    return found if change.key == "annotation" else subject.weakened(found, "it speaks of this field")


def _removal(subject: EntryAndChange) -> Support | None:
    entry, part = subject.entry, subject.change.before
    assert isinstance(part, Step | Output)
    if not subject.is_named:
        is_said_gone = any(each.says("gone") and subject.names.has(each, part) for each in entry.acceptance.clauses)
        return plausible("its acceptance note says that this is gone") if is_said_gone else subject.if_hinted()
    note = entry.acceptance
    is_accepted = note.says("gone") and not any(
        clause.says("keeping") and subject.names.has(clause, part) for clause in note.clauses
    )
    if entry.intent.narration.says("hedge") or not is_settled(entry, "", is_accepted):
        return plausible("it has words that may qualify the removal")
    if not is_accepted and len(entry.intent.narration.clauses) > 1:
        return plausible("no acceptance note confirms the removal")
    return subject.if_anchored(subject.if_unambiguous(confirmed()))


def _other(subject: EntryAndChange) -> Support | None:
    """A post-job action, a condition or a comment. The Foundry has no kind of entry for these."""
    entry, change = subject.entry, subject.change
    if isinstance(change.part, Comment):
        return plausible("it speaks of a comment") if re.search("(?i)comment|frame", entry.request.masked) else None
    is_spoken_of = (
        entry.asking.says("action")
        if change.kind == "action"
        else re.search("(?i)when|only|skip|condition", entry.asking.plain)
    )
    if change.kind == "action" and entry.kind in ("relabel", "expose-output", "add-output"):
        is_spoken_of = (
            any(entry.request.has(str(word)) for word in (change.new or {}).values())
            if isinstance(change.new, dict)
            else False
        )
    return plausible(f"it may ask for this {change.kind}") if subject.is_named and is_spoken_of else None


_JUDGES = {
    "parameter": _parameter,
    "input-definition": input_definition,
    "rewire": _rewire,
    "output-source": _output_source,
    "relabel": _text,
    "annotate": _text,
    "metadata": _metadata,
    "tool": new_tool,
    "add-step": new_step,
    "add-input": new_input,
    "add-output": new_output,
    "remove-step": _removal,
    "remove-input": _removal,
    "remove-output": _removal,
}
