"""Score the Markdown reader on folders of change-sets with answer keys.

    python benchmarks/markdown_accuracy.py IWC_FOLDER SETS... [-v]

A set is a folder with ``workflow.txt`` (a path below IWC's ``workflows/``), ``galaxy-workflow-changeset.md`` and
``answer.yml``, whose edits have ``intent: entry N``. A folder with ``index.tsv`` holds sets of one entry each.

Each entry is judged by the draft that it gives. The answer's edits for the earlier entries are made first, and then
either the answer's or the reader's edits for this one. The drafts must be equal, apart from the plan's prose and the
names of ports on drafty steps. An entry counts as made only if the engine also made it in the reader's own whole run.

A set may have ``pins.yml``, the values that its acceptance notes give: ``{entry, output, that, n | text | value}``.
Each must be in the test plan, as a check of that output with that value.
"""

import argparse
import csv
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from gxsmith.changesets import load_changeset
from gxsmith.document import load
from gxsmith.edit.changeset.rehearsal import Rehearsal
from gxsmith.edit.tool_steps.request import ToolRequest
from gxsmith.errors import GxsmithError
from gxsmith.foundry.stages.apply import apply_changeset
from gxsmith.submission.discovery import find_test_file
from gxsmith.summary import starting_workflow
from gxsmith.testplan import plan_tests
from gxsmith.workflow.revision import Revision
from gxsmith.workflow.state import meaning, parameters

VERDICTS = ("made", "asked", "blocked", "misread", "dropped", "wrongly made", "rightly not made")
PIN_VERDICTS = ("pinned", "not pinned", "pinned but not in the key")


def find_sets(folder):
    """Each set's name, workflow, change-set and answer."""
    for index in sorted(folder.rglob("index.tsv")):
        for row in csv.DictReader(index.read_text().splitlines(), delimiter="\t"):
            yield (
                row["name"],
                row["workflow"],
                index.with_name(row["name"] + ".md"),
                index.with_name(row["name"] + ".yml"),
            )
    for note in sorted(folder.rglob("workflow.txt")):
        markdown, answer = note.with_name("galaxy-workflow-changeset.md"), note.with_name("answer.yml")
        yield note.parent.name, note.read_text().strip(), markdown, answer


def plain(value):
    """A value without its spelling, so that 90 and "90.0" are one."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    try:
        return float(meaning(value))
    except (TypeError, ValueError):
        return meaning(value)


def end_of(source):
    is_open = source.step.plan and source.step.place is None
    return source.step.short_name, "TODO" if is_open or source.port.startswith("TODO") else source.port


def step_facts(step):
    request = ToolRequest.of(step)
    is_new = step.plan and step.place is None
    links = [
        ("TODO" if is_new else name, [end_of(s) for s in link.sources], plain(link.default))
        for name, link in step.connections.items()
    ]
    definition = {
        key: plain(value) for key, value in step.definition.items() if value not in (False, None) or key == "default"
    }
    tool = (step.tool.id, step.tool.version, request.version) if step.tool else None
    state = {name: plain(value) for name, _, value in (*parameters(step.state), *parameters(request.values))}
    return {
        "links": sorted(links, key=repr),
        "definition": definition,
        "tool": tool,
        "state": state,
        "annotation": step.annotation,
    }


def draft_facts(start, edits):
    """What a draft says after these edits."""
    rehearsal = Rehearsal(Revision(load(start), start.parent), start.parent)
    rehearsal.make(edits)
    facts = {}
    for level in rehearsal.workflow.walk():
        path = tuple(step.short_name for step in level.parent.path) if level.parent else ()
        facts[path, "metadata"] = level.metadata, [comment.text for comment in level.comments]
        for step in level.steps:
            facts |= {(path, step.short_name, key): value for key, value in step_facts(step).items()}
        for output in level.outputs:
            if output.source.step in level.steps:
                facts[path, "output", output.name] = end_of(output.source), output.annotation
    return facts


def tool_names(edits):
    """A deferred tool is only a name. Two names agree if they share a word."""
    return {word for edit in edits for word in re.findall(r"[a-z]{3,}", str(getattr(edit, "tool", None) or "").lower())}


def answers_by_entry(answer):
    found = {}
    for position, entry in enumerate(load_changeset(answer).entries, 1):
        number = re.match(r"entry (\d+)", entry.edit.intent or "")
        found.setdefault(int(number[1]) if number else position, []).append(entry.edit)
    return found


def score(start, markdown, answer):
    """Each entry's number, verdict and a detail."""
    wanted = answers_by_entry(answer)
    table = markdown.with_name("entries.tsv")
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t")) if table.exists() else []
    try:
        outcomes = apply_changeset(start, markdown).edited
        results = list(zip(outcomes.changeset.entries, outcomes.outcomes, strict=True))
    except GxsmithError as error:
        for number in wanted:
            yield number, "asked", str(error)
        return
    numbers = {*wanted, *(int(row["entry"]) for row in rows), *(entry.number for entry, _ in results)} or {1}
    earlier = []
    for number in sorted(numbers):
        own = [(entry, outcome) for entry, outcome in results if entry.number == number]
        made = [entry.edit for entry, outcome in own if outcome.status != "blocked"]
        stopped = [outcome for _, outcome in own if outcome.status == "blocked"]
        expected, actual = draft_facts(start, earlier + wanted.get(number, [])), draft_facts(start, earlier + made)
        differences = {
            key: (expected.get(key), actual.get(key))
            for key in {*expected, *actual}
            if expected.get(key) != actual.get(key)
        }
        names = tool_names(wanted.get(number, [])), tool_names(made)
        if made and all(names) and not names[0] & names[1] and "for" not in names[1]:
            differences["tool"] = names
        if made and differences:
            yield number, "misread" if number in wanted else "wrongly made", repr(differences)
        elif number not in wanted:
            yield number, "rightly not made", stopped[0].reason if stopped else "skipped"
        elif stopped:
            yield number, "blocked" if stopped[0].edit else "asked", stopped[0].reason
        else:
            yield number, "made" if made else "dropped", ""
        earlier += wanted.get(number, [])


def score_pins(start, markdown):
    """A verdict and a detail for each value that the notes give, and for each other value that the plan pins."""
    wanted = {
        (pin["output"], pin["that"], str(pin.get("n", pin.get("text", pin.get("value")))))
        for pin in yaml.safe_load(markdown.with_name("pins.yml").read_text()) or []
    }
    planned = {
        (output.workflow_label, check.family, str(check.expected_value)): check.intent
        for case in plan_tests(start, markdown).plan.test_cases
        for output in case.expected_outputs
        for check in output.assertion_intent
    }
    for pin in sorted(wanted):
        yield "pinned" if pin in planned else "not pinned", pin
    for pin, intent in planned.items():
        if intent.startswith("Pinned") and pin not in wanted:
            yield "pinned but not in the key", pin


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("iwc", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each entry that was not made")
    arguments = parser.parse_args()
    workflows = next(arguments.iwc.rglob("workflows"))
    for folder in arguments.sets:
        counts, pins = Counter(), Counter()
        for name, workflow, markdown, answer in find_sets(folder):
            with tempfile.TemporaryDirectory() as scratch:
                start = Path(scratch, "start.gxwf.yml")
                source = workflows / workflow
                start.write_text(starting_workflow(Revision(load(source), source.parent).before).text)
                for number, verdict, detail in score(start, markdown, answer):
                    counts[verdict] += 1
                    if arguments.verbose and verdict != "made":
                        print(f"{name} {number}: {verdict}: {detail}")
                if markdown.with_name("pins.yml").exists():
                    if tests := find_test_file(source, Path.exists):
                        shutil.copy(tests, start.with_name("start.gxwf-tests.yml"))
                    for verdict, detail in score_pins(start, markdown):
                        pins[verdict] += 1
                        if arguments.verbose and verdict != "pinned":
                            print(f"{name}: {verdict}: {detail}")
        due = max(counts.total() - counts["rightly not made"] - counts["wrongly made"], 1)
        figures = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)
        print(f"{folder}: {figures}; {counts['made'] / due:.0%} of {due} made")
        if pins:
            print(f"{folder}: " + ", ".join(f"{pins[verdict]} {verdict}" for verdict in PIN_VERDICTS))


if __name__ == "__main__":
    main()
