"""One entry beside one difference, and how surely the entry names the part that differs."""

import re
from collections.abc import Collection
from functools import cached_property

from gxsmith.audit.prose.entries import ProseEntry
from gxsmith.audit.prose.names import PartNames, keys_in, labels_given
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import Support, Value, confirmed, contradicted, is_settled, plausible, values_in
from gxsmith.diff import Change
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Source, Step

__all__ = ["EntryAndChange"]

_SEVERAL = lazy_regex(r"(?i)\b(?:all|both|every|each|other|consumers?|downstream|inside)\b")


class EntryAndChange:
    """One entry of a change-set paired with one difference in the draft, to judge whether it asks for that."""

    def __init__(self, entry: ProseEntry, change: Change, names: PartNames, resolved: set[Step]) -> None:
        self.entry, self.change, self.names = entry, change, names
        self.resolved = resolved
        """The draft's steps that a later stage has given their real tool, version and ports."""
        self.parts = [part for part in (change.before, change.after) if isinstance(part, Step | Output)]

    @property
    def is_named(self) -> bool:
        """Whether the part's old or new name stands in a clause that asks for something."""
        return self.names.has(self.entry.asking, *self.parts)

    @property
    def is_named_before(self) -> bool:
        """The same for its old name, or for the name that another entry has given it."""
        parts = self.parts[:1] if self.change.kind == "relabel" else self.parts
        return self.names.has(self.entry.asking, *parts)

    @cached_property
    def targets(self) -> list[Value]:
        """The values that the intent marks as new."""
        return [each for each in values_in(self.entry.intent) if each.role == "new"]

    def names_in_entry(self, keys: Collection[str] = ()) -> set[str]:
        """The quotations of the entry that are labels, keys or ports, and so are no values."""
        quotations = self.entry.text.quotations
        labels = {
            each for each in quotations if each in self.names.known or each.rpartition("/")[0] in self.names.known
        }
        return labels | {each for each in quotations if " " not in each and keys_in(Text(f"`{each}`"), keys)}

    def output_labels(self, source: Source) -> set[str]:
        """The labels by which the entry's request calls a port: those of other workflow outputs that show it."""
        own = {name for part in self.parts if isinstance(part, Output) for name in self.names.of(part)}
        return (self.names.labels_of(source) - own).intersection(self.names.found_in(self.entry.asking))

    def names_source(self, text: Text, source: Source) -> bool:
        """Whether a part of the entry names a source, by its step or by a workflow output that shows it."""
        return self.names.has(text, source.step) or not self.output_labels(source).isdisjoint(self.names.found_in(text))

    def if_hinted(self) -> Support | None:
        """For an entry that does not name the part: it may still mean it, unless its anchor names something else."""
        entry = self.entry
        if entry.kind.startswith(("add-", "expose-")):
            return None
        is_anchored = bool(self.names.found_in(entry.anchor))
        if not is_anchored and self.names.has(Text(entry.fields["title"]), *self.parts):
            return plausible("it names this part only in its heading")
        if not entry.kinds:
            return None
        if not is_anchored and (not entry.anchor.quotations or self._is_hinted_at()):
            return plausible("its anchor is no label of the workflow")
        if _SEVERAL.search(entry.anchor.masked) or (entry.intent.says("relative") and self._is_hinted_at()):
            return plausible("it may mean several parts")
        return None

    def _is_hinted_at(self) -> bool:
        return any(self.names.hints_at(self.entry.asking, part) for part in self.parts)

    def if_anchored(self, found: Support) -> Support:
        """Only the anchor says surely what an entry is about."""
        if self.names.has(self.entry.anchor, *self.parts):
            return found
        return plausible("it names this part outside its anchor")

    def if_unambiguous(self, found: Support) -> Support:
        """A step and an output may share a label, and so may parts of different subworkflows."""
        part, entry = self.parts[0], self.entry
        kinds = {isinstance(each, Output) for each in self.names.namesakes(part)}
        noun = "output"
        if isinstance(part, Step):
            noun = "input" if part.is_input else "step"
        nouns = set(re.findall(r"\b(?:output|input|step)\b", f"{entry.anchor.masked} {entry.kind}".lower()))
        if len(kinds) > 1 and nouns != {noun}:
            return self.weakened(found, "a step and an output share that label")
        if self.change.views[0].parent and not self.names.has(entry.anchor, self.change.views[0].parent):
            return self.weakened(found, "it does not name the subworkflow")
        if len(self.names.found_in(entry.anchor)) > 1 and not self.change.views[0].parent:
            return self.weakened(found, "its anchor names several parts")
        return found

    @staticmethod
    def weakened(found: Support, reason: str) -> Support:
        """A confirmation becomes a possibility."""
        return plausible(reason) if found.level == "confirmed" else found

    def new_label(self) -> Support | None:
        """Whether the entry gives the label of a part that is new. None if it gives that of another new part."""
        entry, part = self.entry, self.parts[0]
        label, text = part.label or part.key or "", entry.request
        given = labels_given(text)
        if label in given or (label in text.quotations and not given):
            is_accepted = entry.acceptance.without("negation").has(label)
            return confirmed() if is_settled(entry, label, is_accepted) else plausible("other words may qualify it")
        if any(each.rstrip(".,") == label for each in given) or (not given and entry.text.has(label)):
            return plausible(f"it does not say that {quoted(label)} is the label")
        view = self.change.views[1]
        rivals = view.outputs if isinstance(part, Output) else view.steps
        if any(each.label in given for each in rivals):
            return None
        if len(set(given)) == 1:
            return contradicted(f"it asks for the label {quoted(given[0])}")
        return (
            plausible(f"it does not give the label {quoted(label)}")
            if entry.kind.startswith(("add", "expose"))
            else None
        )
