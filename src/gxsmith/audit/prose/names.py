"""The steps, outputs and keys of a workflow that a passage names."""

import re
from collections.abc import Iterable, Mapping

from gxsmith.audit.prose.text import Text
from gxsmith.audit.values import leaf_of
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Step, Workflow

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
        self.known = {name for part in self.parts for name in names_of(part)}
        self._found: dict[str, list[str]] = {}
        self._former: dict[Step | Output, set[str]] = {}

    def add_former_names(self, originals: Mapping[Step, Step], draft: Workflow) -> None:
        """An entry that comes before a relabel calls the step by its old name, unless another part has that now."""
        taken = {name for view in draft.walk() for part in view.labelled_parts() for name in names_of(part)}
        self._former = {step: names_of(original) - taken for step, original in originals.items()}

    def of(self, part: Step | Output) -> set[str]:
        """The present and former names of a part."""
        return names_of(part) | self._former.get(part, set())

    def found_in(self, text: Text) -> list[str]:
        """The names that stand in a text."""
        if text.source not in self._found:
            self._found[text.source] = text.names(self.known)
        return self._found[text.source]

    def has(self, text: Text, *parts: Step | Output | None) -> bool:
        """Whether a text has the name of one of these parts."""
        return any(part and self.of(part).intersection(self.found_in(text)) for part in parts)

    def hints_at(self, text: Text, part: Step | Output) -> bool:
        """Whether a text may mean a part: by its label in another case, by the label's first word, or by its tool."""
        words = [part.label or ""]
        if isinstance(part, Step) and part.tool:
            words += [part.tool.name, part.name or ""]
        words += _LONG_WORD.findall(part.label or "")[:1]
        rest = text.plain
        for name in self.found_in(text):
            rest = rest.replace(name, " ")
        return any(Text(rest).has(word, any_case=True) for word in words)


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
