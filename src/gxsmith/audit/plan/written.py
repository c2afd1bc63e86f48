"""What a Markdown change-set does to a workflow's interface, by the audit's own reading.

Only an entry that plainly renames, removes or adds an input or output changes the view. Of any other, the audit takes
only which steps it names.
"""

import re
from pathlib import Path

from gxsmith.audit.claims import wording
from gxsmith.audit.expected import ExpectedWorkflow
from gxsmith.audit.prose.entries import ProseEntry, read_entries
from gxsmith.audit.prose.names import PartNames, labels_given, names_of
from gxsmith.audit.prose.text import Text
from gxsmith.audit.prose.values import values_in
from gxsmith.foundry.files.test_plan import Plan
from gxsmith.patterns import lazy_regex
from gxsmith.workflow import Output, Source, Step, Workflow

__all__ = ["WrittenEffects"]

_OF_INTERFACE = ("relabel", "add-input", "add-output", "expose-output", "remove-input", "remove-output", "remove-step")
_DIFFERENCES = {"change-parameter": "parameter", "replace-tool": "tool", "rewire": "rewire"}
_PARAMETER_TYPE = lazy_regex(r"(?i)\b(?:int|integer|float|boolean|text|string|parameter)\b")
_CONTAINS = lazy_regex(r"(?i)\bcontains? (?:the )?(?:text |string |line )?(?=[`\"\u201c])")  # contains the text `x`
# "`Top rows` now has 1,200 lines", as it is masked
_LINE_COUNT = lazy_regex(r"(?i)(?:the )?(?:output )?([`\"])\u2588+\1 (?:now )?has (?:exactly )?(\d+(?:,\d{3})*) lines?")


class WrittenEffects:
    """The inputs and outputs that a Markdown change-set adds, removes or renames, and the steps that it alters.

    ``unsure`` holds the entries that may change the interface in a way that was not understood.
    """

    def __init__(self, path: Path, workflow: Workflow, plan: Plan) -> None:
        self._plan = plan
        self.expected = ExpectedWorkflow(workflow)
        self.workflow = workflow
        self._names = PartNames(workflow)
        passages = [each for each in read_entries(path) if each.standing != "excluded"]
        in_entries = {name for each in passages if each.number for name in self._names.found_in(each.request)}
        self.entries = [each for each in passages if each.number or self._may_ask(each, in_entries)] or passages
        self.unsure: list[ProseEntry] = []
        self.causes: dict[Step, set[str]] = {}
        """The steps of the top workflow that an entry may alter, with the kinds of difference."""
        self.outputs: dict[ProseEntry, Output] = {}
        """The output that an entry adds."""
        self.moved: set[Output] = set()
        """The outputs that an entry may give another source."""
        for entry in self.entries:
            self.expected.number = entry.number
            is_sure = entry.standing == "in force" and entry.kinds and not entry.intent.narration.says("hedge")
            is_sure = is_sure and not self._is_said_unmade(entry)
            if not is_sure or (entry.kind in _OF_INTERFACE and not self._change_interface(entry)):
                self.unsure.append(entry)
                if entry.kind == "relabel":
                    self._follow_plan(entry)
            if entry.kind == "rewire":
                self._move_outputs(entry)
            self._note_causes(entry, bool(is_sure))
        self.expected.settle()
        self._new_names = PartNames(workflow)
        self._outputs_by_name: dict[str, list[Output]] = {}
        for output in workflow.outputs:
            for name in self._names_of(output):
                self._outputs_by_name.setdefault(name, []).append(output)

    def said_to_change(self) -> set[str]:
        """The outputs whose content, or whose checks, an acceptance note says will change."""
        labels = set()
        for entry in self.entries:
            clauses = [
                each for each in entry.acceptance.clauses if each.says("output_changes") and not each.says("keeping")
            ]
            if clauses and entry not in self.unsure and entry.kind not in _OF_INTERFACE:
                labels |= self.outputs_in(entry)
        return labels

    def outputs_in(self, entry: ProseEntry) -> set[str]:
        """The outputs that an entry adds, or that its acceptance note names other than to say that they stay."""
        note = entry.acceptance.without("keeping")
        found = [*self._names.found_in(note), *self._new_names.found_in(note)]
        named = [output for name in found for output in self._outputs_by_name.get(name, ())]
        if (added := self.outputs.get(entry)) and added not in self.expected.removed:
            named.append(added)
        return {each.label for each in named if each.label}

    def pinned_texts(self) -> list[tuple[str, str]]:
        """Each output of which an acceptance note says that it contains a text, with that text."""
        pins = []
        for entry in self.entries:
            note, labels = entry.acceptance.without("negation"), self.outputs_in(entry)
            if len(labels) == 1:
                for cue in _CONTAINS.finditer(note.masked):
                    pins.append((min(labels), note.quotation_at(cue.end())))
        return pins

    def line_count(self, label: str) -> int | None:
        """The number of lines that the acceptance notes give an output, if they plainly give just one."""
        counts = set()
        for entry in self.entries:
            if entry in self.unsure or entry.acceptance.says("hedge") or label not in self.outputs_in(entry):
                continue
            for clause in entry.acceptance.clauses:
                match = _LINE_COUNT.fullmatch(clause.masked)
                if match and any(each.label == label for each in self._outputs_by_name.get(clause.quotations[0], ())):
                    counts.add(int(match[2].replace(",", "")))
        return min(counts) if len(counts) == 1 else None

    def _may_ask(self, remark: ProseEntry, in_entries: set[str]) -> bool:
        """Whether a passage that is no entry speaks of a part that no entry has, other than to say that it stays."""
        spoken_of = set(self._names.found_in(remark.intent.without("keeping", "negation")))
        return remark.root.level != 1 and bool(spoken_of - in_entries)

    def _is_said_unmade(self, entry: ProseEntry) -> bool:
        """Whether the plan reports that it could not follow an entry. It then keeps the interface as it was."""
        for gap in self._plan.unresolved:
            is_named = entry.is_referred_to(gap.description) or not re.search(r"\d", gap.description)
            is_named = is_named or any(name in gap.description for name in self._names.found_in(entry.anchor))
            if gap.kind == "other" and is_named and wording("unmade").search(gap.description):
                return True
        return False

    def _follow_plan(self, entry: ProseEntry) -> None:
        """For a relabel that is not plain, take the plan's word if its new label stands in the entry."""
        cases = self._plan.test_cases
        planned = {each.workflow_label for case in cases for each in case.job_inputs}
        planned |= {each.workflow_label for case in cases for each in case.expected_outputs}
        new = [label for label in planned - self._names.known if label and entry.intent.has(label)]
        parts = [each for each in self._anchored(entry) if isinstance(each, Output) or each.is_input]
        parts = [each for each in parts if each.label not in planned and each in self.workflow.labelled_parts()]
        if len(new) == len(parts) == 1:
            self.expected.rename(self.workflow, parts[0], new[0])

    def _move_outputs(self, entry: ProseEntry) -> None:
        """An output that is rewired takes the step that the intent names, and so outlives its former source."""
        heading = Text(f"{entry.fields['title']}\n{entry.anchor.source}")
        if "output" not in heading.masked.lower():
            return
        anchored, asked = set(self._names.found_in(heading)), set(self._names.found_in(entry.intent))
        for output in self.workflow.outputs:
            if not anchored & self._names_of(output):
                continue
            self.moved.add(output)
            steps = [step for step in self.workflow.steps if asked & self._names_of(step)]
            steps = [step for step in steps if step is not output.source.step]
            if len(steps) == 1:
                output.source = Source(steps[0])

    def _names_of(self, part: Step | Output) -> set[str]:
        return names_of(part) | self._names.of(part)

    def _anchored(self, entry: ProseEntry) -> list[Step | Output]:
        found = set(self._names.found_in(entry.anchor))
        return [part for view in self.workflow.walk() for part in view.labelled_parts() if found & self._names_of(part)]

    def _change_interface(self, entry: ProseEntry) -> bool:
        """Make the entry's change. Returns whether it was plain enough for that."""
        if entry.kind.startswith(("add-", "expose-")):
            return self._add(entry)
        parts = self._anchored(entry)
        if len(parts) > 1 and len({*self._names.found_in(entry.anchor)}) == 1:
            is_output = "output" in f"{entry.anchor.masked} {entry.kind}"
            is_step = re.search(r"\b(?:step|input)\b", f"{entry.anchor.masked} {entry.kind}")
            parts = [part for part in parts if isinstance(part, Output) == is_output and is_output != bool(is_step)]
        if len(parts) != 1 or parts[0] not in self.workflow.labelled_parts():
            return False
        (part,) = parts
        if entry.kind == "relabel":
            if "annotate" in entry.kinds or entry.intent.says("description"):
                return isinstance(part, Step) and not part.is_input  # its new text may be a label or a description
            labels = {each.text for each in values_in(entry.intent) if each.role == "new"} - names_of(part)
            if len(labels) == 1:
                self.expected.rename(self.workflow, part, min(labels))
            return len(labels) == 1 or (isinstance(part, Step) and not part.is_input)
        if isinstance(part, Output) != (entry.kind == "remove-output"):
            return False
        self._mark_consumers(part)
        self.expected.remove(self.workflow, part)
        return True

    def _add(self, entry: ProseEntry) -> bool:
        labels = set(labels_given(entry.request)) - self._names.known
        if not labels:
            new = [each for each in entry.intent.narration.quotations if each not in self._names.known]
            after_noun = re.search(r"\binput,? (?=[`\"\u201c])", entry.intent.masked)
            labels = (
                {entry.intent.quotation_at(after_noun.end())} if after_noun else {*new} & {*entry.acceptance.quotations}
            )
            labels -= {*entry.anchor.quotations, *self._names.known}
        if len(labels) != 1:
            return False
        (label,) = labels
        part: Step | Output
        if entry.kind == "add-input":
            kind = "parameter" if _PARAMETER_TYPE.search(entry.intent.narration.plain) else "data"
            part = Step(self.workflow, len(self.workflow.steps), kind, label)
            self.workflow.steps.append(part)
        else:
            steps = [each for each in self._anchored(entry) if isinstance(each, Step)]
            part = self.outputs[entry] = Output(label, Source(steps[0].path[0] if steps else None))
            self.workflow.outputs.append(part)
        self.expected.added[part] = entry.number
        return True

    def _mark_consumers(self, part: Step | Output) -> None:
        for step in self.workflow.steps:
            if any(source.step is part for source in step.sources()):
                self.causes.setdefault(step, set()).add("rewire")

    def _note_causes(self, entry: ProseEntry, is_sure: bool) -> None:
        if entry.kind in ("annotate", "set-metadata") or (entry.kind in _OF_INTERFACE and entry not in self.unsure):
            return
        if entry.kind in ("relabel", "add-output", "expose-output"):
            return
        found = set(self._names.found_in(entry.asking))
        anchored = [part for part in self._anchored(entry) if isinstance(part, Step)]
        others = [step for step in self.workflow.all_steps() if found & self._names_of(step)]
        if not anchored and entry.kind not in ("add-step", "add-input"):
            others = list(self.workflow.steps)
        elif anchored and entry.kind == "rewire":
            others = []
        for step in [*anchored, *others]:
            kind = _DIFFERENCES.get(entry.kind, "unclear") if is_sure and step in anchored else "unclear"
            self.causes.setdefault(step.path[0], set()).add(kind)
