"""The steps, outputs and keys of a workflow that a passage names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from gxsmith.audit.prose.text import Text, words_of
from gxsmith.audit.values import leaf_of
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Source, Step, Workflow

__all__ = ["PartNames", "keys_in", "labels_given", "names_of"]

_BETWEEN_PARTS = r"[^\w\n]{1,7}"  # the "|" of a|b, the "." of a.b, or the "` / `" of `a` / `b`
_LONG_WORD = lazy_regex(r"[^\W_]{4,}")
_REPEAT_ITEM = lazy_regex(r"_(\d+)$")  # "groups_0", which prose may write "groups[0]"
# The words before the label of something new: "a step labelled `QC`", "expose it as the workflow output `Stats`"
_LABEL_CUE = lazy_regex(
    r"(?i)\b(?:labell?ed|called|named|label:?|the name|as(?: (?:the |a )?(?:new )?(?:workflow )?output)?)"
    r"\s+(?=[`\"\u201c])"
)


def labels_given(text: Text) -> list[str]:
    """The quotations that a text gives as the label of something."""
    return [label for cue in _LABEL_CUE.finditer(text.masked) if (label := text.quotation_at(cue.end()))]


def names_of(part: Step | Output) -> set[str]:
    """The names by which a change-set can mean a part."""
    names = {part.label, part.key}
    if isinstance(part, Step) and not part.label:
        names |= {f"step {part.index}", f"index: {part.index}", part.uuid}
    return {name for name in names if name and name.strip() and not name.isdecimal()}


class PartNames:
    """All names of some workflows, so that a short one is not found inside a long one."""

    def __init__(self, *workflows: Workflow) -> None:
        self.parts = [part for each in workflows for view in each.walk() for part in view.labelled_parts()]
        self._parts_by_name: dict[str, list[Step | Output]] = {}
        self._outputs_by_step: dict[Step | None, list[Output]] = {}
        for part in self.parts:
            if isinstance(part, Output):
                self._outputs_by_step.setdefault(part.source.step, []).append(part)
            for name in names_of(part):
                self._parts_by_name.setdefault(name, []).append(part)
        self.known = set(self._parts_by_name)
        self._found: dict[str, list[str]] = {}
        self._names = {part: names_of(part) for part in self.parts}
        self._originals: Mapping[Step, Step] = {}
        self._unnamed: dict[str, Text] = {}
        uses = Counter(word for name in self.known for word in words_of(name))
        self._by_rarest_word: dict[str, list[str]] = {}
        for name in sorted(self.known):
            rarest = min(words_of(name), key=uses.__getitem__, default="")
            self._by_rarest_word.setdefault(rarest, []).append(name)

    def add_former_names(self, originals: Mapping[Step, Step], draft: Workflow) -> None:
        """An entry that comes before a relabel calls the step by its old name, unless another part has that now."""
        self._originals = originals
        taken = {name for view in draft.walk() for part in view.labelled_parts() for name in names_of(part)}
        self._names |= {step: names_of(step) | (names_of(original) - taken) for step, original in originals.items()}

    def of(self, part: Step | Output) -> set[str]:
        """The names that a part had when it was listed here, and its former ones."""
        return self._names.get(part) or names_of(part)

    def outputs_of(self, step: Step) -> list[Output]:
        """The workflow outputs that show a port of a step, or did so before the edits."""
        steps = dict.fromkeys((self._originals.get(step, step), step))
        return [output for one in steps for output in self._outputs_by_step.get(one, ())]

    def labels_of(self, source: Source) -> set[str]:
        """The names of the workflow outputs that show a port. An entry may call the port by them."""
        outputs = self.outputs_of(source.step) if source.step else []
        return {name for output in outputs if output.source.port == source.port for name in self.of(output)}

    def is_of_step(self, name: str) -> bool:
        """Whether a step or an input has this name."""
        return any(isinstance(part, Step) for part in self._parts_by_name.get(name, ()))

    def namesakes(self, part: Step | Output) -> list[Step | Output]:
        """The parts that have one of this part's present names."""
        return [other for name in names_of(part) for other in self._parts_by_name.get(name, ())]

    def found_in(self, text: Text) -> list[str]:
        """The names that stand in a text."""
        if text.source not in self._found:
            likely = [name for word in ("", *sorted(text.words)) for name in self._by_rarest_word.get(word, ())]
            self._found[text.source] = text.names(likely)
        return self._found[text.source]

    def has(self, text: Text, *parts: Step | Output | None) -> bool:
        """Whether a text has the name of one of these parts."""
        found = self.found_in(text)
        return any(part and not self.of(part).isdisjoint(found) for part in parts)

    def hints_at(self, text: Text, part: Step | Output) -> bool:
        """Whether a text may mean a part: by its label in another case, by the label's first word, or by its tool."""
        words = [part.label or ""]
        if isinstance(part, Step) and part.tool:
            words += [part.tool.name, part.name or ""]
        words += _LONG_WORD.findall(part.label or "")[:1]
        rest = self._without_names(text)
        return any(rest.has(word, any_case=True) for word in words)

    def _without_names(self, text: Text) -> Text:
        if text.source not in self._unnamed:
            rest = text.plain
            for name in self.found_in(text):
                rest = rest.replace(name, " ")
            self._unnamed[text.source] = Text(rest)
        return self._unnamed[text.source]


def keys_in(text: Text, keys: Iterable[str], *, quoted_only: bool = False) -> set[str]:
    """The keys that a text names. Of those with one last part, it means the ones whose path it gives furthest.

    With ``quoted_only``, a key that is an ordinary word counts only in quotation marks.
    """
    depths: dict[str, dict[str, int]] = {}
    for key in keys:
        leaf = leaf_of(key)
        if leaf not in text.plain:
            continue
        parts = [_REPEAT_ITEM.sub(r"(?:_|\\[|\\.)\1", re.escape(part)) for part in key.split("|")]
        for depth in range(len(parts), 0, -1):
            path = _BETWEEN_PARTS.join(parts[-depth:])
            match = re.search(rf"(?<![\w-]){path}(?![\w-]|[|.]\w)", text.plain)
            is_bare_word = depth == 1 and leaf.isalpha() and leaf not in text.quotations
            if match and not (is_bare_word and (quoted_only or _is_noun(text, match))):
                depths.setdefault(leaf, {})[key] = 2 * depth + (depth == len(parts))
                break
    return {key for found in depths.values() for key, depth in found.items() if depth == max(found.values())}


def _is_noun(text: Text, match: re.Match[str]) -> bool:
    """In "input `mode`" the key is not "input", and in "`Quality input`" there is none."""
    is_in_label = text.masked[match.start()] != text.plain[match.start()] and text.plain[match.start() - 1] not in "/|."
    return is_in_label or (match[0] in ("input", "output", "key") and text.plain[match.end() :].startswith(" "))
