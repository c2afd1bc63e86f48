"""Tell which findings a change has brought, and which were there before.

No check has to help. A finding is known by its check, the part of the workflow that it is about, and its message.
Whatever a harmless change can alter is taken out first: lines, step numbers, tool versions, and the names of the
folder and of the workflow's files. Steps are paired as ``diff`` pairs them, and labels are followed through renames.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.document.paths import path_from
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.review.policy import POLICY
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Step, Workflow

__all__ = ["EarlierFindings"]

_QUOTED = lazy_regex(r'"([^"]*)"')
"""``"Reads"``."""
_NUMBERED_STEP = lazy_regex(r"\b(?:step|input) \d+ \([^()]*\)")
"""``step 3 (Cut1)``."""
_LABELLED_STEP = lazy_regex(r'\bstep "[^"]*"')
"""``step "Trim"``."""
_ENCLOSING_STEPS = lazy_regex(r"(?: in step\b)+")
"""What is left of `` in step "Assembly"``."""
_SUMMARY_FIELD = lazy_regex(r" \([^()]*, summary field [^()]*\)$")
"""`` (main.ga, summary field steps[2].label)``."""
_TOOL_VERSION = lazy_regex(r'(/repos/[^/\s"]+/[^/\s"]+/[^/"]+)/[^\s"]+')
"""The ``/0.74`` of ``toolshed.g2.bx.psu.edu/repos/devteam/fastqc/fastqc/0.74``."""
_NUMBER = lazy_regex(r"\b\d[\w.+,-]*")
"""``12``, ``1,024`` or ``0.74+galaxy1``."""
_MORE = lazy_regex(r",? and (\d+) more\b")
"""The end of a list that was cut short: `` and 3 more``."""
_LIST = lazy_regex(r'""(?:(?:, | and | or )+"")+')
"""What is left of ``"a", "b" and "c"``."""
_NUMBER_WORDS = lazy_regex(r"\b(?:is|are|has|have|it|them|they|does|do|an?)\b|s\b")
"""What differs between a sentence about one thing and a sentence about several."""


class _Identity(Struct, frozen=True):
    """A finding, in terms that both versions share."""

    kind: Hashable
    """The check, its severity, the file, the part, and the message's wording without what it quotes."""
    quotes: tuple[str, ...]
    named: frozenset[str]
    """All that the message quotes, and that its facts list."""
    unnamed: int
    """How many more things there are than ``named`` has."""
    message: str
    route: Hashable
    size: int
    """The bytes of a file that is too large. One that has grown is a new fault."""

    def is_within(self, other: "_Identity") -> bool:
        """Whether it complains of nothing that the other does not."""
        return len(self.named - other.named) + self.unnamed <= other.unnamed and self.size <= other.size


_SAME: tuple[Callable[[_Identity], Hashable], ...] = (
    lambda one: (one.kind, one.named, one.unnamed, one.quotes, one.message, one.route),
    lambda one: (one.kind, one.named, one.unnamed, one.quotes, one.message),
    lambda one: (one.kind, one.named, one.unnamed, one.quotes, one.size),
)
"""The closest likeness comes first, so that of several like findings the right one is called new."""


class EarlierFindings:
    """The findings on the earlier version of a submission. Each can stand for one finding of the present version."""

    def __init__(self, earlier: ReviewSubject, findings: Sequence[Finding], present: ReviewSubject) -> None:
        pairs = dict(_step_pairs(earlier.workflow, present.workflow)) if earlier.workflow and present.workflow else {}
        numbers = {step: number for number, pair in enumerate(pairs.items()) for step in pair}
        before = _Version(earlier, numbers, _renamed_labels(earlier.workflow, present.workflow, pairs))
        self._identities = [before.identity(finding) for finding in findings]
        self._present = _Version(present, numbers, {})

    def are_new(self, findings: Sequence[Finding]) -> list[bool]:
        """For each of the present version's findings, whether the change has brought it."""
        waiting = dict(enumerate(map(self._present.identity, findings)))
        unused = self._identities
        for key in _SAME:
            groups = _grouped(unused, key)
            for index, identity in list(waiting.items()):
                if group := groups.get(key(identity)):
                    group.pop()
                    del waiting[index]
            unused = [old for group in groups.values() for old in group]
        groups = _grouped(unused, lambda old: old.kind)
        for index, identity in list(waiting.items()):  # a list from which the change has taken something
            if wider := next(filter(identity.is_within, groups[identity.kind]), None):
                groups[identity.kind].remove(wider)
                del waiting[index]
        return [index in waiting for index in range(len(findings))]


def _grouped(identities: list[_Identity], key: Callable[[_Identity], Hashable]) -> dict[Hashable, list[_Identity]]:
    groups = defaultdict(list)
    for identity in identities:
        groups[key(identity)].append(identity)
    return groups


class _Version:
    """Puts the findings of one version into shared terms. Paired steps have the same one of ``numbers``."""

    def __init__(self, submission: ReviewSubject, numbers: dict[Step, int], renamed: dict[str, str]) -> None:
        self._submission, self._numbers, self._renamed = submission, numbers, renamed
        steps = submission.workflow.all_steps() if submission.workflow else ()
        self._steps = {(step.place.document.name, step.place.route): step for step in steps if step.place}
        own = {"<workflow>": submission.descriptor, "<tests>": submission.tests_path}
        self._own_files = {path.name: role for role, path in own.items() if path}

    def identity(self, finding: Finding) -> _Identity:
        step = finding.step or self._step_at(finding.at)
        file = Path(finding.at.document.name if isinstance(finding.at, Place) else finding.at.file)
        message = self._without_unstable_names(finding, step, file)
        quotes = tuple(self._renamed.get(text, text) for text in _QUOTED.findall(message))
        listed = {self._renamed.get(text, text) for text in _listed_facts(finding)}
        more = sum(map(int, _MORE.findall(message)))
        wording = _LIST.sub('""', _QUOTED.sub('""', _MORE.sub("", message)))
        wording = " ".join(_NUMBER_WORDS.sub("", _NUMBER.sub("#", wording)).split())
        # A review check may weigh one fault by its history. A warning of validation that becomes an error is new.
        severity = None if finding.check in POLICY.checks else finding.severity
        kind = (finding.check, severity, self._role(file), self._part(finding, step), wording)
        route = finding.at.route if isinstance(finding.at, Place) else None
        named, size = frozenset({*quotes, *listed}), finding.facts.get("size", 0)
        return _Identity(kind, quotes, named, 0 if listed else more, finding.message, route, size)

    def _step_at(self, at: object) -> Step | None:
        """The innermost step that a place lies in."""
        if not isinstance(at, Place):
            return None
        keys = ((at.document.name, at.route[:length]) for length in range(len(at.route), 0, -1))
        return next((self._steps[key] for key in keys if key in self._steps), None)

    def _role(self, file: Path) -> str:
        submission = self._submission
        if file.name in self._own_files or (submission.summary and str(file) == submission.summary.name):
            return ""
        path = path_from(submission.folder, file)
        return file.name if path.startswith("../") else path.lower()

    def _part(self, finding: Finding, step: Step | None) -> Hashable:
        """An input or output goes by its label. If the label itself is at fault, another label is another fault."""
        part = finding.output or step
        if part is None:
            return None
        if part.label and (finding.output or (step and step.is_input)):
            is_at_label = isinstance(finding.at, Place) and finding.at.route == part.at("label").route
            return part.label if is_at_label else self._renamed.get(part.label, part.label)
        if step is None:
            return None
        if step in self._numbers:
            return self._numbers[step]
        return step.kind, step.tool.name if step.tool else None  # it may have moved into or out of a subworkflow

    def _without_unstable_names(self, finding: Finding, step: Step | None, file: Path) -> str:
        """The message without step titles, tool versions, and the names of the folder and the workflow's files."""
        submission, message = self._submission, _SUMMARY_FIELD.sub("", finding.message)
        message = _replace_path(message, f"{submission.folder}/", "")
        if submission.home and "/" in submission.home:
            message = _replace_path(message, submission.home, "<folder>")
            message = message.replace("<folder>/", "")
        for name, role in self._own_files.items():
            if name != file.name or quoted(name) not in message:  # else the name itself is at fault
                message = _replace_path(message, name, role)
        path = step.path if step else ()
        for enclosing in path:
            if not enclosing.is_input:
                message = message.replace(enclosing.title, "step")  # its label may hold quotation marks
        message = _ENCLOSING_STEPS.sub("", _LABELLED_STEP.sub("step", _NUMBERED_STEP.sub("step", message)))
        if step and step.tool:
            for version in filter(None, (step.tool.version, (step.tool.repository or {}).get("changeset_revision"))):
                message = message.replace(quoted(version), '"<version>"')
        return _TOOL_VERSION.sub(r"\1", message)


def _replace_path(message: str, path: str, stand_in: str) -> str:
    """Replace a path, but not inside a longer one such as a web address, which a move leaves as it is."""
    if path not in message:
        return message
    return re.sub(rf"(?<![\w.-])(?<![\w.-]/){re.escape(path)}", stand_in, message)


def _listed_facts(finding: Finding) -> Iterator[str]:
    """A message may cut a list short, and its facts do not."""
    for value in finding.facts.values():
        if isinstance(value, list | tuple):
            yield from (item for item in value if isinstance(item, str))


def _step_pairs(old: Workflow, new: Workflow) -> Iterator[tuple[Step, Step]]:
    """Each present step with its earlier self, at any depth."""
    from gxsmith.diff.matching import match_steps  # only a review with a base pays for this import

    for present, earlier in match_steps(old, new).items():
        yield present, earlier
        if present.subworkflow and earlier.subworkflow:
            yield from _step_pairs(earlier.subworkflow, present.subworkflow)


def _renamed_labels(old: Workflow | None, new: Workflow | None, pairs: dict[Step, Step]) -> dict[str, str]:
    """The present label of each input and output whose earlier label is gone."""
    if old is None or new is None:
        return {}
    outputs = {(pairs.get(one.source.step), one.source.port): one.label for one in new.outputs if one.source.step}
    labels = [(earlier.label, present.label) for present, earlier in pairs.items() if present.is_input]
    labels += [(one.label, outputs.get((one.source.step, one.source.port))) for one in old.outputs]
    kept = {part.label for part in new.labelled_parts()}
    return {before: after for before, after in labels if before and after and before not in kept}
