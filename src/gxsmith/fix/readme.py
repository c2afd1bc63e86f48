"""Tables of inputs and outputs for a README, made only from what the workflow says."""

import re
from collections.abc import Iterator
from pathlib import Path

from gxsmith.document.lines import appended
from gxsmith.document.markdown import cell, escape
from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.review.heuristics.plain_words import Speller
from gxsmith.review.readme import README
from gxsmith.workflow import Step, Workflow

__all__ = ["add_tables", "follow_in_readme"]

_LEFT_ALONE = "|".join(  # no part may scan the same text again from each of its characters
    (
        r"(?s:```.*?(?:```|\Z))",  # fenced code
        r"\]\([^)\n]*+",  # ](a link's target
        r"<[^<>\n]*+>",  # <img src="a_b.png">
        r"(?<!\w)\w++://\S+",  # https://example.org/a_b
    )
)


def add_tables(bench: Bench) -> None:
    """Write a README, or add the sections that one lacks."""
    lines: list[str] = []
    changes: dict[str, None] = {}
    path, is_shared = bench.folder / README, len(bench.reviews) > 1
    for submission, findings in bench.fixable("readme-missing", "readme-inputs", "readme-outputs"):
        workflow, checks = submission.workflow, {finding.check for finding in findings}
        assert workflow is not None
        name = escape(workflow.name or submission.descriptor.name)
        if submission.readme:
            path = Path(submission.readme.name)
        else:
            annotation = re.split(r"\n\s*\n", str(workflow.metadata.get("annotation") or ""))
            lines += [f"# {name}", "", *(line for text in annotation if text.strip() for line in (escape(text), ""))]
            changes["written from the workflow's annotation, inputs and outputs"] = None
        for topic, rows in (("inputs", _inputs(workflow)), ("outputs", _outputs(workflow))):
            if rows and checks & {"readme-missing", f"readme-{topic}"}:
                owner = f" of {name}" if is_shared and submission.readme else ""
                lines += [f"## {topic.title()}{owner}", "", *_table(rows), ""]
                changes |= {f"added a table of the {topic}": None} if submission.readme else {}
    if lines:
        bench.put(path, appended(bench.patch.read(path) or "", lines[:-1]), *changes)


def follow_in_readme(bench: Bench) -> None:
    """Rename the mentions of old labels. One without an underscore could be ordinary words, and stays."""
    readme = bench.reviews[0][0].readme
    renamed: dict[str, set[str]] = {}
    for (_, old), new in (item for labels in bench.labels.values() for item in labels.items()):
        renamed.setdefault(old, set()).add(new)
    labels = {old: new.pop() for old, new in renamed.items() if len(new) == 1 and "_" in old}
    labels = {old: new for old, new in labels.items() if new.isprintable()}
    if readme is None or not labels:
        return
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    pattern = re.compile(rf"{_LEFT_ALONE}|(?<![\w/.-])(?P<label>{names})(?![\w/-]|\.\w)")
    text = bench.patch.read(Path(readme.name)) or ""
    found = dict.fromkeys(match["label"] for match in pattern.finditer(text) if match["label"])
    text = pattern.sub(lambda match: labels.get(match["label"], match[0]), text)
    bench.put(Path(readme.name), text, *(f"{quoted(old)} is now {quoted(labels[old])}" for old in found))


def _inputs(workflow: Workflow) -> list[dict[str, str]]:
    return [
        {"Input": escape(step.label), "Type": _type(step), "Description": escape(step.annotation)}
        for step in workflow.inputs
        if step.label
    ]


def _outputs(workflow: Workflow) -> list[dict[str, str]]:
    speller = Speller(workflow)
    return [
        {
            "Output": escape(output.label),
            "Made by": escape(speller.for_step(step)) if step else "",
            "Description": escape(output.annotation),
        }
        for output in workflow.outputs
        for step in [output.source.step]
        if output.label
    ]


def _type(step: Step) -> str:
    settings = step.definition
    kind = {"data": "dataset", "collection": f"{settings.get('collection_type') or 'list'} collection"}
    parts = [escape(kind.get(step.kind) or str(settings.get("type", "parameter")))]
    if formats := settings.get("format"):
        parts.append("format " + escape(" or ".join(map(str, formats)) if isinstance(formats, list) else str(formats)))
    if isinstance(default := settings.get("default"), str | int | float) and default != "":
        parts.append(f"default {cell(default if isinstance(default, str) else quoted(default))}")
    elif settings.get("optional"):
        parts.append("optional")
    return ", ".join(parts)


def _table(rows: list[dict[str, str]]) -> Iterator[str]:
    """A column with nothing in it is left out."""
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    for cells in (columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)):
        yield f"| {' | '.join(cells)} |"
