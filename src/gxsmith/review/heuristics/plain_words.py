"""Turn a programmer's name into plain words: ``multiqc_html_report`` becomes ``MultiQC HTML report``."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property

from gxsmith.patterns import lazy_regex
from gxsmith.phrases import letters
from gxsmith.review.heuristics.wording import needless_dashes
from gxsmith.review.words import words
from gxsmith.workflow import Output, Step, Workflow

__all__ = ["Speller", "unique"]

_TERMS = {term.lower(): term for term in words("terms")}
_PLAIN = frozenset(word + ending for word in words("tool_words") for ending in ("", "s"))
_WORD = lazy_regex(r"[^\W_]+(?:-[^\W_]+)*")  # reads, RNA-seq
_GENERIC_PORT = lazy_regex(r"(?:out(?:put)?s?|out_?file|output_?file|result)_?\d*|\d+:.*", re.IGNORECASE)
"""A port whose name says nothing: ``out_file1``, ``output`` or ``3:report``."""
_SHOUT = r"[A-Z]{7}"  # ASSEMBLY, which is too long for an acronym
_LONGEST_ACRONYM = 3
"""A word of so few letters keeps its capitals, as RNA does."""
_SHORTEST_TOOL_NAME = 3


class Speller:
    """Knows how one workflow spells its tools and terms."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """The spelling of each known word, by that word in lower case. A tool's name outweighs the workflow's prose."""
        workflow = self._workflow
        steps = list(workflow.all_steps())
        texts = [workflow.name, str(workflow.metadata.get("annotation", ""))]
        texts += [text for step in steps for text in (step.name, step.label, step.annotation) if text]
        counts = Counter(re.findall(r"[^\W_]+", " ".join(texts)))
        spellings = {word.lower(): word for word, _ in reversed(counts.most_common()) if _is_mixed(word)} | _TERMS
        display_names = {word for step in steps for word in _WORD.findall(step.name or "")[:1]}
        for name in filter(None, map(_tool_name, steps)):
            if name.lower() not in _TERMS and (name not in spellings or name in display_names):
                spellings[name.lower()] = spellings[letters(name)] = name
        return spellings

    def readable(self, name: str, spaced: str) -> str:
        """A name in plain words. ``spaced`` is the name with spaces for its underscores or dashes."""
        while dashed := needless_dashes(spaced):
            spaced = _spaced_out(spaced, set(dashed))
        written = set(name.split())  # the author chose the spelling of a word that stands by itself
        is_shouted = spaced.isupper() and re.search(_SHOUT, spaced)
        words: list[str] = []
        for word in spaced.split():
            if word in written and len(written) > 1:
                words.append(word)
            else:
                quiet = word.lower() if is_shouted and word.isalpha() and len(word) > _LONGEST_ACRONYM else word
                spelt = _WORD.sub(self._spelt, quiet)
                words.append(spelt if words else self._capitalised(spelt))
        return " ".join(words)

    def for_output(self, output: Output) -> str:
        """A label for an output that has none, from its step and its port."""
        assert output.source.step is not None
        step, port = self.for_step(output.source.step), output.source.port
        words = [] if _GENERIC_PORT.fullmatch(port) else re.findall(r"[^\W_]+", port)
        known = {"out", "output", *map(letters, step.split())}
        said = " ".join(word for word in words if word.lower() not in known) or "output"
        return self.readable("", f"{step} {said}")

    def for_step(self, step: Step) -> str:
        """What a step is called, in plain words."""
        inner = step.subworkflow.name if step.subworkflow else None
        name = step.label or inner or step.name or (step.tool.name if step.tool else step.kind)
        return self.readable(name, name.replace("_", " ").strip(" :"))

    def for_tool(self, step: Step) -> str:
        """What the program that a step runs is called, or else the step."""
        return _tool_name(step) or self.for_step(step)

    def _spelt(self, match: re.Match[str]) -> str:
        word = match[0]
        known = self._spellings.get(word.lower())
        if known is None and "-" in word:
            return re.sub(r"[^-]+", self._spelt, word)
        if known is None:
            return word
        keeps_its_capitals = not word.islower() and (known.islower() or word.isupper())
        return word if keeps_its_capitals else known

    def _capitalised(self, word: str) -> str:
        first = re.split(r"\W", word)[0]
        is_name = self._spellings.get(first) == first or any(map(str.isupper, first))
        return word if is_name else word[:1].upper() + word[1:]


def unique(label: str, taken: Container[str | None]) -> str:
    """The label, with a number after it if it is taken."""
    candidate, number = label, 1
    while candidate in taken:
        number += 1
        candidate = f"{label} ({number})"
    return candidate


def _spaced_out(name: str, runs: set[str]) -> str:
    """The name with spaces for the dashes in these runs of words."""
    return _WORD.sub(lambda match: match[0].replace("-", " ") if match[0] in runs else match[0], name)


def _is_mixed(word: str) -> bool:
    """Whether a word has capitals of its own, as SnpEff has, and not those of a sentence or a shout."""
    return (
        len(word) > _LONGEST_ACRONYM
        and not word[1:].islower()
        and not word.isupper()
        and any(map(str.isupper, word[1:]))
    )


def _tool_name(step: Step) -> str | None:
    """The program that a Tool Shed tool runs, as the first word of its display name, label or id spells it."""
    if step.tool is None or "/" not in step.tool.lineage:
        return None
    own = letters(" ".join(step.tool.lineage.split("/")[-2:]))
    texts = [step.name] if step.name else [step.label or "", step.tool.name]
    for text in texts:
        match = _WORD.match(text)
        if (
            match
            and len(match[0]) >= _SHORTEST_TOOL_NAME
            and letters(match[0]) in own
            and match[0].lower() not in _PLAIN
        ):
            return match[0]
    return None
