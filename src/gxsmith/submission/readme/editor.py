"""Write parts of a README from what the workflow says, and rename the labels that it mentions."""

import re
from collections.abc import Callable, Mapping, Sequence

from gxsmith.document.lines import appended
from gxsmith.document.markdown import cell, escape
from gxsmith.errors import quoted
from gxsmith.workflow import Step, Workflow

__all__ = ["append_blocks", "inputs_section", "introduction", "outputs_section", "rename_labels"]

Block = list[str]
"""The lines of a heading, a paragraph or a whole section. An empty block is left out."""

_BLANK_LINE = re.compile(r"\n\s*\n")
_NOT_PROSE = "|".join(  # no part may scan the same text again from each of its characters
    (
        r"(?s:```.*?(?:```|\Z))",  # fenced code
        r"\]\([^)\n]*+",  # ](a link's target
        r"<[^<>\n]*+>",  # <img src="a_b.png">
        r"(?<!\w)\w++://\S+",  # https://example.org/a_b
    )
)


def append_blocks(text: str, blocks: Sequence[Block]) -> str:
    """Add blocks at the end, with a blank line before each. For a new README, ``text`` is empty."""
    for block in blocks:
        if block:
            text = appended(text, block)
    return text


def introduction(workflow: Workflow, title: str) -> Block:
    """A title, and the paragraphs of the workflow's annotation."""
    lines = [f"# {escape(title)}"]
    for paragraph in _BLANK_LINE.split(str(workflow.metadata.get("annotation") or "")):
        if paragraph.strip():
            lines += ["", escape(paragraph)]
    return lines


def inputs_section(workflow: Workflow, owner: str | None = None) -> Block:
    """A heading and a table of the labelled inputs. It is empty if there are none.

    In a README of several workflows, give this one's name as ``owner``, for the heading "Inputs of NAME".
    """
    rows = [
        {"Input": escape(step.label), "Type": _describe_type(step), "Description": escape(step.annotation)}
        for step in workflow.inputs
        if step.label
    ]
    return _section("Inputs", owner, rows)


def outputs_section(workflow: Workflow, name_of: Callable[[Step], str], owner: str | None = None) -> Block:
    """A heading and a table of the labelled outputs. ``name_of`` names the step that makes one."""
    rows = []
    for output in workflow.outputs:
        if output.label:
            maker = escape(name_of(output.source.step)) if output.source.step else ""
            rows.append({"Output": escape(output.label), "Made by": maker, "Description": escape(output.annotation)})
    return _section("Outputs", owner, rows)


def rename_labels(text: str, labels: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Replace the mentions of old labels, outside code blocks, addresses and file names.

    A label without an underscore could be ordinary words, so it stays. Returns the text and the renames that were made.
    """
    usable = {old: new for old, new in labels.items() if "_" in old and new.isprintable()}
    if not usable:
        return text, {}
    longest_first = "|".join(map(re.escape, sorted(usable, key=len, reverse=True)))
    mention = rf"(?<![\w/.-])(?P<label>{longest_first})(?![\w/-]|\.\w)"  # raw_reads, but not data/raw_reads.fq
    pattern = re.compile(f"{_NOT_PROSE}|{mention}")
    renamed = {match["label"]: usable[match["label"]] for match in pattern.finditer(text) if match["label"]}
    return pattern.sub(lambda match: usable.get(match["label"], match[0]), text), renamed


def _describe_type(step: Step) -> str:
    """As in "dataset, format tabular, optional"."""
    settings = step.definition
    kinds = {"data": "dataset", "collection": f"{settings.get('collection_type') or 'list'} collection"}
    parts = [escape(kinds.get(step.kind) or str(settings.get("type", "parameter")))]
    if formats := settings.get("format"):
        parts.append("format " + escape(" or ".join(map(str, formats)) if isinstance(formats, list) else str(formats)))
    default = settings.get("default")
    if isinstance(default, str | int | float) and default != "":
        parts.append(f"default {cell(default if isinstance(default, str) else quoted(default))}")
    elif settings.get("optional"):
        parts.append("optional")
    return ", ".join(parts)


def _section(title: str, owner: str | None, rows: list[dict[str, str]]) -> Block:
    """A heading and a table, without the columns that have nothing in them."""
    if not rows:
        return []
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    table = [columns, ["---"] * len(columns), *([row[name] for name in columns] for row in rows)]
    heading = f"## {title} of {escape(owner)}" if owner else f"## {title}"
    return [heading, "", *(f"| {' | '.join(cells)} |" for cells in table)]
